"""The tabs under the tree and the log. Each pane is imported and built when it is first shown."""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QTabWidget

from viewer.ui import plain
from viewer.ui.background import Background
from viewer.ui.context import Context

if TYPE_CHECKING:
    from viewer.document.selection import Selection


class LazyPane(QFrame):
    """Holds the place of a pane that shows the selection, and keeps it up to date only while it is visible.

    The pane catches up later, once its modules have been imported on a thread, so that the tree never waits.
    """

    built = Signal(object)
    caught_up = Signal(object)

    def __init__(self, context: Context, module: str, class_name: str) -> None:
        super().__init__()
        self._context, self._module, self._class_name = context, module, class_name
        self._pane: Any = None
        self._selection: Selection | None = None
        self.stale = False
        self._importer = Background(self)
        self._importer.finished.connect(self.current_pane)
        self.setProperty("look", "content")

    def current_pane(self) -> Any:
        """The pane, built and up to date."""
        if self._pane is None:
            self._pane = getattr(import_module(self._module), self._class_name)(self._context)
            plain.column(self, self._pane)
            self.setFocusProxy(self._pane)
            self.built.emit(self._pane)
        if self.stale:
            self.stale = False
            self._pane.show_selection(self._selection)
            self.caught_up.emit(self._pane)
        return self._pane

    def show_selection(self, selection: "Selection | None") -> None:
        self._selection, self.stale = selection, True
        if self.isVisible():
            self._importer.run(partial(import_module, self._module))

    def showEvent(self, event: QShowEvent) -> None:
        if self.stale:
            self.show_selection(self._selection)


class DetailTabs(QTabWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.templates = LazyPane(context, "viewer.ui.explorer.pane", "ExplorerPane")
        self.source = LazyPane(context, "viewer.ui.source.pane", "SourcePane")
        self.merged = LazyPane(context, "viewer.ui.merged.pane", "MergedPane")
        self._user_chose = False
        self.addTab(self.templates, "Templates")
        self.addTab(self.source, "Source")
        self.addTab(self.merged, "Merged stacks")
        self.tabBar().setAccessibleName("Details")
        self.tabBarClicked.connect(self._note_choice)

    def choose(self, page: LazyPane) -> None:
        self._note_choice()
        self.setCurrentWidget(page)

    def show_selection(self, selection: "Selection | None", opening: bool) -> None:
        """When a log opens, the pane that says most about its problem comes to the front."""
        if selection and opening and not self._user_chose:
            self.setCurrentWidget(self._most_telling(selection))
        for page in (self.templates, self.source, self.merged):
            page.show_selection(selection)

    def _note_choice(self) -> None:
        self._user_chose = True

    def _most_telling(self, selection: "Selection") -> LazyPane:
        from viewer.model import Kind, Language
        from viewer.symbols.demangle import demangle

        trace, stack = selection.trace, selection.stack
        if trace.kind is Kind.DUMP and len(trace.stacks) * len(selection.problem.traces) > 1:
            return self.merged
        native = stack and stack.language in (Language.NATIVE, Language.INSTANTIATION)
        called = stack.frames[: (selection.place.frame or 0) + 1] if stack and native else ()
        if "Eigen::" in trace.message or any(
            frame.bindings or "<" in demangle(frame.function or "") for frame in called
        ):
            return self.templates
        return self.source
