"""Starts the application."""

import gc
import signal
import time
from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from viewer import __version__
from viewer.bundled import RESOURCES
from viewer.desktop.settings import SettingsStore, default_path
from viewer.ui.context import Context
from viewer.ui.instance.channel import Channel
from viewer.ui.instance.open_events import OpenEvents
from viewer.ui.warm_up import warm_up_soon
from viewer.ui.window.main import MainWindow

_BUSY_MILLISECONDS, _IDLE_MILLISECONDS = 30, 150
_IDLE_COLLECTION_SECONDS = 0.0002
_MOST_OBJECTS_COLLECTED = 2500


def run(paths: Sequence[str], encoding: str | None, channel: Channel) -> int:
    application = create_application()
    window = MainWindow(Context(SettingsStore(default_path())))
    window.workspace.notice.report_internal_errors()
    open_events = OpenEvents(application)
    open_events.paths_received.connect(window.receive)
    channel.paths_received.connect(window.receive)
    window.context.after_first_screen(channel, channel.listen)
    window.workspace.open_paths(paths, encoding)
    window.show()
    warm_up_soon(window, is_reading=window.workspace.current is not None)
    window.workspace.offer_to_be_default_soon()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, application.quit))
    status = application.exec()
    channel.close()
    return status


def create_application() -> QApplication:
    application = QApplication(["stackfold", "-style", "Fusion"])
    application.setApplicationName("Stackfold")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("stackfold")
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "stackfold.svg")))
    _collect_garbage_on_a_timer(application)
    return application


def _collect_garbage_on_a_timer(application: QApplication) -> None:
    """The collector must not delete Qt objects on a reader's thread, nor walk millions of frames in mid-scroll.

    So it runs here, on young objects only, and what is replaced while a tab is open must form no cycles. Closing a tab
    collects the rest. The tick also lets signals through.
    """

    def collect() -> None:
        started, is_flooded = time.perf_counter(), gc.get_count()[0] > _MOST_OBJECTS_COLLECTED
        if is_flooded:
            # They are a reader's, which makes no cycles. This makes them old without looking at them.
            gc.freeze()
            gc.unfreeze()
        else:
            gc.collect(1)
        # Scrolling replaces objects without changing their count, so only the time shows that there is work.
        is_busy = is_flooded or time.perf_counter() - started > _IDLE_COLLECTION_SECONDS
        timer.start(_BUSY_MILLISECONDS if is_busy else _IDLE_MILLISECONDS)

    gc.disable()
    timer = QTimer(application)
    timer.timeout.connect(collect)
    timer.start(_IDLE_MILLISECONDS)
