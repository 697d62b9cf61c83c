import random

import pytest
from PySide6.QtCore import QPoint

from viewer.ui.log.commands import COMMANDS

PARTS = (
    "",
    "word ",
    "漢字",
    "\t",
    "e\u0301",
    "\x1b[31m",
    "\r",
    "\0",
    "\u202e",
    "x" * 9000,
    "_ZN1a1bEv ",
    "A<B<C, std::allocator<C>>> ",
)
OPENS_A_WINDOW = {"choose_encoding", "save_filtered", "save_selection", "edit_highlights"}
KEYS = ("Up", "Down", "Left", "Right", "Home", "End", "PgUp", "PgDown", "Ctrl+Left", "Ctrl+Right", "Ctrl+End", "Escape")


@pytest.mark.parametrize("seed", range(3))
def test_any_use_leaves_the_pane_whole(log, traceback_log, qapp, seed):
    chance = random.Random(seed)
    commands = [command.name for command in COMMANDS if command.name not in OPENS_A_WINDOW] + ["copy", "select_all"]

    def text():
        lines = ("".join(chance.choices(PARTS, k=chance.randrange(8))) + "\n" for _ in range(chance.randrange(30)))
        return "".join(lines) + traceback_log[: chance.randrange(300)]

    def point():
        return QPoint(chance.randrange(1, log.view.width()), chance.randrange(1, log.view.height()))

    def run_command():
        log.pane.handlers().get(chance.choice(commands), bool)()

    def drag_scroll_bar():
        bar = chance.choice((log.pane.body.scroll_bars.vertical, log.pane.body.scroll_bars.horizontal))
        bar.setValue(chance.randint(0, bar.maximum()))

    def type_in_bar():
        log.run(chance.choice(("find", "filter")))
        log.type(chance.choice(("word", "x", "line", "absent")) + "\r")

    actions = {
        run_command: 30,
        lambda: log.press(chance.choice(("", "Shift+")) + chance.choice(KEYS)): 30,
        lambda: log.drag(point(), point()): 10,
        lambda: log.pane.reveal(chance.randrange(60)): 3,
        lambda: log.pane.resize(chance.randrange(150, 900), chance.randrange(150, 500)): 3,
        lambda: log.append(text()): 2,
        lambda: log.open(text()): 2,
        drag_scroll_bar: 8,
        type_in_bar: 3,
    }
    log.open(text())
    for action in chance.choices(list(actions), list(actions.values()), k=150):
        action()
        qapp.processEvents()
        visible = log.reading.screen.visible
        assert visible == sorted(set(visible))
