"""Whatever a log says stays text, wherever the window shows it."""

import pytest
from PySide6.QtGui import Qt, QTextDocument
from PySide6.QtWidgets import QAbstractItemView, QLabel, QTextEdit, QWidget

MARKUP = "<img src=x><b>&amp;%1$(id)"
DUMP = f"""\
{MARKUP} \x1b]0;title\x07
Thread 2 "<img src=x>" received signal SIGSEGV, Segmentation fault.

Thread 2 (Thread 0x7f01 (LWP 12) "<img src=x>"):
#0  0x0000000000401000 in Box<img src=x>::get<b> (this=0x0, name=0x402000 "{MARKUP}") at /<img>/&amp;<b>%1.cc:3
#1  0x0000000000401100 in ?? () from /<img>/<b>$(id).so

Thread 1 (Thread 0x7f00 (LWP 11) "<b>&amp;"):
#0  0x0000000000401200 in main () at <img>.cc:9
"""
TRACEBACK = f"""\
Traceback (most recent call last):
  File "/{MARKUP}.py", line 1, in <img>
    show("{MARKUP}")
ValueError: {MARKUP}
"""
DIAGNOSTIC = f"""\
a.h: In instantiation of 'void f(T) [with T = Box<img src=x>]':
a.cc:4:1:   required from here
a.h:2:1: error: cannot convert 'Box<img src=x>' to 'Box<b>' {MARKUP}
a.h:1:1: note: {MARKUP}
"""


def rendered(text):
    """As Qt reads a tooltip, or a label that was given no format."""
    document = QTextDocument()
    (document.setHtml if Qt.mightBeRichText(text) else document.setPlainText)(text)
    return document.toRawText()


def texts_in(window):
    for widget in window.findChildren(QWidget):
        yield rendered(widget.toolTip())
        if isinstance(widget, QLabel):
            yield widget.text() if widget.textFormat() == Qt.TextFormat.PlainText else rendered(widget.text())
        elif isinstance(widget, QTextEdit):
            yield widget.document().toRawText()
        elif isinstance(widget, QAbstractItemView) and widget.currentIndex().isValid():
            yield rendered(widget.currentIndex().data(Qt.ItemDataRole.ToolTipRole) or "")


@pytest.mark.parametrize("log", [DUMP, TRACEBACK, DIAGNOSTIC], ids=["dump", "traceback", "diagnostic"])
def test_no_widget_takes_log_text_for_markup(driver, log):
    driver.open_text(log, name="a&b%1.log")
    driver.view.expandAll()
    seen = set()
    for pane in ("Ctrl+3", "Ctrl+4", "Ctrl+5"):
        driver.press(pane)
        for index in list(driver.indexes()):
            driver.view.setCurrentIndex(index)
            driver.qtbot.wait(20)  # panes fill themselves off the UI thread
            seen.update(texts_in(driver.window))
    assert any("<img src=x>" in text for text in seen)
    assert not [text for text in seen if "\ufffc" in text]  # what stands for an image
    assert not [text for text in seen if "&%1" in text or "\x1b" in text]
    assert driver.window.windowTitle().startswith("a&b%1.log")
    assert driver.workspace.tabs.tabText(0) == "a&&b%1.log"
