from collections import Counter
from importlib.util import find_spec

from PySide6.QtGui import QKeySequence

from scripts.write_key_table import PAGE, page_text
from viewer.ui import warm_up
from viewer.ui.commands.table import COMMANDS
from viewer.ui.pane import Pane
from viewer.ui.theme.colors import DARK


def repeated(items):
    return [item for item, count in Counter(items).items() if count > 1]


def test_no_name_or_key_is_used_twice(qapp):
    assert repeated(command.name for command in COMMANDS) == []
    assert repeated(QKeySequence(key).toString() for command in COMMANDS for key in command.keys) == []


def test_panes_handle_only_commands_of_the_table(driver):
    driver.open_example("use-after-free.log")
    for name in ("show_source", "show_merged", "show_templates"):
        driver.run(name)
    handled = {name for pane in driver.window.findChildren(Pane) for name in pane.handlers()}
    assert handled <= {command.name for command in COMMANDS}


def test_keys_move_between_panes_and_hide_them(driver):
    tab = driver.open_example("deadlock.log")
    driver.press("F6")
    assert tab.log.isAncestorOf(driver.window.focusWidget())
    driver.press("Ctrl+6")
    assert not tab.tree.isVisible()
    driver.press("Ctrl+1")
    assert tab.tree.isVisible()
    assert driver.view.hasFocus()


def test_zoom_and_theme_reach_the_panes(driver, context):
    driver.open_example("deadlock.log")
    size = context.font.pointSize()
    driver.press("Ctrl+=")
    assert context.font.pointSize() == size + 1
    context.change_settings(theme="dark")
    picture = driver.view.viewport().grab().toImage()
    assert picture.pixelColor(picture.width() - 2, 2).name() == DARK.background


def test_the_layout_is_remembered(driver, context):
    first = driver.open_text("one\n", "a.log").log
    splitter = first.parent()
    splitter.moveSplitter(300, 1)
    driver.until(lambda: "problems" in context.settings.layout)
    assert abs(driver.open_text("two\n", "b.log").log.width() - first.width()) <= 2


def test_the_manual_lists_the_keys_of_the_table(qapp):
    assert PAGE.read_text(encoding="utf-8") == page_text(), "run `make docs`"


def test_a_summary_that_was_dragged_shut_comes_back_with_the_problems(driver):
    tab = driver.open_example("deadlock.log")
    driver.until(lambda: tab.summary.pane is not None)
    tab.summary.parent().moveSplitter(0, 1)
    assert not tab.summary.height()
    driver.press("Ctrl+1")
    assert tab.summary.height()


def test_every_module_that_is_loaded_ahead_exists():
    assert all(map(find_spec, warm_up._PARTS))
    assert all(find_spec(f"viewer.{name}") for parts in warm_up._PARTS.values() for name in parts)
