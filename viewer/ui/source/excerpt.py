"""What the Source pane shows for a frame. Made off the UI thread."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from viewer.analysis.outline import symbolize_command
from viewer.desktop.errors import DesktopError
from viewer.desktop.settings import Settings
from viewer.desktop.source.locate import Match, file_name, locate
from viewer.desktop.source.quotes import disagreement
from viewer.desktop.source.reading import read_source
from viewer.model import Frame

LINES_AROUND = 150
SHOWN_COLUMNS = 500

_LANGUAGES = {
    "cpp": ("", ".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".tcc"),
    "cuda": (".cu", ".cuh", ".hip"),
    "python": (".py", ".pyi", ".pyx"),
    "rust": (".rs",),
    "go": (".go",),
    "java": (".java",),
    "cmake": (".cmake", ".txt"),
}
# A lexer that starts inside a long string would colour everything inside out.
_SAFE_START = re.compile(r"\s*(?:def|class|namespace|template|func|fn|#include)\b")
# Qt would start a new line at these.
_PARAGRAPH_MARKS = re.compile("[\r\n\u2028\u2029\ufdd0\ufdd1]")


class Code(NamedTuple):
    first_number: int  # as the user counts lines
    tokens: tuple[tuple[tuple[str, ...], str], ...]


class Excerpt(NamedTuple):
    frame: Frame
    match: Match
    path: str = ""  # of the file that was read
    code: Code | None = None  # from that file, or else the line that the log quotes
    remark: str = ""  # how the file differs from the log's, or why there is none


def excerpt_of(frame: Frame, log_folder: str, settings: Settings) -> Excerpt:
    match, line = Match(), frame.line or 1
    name = file_name(frame.file) if frame.file else ""
    try:
        if not frame.file or not names_a_file(frame):
            raise DesktopError(_why_no_file(frame))
        match = locate(frame.file, log_folder, settings)
        lines = read_source(_only_path(match, name, settings))
    except DesktopError as error:
        quoted = _colored(name, [frame.source.strip()], line) if frame.source else None
        return Excerpt(frame, match, code=quoted, remark=str(error))
    middle = min(line, len(lines))
    start = max(middle - 1 - LINES_AROUND, 0)
    earlier = range(start, max(start - LINES_AROUND, -1), -1)
    start = next((index for index in earlier if index == 0 or _SAFE_START.match(lines[index])), start)
    code = _colored(name, lines[start : middle + LINES_AROUND], start + 1)
    return Excerpt(frame, match, match.paths[0], code, disagreement(frame, lines))


def names_a_file(frame: Frame) -> bool:
    """Not so for `<string>`, `<frozen runpy>` or `<built-in>`."""
    return bool(frame.file) and not re.fullmatch("<.*>", frame.file or "")


def _why_no_file(frame: Frame) -> str:
    command = symbolize_command(frame)
    advice = f"\nOn a machine that has the binary, this finds the line:\n{command}" if command else ""
    return f"The log names no source file for this frame.{advice}"


def _only_path(match: Match, name: str, settings: Settings) -> str:
    if len(match.paths) > 1:
        raise DesktopError(f"{len(match.paths)} files match {name} equally well. Which one is it?")
    if not match.paths:
        raise DesktopError(f"{name} was not found{' in your checkouts' * bool(settings.checkouts)}.")
    return match.paths[0]


def _colored(name: str, lines: Sequence[str], first_number: int) -> Code:
    from pygments.lexers import get_lexer_by_name  # here, so that the UI thread does not wait for it

    suffix = os.path.splitext(name)[1].lower()
    language = next((language for language, suffixes in _LANGUAGES.items() if suffix in suffixes), "text")
    shown = (line if len(line) <= SHOWN_COLUMNS else f"{line[:SHOWN_COLUMNS]}…" for line in lines)
    text = "".join(_PARAGRAPH_MARKS.sub(" ", line) + "\n" for line in shown)
    return Code(first_number, tuple(get_lexer_by_name(language, stripnl=False).get_tokens(text)))
