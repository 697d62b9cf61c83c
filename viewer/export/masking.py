"""Takes home folders and host names out of an export.

The traces are masked before they are written: afterwards a name may have been wrapped, clipped or escaped.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from viewer.analysis.problems import Analysis, Problem
from viewer.export import ReadLines
from viewer.model import Frame, Pairs, Stack, Trace

_HOME = re.compile(
    r"(?<![\w.-])(?:(?:/mnt/[a-z]|[A-Za-z]:)[\\/]{1,2}(?i:users)[\\/]{1,2}(?:[\w .'-]{1,40}(?=[\\/])|[\w.-]++)"
    r"|(?:/[\w.-]{1,30}){0,3}/(?:home[s\d]?|[Uu]sers)/(?:(?:disk|ssd|data|users?)\d*/)?[\w.@-]++"
    r"|/root(?![\w.-]))"
)
_FLAG_BEFORE_PATH = re.compile(r"(?<!\S)(-[IL]|-isystem)(?=/)")
_NAME = r"([A-Za-z][\w.-]{1,62}+)"
_HOST_MENTIONS = re.compile(
    "|".join(
        (
            rf"\[{_NAME}:\d++(?::\d++)*+\]",  # Open MPI, UCX
            rf"\b(?i:host|hostname|node|nodename) *+[:=] *+['\"]?{_NAME}",  # torchrun
            rf"\b(?:on node|on host|ON) {_NAME}",  # mpirun, Slurm
            rf"\b(?:srun|slurmstepd): error: {_NAME}: task",
            rf"\bslurmstepd-{_NAME}",
            rf"(?<![\w.-]){_NAME}:\d++:\d++ \[\d++\] ",  # NCCL
            rf"^{_NAME}: \[rank\d",  # pdsh
            rf"^(?:\w{{3}} [ \d]\d [\d:]{{8}}|[\d-]{{10}}T\S{{8,24}}) {_NAME} [\w.-]++(?:\[\d++\])?:",  # syslog
            rf"(?<![\w.-])[a-z][\w.-]*+@{_NAME}[: ][~/]",  # a prompt
            rf"\b(?:tcp|https?|grpc|ssh|redis|hdfs)://{_NAME}:\d",
        )
    ),
    re.MULTILINE,
)
_WORD = re.compile(r"(?<![\w.-])[\w.-]++")
_ADDRESS = re.compile(r"(?!127\.|0\.)\d{1,3}(?:\.\d{1,3}){3}")
_COLOR = re.compile(r"\x1b\[[\d;]*+[mK]")
_NOT_HOSTS = {"localhost", "none", "null", "unknown", "true", "false"}
_LINES_READ = 500


def masked(
    analysis: Analysis, problems: Sequence[Problem], read_lines: ReadLines
) -> tuple[Analysis, Sequence[Problem], ReadLines]:
    hide = _hider(_hosts_in(analysis, read_lines))

    @cache
    def hide_frame(frame: Frame) -> Frame:
        hidden = frame._replace(
            function=frame.function and hide(frame.function),
            file=frame.file and hide(frame.file),
            module=frame.module and hide(frame.module),
            source=frame.source and hide(frame.source),
            arguments=_hide_pairs(hide, frame.arguments),
            variables=_hide_pairs(hide, frame.variables),
            bindings=_hide_pairs(hide, frame.bindings),
        )
        analysis.owners.treat_alike(hidden, frame)
        return hidden

    def hide_stack(stack: Stack) -> Stack:
        frames = tuple(map(hide_frame, stack.frames))
        return stack._replace(frames=frames, label=hide(stack.label), message=hide(stack.message))

    paths: dict[str, str] = {}
    for path in dict.fromkeys(trace.path for trace in analysis.traces):
        paths[path] = hide(path) + "'" * sum(other.rstrip("'") == hide(path) for other in paths.values())

    def hide_trace(trace: Trace) -> Trace:
        return trace._replace(
            path=paths[trace.path],
            title=hide(trace.title),
            message=hide(trace.message),
            origin=hide(trace.origin),
            stacks=tuple(map(hide_stack, trace.stacks)),
            notes=tuple(
                note._replace(text=hide(note.text), file=note.file and hide(note.file)) for note in trace.notes
            ),
            details=_hide_pairs(hide, trace.details),
        )

    real_paths = {hidden: path for path, hidden in paths.items()}

    def read_hidden(path: str, first: int, count: int) -> list[str]:
        return [hide(_COLOR.sub("", line)) for line in read_lines(real_paths[path], first, count)]

    hidden = {id(p): p._replace(title=hide(p.title), origins=hide(p.origins)) for p in analysis.problems}
    return (
        replace(analysis, traces=tuple(map(hide_trace, analysis.traces)), problems=tuple(hidden.values())),
        [hidden[id(problem)] for problem in problems],
        read_hidden,
    )


def _hide_pairs(hide: Callable[[str], str], pairs: Pairs) -> Pairs:
    return tuple((name, hide(value)) for name, value in pairs)


def _hosts_in(analysis: Analysis, read_lines: ReadLines) -> Iterator[str]:
    texts = [trace.message for trace in analysis.traces]
    for problem in analysis.problems:
        trace = analysis.traces[problem.traces[0]]
        texts += read_lines(trace.path, trace.first_line, min(trace.last_line - trace.first_line + 1, _LINES_READ))
    yield from (value for trace in analysis.traces for name, value in trace.details if name == "host")
    for text in dict.fromkeys(texts):
        for match in _HOST_MENTIONS.finditer(_COLOR.sub("", text)):
            yield match[match.lastindex or 0].rstrip(".")


def _hider(hosts: Iterable[str]) -> Callable[[str], str]:
    """Each host keeps one stand-in, so that the export still tells them apart."""
    aliases: dict[str, str] = {}
    for host in hosts:
        if host.lower() not in _NOT_HOSTS:
            aliases.setdefault(host if _ADDRESS.fullmatch(host) else host.partition(".")[0], f"host{len(aliases) + 1}")
    home = re.compile(re.escape(str(Path.home())) + r"(?![\w.-])") if len(Path.home().parts) > 2 else _HOME

    def hide_word(match: re.Match[str]) -> str:
        word = match[0].rstrip(".")
        if _ADDRESS.fullmatch(word):
            return aliases.setdefault(word, f"host{len(aliases) + 1}") + match[0][len(word) :]
        name, _, domain = word.partition(".")
        if name in aliases:
            is_file = domain and "." not in domain and len(domain) <= 3
            return aliases[name] + match[0][len(name if is_file else word) :]
        # In a file's name, as in `train.node07.log` or `slurmstepd-node07`.
        return re.sub(r"[^._-]++", lambda part: aliases.get(part[0], part[0]), match[0]) if aliases else match[0]

    @cache
    def hide(text: str) -> str:
        return _WORD.sub(hide_word, _HOME.sub("~", home.sub("~", _FLAG_BEFORE_PATH.sub(r"\1 ", text))))

    return hide
