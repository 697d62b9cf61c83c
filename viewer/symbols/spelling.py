"""How a node's own text is spelled in a short name: without namespaces, tags and keywords, and with `const` first."""

import re
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from viewer.symbols.layout import ANGLE, LAMBDA, MARK, QUOTE, ROUND, Layout, Name, Part, count_marks, layout_of
from viewer.symbols.libraries import Template, library_of, template_named


class Extent(IntEnum):
    WHOLE = auto()
    SIGNATURE = auto()  # a function without its return type
    NAME = auto()  # and without its parameters


class Step(NamedTuple):
    """Text, and then one of the node's groups."""

    short: str
    qualified: str
    group: int
    template: Template | None = None
    own_name: str = ""  # the template's, with which both texts end
    encloses: bool = False  # the group is MSVC's quoting of an enclosing function


class Spelling(NamedTuple):
    steps: tuple[Step, ...]
    short: str  # after the last group
    qualified: str


_MOST_NAMES = 100  # in one shape; the rest of it is taken as plain text
_NOISE = re.compile(
    r"\b(?:(?:class|struct|union|enum|typename|static|virtual|inline|constexpr|(?:public|private|protected):)(?: |$)"
    r"|(?:__ptr64|__cdecl|__(?:std|this|fast|vector)call)\b ?)"
)
_SPACES = re.compile(r"\s+")
_LOOSE_SPACE = re.compile(rf" (?=[*&]{{1,8}}(?: ?(?:const|volatile|[*&.\x01-\x05])| ?$)|\.\.\.|[{ROUND}\x03])")
_TIGHT_CONST = re.compile(rf"(?<=[*{ROUND}])(?=const|volatile)")
_EAST_CONST = re.compile(r"(?: *+(?:const|volatile)\b){1,2}")
_SPECIAL_PREFIX = re.compile(
    r"(?:[\w-]+ ){0,2}(?:thunk to|(?:vtable|VTT|typeinfo|name|variable|temporary|clone|routine|function) for) "
)
_DECLARATION_PREFIX = re.compile(r"(?:p\w+: )?(?:[\w *&\x01-\x05]|::)*(?:[ *&]|::)")
_DECORATION = re.compile(r"_\w+|template")
_FOREIGN = re.compile(r"\.[\w\x01-\x05]|:(?!:)")
_METHOD_QUALIFIERS = re.compile(r"(?: ?(?:const\b|volatile\b|&&?))*")
_MEMBER_OPERATOR = re.compile(r"operator ?(?:\(\)|\[\]|=|->)|operator (?!new|delete)\w.*")
_LAMBDA_SIGNATURE = re.compile(rf"lambda\x01?{ROUND}[ a-z]*(#\d+)?")
_LLVM_LAMBDA = re.compile(r"'lambda(\d{0,9})'")
_LAMBDA_PLACE = re.compile(r"[ /\\]([^/\\ ]+:\d+):\d+\)$")


@lru_cache(maxsize=1024)
def spelling_of(shape: str, extent: Extent = Extent.WHOLE) -> Spelling:
    if lambda_ := _LAMBDA_SIGNATURE.fullmatch(shape):
        name = "lambda" + (lambda_[1] or "")
        return Spelling((), name, name)
    layout = layout_of(shape)
    writer = _Writer()
    names = layout.names
    main = layout.main
    position = 0
    if main and (extent is not Extent.WHOLE or _has_return_type(layout)):
        if main.start and (prefix := _SPECIAL_PREFIX.match(shape, 0, main.start)):
            writer.write_word(prefix[0])
        names, position = names[names.index(main) :], main.start
    if main and layout.parameters is not None and extent is not Extent.WHOLE:
        qualifiers = _METHOD_QUALIFIERS.match(shape, shape.index(ROUND, main.end) + 1)
        assert qualifiers
        writer.write_name(main, is_member=bool(qualifiers[0]))
        if extent is Extent.SIGNATURE:
            writer.write_group(layout.parameters)
            writer.write_word(_tidy(ROUND + qualifiers[0])[1:])
        return writer.finish()
    groups = count_marks(shape[:position]) if position else 0
    for each in names[:_MOST_NAMES]:
        before = _tidy(shape[position : each.start] + "_")[:-1] if each.start > position else ""
        position = each.end
        if east := _EAST_CONST.match(shape, position):
            before, position = f"{before}{' '.join(east[0].split())} ", east.end()
        if before:
            writer.write_text(before, groups)
        writer.write_name(each)
        groups = each.next_group
    if position < len(shape):
        writer.write_text(_tidy(shape[position:]).rstrip(), groups)
    return writer.finish()


