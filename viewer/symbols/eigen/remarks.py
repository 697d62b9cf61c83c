"""What a compile error or an assertion says about a formula: which operands it concerns, in a few words."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from viewer.symbols.eigen.disagreements import ASPECTS
from viewer.symbols.eigen.model import DYNAMIC, ELLIPSIS, Formula, Part, Remark, Term
from viewer.symbols.eigen.operands import describe_shape
from viewer.symbols.eigen.tables import ASSERTIONS

_NAME_WIDTH = 36


class _Pair(NamedTuple):
    operation: Term
    left: Part
    right: Part


def on_compile_error(formula: Formula, message: str, inner: Sequence[Term]) -> Remark | None:
    """`inner` is what the frames of the error stand for, innermost first."""
    named = _entry("disagreements", message)
    if named is None and _entry("objects", message):
        return _on_object(formula, message)
    pairs = _pairs(formula, inner)
    for aspect in named["aspects"] if named else ASPECTS:
        for pair in pairs:
            difference = ASPECTS[aspect](pair.operation, pair.left.term.traits, pair.right.term.traits)
            if difference:
                return _spell_out(formula, pair, aspect, *difference)
    return None


def on_assertion(formula: Formula, message: str, function: str, inner: Sequence[Term]) -> Remark | None:
    """For an assertion that failed at run time in `function`, which is a bare name."""
    if remark := _on_object(formula, message):
        return remark
    entry = _entry("sizes", message)
    if entry is None and "Assertion" not in message:
        entry = next((entry for entry in ASSERTIONS["sizes"] if function in entry["within"]), None)
    checks = entry["checks"] if entry else ()
    pairs = [pair for pair in _pairs(formula, ()) if pair.operation.agree in checks]
    failed = next((term for term in inner if term.agree in checks), None)
    # On its way in, Eigen may swap the source of an assignment for a temporary.
    if failed and (len(pairs) > 1 or not failed.is_assignment):
        pairs = [pair for pair in pairs if _keys(pair.operation) == _keys(failed)]
    return _on_sizes(formula, pairs[0]) if len(pairs) == 1 else None


def _entry(table: str, message: str) -> dict[str, Any] | None:
    dense = "".join(message.split())
    return next((entry for entry in ASSERTIONS[table] if any(_is_in(piece, dense) for piece in entry["says"])), None)


def _is_in(piece: str, dense_message: str) -> bool:
    return piece.replace(" ", "") in dense_message


def _keys(operation: Term) -> tuple[int, ...]:
    return tuple(child.key for child in operation.children)


def _pairs(formula: Formula, inner: Sequence[Term]) -> list[_Pair]:
    """Operands that must fit each other: first those of the innermost frames, then from the leaves up."""
    part_of = {part.term: part for part in formula.parts}
    pairs = []
    for operation in reversed(part_of):
        sides = [part_of[child] for child in operation.children if child in part_of and child.traits.kind != "scalar"]
        if operation.agree:
            pairs += [_Pair(operation, sides[0], side) for side in sides[1:]]
    depth = {_keys(term): index for index, term in reversed(list(enumerate(inner)))}
    return sorted(pairs, key=lambda pair: depth.get(_keys(pair.operation), len(inner)))


def _name(formula: Formula, part: Part) -> str:
    text = formula.text_of(part)
    return text if len(text) <= _NAME_WIDTH else text[: _NAME_WIDTH - 1] + ELLIPSIS


def _marks(formula: Formula, *sides: Part, aspect: str = "") -> tuple[str, ...]:
    """Of each side, the operands that gave it the trait in question, or else all."""
    letters: list[str] = []
    for side in sides:
        operands = formula.arrays_in(side)
        trait = getattr(side.term.traits, aspect, None)
        sources = [operand for operand in operands if getattr(operand.term.traits, aspect, None) == trait]
        letters += [operand.letter for operand in sources or operands]
    return tuple(letters)


def _sides(formula: Formula, pair: _Pair) -> tuple[int, ...]:
    return formula.parts.index(pair.left), formula.parts.index(pair.right)


def _spell_out(formula: Formula, pair: _Pair, aspect: str, left: str, right: str) -> Remark:
    first, second = _name(formula, pair.left), _name(formula, pair.right)
    if not right:
        return Remark(_marks(formula, pair.left), f"{first} is const and cannot be assigned to")
    if pair.operation.name == "Ref":
        text = f"{right} bound to a {left} Ref"
    elif pair.operation.is_assignment and aspect != "kind":
        text = f"{right} assigned to {left}"
    elif pair.operation.agree == "product" and aspect == "size":
        text = f"{left} times {right}: the columns of {first} must match the rows of {second}"
    else:
        text = f"{first} is {left} but {second} is {right}"
    return Remark(
        _marks(formula, pair.left, pair.right, aspect=aspect), text, _sides(formula, pair) if aspect == "size" else ()
    )


def _on_sizes(formula: Formula, pair: _Pair) -> Remark:
    first, second = (_name_with_size(formula, side) for side in pair[1:])
    wordings = {
        "product": f"the columns of {first} do not match the rows of {second}",
        "solve": f"{first} and {second} differ in rows",
    }
    text = wordings.get(pair.operation.agree, f"{first} and {second} differ in size")
    return Remark(_marks(formula, pair.left, pair.right), text, _sides(formula, pair))


def _name_with_size(formula: Formula, part: Part) -> str:
    traits = part.term.traits
    is_fixed = traits.shape and DYNAMIC not in traits.shape
    return _name(formula, part) + (f" ({describe_shape(traits)})" if is_fixed else "")


def _on_object(formula: Formula, message: str) -> Remark | None:
    entry, whole = _entry("objects", message), formula.parts[0]
    if entry is None or (len(whole.term.children) != 1 and whole.term.name != "cross"):
        return None
    subject = next((part for part in formula.parts if part.term is whole.term.children[0]), whole)
    traits = subject.term.traits
    known = {"shape": describe_shape(traits), "scalar": traits.scalar}
    if any(f"{{{name}}}" in entry["remark"] and not value for name, value in known.items()):
        return None
    name = _name(formula, subject) if "{shape}" in entry["remark"] else _name_with_size(formula, subject)
    return Remark(_marks(formula, subject), entry["remark"].format(object=name, method=whole.label, **known))
