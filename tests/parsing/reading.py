"""Helpers for tests that read logs."""

from pathlib import Path

from viewer.logfile.log_file import log_from_text
from viewer.parsing.cues import CUES
from viewer.parsing.finder import TraceFinder

SAMPLES_FOLDER = Path(__file__).parents[1] / "samples"
SAMPLES = sorted(SAMPLES_FOLDER.glob("*/*.log"))


def sample_name(path):
    return f"{path.parent.name}/{path.stem}"


def sample_text(path):
    return path.read_bytes().decode()


def traces_in(text, **options):
    log = log_from_text("sample.log", text, **options)
    finder = TraceFinder(log)
    traces = [trace for block in log.scan(CUES) for trace in finder.feed(block)] + finder.finish()
    log.close()
    return sorted(traces, key=lambda trace: trace.first_line)


def describe(traces):
    """Everything in the traces, as the text of a golden file. Lines count from 1."""
    lines = []
    for trace in traces:
        flags = [name for name in ("truncated", "uncertain") if getattr(trace, name)]
        facts = [trace.format, trace.kind, trace.severity, trace.origin, *flags]
        lines.append(f"lines {trace.first_line + 1}-{trace.last_line + 1}: {', '.join(filter(None, facts))}")
        lines.append(f"title: {trace.title}")
        lines += [f"message: {line}" for line in trace.message.splitlines()]
        lines += [f"rank: {trace.rank}"] * (trace.rank is not None)
        lines += [f"{name}: {value}" for name, value in trace.details]
        for stack in trace.stacks:
            lines.append(f"stack: {', '.join(filter(None, (stack.language, stack.role, stack.label)))}")
            lines += [f"  message: {line}" for line in stack.message.splitlines()]
            for frame, log_line in zip(stack.frames, stack.log_lines, strict=True):
                fields = [f"{name}={value}" for name, value in frame._asdict().items() if value and name != "function"]
                lines.append(f"  {log_line + 1:3}  {frame.function or '?'}")
                lines += [f"         {'  '.join(fields)}"] * bool(fields)
        lines += [f"note: {note.log_line + 1}  {note.file}:{note.line}  {note.text}" for note in trace.notes]
        lines.append("")
    return "\n".join(line.rstrip() for line in lines)
