"""Which operand a bad memory access touched, if only one fits."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from viewer.symbols.eigen.model import Formula, Remark, Term


def on_write(formula: Formula) -> Remark | None:
    return _only("writing", _destination(formula))


def on_read(formula: Formula, owners: Sequence[Term], every_call_is_listed: bool) -> Remark | None:
    """`owners` are the terms that the innermost frames were evaluating, innermost first."""
    whole = formula.parts[0]
    present = {part.term.key for part in formula.parts}
    if not owners or owners[0].key not in present:  # a temporary, or a kernel that works on bare pointers
        return None
    keys = list(dict.fromkeys(owner.key for owner in owners if owner.key in present))
    fitting = {part.letter for part in formula.arrays_in(whole)} & _letters_under(formula, keys[0])
    # A compound assignment reads its destination too, but only tensors do so through an evaluator.
    if whole.term.agree == "assign" or whole.term.traits.kind != "tensor":
        fitting -= _destination(formula)
    for inner, outer in pairwise(keys):
        called_directly = fitting & _letters_under(formula, inner, outer) if every_call_is_listed else set()
        fitting = called_directly or fitting & _letters_under(formula, outer)
    return _only("reading", fitting)


def on_packing(formula: Formula, side: int) -> Remark | None:
    """For the kernel that copies one side of a matrix product. A row-major result swaps the sides."""
    whole = formula.whole
    if not whole.is_assignment or whole.children[1].name != "Product":
        return None
    target, product = whole.children
    if target.name == "NoAlias":
        target = target.children[0]
    factor = product.children[side]
    while factor.name in ("Transpose", "Block"):
        factor = factor.children[0]
    if target.traits.layout != "ColMajor":
        return None
    return _only("reading", [part.letter for part in formula.parts if part.term is factor and part.letter])


def _only(verb: str, letters: Collection[str]) -> Remark | None:
    return Remark(tuple(letters), f"{verb} {min(letters)}") if len(letters) == 1 else None


def _destination(formula: Formula) -> set[str]:
    is_assignment = formula.whole.is_assignment
    return {part.letter for part in formula.arrays_in(formula.parts[1])} if is_assignment else set()


def _letters_under(formula: Formula, key: int, parent_key: int | None = None) -> set[str]:
    letters, end = set(), 0
    for part in formula.parts:
        if part.term.key == key and parent_key in (None, formula.parts[max(part.parent, 0)].term.key):
            end = max(end, part.end)
        if part.letter and part.start < end:
            letters.add(part.letter)
    return letters
