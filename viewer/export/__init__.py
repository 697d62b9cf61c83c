"""An analysis as text, Markdown or JSON."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from viewer.analysis.problems import Analysis, Problem

ReadLines = Callable[[str, int, int], list[str]]  # a log's path, the first line, how many


def render(
    analysis: "Analysis", style: str, read_lines: ReadLines, mask: bool = False, problem: "Problem | None" = None
) -> Iterator[str]:
    """Pieces to write one after another, with their own line ends. `problem` limits the export to that one."""
    problems: Sequence[Problem] = analysis.problems if problem is None else (problem,)
    if mask:
        from viewer.export.masking import masked

        analysis, problems, read_lines = masked(analysis, problems, read_lines)
    if style == "json":
        from viewer.export.json_export import write_json

        return write_json(analysis, problems)
    if style == "markdown":
        from viewer.export.markdown import write_markdown

        return write_markdown(analysis, problems, read_lines)
    from viewer.export.text import write_text

    return write_text(analysis, problems)
