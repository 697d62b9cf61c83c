"""PyTorch's C++ stacks: those of `c10::Error`, the NCCL watchdog and `TORCH_SHOW_CPP_STACKTRACES`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from viewer.model import Frame, Kind, Language, Role, Trace
from viewer.parsing.cursor import Cursor, StackDraft, built
from viewer.parsing.formats.frameworks.report import Report, lone_trace
from viewer.parsing.syntax.alternatives import any_of
from viewer.parsing.syntax.native import FRAME_CACHE_SIZE, known, split_location, symbol_frame

_THREAD = re.compile(r"(SIG[A-Z]{1,12})\(\d+\), PID: (\d+), Thread (\d+):$")
_COLLECTIVE = "Stack trace of the failed collective"
_REPORT = re.compile(
    r"Exception raised from (?>(.{1,500}?) at ).{0,500}\(most recent call first\):$|C\+\+ CapturedTraceback:$"
    r"|(?:\[PG [^\]]{0,100}\] |\[Rank \d+\] )?"
    r"(?:Process group|NCCL) watchdog thread terminated with exception: (.*)"
)
HEADING = any_of((_REPORT, _THREAD, re.compile(f"{_COLLECTIVE}:$")))
BODY = re.compile(
    r"frame #\d+: (?=(?:(?!frame #).)*(?:\(0x[0-9a-f]+ in |\[0x))"
    r"|(?<!\S)#\d+ (?!\d)(?=\S(?:(?! #\d+ ).)* from \S*:(?:\d+|\?)$)"
    r"|\b[0-9A-F]{16}(?:[0-9A-F]{16}| <unknown symbol address>) (?=\S+!)"
    r"|(?<![^\s:])\[\d{1,4}\] (?=\?\?\?\(0\)$|[^\[]*?\(0x[0-9a-f]++\) in /)"
)

# frame #2: c10::Foo::run() + 0x96 (0x7f622d41df86 in /lib/libc10.so)
_NUMBERED = re.compile(r"(?:frame [\w./-]*+#(\d{1,9}):|#(\d{1,9})) (.*)")
_IN_MODULE = re.compile(r"(?:(.*) )?\+ (0x[0-9a-f]+|\d+) \((0x[0-9a-f]+) in (.{1,500}?)\)(?: |$)")
# 00007FFB1A2BA4A200007FFB1A2BA440 c10.dll!c10::Foo::run [C:\src\foo.cpp @ 31]
_WINDOWS = re.compile(
    r"([0-9A-F]{16})(?:[0-9A-F]{16})? (?:<unknown symbol address> )?([^!]++)!(.*) \[([^\[@]++)@ ([^\[]++)$"
)
# [3] PyObject_Call+0x414(0x5642842d6874) in /opt/bin/python
_CAFFE2 = re.compile(r"\[\d+\] (.+?)(?:\+0x[0-9a-f]+)?\((?:(0x[0-9a-f]+)|0)\)(?: in (.+))?$")
_RANK = re.compile(r"\[PG (?:ID )?0 [^\]]{0,100}Rank (\d{1,9})\]")
_LIBRARY = re.compile(r"\.so(?:\.\d+)*$|/bin/[^/]+$")


def read(cursor: Cursor) -> Iterator[Trace]:
    first = cursor.peek() or ""
    if _THREAD.search(first):
        yield from _read_threads(cursor)
        return
    if not HEADING.search(first):
        cursor.start_earlier(lambda text: _frame(text)[1])
    for trace in lone_trace(cursor, read_report(cursor), "c10::Error"):
        # Only the watchdog's first line has the rank's prefix.
        rank = _RANK.search(trace.message, 0, 1000)
        yield trace._replace(rank=int(rank[1]), origin=f"rank {rank[1]}") if rank else trace


def _read_threads(cursor: Cursor) -> Iterator[Trace]:
    """What the handler of fatal signals prints."""
    stacks: list[StackDraft] = []
    signal = pid = ""
    for raw in cursor:
        if (thread := _THREAD.match(raw.strip())) and pid in ("", thread[2]):
            signal, pid = thread[1], thread[2]
            stacks.append(StackDraft(f"thread {thread[3]}", Role.THREAD))
        elif stacks and (frame := _frame(raw.strip())[1] or _caffe2_frame(raw.strip())):
            stacks[-1].add(frame, cursor.log_line)
            if "fatalSignalHandler" in (frame.function or ""):
                stacks[-1].role = Role.FAILURE
        elif cursor.recognised_by:
            break
        else:
            continue
        cursor.take()
    details = (("signal", signal), ("pid", pid))
    yield cursor.trace(Kind.CRASH, signal, "", built(*stacks), details=details, origin=f"pid {pid}")


def read_report(cursor: Cursor) -> Report:
    stacks = [StackDraft()]
    lines: list[str] = []
    title = ""
    last = -1
    is_adjacent = True
    for raw in cursor:
        text = raw.strip()
        number, frame = _frame(text)
        if frame:
            if number is not None and number <= last:
                break
            stacks[-1].add(frame, cursor.log_line)
            last = last if number is None else number
        elif text == f"{_COLLECTIVE}:":
            if title or stacks[0].frames:
                break
            title, stacks[0].language = _COLLECTIVE, Language.PYTHON
        elif heading := _REPORT.match(text):
            if stacks[-1].frames:
                if not is_adjacent or not heading[1] or text in lines:
                    break
                # The watchdog throws the error again, from its own loop.
                stacks.append(StackDraft(f"thrown again in {heading[1]}", Role.THREAD))
                last = -1
            elif title and heading[2]:
                break
            title = title or heading[2] or ""
            lines += [text] if len(stacks) == 1 and heading.lastindex else []
        elif text != "<omitting python frames>":
            is_adjacent = is_adjacent and not text
            continue
        cursor.take()
        is_adjacent = True
    return Report(built(*stacks), tuple(lines), title, truncated=not stacks[-1].frames)


@lru_cache(FRAME_CACHE_SIZE)
def _frame(text: str) -> tuple[int | None, Frame | None]:
    if not (numbered := _NUMBERED.match(text)):
        return None, _windows_frame(text)
    if numbered[2]:
        return int(numbered[2]), _captured_frame(numbered[3])
    if found := _IN_MODULE.match(numbered[3]):
        function = None if found[1] == "0x0" else known(found[1])
        offset = found[2] if not function and found[2].startswith("0x") else None
        return int(numbered[1]), Frame(function, address=found[3], module=known(found[4]), offset=offset)
    return int(numbered[1]), symbol_frame(numbered[3])


def _caffe2_frame(text: str) -> Frame | None:
    found = _CAFFE2.match(text)
    return found and Frame(known(found[1]), address=found[2] or "0x0", module=found[3])


def _windows_frame(text: str) -> Frame | None:
    if not (found := _WINDOWS.match(text)):
        return None
    address, module, function, file, line = found.groups()
    place = split_location(f"{file.rstrip()}:{line[:-1]}") if line[0].isdecimal() else (None, None, None)
    return Frame(None if function == "<unknown symbol>" else function, *place, f"0x{address}", module)


def _captured_frame(text: str) -> Frame | None:
    """`f() from a.cpp:12`. Where addr2line is not used, the place is a module and a decimal offset."""
    function, separator, place = text.rpartition(" from ")
    if not separator or ":" not in place or text.startswith("0x"):
        return None
    file, line, _ = split_location(place.partition(" (discriminator")[0])
    if file and _LIBRARY.search(file):
        return Frame(known(function), module=file, offset=hex(line) if line else None)
    return Frame(known(function), file, line)
