"""Read a source file only if it is a regular local file of sane size."""

import os
import re
import stat

import webencodings

from viewer.desktop.errors import DesktopError

MAX_SOURCE_BYTES = 16 << 20

# Shares and device namespaces. Even asking Windows whether such a path exists connects to its host.
_REMOTE = re.compile(r"[\\/](?:[\\/]|\?\?)")
# These hold files that claim to be regular but block or act when read.
_KERNEL_FOLDERS = ("/proc/", "/sys/")


def is_here(path: str) -> bool:
    """Whether anything on this machine has that absolute path."""
    return not _REMOTE.match(path) and os.path.isabs(path) and os.path.exists(path)


def read_source(path: str) -> list[str]:
    name = os.path.basename(path)
    if not is_here(path):
        raise DesktopError(f"{name} is not on this machine.")
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode) or os.path.realpath(path).startswith(_KERNEL_FOLDERS):
            raise DesktopError(f"{name} is not a regular file, so it is not read.")
        if status.st_size > MAX_SOURCE_BYTES:
            raise DesktopError(f"{name} is larger than {MAX_SOURCE_BYTES >> 20} MiB, so it is not read.")
        with open(path, "rb", opener=_open_without_waiting) as file:
            text, _ = webencodings.decode(file.read(status.st_size) or b"", webencodings.UTF8)
    except OSError as error:
        raise DesktopError(f"{name} could not be read: {error.strerror}.") from None
    if "\0" in text:
        raise DesktopError(f"{name} is not a text file.")
    # Not splitlines: compilers don't count a form feed as the end of a line.
    return re.split(r"\r\n?|\n", text.removesuffix("\n").removesuffix("\r"))


def _open_without_waiting(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NONBLOCK", 0))
