import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from viewer.analysis.problems import analyse
from viewer.document.selection import Selection
from viewer.model import Frame, Kind, Language, Place, Stack, Trace
from viewer.ui.source.pane import SourcePane

SOURCE = "".join(f"value_{number} = {number}\n" for number in range(1, 1001))
FRAME = Frame("train", "/ci/job/src/train.py", 700, source="value_700 = 700")


@pytest.fixture
def pane(qtbot, context):
    pane = SourcePane(context)
    qtbot.addWidget(pane)
    pane.resize(1280, 260)
    pane.show()
    return pane


@pytest.fixture
def select(qtbot, pane, tmp_path):
    def select_frame(frame, place=Place(0, 0, 0)):  # noqa: B008
        stack = Stack((frame,), (0,), Language.PYTHON)
        analysis = analyse([Trace(str(tmp_path / "a.log"), "python", Kind.EXCEPTION, "E", "E", 0, 1, (stack,))])
        pane.show_selection(Selection(analysis, analysis.problems[0], place))
        qtbot.waitUntil(lambda: pane.excerpt is not None and pane.excerpt.frame == frame, timeout=30_000)

    return select_frame


def current_text(pane):
    return pane.code.textCursor().block().text()


@pytest.mark.parametrize("place", [Place(0, 0, 0), Place(0)])
def test_the_frames_line_is_marked_and_in_view(pane, select, write, place):
    select(FRAME._replace(file=write("train.py", SOURCE)), place)
    assert (pane.code.current_line, current_text(pane)) == (700, "value_700 = 700")
    assert pane.code.viewport().rect().contains(pane.code.cursorRect())
    assert not pane.remark.isVisible()
    assert not pane.prompt.isVisible()


def test_a_missing_file_shows_the_quote_and_the_checkout_is_asked_for_once(
    qtbot, pane, select, write, context, tmp_path, monkeypatch
):
    write("mine/src/train.py", SOURCE)
    other = write("mine/lib/data.py", SOURCE)
    select(FRAME)
    assert (pane.code.toPlainText(), pane.code.current_line) == ("value_700 = 700", 700)
    assert pane.prompt.reason.text() == "train.py was not found."
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "mine"))
    qtbot.mouseClick(pane.prompt.button, Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: context.settings.path_mappings == {"/ci/job": str(tmp_path / "mine")})
    select(Frame("load", "/elsewhere/lib/data.py", 2))
    assert pane.excerpt.path == other


@pytest.mark.parametrize("file", [None, "<string>"])
def test_no_checkout_is_asked_for_when_there_is_no_file(pane, select, file):
    select(FRAME._replace(file=file))
    assert pane.code.toPlainText() == FRAME.source
    assert not pane.prompt.button.isVisible()


def test_several_matches_are_a_question_and_the_answer_is_kept(qtbot, pane, select, write, context, tmp_path):
    write("mine/a/src/train.py", SOURCE)
    wanted = write("mine/b/src/train.py", SOURCE)
    context.change_settings(checkouts=(str(tmp_path / "mine"),))
    select(FRAME)
    assert pane.prompt.choices.count() == 2
    pane.setFocus()
    qtbot.keyClick(pane.prompt.choices, Qt.Key.Key_Down)
    qtbot.keyClick(pane.prompt.choices, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: pane.excerpt is not None and pane.excerpt.path == wanted)
    assert pane.focusWidget() is pane.code
    assert context.settings.path_mappings == {"/ci/job": str(tmp_path / "mine/b")}


def test_a_changed_file_is_pointed_out_in_plain_text(pane, select, write):
    select(FRAME._replace(file=write("train.py", SOURCE), source="<b>other</b>"))
    assert pane.remark.isVisible()
    assert pane.remark.text().endswith("<b>other</b>")
    assert pane.remark.textFormat() == Qt.TextFormat.PlainText


def test_odd_separators_do_not_shift_the_numbers(pane, select, write):
    select(Frame("f", write("a.cc", "\n// a\u2028b\f\nint x;\n"), 3))
    assert (pane.code.current_line, current_text(pane)) == (3, "int x;")


def test_enter_and_a_double_click_open_the_editor(qtbot, pane, select, write, context, recorder):
    context.change_settings(editor=f"{recorder.program('edit')} {{line}}:{{column}}")
    path = write("train.py", SOURCE)
    select(FRAME._replace(file=path, column=9))
    qtbot.keyClick(pane.code, Qt.Key.Key_Return)
    assert recorder.arguments() == ["700:9", path]
    line = pane.code.cursorRect()
    qtbot.mouseDClick(pane.code.viewport(), Qt.MouseButton.LeftButton, pos=line.translated(0, line.height()).center())
    assert recorder.arguments() == ["701:1", path]


def test_a_hidden_pane_says_why_it_cannot_open_a_frame(qtbot, pane, context):
    pane.hide()
    with qtbot.waitSignal(context.announced) as announced:
        pane.open_in_editor(FRAME)
    assert announced.args == ["train.py was not found."]


def test_a_place_in_a_binary_comes_with_the_command_that_finds_its_line(pane, select):
    select(Frame(module="/opt/my app/run", offset="0x1a2b"))
    assert pane.prompt.reason.text().endswith("addr2line -Cfipe '/opt/my app/run' 0x1a2b")
