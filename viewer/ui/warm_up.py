"""Loads the panes in short steps: when one is wanted, or ahead of that while the user is still choosing a log."""

import sys
import threading
from functools import cache, partial
from importlib import import_module

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QAbstractScrollArea

from viewer.document.warm_up import warm_up_analysis, warm_up_parsing
from viewer.ui.background import in_turn

TREE = "viewer.ui.tree.browser"
SUMMARY = "viewer.ui.summary.pane"
SOURCE = "viewer.ui.source.pane"
EXPLORER = "viewer.ui.explorer.pane"
MERGED = "viewer.ui.merged.pane"

_IDLE_MILLISECONDS = 200
_TREE_MILLISECONDS = 300  # a small log has its tree by then, and a large one is waiting for its scan
_READING_MILLISECONDS = 2000
# The larger parts of each pane, so that no step is a long pause.
_PARTS = {
    TREE: ("symbols.tree", "symbols.names", "analysis.problems", "export.text", "ui.tree.model", "ui.tree.view"),
    SUMMARY: (),
    SOURCE: ("ui.source.code_view",),
    EXPLORER: ("ui.formula.view", "ui.explorer.chain_tree", "ui.explorer.inspector"),
    MERGED: (),
}


def warm_up_soon(owner: QObject, *, is_reading: bool) -> None:
    if is_reading:
        QTimer.singleShot(_TREE_MILLISECONDS, owner, partial(load_in_steps, owner, TREE))
    QTimer.singleShot(_READING_MILLISECONDS if is_reading else _IDLE_MILLISECONDS, owner, partial(_load_all, owner))


def load_in_steps(owner: QObject, pane: str) -> None:
    """On the UI thread: PySide makes a class on first use, and crashes if two threads meet there."""
    if pane not in sys.modules:
        for module in (*(f"viewer.{part}" for part in _PARTS[pane]), pane):
            if module not in sys.modules:
                in_turn(owner, partial(import_module, module))
        if pane != TREE:
            in_turn(owner, _make_widget_classes)


@cache
def _make_widget_classes() -> None:
    """To learn the class of the first widget that Qt itself made, PySide makes them all."""
    QAbstractScrollArea().viewport()


def _load_all(owner: QObject) -> None:
    for pane in _PARTS:
        load_in_steps(owner, pane)
    in_turn(owner, threading.Thread(target=_warm_up_the_rest, name="warm-up", daemon=True).start)


def _warm_up_the_rest() -> None:
    warm_up_parsing()
    warm_up_analysis()
