"""Eigen's expression types, folded back into the expression that was written."""

import re
from functools import lru_cache

from viewer.symbols.eigen.model import EIGEN_NAMESPACE, Formula

__all__ = ["EIGEN_NAMESPACE", "Formula", "formula_of"]

# Clang prints types as they were written, so possibly without their namespace.
_HINT = re.compile(r"Eigen|Cwise\w{0,8}Op<|Tensor\w{1,20}Op<")


def formula_of(text: str, bindings: tuple[tuple[str, str], ...] = ()) -> Formula | None:
    """The expression or statement that a type or function stands for. A lone operand is no formula."""
    if _HINT.search(text) or any(_HINT.search(value) for _, value in bindings):
        return _formula_of(text, bindings)
    return None


@lru_cache(maxsize=1024)
def _formula_of(text: str, bindings: tuple[tuple[str, str], ...]) -> Formula | None:
    # Most logs have no Eigen in them, and should not wait for these.
    from viewer.symbols.eigen.statements import find_statement
    from viewer.symbols.eigen.writing import write_formula
    from viewer.symbols.names import parse

    root = parse(text, bindings)
    term = find_statement(root)
    return write_formula(term, root) if term else None
