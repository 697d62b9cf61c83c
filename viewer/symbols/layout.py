"""Find the name, its scopes and its parameters in the shape of a node.

A shape is a node's text with one mark in place of each bracketed group, so it is flat, and a regular expression can
read it. Shapes recur far more often than names do, which makes them the thing to cache.
"""

import re
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from viewer.symbols.libraries import library_of

ANGLE, ROUND, SQUARE, CURLY, QUOTE = MARKS = "\x01\x02\x03\x04\x05"
MARK = re.compile(f"[{MARKS}]")

# Names with brackets of their own, which the parser leaves whole.
UNNAMED = (
    r"\((?:anonymous|unnamed|lambda at)\b(?:[^()]|\(x86\)){0,400}\)"
    r"|\{(?:anonymous|unnamed type#\d+|\{\w+(?:\.\w+)?\}|(?:closure|shim)[\w:#]*)\}"
    r"|<(?:unnamed|anonymous|lambda_)[\w -]*>"
    r"|`(?:anonymous[ -]namespace|\d+)'|'(?:lambda|unnamed)\d*'"
)
TAG = r"\[(?:abi:\w+|(?=\d{0,15}[a-f])[\da-f]{8,16})\]"  # the second kind follows the name of a Rust crate
LAMBDA = re.compile(r"[({<']*(?:lambda\b|lambda[_\d]+['>]|lambda_\w+>|\$_\d|__lambda\d|closure[#}]|anonymous class\))")
OPERATOR_SIGN = r"\(\)|\[\]|<=>|<<=|<<(?![\w>])|<=?|>>?=?|->\*?|,"

_MOST_SCOPES = 64
_WORD = r"[\w$]++(?:\.[\w$]++)*+"
_OPERATOR = (
    rf"operator\b(?: ?(?:{OPERATOR_SIGN}|[-+*/%^&|~!=]+|\"\" ?\w+)"
    rf"| (?:new|delete)\b(?: ?{SQUARE})?| [\w:][\w: *&{ANGLE}]*)?"
)
_QUALIFIERS = r"(?: ?(?:const|volatile|mutable|&&?)){0,4}"
_OWN_NAME = rf"{_OPERATOR}|lambda {SQUARE}|~?(?:{_WORD}|{UNNAMED}|[{CURLY}{QUOTE}{ANGLE}])"
_ARGUMENTS = rf" ?{ANGLE}{{1,2}}+"
_PARAMETERS = rf"{ROUND}{_QUALIFIERS}(?=::)|(?<='){ROUND}"
_PART = rf"(?>{_OWN_NAME})(?:{TAG})*+(?:{_ARGUMENTS})?+(?:{_PARAMETERS})?+"
_PARTS = re.compile(rf"({_OWN_NAME})(?:{TAG})*+({_ARGUMENTS})?({_PARAMETERS})?")
_BUILT_IN = r"(?:unsigned|signed|long|short|int|char|double|__int64|__int128)\b"
_NAME = re.compile(rf"({_BUILT_IN}(?: {_BUILT_IN})+)|{_PART}(?:::(?:template )?{_PART}){{0,{_MOST_SCOPES}}}+")

# Words that stand beside a name and never are one.
_KEYWORDS = frozenset(
    """const volatile class struct union enum typename static virtual inline constexpr consteval explicit friend extern
    public private protected mutable noexcept throw decltype __attribute__ __declspec restrict __restrict __restrict__
    __vector _Complex __global__ __host__ __device__ __ptr64 __cdecl __stdcall __thiscall __fastcall __vectorcall
    """.split()  # noqa: SIM905
)
_NAMELESS_SCOPE = re.compile(r"[({<`](?:anonymous(?:[ -]namespace)?|unnamed|\d+)[)}>']")
_RUST_HASH = re.compile(r"h[\da-f]{16}")
_ENDS_SIGNATURE = re.compile(r"\brequires\b|(?<!operator)(?<!operator )->")


class Part(NamedTuple):
    """What stands between two `::`. Groups are given by their number in the node."""

    name: str  # may hold marks, as a conversion operator or a lambda does
    first_group: int
    arguments: int | None
    parameters: int | None  # of a function that encloses what follows


class Name(NamedTuple):
    start: int
    end: int
    parts: tuple[Part, ...]  # without inline and anonymous namespaces
    next_group: int


class Layout(NamedTuple):
    names: tuple[Name, ...]  # all that the shape holds, such as a return type
    main: Name | None
    parameters: int | None


@lru_cache(maxsize=1024)
def count_marks(shape: str) -> int:
    return len(MARK.findall(shape))


@lru_cache(maxsize=1024)
def layout_of(shape: str) -> Layout:
    names = []
    main = parameters = None
    groups = position = 0
    settled = False
    for match in _NAME.finditer(shape):
        start, end = match.span()
        text = match[0]
        if start > position and (between := shape[position:start]) != " ":
            groups += count_marks(between)
            settled = settled or (main is not None and _ENDS_SIGNATURE.search(between) is not None)
        position = end
        if text in _KEYWORDS or (text == "vector" and shape.startswith(SQUARE, end)):  # LLVM's `float vector[4]`
            continue
        parts, groups = _read_parts(text, groups, built_in=match[1] is not None)
        name = Name(start, end, parts, groups)
        names.append(name)
        if settled or (parameters is not None and text == "requires"):
            settled = True
        elif shape.startswith((ROUND, " " + ROUND), end):
            main, parameters = name, groups
        elif parameters is None:
            main = name
    return Layout(tuple(names), main, parameters)


def _read_parts(text: str, groups: int, built_in: bool) -> tuple[tuple[Part, ...], int]:
    if built_in:
        return (Part(_built_in_name(text), groups, None, None),), groups
    words = text.split("::")
    if "".join(words).isidentifier():
        parts = list(map(_plain_part, words, repeat(groups)))
    else:
        parts = []
        for word, arguments, parameters in _PARTS.findall(text.replace("::template ", "::")):
            part, groups = _part(word, arguments, parameters, groups)
            parts.append(part)
        if "anonymous" in text or "unnamed" in text or "`" in text:
            parts[:-1] = [part for part in parts[:-1] if not _NAMELESS_SCOPE.fullmatch(part.name)]
    if "::h" in text and len(parts) > 1 and _RUST_HASH.fullmatch(parts[-1].name):
        parts.pop()
    library = library_of(parts[0].name)
    if library and library.inline and len(parts) > 2:
        parts[1:-1] = [part for part in parts[1:-1] if not library.inline.fullmatch(part.name)]
    return tuple(parts), groups


@lru_cache(maxsize=1024)
def _part(word: str, arguments: str, parameters: str, first_group: int) -> tuple[Part, int]:
    """With the number of the group after it."""
    # MSVC repeats a class's arguments before those of its constructor.
    groups = first_group + count_marks(word) + arguments.count(ANGLE)
    part = Part(word, first_group, groups - 1 if arguments else None, groups if parameters else None)
    return part, groups + bool(parameters)


@lru_cache(maxsize=1024)
def _plain_part(word: str, groups: int) -> Part:
    return Part(word, groups, None, None)


def _built_in_name(text: str) -> str:
    """GCC writes `long unsigned int` for `unsigned long`."""
    words = text.split()
    if "long" in words or "short" in words:
        words = [word for word in words if word != "int"]
    return " ".join(sorted(words, key=lambda word: word != "unsigned"))
