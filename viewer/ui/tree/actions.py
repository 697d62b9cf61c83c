"""The commands that act on the tree's current row."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication

from viewer.analysis.outline import symbolize_command
from viewer.analysis.ownership import Ownership, rule_for
from viewer.export.text import frame_text, stack_text
from viewer.ui.context import Context
from viewer.ui.pane import Handlers
from viewer.ui.tree.node import Node


def handlers_for(context: Context, node: Node) -> Handlers:
    if not (selection := node.selection):
        return {}

    def copy(what: str, text: Callable[[], str]) -> Callable[[], None]:
        def run() -> None:
            QGuiApplication.clipboard().setText(text())
            context.announced.emit(f"Copied the {what}.")

        return run

    analysis, trace, frame = selection.analysis, selection.trace, selection.frame
    handlers = {"copy": copy("text", lambda: node.row.tooltip or node.row.text)}
    if stack := selection.stack or next(iter(trace.stacks), None):
        handlers["copy_stack"] = copy("stack", partial(stack_text, analysis, trace, stack))
    if frame:
        handlers["copy"] = copy("frame", partial(frame_text, frame))
        if command := symbolize_command(frame):
            handlers["copy_symbolize"] = copy("command", lambda: command)
        if rule := rule_for(frame):
            mine = analysis.ownership(frame) is not Ownership.OWN
            handlers["treat_as_mine" if mine else "treat_as_library"] = partial(_remember, context, rule, mine)
    return handlers


def _remember(context: Context, rule: str, mine: bool) -> None:
    own = tuple(other for other in context.settings.own_code if other != rule)
    library = tuple(other for other in context.settings.library_code if other != rule)
    context.change_settings(own_code=(*own, rule) if mine else own, library_code=library if mine else (*library, rule))
    context.announced.emit(f"{rule} now counts as {'your' if mine else 'library'} code. Settings lists these rules.")
