"""backward-cpp, which prints the outermost frame first and the signal last."""

import re
from collections.abc import Iterator

from viewer.model import Frame, Trace
from viewer.parsing.cursor import Cursor
from viewer.parsing.syntax.dump import Dump, Layout, Numbered
from viewer.parsing.syntax.native import known

HEADING = re.compile(r"Stack trace \(most recent call (last|first)\)(?: in thread (?P<thread>\d+))?:")
BODY = re.compile(r'#\d+ +(?:\| )?(?:Object|Source) "')

# An inlined call has a Source line without a number.
_FRAME = re.compile(
    r'(?:#(\d{1,9}) +)?(?:\| )?(?:Object "([^"]*)", at (\S+), in|Source "([^"]*)", line (\d{1,9}), in) ?(.*)'
)
_MARKED_LINE = re.compile(r"(?:\| +)?> *\d+: ?(.*)")


def _frame(text: str) -> Numbered | None:
    found = _FRAME.match(text)
    if not found:
        return None
    number, module, address, file, line, name = found.groups()
    if name.endswith("]") and "[0x" in name:
        name, _, address = name[:-1].rpartition("[")
    module = None if not module or module.startswith("[0x") else module
    address = "0x0" if address in ("0", "(nil)") else address
    frame = Frame(known(name.strip()), file, int(line or 0) or None, None, address, module)
    return int(number) if number else None, frame


def _with_source(frame: Frame, text: str) -> Frame | None:
    marked = _MARKED_LINE.match(text)
    return frame._replace(source=marked[1].strip()) if marked else None


_LAYOUT = Layout(
    _frame,
    headings=(HEADING,),
    fact=re.compile(r"(?P<signal>[A-Z][a-z ]+) \([^\[\]]+ \[(?P<fault_address>0x\w+|\(nil\))\]\)$|([A-Z]\w+ \(Signal)"),
    sequel=_with_source,
    filler=re.compile(r"(?:\| +)?\d+:"),
    outermost_first=True,
)


def read(cursor: Cursor) -> Iterator[Trace]:
    dump = Dump(cursor, _LAYOUT._replace(outermost_first="call first" not in (cursor.peek() or "")))
    if not dump.stacks:
        return
    stack = dump.stacks[0]
    # Asked for both, it prints a frame as an Object and then as a Source.
    for index in range(len(stack.frames) - 1, 0, -1):
        before, frame = stack.frames[index - 1 : index + 1]
        if before.module and frame.file and before.address == frame.address:
            stack.frames[index - 1 : index + 1] = [frame._replace(module=before.module)]
            del stack.log_lines[index]
    message = "\n".join(dump.facts[bool(dump.headings) :])
    dump.details.setdefault("signal", message)
    yield dump.crash(message=message, truncated=not dump.headings)
