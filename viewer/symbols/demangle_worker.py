"""The child process that runs the demanglers, which a short hostile name can keep busy or make abort.

It answers each line of its input with one line: the demangled name, nothing if it is not a mangled name, or TOO_LARGE.
"""

import os
import sys
from contextlib import suppress

READY = b"ready"
TOO_LARGE = b"!"
MAX_DEMANGLED_LENGTH = 1_000_000
MEMORY_LIMIT = 512 << 20
_ORPHAN_SECONDS = 20


def serve() -> None:
    _limit_memory()
    # A windowed bundle has no sys.stdin or sys.stdout, but it does have the pipes.
    with suppress(OSError), open(0, "rb") as requests, open(1, "wb", buffering=0) as answers:
        import pycxxfilt  # noqa: F401  (its loading must not count against the first name)

        answers.write(READY + b"\n")
        for line in requests:
            _die_after(_ORPHAN_SECONDS)
            answer = _demangle(line.strip().decode())
            _die_after(0)
            answers.write((TOO_LARGE if len(answer) > MAX_DEMANGLED_LENGTH else answer.encode()) + b"\n")


def _demangle(symbol: str) -> str:
    import pycxxfilt

    with suppress(ValueError):
        return pycxxfilt.demangle(symbol) or ""
    # The system's demangler reads some symbols of old GCC releases that LLVM's refuses.
    if symbol.startswith("_Z") and os.name == "posix":
        import cxxfilt

        with suppress(cxxfilt.Error, ValueError):
            return str(cxxfilt.demangle(symbol))
    return ""


def _limit_memory() -> None:
    """Where the system has no such limit, the parent's deadline bounds the memory too."""
    if sys.platform != "win32":
        import resource

        for limit, value in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, MEMORY_LIMIT)):
            with suppress(ValueError, OSError):
                resource.setrlimit(limit, (value, value))


def _die_after(seconds: int) -> None:
    """In case the parent is killed while a name keeps this process busy."""
    if sys.platform != "win32":
        import signal

        signal.alarm(seconds)


if __name__ == "__main__":
    serve()
