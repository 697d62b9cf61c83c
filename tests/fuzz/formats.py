"""Any text gives traces that point at real lines, an analysis, and all three exports."""

import json

from tests.parsing.reading import SAMPLES, SAMPLES_FOLDER, sample_text, traces_in
from viewer.analysis.problems import analyse
from viewer.export import render
from viewer.model import Kind

PIECE = r"[^\n]*\n|[^\n]+"


def seeds():
    return [sample_text(path) for path in (*SAMPLES, *sorted(SAMPLES_FOLDER.parent.glob("eigen/logs/*.log")))]


def check(text):
    lines = text.split("\n" if "\n" in text else "\r")
    traces = traces_in(text)
    for trace in traces:
        assert trace.kind is not Kind.UNREAD, f"{trace.format} {trace.message}"
        assert 0 <= trace.first_line <= trace.last_line < len(lines), f"{trace.format} spans no real lines"
        places = [note.log_line for note in trace.notes]
        for stack in trace.stacks:
            assert len(stack.frames) == len(stack.log_lines), f"{trace.format} has a frame without a line"
            places += stack.log_lines
        assert all(0 <= line < len(lines) for line in places), f"{trace.format} points at no real line"

    def read_lines(_path, first, count):
        return lines[first : first + count]

    analysis = analyse(traces)
    json.loads("".join(render(analysis, "json", read_lines)))
    for style in ("text", "markdown"):
        assert "\x1b" not in "".join(render(analysis, style, read_lines, mask=len(text) % 2)), f"{style} has an escape"
