"""Compressed or otherwise encoded bytes, turned into a spool of plain UTF-8 a step at a time."""

import sys
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import webencodings

from viewer.logfile.source import Source
from viewer.logfile.spool import Spool

INPUT_SIZE = 128 << 10
OUTPUT_SIZE = 256 << 10
FIRST_STEP = 64 << 10
LARGEST_STEP = 16 << 20


class Converted(Spool):
    """Each `refresh` converts more than the last: the first screen comes at once, and the rest in large steps."""

    def __init__(self, source: Source) -> None:
        super().__init__(source.name)
        self.source = source
        self.consumed = 0
        self._step = FIRST_STEP

    @property
    def behind(self) -> bool:
        return not self.stopped and self._has_input()

    def refresh(self) -> None:
        goal, last_input = self.size + self._step, self.consumed + LARGEST_STEP
        self._step = min(self._step * 4, LARGEST_STEP)
        while self.behind and self.size < goal and self.consumed < last_input:
            self.append(self._convert())
            super().refresh()

    def _has_input(self) -> bool:
        return self.consumed < self.source.size

    def _take_input(self) -> bytearray:
        data = self.source.read(self.consumed, INPUT_SIZE)
        self.consumed += len(data)
        return data

    @abstractmethod
    def _convert(self) -> bytes: ...


class Decoded(Converted):
    def __init__(self, source: Source, encoding: str) -> None:
        super().__init__(source)
        self._decoder = webencodings.IncrementalDecoder(encoding)

    def _convert(self) -> bytes:
        text: str = self._decoder.decode(bytes(self._take_input()))
        return text.encode(errors="replace")


class Compression(NamedTuple):
    name: str
    signature: bytes  # a regular expression
    start: Callable[[], Any]  # makes an object with the interface of bz2.BZ2Decompressor


class Decompressed(Converted):
    """Unlike the libraries' file objects, this gives all of a cut-off archive and goes on if it grows."""

    def __init__(self, source: Source, compression: Compression) -> None:
        super().__init__(source)
        self._compression = compression
        self._member = compression.start()
        self._member_start = (0, 0)  # in the input and in the output
        self._full = False  # the last output filled its buffer, so more may be waiting

    @property
    def cut_off(self) -> bool:
        return not (self.stopped or self.behind or self._member.eof)

    def _has_input(self) -> bool:
        return super()._has_input() or (self._full and not self._member.eof)

    def _convert(self) -> bytes:
        if self._member.eof:
            # Archives can be concatenated, with padding between them.
            data = self._take_input().lstrip(b"\0")
            if not data:
                return b""
            self._member, self._member_start = self._compression.start(), (self.consumed - len(data), self.size)
        else:
            data = bytearray() if self._full else self._take_input()
        try:
            output: bytes = self._member.decompress(data, OUTPUT_SIZE)
        except Exception:  # noqa: BLE001 - the four libraries' errors share no other base
            with suppress(Exception):
                self._salvage()
            self.stop(f"{self.name} is a damaged {self._compression.name} archive; what could be read is shown.")
            return b""
        self._full = len(output) == OUTPUT_SIZE
        if self._member.eof:
            self.consumed -= len(self._member.unused_data)
        return output

    def _salvage(self) -> None:
        """A call that fails keeps its output, so this goes over the member again and creeps up to the damage."""
        member, (start, position), written = self._compression.start(), self._member_start, self.size
        careful = max(start, self.consumed - INPUT_SIZE)
        sound = (self.source.read(at, min(INPUT_SIZE, careful - at)) for at in range(start, careful, INPUT_SIZE))
        for data in chain(sound, (bytes([byte]) for byte in self.source.read(careful, self.consumed - careful))):
            output = member.decompress(data, OUTPUT_SIZE)
            while output and not self.stopped:
                self.append(output[max(0, written - position) :])
                position += len(output)
                output = member.decompress(b"", OUTPUT_SIZE)


def _gzip() -> Any:
    from isal import igzip_lib

    return igzip_lib.IgzipDecompressor(flag=igzip_lib.DECOMP_GZIP)


def _bzip2() -> Any:
    import bz2

    return bz2.BZ2Decompressor()


def _xz() -> Any:
    import lzma

    return lzma.LZMADecompressor()


def _zstd() -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    return zstd.ZstdDecompressor()


COMPRESSIONS = (
    Compression("gzip", rb"\x1f\x8b", _gzip),
    Compression("bzip2", rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)", _bzip2),
    Compression("xz", rb"\xfd7zXZ\0", _xz),
    Compression("zstd", rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", _zstd),
)
