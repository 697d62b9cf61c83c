"""A summary as rich text. Every piece of log text goes through `_text`."""

import re
from html import escape
from itertools import groupby

from viewer.analysis.folds import frame_evidence
from viewer.analysis.problems import Standing
from viewer.analysis.summary import CALLER_LABELS, Step, Summary
from viewer.analysis.wording import counted, frame_location, frame_name
from viewer.export.text import frame_text, printable
from viewer.symbols.names import shorten_text
from viewer.ui.theme.colors import Colors

WHOLE_MESSAGE = "message"  # the link that switches between the short and the whole message
_SHORT_LINES = 3
_SHORT_CHARACTERS = 180
WHOLE_CHARACTERS = 50_000
# The addresses that make each line of a sanitizer's report wrap. A small one, such as 0x8, tells something and stays.
_REGISTERS = re.compile(
    r" (?:on address|at pc|at|bp|sp) 0x(?!0{6})[0-9a-f]{8,16}\b| \[0x[0-9a-f]++,0x[0-9a-f]++\)"
    r"|^0x[0-9a-f]{8,16} is located "
)


def summary_html(summary: Summary, standing: Standing, colors: Colors, fixed_font: str, whole: bool) -> str:
    color = {Standing.CAUSE: colors.error, Standing.WARNING: colors.warning}.get(standing, colors.muted)
    heading = _text(summary.verdict, color, "font-weight: 600")
    heading += _text(f" · {summary.who}", colors.muted) if summary.who else ""
    rows = []
    # The callers share a row, so that what follows them is in sight.
    for label, run in groupby(enumerate(summary.steps), lambda entry: entry[1].label):
        cells = [_step_cell(number, step, colors) for number, step in run]
        rows.append(_row(label, (_text(" ← ", colors.muted) if label in CALLER_LABELS else "<br>").join(cells), colors))
    if explanation := summary.explanation:
        remark = f"&nbsp; {_text(explanation.remark, colors.error)}" if explanation.remark else ""
        rows.append(_row("formula", _text(explanation.formula.text[:200], colors.text) + remark, colors))
    if summary.stacks_left_out:
        rows.append(_row("", _text(f"and {counted(summary.stacks_left_out, 'more stack')}", colors.muted), colors))
    if summary.reason:
        rows.append(_row("why", _text(summary.reason, colors.muted), colors))
    return (
        f'<p style="margin: 0">{heading}</p>'
        f'<p style="margin: 3px 0; white-space: pre-wrap">{_message(summary.message, colors, fixed_font, whole)}</p>'
        f'<table cellspacing="0" cellpadding="1">{"".join(rows)}</table>'
    )


def _text(text: str, color: str, style: str = "") -> str:
    return f'<span style="color: {color}; {style}">{escape(printable(text))}</span>'


def _link(target: object, content: str, tip: str = "") -> str:
    # Qt shows a title as rich text when it looks like it, so it is escaped twice.
    title = escape(f"<qt>{escape(tip[:1000])}</qt>") if tip else ""
    return f'<a href="{target}" title="{title}" style="text-decoration: none">{content}</a>'


def _message(message: str, colors: Colors, fixed_font: str, whole: bool) -> str:
    lines = [line.strip() for line in message[:WHOLE_CHARACTERS].splitlines() if any(map(str.isalnum, line))]
    short = "\n".join(shorten_text(_REGISTERS.sub("", line)) for line in lines[:_SHORT_LINES])
    if len(short) > _SHORT_CHARACTERS:
        # A static assertion's own words come last.
        short = f"{short[: _SHORT_CHARACTERS * 2 // 3]} … {short[-_SHORT_CHARACTERS // 3 :]}"
    shown = message[:WHOLE_CHARACTERS] + "…" * (len(message) > WHOLE_CHARACTERS) if whole else short
    html = _text(shown, colors.text, f"font-family: '{escape(fixed_font)}'")
    if short == "\n".join(lines):
        return html
    switch = _text("Show less" if whole else "Show all", colors.accent, "white-space: pre")
    return f"{html}  {_link(WHOLE_MESSAGE, switch)}"


def _step_cell(number: int, step: Step, colors: Colors) -> str:
    name, location = frame_name(step.frame, 24 if step.label in CALLER_LABELS else 44), frame_location(step.frame)
    parts = [_text(name, colors.accent, "" if number else "font-weight: 600")] if name else []
    parts.append(_text(location, colors.muted if name else colors.accent))
    content = _link(number, "&nbsp;&nbsp;".join(parts), frame_text(step.frame))
    content += "".join(f"&nbsp; {_text(found, colors.error)}" for found in frame_evidence(step.frame)[:2])
    if step.remark:
        content += f"&nbsp; {_text(shorten_text(step.remark[:1000])[:120], colors.text)}"
    return content


def _row(label: str, content: str, colors: Colors) -> str:
    label = label if len(label) <= 28 else label[:27] + "…"
    heading = f'<td style="padding-right: 10px; white-space: pre">{_text(label, colors.muted)}</td>'
    return f"<tr>{heading}<td>{content}</td></tr>"
