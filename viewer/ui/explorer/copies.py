"""The forms in which a name can be copied."""

import sys
from collections.abc import Callable

from viewer.analysis.formulas import Explanation
from viewer.symbols.demangle import is_mangled
from viewer.symbols.outline import outline
from viewer.symbols.tree import Node
from viewer.ui.explorer.steps import Step

COPY_COMMANDS = ("copy_short", "copy_full", "copy_mangled", "copy_formula")


def copies_of(step: Step, node: Node, explanation: Explanation | None) -> dict[str, Callable[[], str]]:
    """By command, of those that apply."""
    copies = {"copy_short": lambda: _short_text(node), "copy_full": lambda: node.text}
    if is_mangled(step.printed):
        copies["copy_mangled"] = lambda: step.printed
    if explanation:
        copies["copy_formula"] = lambda: explanation.formula.text
    return copies


def _short_text(node: Node) -> str:
    """With nothing elided, however deep it goes."""
    return outline(node, short=True, is_open=lambda group, depth: True, columns=sys.maxsize).text
