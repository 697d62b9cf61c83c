"""One exception of a Python trace, and the trace that several of them make."""

import re
from typing import Any

from viewer.model import Kind, Language, Pairs, Role, Stack, Trace
from viewer.parsing.cursor import Cursor, StackDraft

# Lines of a message that only announce what follows.
_FILLER = re.compile(
    r"[-=_*\"\s]*$|Traceback \(most|Compile Traceback|[Ii]n (?:user|transformed) code:"
    r"|An error occurred during the exec"
    r"|For more information, please see|\w+Error:$"
)
_RESTATED = re.compile(r"[\w.]+Error: ")


class Raised(StackDraft):
    def __init__(self, role: Role = Role.FAILURE) -> None:
        super().__init__(role=role, language=Language.PYTHON)
        self.lines: list[str] = []  # the exception's line, and the rest of its message
        self.attached: list[Stack] = []  # the stacks inside its message
        self.summary = ""  # a framework's own last word on the error

    def is_explained(self) -> bool:
        """Whether the message has said anything yet."""
        return bool(self.summary or self._words())

    def _words(self) -> str:
        texts = [line.partition(":")[2] for line in self.lines[:1]] + self.lines[1:]
        return next((text.strip() for text in texts if not _FILLER.match(text.strip())), "")

    def title(self) -> str:
        if self.summary or not self.lines:
            return self.summary
        name, _, text = self.lines[0].partition(":")
        if " " in name or not _FILLER.match(text.strip()):
            return self.lines[0]
        words = self._words()
        return words if _RESTATED.match(words) else f"{name}: {words}" if words else name

    def stacks(self) -> list[Stack]:
        if self.lines:
            name, _, text = self.lines[0].partition(":")
            self.label = name if " " not in name else ""
            self.message = "\n".join([text if self.label else self.lines[0], *self.lines[1:]]).strip()
        own = [self.build(outermost_first=True)] if self.frames else []
        if not self.attached:
            return own
        return own + [
            stack._replace(role=self.role) if stack.role is Role.FAILURE else stack for stack in self.attached
        ]


def exception_trace(cursor: Cursor, chain: list[Raised], details: Pairs = (), **more: Any) -> Trace:
    failure = next((raised for raised in reversed(chain) if raised.role is Role.FAILURE), chain[-1])
    stacks = tuple(stack for raised in chain for stack in raised.stacks())
    title = failure.title() or "Python traceback"
    return cursor.trace(Kind.EXCEPTION, title, "\n".join(failure.lines).rstrip(), stacks, details=details, **more)
