"""One log as numbered lines of text, wherever its bytes come from."""

import math
import os
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from viewer.logfile import sniffing
from viewer.logfile.converted import Converted, Decoded, Decompressed
from viewer.logfile.disk import DiskFile
from viewer.logfile.errors import LogError, ReplacedError, cause_of
from viewer.logfile.lines import PAGE_SIZE, Lines
from viewer.logfile.patterns import lasting_patterns
from viewer.logfile.pipe import Pipe
from viewer.logfile.scanning import Cancelled, CueMatcher, Found, Matcher, Scan
from viewer.logfile.source import Source
from viewer.logfile.spool import Spool

BLOCK_SIZE = 1 << 20
THREADS = min(os.cpu_count() or 1, 4)

Value = TypeVar("Value")


class Block(NamedTuple):
    """A run of complete lines."""

    first_line: int
    line_count: int
    hits: Sequence[int]  # the lines in which a pattern matched, ascending


class LogFile:
    """Any thread may read it. One thread at a time calls `refresh`, `reopen` and `scan`."""

    def __init__(self, path: str, raw: Source, encoding: str | None, block_size: int, threads: int) -> None:
        self.path = path
        self.name = raw.name
        self.generation = 0  # counts up when earlier line numbers lose their meaning
        self.on_lost: Callable[[], None] = lambda: None  # called when a read finds the text gone
        self._block_size = block_size
        self._threads = threads
        self._chosen_encoding = encoding
        self._raw = raw
        self._converters: list[Converted] = []
        self._cue_scan: Scan[Sequence[int]] | None = None
        self._arrange()

    @property
    def size(self) -> int:
        """The bytes of plain text, as of the last `refresh`."""
        return self._lines.size

    @property
    def line_count(self) -> int:
        """So far, and with a last line that has no line end."""
        return self._lines.count

    @property
    def streaming(self) -> bool:
        """A pipe is still open."""
        return isinstance(self._raw, Pipe) and self._raw.streaming

    @property
    def behind(self) -> bool:
        """`refresh` has more to decompress or decode."""
        return any(converter.behind for converter in self._converters)

    @property
    def progress(self) -> float:
        """How much of the source `scan` has covered."""
        scanned = self._cue_scan.offset if self._cue_scan else 0
        shares = [(each.consumed, each.source.size) for each in self._converters if each.behind]
        return math.prod(done / total for done, total in [*shares, (scanned, self.size)] if total)

    @property
    def notice(self) -> str:
        """Why the text stops short, or ""."""
        for source in (self._raw, *self._converters):
            if source.notice:
                return source.notice
            if isinstance(source, Decompressed) and source.cut_off and not self.streaming:
                return f"{self.name} is cut off; what the archive holds is shown."
        return ""

    def read_lines(self, first: int, count: int, limit: int | None = None) -> list[str]:
        """Lines without their ends, each cut to `limit` bytes. Those that the file has lost are empty."""
        lines = self._lines
        try:
            return lines.read_lines(first, count, limit)
        except LogError:
            return self._lost([""] * min(count, lines.count - first))

    def line_size(self, line: int) -> int:
        """In bytes, without reading the line."""
        try:
            start, stop = self._lines.span_of(line)
        except LogError:
            return self._lost(0)
        return stop - start

    def read_part(self, line: int, start: int, size: int) -> str:
        """Some bytes of a line. Both edges move back to the start of a character, so adjoining parts fit."""
        try:
            return self._lines.read_part(line, start, size)
        except LogError:
            return self._lost("")

    def read_runs(self, runs: Iterable[tuple[int, int]]) -> Iterator[bytearray]:
        """The bytes of runs of lines (first, count), in pieces of bounded size. Raises LogError."""
        lines = self._lines
        for first, count in runs:
            start, stop = lines.offset_of(first), lines.offset_of(first + count)
            for offset in range(start, stop, BLOCK_SIZE):
                yield lines.between(offset, min(stop, offset + BLOCK_SIZE))

    def scan(self, patterns: Sequence[str], cancelled: Cancelled = bool) -> Iterator[Block]:
        """Indexes the complete lines that the last call did not reach, and finds the patterns in them."""
        if self._cue_scan is None:
            self._cue_scan = self.new_scan(CueMatcher(lasting_patterns(tuple(patterns)) if patterns else None))
        for first, count, hits in self._cue_scan.advance(cancelled):
            yield Block(first, count, [first + hit for hit in hits])

    def new_scan(self, matcher: Matcher[Found]) -> Scan[Found]:
        """A pass of its own over this generation's text."""
        return Scan(self._lines, matcher, self._block_size, self._threads)

    def refresh(self) -> str:
        """Takes in what was written since. If the file was replaced, starts over and says what happened."""
        try:
            self._extend()
        except ReplacedError as error:
            self.reopen()
            return str(error)
        return ""

    def reopen(self, encoding: str | None = None) -> None:
        if encoding:
            self._chosen_encoding = sniffing.encoding_named(encoding, self.name)
        if isinstance(self._raw, DiskFile):
            self._raw = self._raw.reopened()
        self._arrange()

    def close(self) -> None:
        for source in (self._lines, *self._converters, self._raw):
            source.close()

    def _lost(self, placeholder: Value) -> Value:
        self.on_lost()
        return placeholder

    def _extend(self) -> None:
        old_sizes = self._raw.size, self._lines.source.size
        for source in (self._raw, *self._converters):
            source.refresh()
        if old_sizes == (self._raw.size, self._lines.source.size):
            return
        # While a log is short, each new byte may change what it seems to be.
        unsure = min(old_sizes) < sniffing.HEAD_SIZE and self._sniff() != self._sniffed
        if unsure or (self._lines.bare_cr and _has_line_feed(self._lines.source, old_sizes[1])):
            self._arrange()
        else:
            self._lines.refresh()

    def _sniff(self) -> object:
        unpacked = next((each for each in self._converters if isinstance(each, Decompressed)), self._raw)
        head = _head(unpacked)
        encoding = sniffing.encoding_of(head, self._chosen_encoding)
        sniffing.refuse_binary(head, encoding[0], self.name)
        return sniffing.compression_of(_head(self._raw)), encoding, _seems_bare_cr(self._lines.source)

    def _arrange(self) -> None:
        """Stacks up what turns the raw bytes into lines."""
        source, converters = self._raw, list[Converted]()
        if compression := sniffing.compression_of(head := _head(source)):
            converters.append(source := Decompressed(source, compression))
            source.refresh()
            head = _head(source)
        encoding, start = marked = sniffing.encoding_of(head, self._chosen_encoding)
        sniffing.refuse_binary(head, encoding, self.name)
        if encoding != sniffing.UTF_8:
            converters.append(source := Decoded(source, start, encoding))
            source.refresh()
            start = 0
        seems_bare_cr = _seems_bare_cr(source)
        lines = Lines(
            source, start, seems_bare_cr and not _has_line_feed(source, 0), math.gcd(PAGE_SIZE, self._block_size)
        )
        lines.count_up_to(1)

        for old in self._converters:
            old.close()
        self.encoding, self._sniffed = encoding, (compression, marked, seems_bare_cr)
        self._lines, self._converters, self._cue_scan = lines, converters, None
        self.generation += 1


