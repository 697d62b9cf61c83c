"""Pygments lexers for log lines and the source that they quote. Slow to import, so loaded after the first paint."""

from typing import ClassVar

from pygments.lexer import Lexer, RegexLexer
from pygments.token import Keyword, Name, Number, Text, Token

_Log = Token.Log


class LogLexer(RegexLexer):
    """It is given a few hundred characters at a time, which bounds the work of every pattern."""

    tokens: ClassVar = {
        "root": [
            (r"[^\w/.~]++", Text),
            # Most of a line is ordinary words and numbers, which are passed over in one step.
            (r"(?<!::)(?:(?!error|fatal|warning|panicked|const)(?:[a-z_]++|\d++(?:\.\d++)?)[ =,]++)++", Text),
            (r"0x[0-9a-fA-F]++\b", Number.Hex),
            (r"(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d++)?Z?", _Log.Quiet),
            (r"[A-Za-z_]\w*+::", _Log.Quiet),
            (r"(?<=::)~?\w++(?=<)|[A-Z]\w*+(?=<[\w>(])", Name.Class),
            (r"(?<=::)~?\w++|_Z[A-Z0-9]\w++", Name.Function),
            (
                r"(?:[A-Z]:\\)?(?:[\w.~+-]*+[/\\])*+[\w+-]++(?:\.[\w+-]++(?=\.))*?\.(?:c|cc|cpp|cxx|cu|cuh|h|hh|hpp|inl|tcc|py|rs|go|java|so|dll)\b"
                r"(?:\.\d++)*+(?::\d++|\(\d++\))*+|(?<![\w>)])[.~]{0,2}(?:/[\w.+-]++){2,}+",
                _Log.Path,
            ),
            (
                r"(?:ERROR|FATAL|CRITICAL|PANIC|FAIL(?:ED|URE)?|SIG[A-Z]{3,4}|[EF]\d{4}(?:\d{4})?(?= \d\d:)|Traceback"
                r"|Segmentation fault|Aborted|panicked|(?:fatal )?error(?=[:\[\]]| [A-Z#]+\d))\b"
                r"|(?=[A-Z])\w++(?:(?<=Error)|(?<=Exception))",
                _Log.Error,
            ),
            (
                r"(?:WARN(?:ING)?|W\d{4}(?:\d{4})?(?= \d\d:)|warning(?=[:\]]| [A-Z#]+\d))\b|(?=[A-Z])\w++(?<=Warning)",
                _Log.Warning,
            ),
            (r"(?:INFO|DEBUG|TRACE|I\d{4}(?:\d{4})?(?= \d\d:)|note(?=:))\b", _Log.Quiet),
            (r"(?:PASS(?:ED)?|OK|SUCCESS)\b", _Log.Success),
            (r"(?<=<)const\b|const(?=[&*,>)]| \w++(?:::|<))", Keyword),
            (r"\w++|.", Text),
        ]
    }


def make_lexer(language: str) -> Lexer:
    """For "log", or any language that Pygments knows."""
    if language == "log":
        return LogLexer()
    from pygments.lexers import get_lexer_by_name

    return get_lexer_by_name(language)
