"""A second launch hands its logs to the running window.

Whoever holds a lock file owns the channel; the system frees that lock when its owner dies. The owner greets each
launch, the launch sends one line of JSON, and the owner confirms. A launch that is not greeted sends nothing and
opens a window of its own, so a hung owner that wakes later does not open the same logs again.
"""

import json
import os
import sys
import time
from collections.abc import Sequence
from io import FileIO
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, Qt, Signal

from viewer.desktop.files import take_lock
from viewer.ui.instance.address import channel_path, server_name

if TYPE_CHECKING:
    from PySide6.QtNetwork import QLocalServer, QLocalSocket
    from PySide6.QtWidgets import QWidget

START_SECONDS = 10.0  # for an owner that does not listen yet
ANSWER_SECONDS = 4.0
_RETRY_SECONDS = 0.02
_ACTIVATION_TOKEN = "XDG_ACTIVATION_TOKEN"
_OWN_DESCRIPTORS = ("/dev/fd/", "/dev/stdin", "/proc/self/")


class Channel(QObject):
    """The window's end. Without a lock it stands for a window that keeps to itself, and does nothing."""

    paths_received = Signal(object)  # a list of absolute paths; empty if the launch named none

    def __init__(self, name: str = "", lock: FileIO | None = None) -> None:
        super().__init__()
        self._name, self._lock = name, lock
        self._server: QLocalServer | None = None

    def listen(self) -> None:
        """Needs the application object. Launches wait for this, so it can come after the first paint."""
        if self._lock is None or self._server is not None:
            return
        from PySide6.QtNetwork import QLocalServer

        QLocalServer.removeServer(self._name)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._greet)
        if not self._server.listen(self._name):
            self.close()

    def close(self) -> None:
        if self._server is not None:
            self._server.close()
        if self._lock is not None:
            self._lock.close()
        self._server = self._lock = None

    def _greet(self) -> None:
        while self._server is not None and (socket := self._server.nextPendingConnection()):
            socket.disconnected.connect(socket.deleteLater)
            socket.readyRead.connect(self._receive)
            socket.write(b"\n")

    def _receive(self) -> None:
        socket = cast("QLocalSocket", self.sender())
        if not socket.canReadLine():
            return
        try:
            request = json.loads(bytes(socket.readLine().data()))
            paths, token = [os.fspath(path) for path in request["paths"]], os.fspath(request["token"])
        except (ValueError, LookupError, TypeError):
            socket.abort()
            return
        socket.write(b"\n")
        socket.flush()
        if token:
            # Wayland lets a window come forward only with the launch's token, which Qt takes from here.
            os.environ[_ACTIVATION_TOKEN] = token
        self.paths_received.emit(paths)


def claim_or_hand_over(paths: Sequence[str]) -> Channel | None:
    """None if the running window took the paths. Needs no application object."""
    address = channel_path()
    if address is None or any(map(_only_readable_here, paths)):
        return Channel()
    deadline = time.monotonic() + START_SECONDS
    try:
        while time.monotonic() < deadline:
            if lock := take_lock(address.with_suffix(".lock")):
                return Channel(server_name(address), lock)
            if _hand_over(server_name(address), paths):
                return None
            time.sleep(_RETRY_SECONDS)
    except OSError:
        pass
    return Channel()


def bring_forward(window: "QWidget") -> None:
    window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
    window.raise_()
    window.activateWindow()


def _only_readable_here(path: str) -> bool:
    """Standard input, or the shell's `<(command)`."""
    return path == "-" or path.startswith(_OWN_DESCRIPTORS)


def _hand_over(name: str, paths: Sequence[str]) -> bool:
    """False if the owner is starting or closing. Raises TimeoutError if it hangs."""
    from PySide6.QtNetwork import QLocalSocket

    socket = QLocalSocket()
    socket.connectToServer(name)
    if not socket.waitForConnected(int(ANSWER_SECONDS * 1000)) or not _answered(socket):
        return False
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.user32.AllowSetForegroundWindow(-1)
    request = {"paths": [str(Path(path).absolute()) for path in paths], "token": os.environ.get(_ACTIVATION_TOKEN, "")}
    socket.write(json.dumps(request).encode() + b"\n")
    return _answered(socket)


def _answered(socket: "QLocalSocket") -> bool:
    if socket.bytesAvailable() or socket.waitForReadyRead(int(ANSWER_SECONDS * 1000)):
        socket.readAll()
        return True
    if socket.error() == socket.LocalSocketError.SocketTimeoutError:
        raise TimeoutError
    return False
