"""Private copies of text that cannot be read in place."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO, RawIOBase
from typing import cast

from viewer.logfile.errors import LogError, cause_of
from viewer.logfile.source import Buffer, ReadInto, Source

MAX_SPOOL_SIZE = 32 << 30
MAX_SIZE_IN_MEMORY = 64 << 10
QUICK_TO_DELETE = 64 << 20  # freeing a larger file would stall the window
WANTED_OPEN_FILES = 10_000


class Spool(Source):
    """A temporary file with no name, which the system removes however the program ends."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.stopped = False  # takes no more
        self._file: BytesIO | RawIOBase = BytesIO()
        self._written = 0
        self._lock = threading.Lock()

    def append(self, data: Buffer) -> None:
        with self._lock:
            if self.stopped:
                return
            room = MAX_SPOOL_SIZE - self._written
            try:
                self._write(memoryview(data)[:room])
            except OSError as error:
                self.stop(f"Only the start of {self.name} is shown: its temporary copy failed ({cause_of(error)}).")
            if len(data) > room:
                self.stop(f"Only the first {MAX_SPOOL_SIZE >> 30} GiB of {self.name} are shown; save it as plain text.")

    def stop(self, notice: str) -> None:
        if not self.stopped:
            self.notice, self.stopped = notice, True

    def refresh(self) -> None:
        self.size = self._written

    @contextmanager
    def opened(self) -> Iterator[ReadInto]:
        yield self._read_into

    def close(self) -> None:
        with self._lock:
            self.stopped = True
            file, self._file = self._file, BytesIO()
            self._file.close()
        if self._written > QUICK_TO_DELETE:
            threading.Thread(target=file.close, name="spool").start()
        else:
            file.close()

    def _read_into(self, offset: int, buffer: memoryview) -> None:
        with self._lock:
            if self._file.closed:
                raise LogError(f"{self.name} was closed.")
            self._file.seek(offset)
            self._file.readinto(buffer)

    def _write(self, data: memoryview) -> None:
        if isinstance(self._file, BytesIO) and self._written + len(data) > MAX_SIZE_IN_MEMORY:
            file = _temporary_file()
            _write_all(file, self._file.getvalue())
            self._file = file
        self._file.seek(self._written)
        try:
            _write_all(self._file, data)
        finally:
            self._written = self._file.tell()


def _write_all(file: BytesIO | RawIOBase, data: bytes | memoryview) -> None:
    while data:
        data = data[file.write(data) :]


def _temporary_file() -> RawIOBase:
    import tempfile

    if sys.platform != "win32":
        import resource

        # A folder of archives needs a descriptor each, and the usual soft limit is 256 or 1,024.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < WANTED_OPEN_FILES:
            with suppress(ValueError, OSError):
                wanted = WANTED_OPEN_FILES if hard < 0 else min(hard, WANTED_OPEN_FILES)
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return cast(RawIOBase, tempfile.TemporaryFile(prefix="stackfold-", buffering=0))