def open_log(
    path: str, encoding: str | None = None, *, block_size: int = BLOCK_SIZE, threads: int = THREADS
) -> LogFile:
    """Reads no more than the first screen needs. "-" is standard input."""
    name = "standard input" if path == "-" else os.path.basename(os.path.normpath(path)) or path
    chosen = sniffing.encoding_named(encoding, name) if encoding else None
    raw = DiskFile(path, name) if _is_regular_file(path) else Pipe(path, name)
    return LogFile(path, raw, chosen, block_size, threads)


def log_from_text(name: str, text: str, *, block_size: int = BLOCK_SIZE, threads: int = THREADS) -> LogFile:
    spool = Spool(name)
    spool.append(text.encode(errors="replace"))
    spool.refresh()
    return LogFile(name, spool, sniffing.UTF_8, block_size, threads)


def _is_regular_file(path: str) -> bool:
    if path == "-":
        return False
    try:
        mode = os.stat(path).st_mode
    except OSError as error:
        raise LogError(f"Cannot read {path}: {cause_of(error)}.") from error
    except ValueError as error:
        raise LogError(f"Cannot read {path!r}: no file can have that name.") from error
    if stat.S_ISDIR(mode):
        raise LogError(f"{path} is a folder, not a log.")
    return stat.S_ISREG(mode)


def _head(source: Source) -> bytes:
    return bytes(source.read(0, sniffing.HEAD_SIZE))


def _seems_bare_cr(source: Source) -> bool:
    head = _head(source)
    return b"\n" not in head and b"\r" in head[:-1]


def _has_line_feed(source: Source, start: int) -> bool:
    return any(b"\n" in source.read(offset, BLOCK_SIZE) for offset in range(start, source.size, BLOCK_SIZE))
