"""What is worked out about visible text beyond its characters: tokens, prefixes, matches and the user's rules.

None of it may hold up a paint. Lexers load on a thread, and what a frame has no time for is left to the next.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, QTimer

from viewer.document.rows.piece import Piece
from viewer.document.rows.screen import Strip
from viewer.ui.background import Background
from viewer.ui.log.reading import Reading

if TYPE_CHECKING:
    from pygments.lexer import Lexer

    from viewer.document.query import Query

Span = tuple[int, int]
Token = tuple[int, int, tuple[str, ...]]
Found = TypeVar("Found")

_SECONDS_PER_FRAME = 0.005
_CHUNK = 400  # characters lexed at a time
_CHUNK_MARGIN = 120  # so that a token across a chunk's edge is seen whole
_FACTS_PER_PIECE = 24
_PYTHON_FRAME = r'File "[^"]*+", line \d'
_QUOTED_SOURCE = r" *+\d++ \| "

_lexers: dict[str, "Lexer"] = {}


class Decoration(QObject):
    def __init__(self, reading: Reading, repaint: Callable[[], None]) -> None:
        super().__init__(reading)
        self._reading = reading
        self._facts: WeakKeyDictionary[Piece, dict[Hashable, Any]] = WeakKeyDictionary()
        self._seconds_left = 0.0
        self._wanted_languages = {"log"}
        self._requested_languages: set[str] = set()
        self._again = QTimer(self, singleShot=True, interval=0)
        self._again.timeout.connect(repaint)
        self._loader = Background(self)
        self._loader.finished.connect(lambda _: self._again.start())

    @property
    def is_complete(self) -> bool:
        """Whether the last frame left nothing for a later one."""
        return self._seconds_left > 0 and self._wanted_languages <= _lexers.keys()

    def begin_frame(self) -> None:
        self._seconds_left = _SECONDS_PER_FRAME if "log" in _lexers else 0

    def end_frame(self) -> None:
        if self._wanted_languages - self._requested_languages - _lexers.keys():
            self._requested_languages |= self._wanted_languages
            QTimer.singleShot(0, self, partial(self._loader.run, partial(_load, sorted(self._wanted_languages))))
        elif self._seconds_left <= 0 and "log" in _lexers:
            self._again.start()

    def _recall(self, piece: Piece, key: Hashable, work_out: Callable[[], Sequence[Found]]) -> Sequence[Found]:
        facts = self._facts.setdefault(piece, {})
        if key not in facts and self._seconds_left > 0:
            if (
                len(facts)
                > _FACTS_PER_PIECE + len(self._reading.context.settings.highlights) + len(piece.text) // _CHUNK
            ):
                facts.clear()
            started = perf_counter()
            facts[key] = work_out()
            self._seconds_left -= perf_counter() - started
        found: Sequence[Found] = facts.get(key, ())
        return found

    def prefix_length(self, strip: Strip) -> int:
        """In the piece's `plain`."""
        if strip.number:
            return 0
        return sum(self._recall(strip.piece, "prefix", lambda: (_prefix_length(strip.piece.plain),)))

    def tokens(self, line: int, strip: Strip) -> Iterator[Token]:
        """In the piece's `text`."""
        piece = strip.piece
        for chunk in range(strip.start - strip.start % _CHUNK, strip.stop, _CHUNK):
            key = (chunk, bool(piece.names), len(_lexers))
            yield from self._recall(piece, key, partial(self._lex, line, strip, chunk))

    def _lex(self, line: int, strip: Strip, chunk: int) -> list[Token]:
        text = strip.piece.text
        language, start = self._source_in(line, text) if len(text) < _CHUNK and not strip.number else ("log", 0)
        self._wanted_languages.add(language)
        if language != "log" and language in _lexers:
            return _tokens("log", text, 0, start) + _tokens(language, text, start, len(text))
        stop = chunk + _CHUNK
        tokens = _tokens("log", text, max(chunk - _CHUNK_MARGIN, 0), stop + _CHUNK_MARGIN)
        return [
            (max(first, chunk), min(last, stop), kind) for first, last, kind in tokens if chunk < last and first < stop
        ]

    def _source_in(self, line: int, text: str) -> tuple[str, int]:
        """The language of the source that a line quotes, and where that starts."""
        if " | " in text and (quote := re.compile(_QUOTED_SOURCE).match(text, _prefix_length(text))):
            return "cpp", quote.end()
        if line and "    " in text and not re.search(_PYTHON_FRAME, text):
            previous = self._reading.rows.lines.piece(line - 1).plain[:_CHUNK]
            if re.search(_PYTHON_FRAME, previous):
                return "python", text.index("    ")
        return "log", 0

    def matches(self, line: int, strip: Strip, query: "Query") -> Sequence[Span]:
        """In the piece's `plain`."""
        return self._recall(strip.piece, query, partial(self._find, line, strip.number, query))

    def rule_matches(self, line: int, strip: Strip) -> Iterator[tuple[Sequence[Span], str]]:
        if "log" in _lexers:
            for pattern, color in self._reading.context.settings.highlights.items():
                from viewer.document.query import Query

                yield self.matches(line, strip, Query(pattern, regex=True)), color

    def _find(self, line: int, number: int, query: "Query") -> list[Span]:
        from viewer.document.query import QueryError
        from viewer.document.rows.matches import spans_in_piece

        # The settings file can hold any pattern; the rules dialog says what is wrong with it.
        with suppress(QueryError):
            return spans_in_piece(self._reading.rows.lines, line, number, query)
        return []


def _load(languages: list[str]) -> None:
    from viewer.ui.log.lexers import make_lexer

    _prefix_length("[rank0]: ")  # compiles its patterns
    for language in languages:
        if language not in _lexers:
            _lexers[language] = make_lexer(language)


def _tokens(language: str, text: str, start: int, stop: int) -> list[Token]:
    found = _lexers[language].get_tokens_unprocessed(text[start:stop] + "\n")
    return [(start + at, start + at + len(word), kind) for at, kind, word in found if kind != ("Text",)]


def _prefix_length(text: str) -> int:
    from viewer.parsing.prefixes import split_prefix

    return split_prefix(text[:_CHUNK])[0]
