"""The two types that a compiler's message says do not fit together."""

import re
from itertools import pairwise

_QUOTED = r"""(?:‘([^‘’]+)’|"([^"]+)"|(?<!\w)'([^']+)')"""
# GCC and Clang follow a typedef with what it stands for.
_TYPE = re.compile(rf"{_QUOTED}(?: [{{(]aka {_QUOTED}[)}}])?")
_ABOUT_TYPES = re.compile(
    r"conver[st]|\bcast\b|_cast\b|initiali[sz]|assign|\bbind|compatible|conflicting|mismatch|operand|does not match"
)
# By preference, since `could not convert ‘x’ from ‘A’ to ‘B’` has both kinds.
_LINKS = (re.compile(r" to\b"), re.compile(r" (?:from|with|and|vs|is incompatible|cannot|does not|discards)\b"))


def quotations(message: str) -> list[str]:
    return [match[match.lastindex or 0] for match in _TYPE.finditer(message)]


def conversion_types(message: str) -> tuple[str, str] | None:
    for line in message.splitlines():
        if not _ABOUT_TYPES.search(line):
            continue
        neighbours = list(pairwise(_TYPE.finditer(line)))
        for link in _LINKS:
            for first, second in neighbours:
                if link.match(line, first.end(), second.start() + 1):
                    return first[first.lastindex or 0], second[second.lastindex or 0]
    return None
