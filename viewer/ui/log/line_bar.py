"""Go to a line by its number."""

import re

from PySide6.QtCore import Signal

from viewer.ui.log.controls import Bar, field
from viewer.ui.log.reading import Reading
from viewer.ui.plain import bar
from viewer.words import counted


class LineBar(Bar):
    chosen = Signal(object)

    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self._reading = reading
        self.field = field("Go to line")
        self.field.setMaximumWidth(160)
        self.stack(bar(self.field, self.status, None, self.close_button))
        self.field.returnPressed.connect(self._go)

    def open(self) -> None:
        self.show_error("")
        self.status.setText(f"1 to {self._reading.rows.lines.count:,}, or a percentage such as 50%")
        self.show()
        self.field.clear()
        self.field.setFocus()

    def _go(self) -> None:
        count, document = self._reading.rows.lines.count, self._reading.document
        typed = re.fullmatch(r"(\d{1,18})(%?)", re.sub(r"[\s,_]", "", self.field.text()))
        if not typed:
            self.show_error("Type a line number or a percentage.")
            return
        number = count * min(int(typed[1]), 100) // 100 if typed[2] else int(typed[1])
        if number > count and not (document and document.loading):
            self.show_error(f"The log has only {counted(count, 'line')}.")
            return
        self.dismiss()
        self.chosen.emit(max(number - 1, 0))
