"""Filling a form such as `{a}.solve({b})` with terms, in brackets where C++ precedence needs them."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from viewer.symbols.eigen.model import Term

_LEVELS = ("= += -= *= /=", "||", "&&", "|", "^", "&", "== != < <= > >=", "<<", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_ASSIGNMENT, _COMPARISON, _PREFIX, _POSTFIX = 0, _PRECEDENCE["=="], len(_LEVELS), len(_LEVELS) + 1

_SLOT = re.compile(r"\{([abcs])\}")
_BRACKETS = re.compile(r"\([, …]*\)")
_INFIX = re.compile(r"\{.\}\S* (\S{1,2}) [{…]")


def fill(term: Term, form: str, children: Sequence[Term], scalar: Term | None = None) -> Term:
    """Make `term` the operation that `form` writes: {a}, {b} and {c} are its children, and {s} a scalar."""
    term.form = form
    term.precedence, term.label, pieces = _parse(form)
    slots: Mapping[str, Term | None] = {**dict(zip("abc", children, strict=False)), "s": scalar}
    filled: list[str | Term] = []
    for piece, needed in pieces:
        child = None if needed is None else slots.get(piece)
        if needed is None or child is None:
            filled.append(piece if needed is None else "…")
        else:
            filled += ("(", child, ")") if child.precedence < needed else (child,)
    term.children, term.pieces = tuple(children), tuple(filled)
    term.key = hash((form, *(child.key for child in children)))
    term.known = 1 + sum(child.known for child in children)
    term.unknown = sum(child.unknown for child in children)
    return term


@lru_cache(maxsize=1024)
def _parse(form: str) -> tuple[int, str, tuple[tuple[str, int | None], ...]]:
    """The form's precedence, label and pieces: text, or a slot with the precedence that needs no brackets there."""
    infix = _INFIX.match(form)
    if infix and infix[1] in _PRECEDENCE:
        precedence = _PRECEDENCE[infix[1]]
    else:
        precedence = _PREFIX if form.startswith(("-", "!", "~")) else _POSTFIX
    texts = _SLOT.split(form)
    pieces: list[tuple[str, int | None]] = [(texts[0], None)]
    for index in range(1, len(texts), 2):
        following = texts[index + 1]
        is_object = following.startswith((".", "(", "[", "<"))
        pieces += [(texts[index], _POSTFIX if is_object else _needed(precedence, index == 1)), (following, None)]
    label = _BRACKETS.sub("", _SLOT.sub("", form)).strip(". …") or "(…)"
    return precedence, label, tuple(piece for piece in pieces if piece[0])


def _needed(precedence: int, is_first: bool) -> int:
    if precedence in (_POSTFIX, _ASSIGNMENT):
        return _ASSIGNMENT
    if precedence <= _COMPARISON:  # C++ needs fewer brackets here than its readers do
        return _COMPARISON + 1
    return precedence if is_first and precedence != _PREFIX else precedence + 1
