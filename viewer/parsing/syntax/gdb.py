"""One frame as gdb prints it: `#1  0x… in name (arguments) at file:line`."""

import re
from functools import lru_cache

from viewer.model import Frame, Pairs
from viewer.parsing.syntax.native import FRAME_CACHE_SIZE, known, split_location

START = re.compile(r"#(\d{1,9}) +(?:(0x[0-9a-f]+) in(?: |$)|(?=[A-Za-z_(<?~]))")

_NAME = r"[\w#$.~]++(?:@entry)?"
_ARGUMENTS = re.compile(rf" \( ?(?={_NAME}=)")
_QUOTED = r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.\d*)'"""
_TOKEN = re.compile(rf"{_QUOTED}|[(){{}}\[\]]|, (?={_NAME}=)")
_TAIL = re.compile(r"\) (?:at (.+:\d+)|from (\S.*))")
_LOCATION_LINE = re.compile(r"at \S.*:\d+$|from \S*[./]\S*$")
_ARGUMENT_LINE = re.compile(rf"\(?{_NAME}=")
_SPECIAL = ("<signal handler called>", "<function called from gdb>")


def _tail(text: str) -> re.Match[str] | None:
    start = max(text.rfind(") at "), text.rfind(") from "))
    found = _TAIL.fullmatch(text, start) if start >= 0 else None
    return None if not found or text.endswith((")", ",", '"')) else found


def is_complete(text: str) -> bool:
    return bool(_tail(text) or text.endswith(_SPECIAL) or _LOCATION_LINE.match(text))


def continues(last_piece: str, line: str) -> bool:
    """Whether gdb wrapped an incomplete frame onto this line."""
    text = line.lstrip()
    if _LOCATION_LINE.match(text) or (text.startswith("(") and re.match(rf"\((?:{_NAME}=|\)|$)", text)):
        return True
    if last_piece.endswith(")"):
        return False
    return bool(_ARGUMENT_LINE.match(text) or (line.startswith("  ") and text) or _tail(text))


@lru_cache(FRAME_CACHE_SIZE)
def parse_frame(text: str) -> Frame | None:
    """None for a numbered line that is no frame of gdb's."""
    start = START.match(text)
    if not start:
        return None
    address, rest = start[2], text[start.end() :]
    if rest in _SPECIAL:
        return Frame(rest)
    tail = _tail(rest)
    call = rest[: tail.start() + 1] if tail else rest
    if opening := _ARGUMENTS.search(call):
        name, arguments = call[: opening.start()], split_arguments(call[opening.end() :].removesuffix(")"))
    elif call.endswith((" ()", " (...)")) or (call.endswith(" (") and address):
        name, arguments = call[: call.rindex(" (")], ()
    else:
        return None
    if not address and not tail and not (arguments and re.fullmatch(r"\S+|.*::.*", name)):
        return None
    location = split_location(tail[1]) if tail and tail[1] else (None, None, None)
    return Frame(known(name), *location, address, tail[2] if tail else None, arguments=arguments)


def split_arguments(text: str) -> Pairs:
    pieces = []
    depth = start = 0
    for token in _TOKEN.finditer(text):
        first = token[0][0]
        if first == "," and depth <= 0:
            pieces.append(text[start : token.start()])
            start = token.end()
        depth += (first in "({[") - (first in ")}]")
    pairs = (piece.partition("=") for piece in [*pieces, text[start:]])
    # "n=n@entry=3" says that n still has the value that it was called with.
    return tuple((name, value.removeprefix(f"{name}@entry=")) for name, _, value in pairs)