def is_declaration(layout: Layout, shape: str) -> bool:
    """Whether this is one C++ or Rust name or type, not prose or another language's name."""
    main = layout.main
    if main is None or shape == ANGLE or _FOREIGN.match(shape, main.end):
        return False
    has_lost_its_beginning = shape.endswith(">::", 0, main.start)
    if main.start == 0 or has_lost_its_beginning or _SPECIAL_PREFIX.match(shape, 0, main.start):
        return True
    words = [name for name in layout.names if name.start < main.start and not _DECORATION.fullmatch(name.parts[0].name)]
    return len(words) <= 1 and _DECLARATION_PREFIX.fullmatch(shape, 0, main.start) is not None


def _has_return_type(layout: Layout) -> bool:
    """As in `void f<int>()::Local`, where it is that of the enclosing function."""
    assert layout.main
    return len(layout.names) > 1 and any(part.parameters is not None for part in layout.main.parts)


@lru_cache(maxsize=4096)
def _tidy(text: str) -> str:
    return _TIGHT_CONST.sub(" ", _LOOSE_SPACE.sub("", _NOISE.sub("", _SPACES.sub(" ", text))))


class _Writer:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.short = self.qualified = ""

    def finish(self) -> Spelling:
        return Spelling(tuple(self.steps), self.short, self.qualified)

    def write_word(self, text: str) -> None:
        self.short += text
        self.qualified += text

    def write_group(self, index: int, template: Template | None = None, name: str = "", encloses: bool = False) -> None:
        self.steps.append(Step(self.short, self.qualified, index, template, name, encloses))
        self.short = self.qualified = ""

    def write_text(self, text: str, first_group: int) -> None:
        if not self.short and not self.steps:
            text = text.lstrip()
        *pieces, last = MARK.split(text)
        for index, piece in enumerate(pieces, first_group):
            self.write_word(piece)
            self.write_group(index)
        self.write_word(last)

    def write_name(self, name: Name, is_member: bool = False) -> None:
        parts = name.parts
        last = len(parts) - 1
        hidden = _hidden_scopes(parts, is_member) if last else ()
        for index, (word, first_group, arguments, _) in enumerate(parts):
            if index in hidden:
                self.qualified += word + "::"
                continue
            if word.isidentifier():
                self.write_word(word)
            elif word == QUOTE and index < last:
                self.write_group(first_group, encloses=True)
            else:
                self.write_text(_unusual_name(word), first_group)
            if arguments is not None:
                if word.endswith("<"):
                    self.write_word(" ")
                self.write_group(arguments, template_named("::".join([part.name for part in parts[: index + 1]])), word)
            if index < last:
                self.write_word("::")


def _hidden_scopes(parts: tuple[Part, ...], is_member: bool) -> range | set[int]:
    """A name cannot tell a namespace from a class, but by custom only namespaces are in lower case."""
    library = library_of(parts[0].name)
    if library and library.keeps_namespace:
        return {index for index, part in enumerate(parts[:-1]) if part.name in library.hidden}
    count = 1 if library else 0
    while count + 1 < len(parts):
        part, inner = parts[count], parts[count + 1].name
        if part.arguments is not None or part.parameters is not None or not _is_lower_case(part.name):
            break
        if not inner[0].isalpha() and (inner[0] != "_" or LAMBDA.match(inner)):  # a lambda, a destructor
            break
        if count + 2 == len(parts) and (is_member or inner == part.name or _MEMBER_OPERATOR.fullmatch(inner)):
            break
        count += 1
    return range(count)


@lru_cache(maxsize=1024)
def _is_lower_case(word: str) -> bool:
    return word.lstrip("_")[:1].islower() and word.isidentifier()


def _unusual_name(word: str) -> str:
    if not LAMBDA.match(word):
        return word.replace("operator (", "operator(")
    if place := _LAMBDA_PLACE.search(word):
        return f"{{lambda at {place[1]}}}"
    if number := _LLVM_LAMBDA.fullmatch(word):  # counted as none, 0, 1, …
        return f"{{lambda#{int(number[1] or -1) + 2}}}"
    return "<lambda>" if word.startswith("<lambda_") and len(word) > 16 else word
