"""Standard input, FIFOs and process substitution: bytes that come once, when they please."""

import os
import sys
import threading
from contextlib import suppress

from viewer.logfile.errors import LogError, cause_of
from viewer.logfile.spool import Spool

CHUNK_SIZE = 1 << 20
POLL_SECONDS = 0.1


class Pipe(Spool):
    """Drains the pipe on a thread of its own, so that the writer never waits for the window."""

    def __init__(self, path: str, name: str) -> None:
        super().__init__(name)
        self.streaming = True  # more may come than `size` says
        try:
            flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0)
            descriptor = os.dup(0) if path == "-" else os.open(path, flags)
        except OSError as error:
            raise LogError(f"Cannot read {name}: {cause_of(error)}.") from error
        threading.Thread(target=self._drain, args=(descriptor,), name="pipe", daemon=True).start()

    def refresh(self) -> None:
        ended = self.stopped
        super().refresh()
        self.streaming = not ended

    def _drain(self, descriptor: int) -> None:
        buffer = memoryview(bytearray(CHUNK_SIZE))
        _enlarge(descriptor)
        try:
            with open(descriptor, "rb", buffering=0) as pipe:
                while not self.stopped:
                    count = pipe.readinto(buffer) if _is_ready(descriptor) else None
                    if count:
                        self.append(buffer[:count])
                    elif count == 0:
                        self.stop("")
        except OSError as error:
            self.stop(f"Reading {self.name} broke off: {cause_of(error)}.")


def _enlarge(descriptor: int) -> None:
    """Each read must win the GIL back from the parser, so it pays to make few."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, CHUNK_SIZE)


def _is_ready(descriptor: int) -> bool:
    """Waits only briefly, so that closing the log ends the thread. Windows cannot poll a pipe."""
    if sys.platform == "win32":
        return True
    import select

    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    return bool(poll.poll(POLL_SECONDS * 1000))
