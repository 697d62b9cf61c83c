"""Put the values of `[with T = …]` in place of the template parameters of a signature."""

import re

from viewer.symbols.layout import MARK, ROUND, SQUARE
from viewer.symbols.tree import MAX_NAME_LENGTH, build_tree

Bindings = tuple[tuple[str, str], ...]

# GCC also binds member types: `std::vector<_Tp>::value_type = int`.
_PARAMETER = re.compile(r"(?:.*[ *&.])?([A-Za-z_]\w*(?::\d+)?)(?:\.\.\.)?", re.DOTALL)
_USE = re.compile(r"(\bconst )?(?<![\w.])(?<!::)([A-Za-z_]\w*(?::\d+)?)( ?(?:&&?|\*))?")
_ARRAY_OR_FUNCTION = re.compile(f"(?<![{ROUND}{SQUARE}])[{ROUND}{SQUARE}]+$")
_PACK_BRACKETS = ("{}", "<>", "()")
_EXPANSION = re.compile(r" ?\.\.\.\s*$")


def split_bindings(text: str) -> tuple[str, Bindings]:
    """Take a closing `[with …]` off a signature. Clang leaves out the word."""
    if "=" not in text or "[" not in text:
        return text, ()
    root = build_tree(text)
    if not root.groups or root.groups[-1].opener != "[" or text[root.groups[-1].end :].strip():
        return text, ()
    clause = root.groups[-1]
    entries = [entry for item in clause.items for entry in item.text.split("; ")]
    pairs: list[tuple[str, str]] = []
    for entry in entries:
        name, equals, value = entry.partition("=")
        if equals:
            pairs.append((name.strip().removeprefix("with "), value.strip()))
        elif not pairs:
            return text, ()
    return text[: clause.start].rstrip(), tuple(pairs)


def parameter_name(declared: str) -> str:
    """`N` of GCC's `long unsigned int N`; empty for what is no template parameter."""
    match = _PARAMETER.fullmatch(declared)
    return match[1] if match else ""


def substitute(text: str, bindings: Bindings) -> str:
    values = {name: value for declared, value in bindings if (name := parameter_name(declared))}
    if text.startswith(("template<", "template <")) and (groups := build_tree(text).groups):
        text = text[groups[0].end :].lstrip()
    uses = sum(len(values.get(name, "")) for _, name, _ in _USE.findall(text))
    if not uses or uses > MAX_NAME_LENGTH:
        return text
    packs = {name: _members(value) for name, value in values.items() if _is_pack(value)}
    values |= {name: ", ".join(members) for name, members in packs.items()}
    return _expand(text, values, packs) if packs and "..." in text else _replace(text, values)


def _expand(text: str, values: dict[str, str], packs: dict[str, list[str]]) -> str:
    """Write each `Pattern<Pack>...` once for each member of its packs."""
    pieces = []
    position = searched = 0
    room = MAX_NAME_LENGTH
    for node in build_tree(text).walk():
        if node.start < searched or not _EXPANSION.search(node.shape):
            continue
        searched = node.end
        pattern = _EXPANSION.sub("", node.text)
        names = {name for _, name, _ in _USE.findall(pattern) if name in values}
        used = {name: packs[name] for name in names if name in packs}
        if not used:
            continue
        others = {name: values[name] for name in names}
        copies = []
        for row in zip(*used.values(), strict=False):
            copies.append(_replace(pattern, others | dict(zip(used, row, strict=True))))
            if (room := room - len(copies[-1])) < 0:
                return text
        before = _replace(text[position : node.start], values)
        pieces += [before, " " * before.endswith(",") + ", ".join(copies)] if copies else [before.removesuffix(",")]
        position = node.end
    return "".join(pieces) + _replace(text[position:], values)


def _is_pack(value: str) -> bool:
    if value[:1] + value[-1:] not in _PACK_BRACKETS or value.startswith(("<lambda", "{lambda")):
        return False
    return MARK.fullmatch(build_tree(value).shape) is not None


def _members(pack: str) -> list[str]:
    return [member.text for member in build_tree(pack).children]


def _declare_inside(value: str, signs: str) -> str:
    """A pointer or reference to an array or function is written in its middle: `int (&)[3]`."""
    node = build_tree(value)
    ending = _ARRAY_OR_FUNCTION.search(node.shape) if node.groups and "lambda" not in node.shape else None
    if ending is None:
        return ""
    first = node.groups[-len(ending[0])]
    if len(ending[0]) == 1 or first.opener == "[":
        return f"{value[: first.start]}({signs}){value[first.start :]}"
    inside = value[: first.end - 1]
    return (inside if inside.endswith("&") else inside + signs) + value[first.end - 1 :]


def _replace(text: str, values: dict[str, str]) -> str:
    def bound(use: re.Match[str]) -> str:
        const, name, reference = use.groups("")
        value = values.get(name)
        if value is None:
            return use[0]
        if reference and value.endswith((")", "]")) and (declared := _declare_inside(value, reference.strip())):
            return declared
        if value.endswith("&"):  # references collapse, and cannot be const
            return value.rstrip("&") + "&" if reference.strip() == "&" else value
        if const and value.endswith("*"):
            return f"{value} const{reference}"
        return ("" if value.startswith("const ") else const) + value + reference

    return _USE.sub(bound, text)
