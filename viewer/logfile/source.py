"""What files, pipes and converted copies have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager

Buffer = bytes | bytearray | memoryview
ReadInto = Callable[[int, memoryview], None]


class Source(ABC):
    """Bytes that can be read at any offset below `size`, and that only ever grow."""

    name: str
    size = 0
    notice = ""  # why the bytes stop short, as a sentence

    @abstractmethod
    def opened(self) -> AbstractContextManager[ReadInto]:
        """A function that fills a buffer from an offset, or raises LogError if those bytes are gone."""

    @abstractmethod
    def refresh(self) -> None:
        """Brings `size` up to date."""

    def close(self) -> None:  # noqa: B027 - only some sources hold anything
        """Releases what it holds. Later reads may raise LogError."""

    def read(self, offset: int, size: int) -> bytearray:
        buffer = bytearray(max(0, min(size, self.size - offset)))
        if buffer:
            with self.opened() as read_into:
                read_into(offset, memoryview(buffer))
        return buffer
