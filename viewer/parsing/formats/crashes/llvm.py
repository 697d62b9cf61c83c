"""The stack dump of LLVM's tools and of programs built on them, with and without the symbolizer."""

import re
from collections.abc import Iterator

from viewer.model import Trace
from viewer.parsing.cursor import Cursor
from viewer.parsing.syntax.dump import Dump, Layout, Numbered
from viewer.parsing.syntax.native import counted_symbol_frame
from viewer.parsing.syntax.numbered import numbered_frame

HEADING = re.compile(r"Stack dump(?::$| without symbol names)")
BODY = re.compile(r"#\d+ 0x[0-9a-f]{16}(?! in )")


def _frame(text: str) -> Numbered | None:
    return numbered_frame(text) or counted_symbol_frame(text)


_LAYOUT = Layout(
    _frame,
    headings=(re.compile(r"Stack dump:$"), re.compile(r"Stack dump without symbol names")),
    fact=re.compile(r"(\d+)\.\s+\S"),
)


def read(cursor: Cursor) -> Iterator[Trace]:
    dump = Dump(cursor, _LAYOUT)
    if dump.stacks or (dump.facts and "Program arguments" in dump.facts[0]):
        # The numbered lines say what the tool was doing, from the outside in.
        doing = [fact.split(maxsplit=1)[1] for fact in dump.facts if "Program arguments" not in fact]
        yield dump.crash(": ".join(["Stack dump", *doing[-1:]]))
