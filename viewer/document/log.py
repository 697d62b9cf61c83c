"""One open log and its traces, kept current as it loads, grows or is replaced."""

import threading
import time
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING

from viewer.document.watched import Watched
from viewer.logfile.errors import LogError, ReplacedError
from viewer.logfile.log_file import LogFile
from viewer.model import Trace
from viewer.right_of_way import give_way

if TYPE_CHECKING:
    from viewer.parsing.finder import TraceFinder

FOLLOW_SECONDS = 0.1
STREAM_SECONDS = 0.05
LOADING_SIZE = 16 << 20  # less new text than this is taken in without showing progress


class LogDocument(Watched):
    """It has a thread only while there is something to read or to wait for. No method but `load` blocks."""

    notify_seconds = 0.15  # each report costs a paint

    def __init__(self, file: LogFile) -> None:
        super().__init__()
        self.file = file
        self.traces: tuple[Trace, ...] = ()
        self.generation = 0  # counts up when the content was replaced
        self.loading = True
        self.following = False
        self.closed = False
        self.error: LogError | None = None  # why the last attempt to read failed
        self._event = ""  # what last happened to the file
        self._finder: TraceFinder | None = None
        self._closed_traces: list[Trace] = []
        self._open_traces: list[Trace] = []
        self._file_generation = file.generation
        self._read_size = -1
        self._published_state: object = None
        self._cancelled = self._text_was_lost = False
        self._reload: tuple[str | None] | None = None  # asked for, with this encoding
        self._thread: threading.Thread | None = None
        self._wanted = threading.Event()
        self._thread_lock = threading.Lock()
        self._reading = threading.Lock()
        file.on_lost = self._look_into_loss

    @property
    def progress(self) -> float:
        return self.file.progress if self.loading else 1.0

    @property
    def streaming(self) -> bool:
        """A pipe is still open."""
        return self.file.streaming and not (self._cancelled or self.error)

    @property
    def notice(self) -> str:
        """What the user should know about the source, or ""."""
        if self.error:
            return str(self.error)
        if self._cancelled and (self._read_size != self.file.size or self.file.behind or self.file.streaming):
            return f"Loading was stopped before the end of {self.file.name}."
        return self.file.notice or self._event

    def load(self) -> None:
        """Reads to the end in the calling thread. Raises LogError."""
        self._read()
        while self.streaming:
            time.sleep(STREAM_SECONDS / 10)
            self._read()
        if self.error:
            raise self.error

    def start(self) -> None:
        """Reads to the end on a thread."""
        with self._thread_lock:
            self._cancelled = self.closed
            self._wanted.set()
            if not (self._thread or self.closed):
                self._thread = threading.Thread(target=self._work, name="document", daemon=True)
                self._thread.start()

    def cancel(self) -> None:
        """Stops reading and following. What was found so far stays."""
        self._cancelled, self.following = True, False
        self._wanted.set()

    def set_following(self, following: bool) -> None:
        self.following = following
        if following:
            self.start()
        elif self._thread:
            self._wanted.set()  # one more round lets go of the file
        self._notify()

    def reload(self, encoding: str | None = None) -> None:
        self._reload, self.loading = (encoding,), True
        self.start()

    def close(self) -> None:
        self.closed = True
        self.cancel()
        self._notify()
        self._subscribers.clear()
        self.file.close()

    def _look_into_loss(self) -> None:
        self._text_was_lost = True
        if not (self.error or self._cancelled):
            self.start()

    def _work(self) -> None:
        try:
            while self._has_more_to_do():
                self._wanted.clear()
                self._read()
                if self.streaming or self.following:
                    self._wanted.wait(STREAM_SECONDS if self.streaming else FOLLOW_SECONDS)
        except BaseException:
            self._thread, self.loading, self.following = None, False, False
            self._notify()
            raise

    def _has_more_to_do(self) -> bool:
        with self._thread_lock:
            if not (self._wanted.is_set() or self.streaming or self.following):
                self._thread = None
            return self._thread is not None

    def _is_interrupted(self) -> bool:
        return self._cancelled or self._reload is not None

    def _read(self) -> None:
        """Catches up with the file, and tells the subscribers if that changed anything."""
        with self._reading:
            try:
                self._catch_up()
                self.error = None
            except LogError as error:
                self.error = error
            state = self.generation, self._read_size, self.notice, self.streaming
            if self.closed:
                self.file.close()  # again, for what this thread opened meanwhile
            if state != self._published_state or self.loading:
                self._published_state = state
                self._publish(loading=self._reload is not None and not self._cancelled)

    def _catch_up(self) -> None:
        if request := self._reload:
            self._reload, self._event = None, ""
            self.file.reopen(*request)
        self.file.keep_open(self.following)
        while not self._is_interrupted():
            self._text_was_lost = False
            if change := self.file.refresh():
                self._event = f"{change} Its new content is shown."
            if self._file_generation != self.file.generation:
                self._start_over()
            if self._read_size != self.file.size:
                self._scan()
            if not (self.file.behind or self._text_was_lost):
                return

    def _start_over(self) -> None:
        self._file_generation, self._read_size = self.file.generation, -1
        self._finder, self._closed_traces, self._open_traces, self.traces = None, [], [], ()
        self.generation += 1
        self._publish(loading=True)

    def _scan(self) -> None:
        from viewer.parsing.cues import CUES  # not needed for the first screen

        try:
            for block in self.file.scan(CUES, self._is_interrupted):
                give_way()
                self._open_traces = []
                self._closed_traces += self._current_finder().feed(block)
                if self._subscribers and (self.loading or self.file.unscanned_size > LOADING_SIZE):
                    self._report_if_due(partial(self._publish, loading=True))
        except ReplacedError:
            self._text_was_lost = True
        if not (self._is_interrupted() or self._text_was_lost):
            self._open_traces = [] if self.file.behind else self._current_finder().unfinished()
            self._read_size = self.file.size

    def _current_finder(self) -> "TraceFinder":
        if self._finder is None:
            from viewer.parsing.finder import TraceFinder  # while other processors are already scanning

            self._finder = TraceFinder(self.file)
        return self._finder

    def _publish(self, loading: bool) -> None:
        traces = tuple(sorted(self._closed_traces + self._open_traces, key=attrgetter("first_line")))
        if traces != self.traces:
            self.traces = traces
        self.loading = loading
        self._notify()
