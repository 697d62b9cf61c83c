"""The Markdown export, for a bug report. Log text appears only in code spans and blocks, where nothing is markup."""

import re
from collections.abc import Iterable, Iterator, Sequence

from viewer.analysis.problems import Analysis, Problem
from viewer.analysis.summary import summarise
from viewer.analysis.wording import counted
from viewer.export import ReadLines
from viewer.export.text import printable, stack_lines, summary_lines
from viewer.model import Trace
from viewer.symbols.names import shorten_text

RAW_LINES = 300
RAW_LINE_CHARACTERS = 10_000


def write_markdown(analysis: Analysis, problems: Sequence[Problem], read_lines: ReadLines) -> Iterator[str]:
    if not problems:
        yield "No traces found.\n"
    for number, problem in enumerate(problems):
        summary = summarise(analysis, problem)
        trace = analysis.traces[problem.traces[0]]
        parts = (
            f"### {summary.verdict}: {_span(shorten_text(problem.title))}",
            _block(summary_lines(analysis, problem, summary)),
            _block(stack_lines(analysis, trace, summary)),
            f"<details>\n<summary>Raw trace, lines {trace.first_line + 1}–{trace.last_line + 1}</summary>",
            _block(_raw_lines(trace, read_lines)),
            "</details>\n",
        )
        yield "\n" * bool(number) + "\n\n".join(filter(None, parts))


def _raw_lines(trace: Trace, read_lines: ReadLines) -> Iterator[str]:
    count = trace.last_line - trace.first_line + 1
    # Python's message is at the end, and most others' at the start.
    half = RAW_LINES // 2
    spans = (
        [(trace.first_line, count)]
        if count <= RAW_LINES
        else [(trace.first_line, half), (trace.last_line + 1 - half, half)]
    )
    for number, (first, length) in enumerate(spans):
        if number:
            yield f"[… {counted(count - RAW_LINES, 'line')} left out …]"
        for line in read_lines(trace.path, first, length):
            rest = len(line) - RAW_LINE_CHARACTERS
            yield line[:RAW_LINE_CHARACTERS] + f" [… {counted(rest, 'character')} left out]" * (rest > 0)


def _span(text: str) -> str:
    text = printable(" ".join(text.split())) or "untitled"
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _block(lines: Iterable[str]) -> str:
    text = printable("\n".join(lines))
    fence = _fence(text, 3)
    return f"{fence}text\n{text}\n{fence}" if text else ""


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
