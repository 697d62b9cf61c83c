"""All that the explorer shows for a selection or for pasted text. It is put together off the UI thread."""

from itertools import groupby
from typing import NamedTuple

from viewer.analysis.formula_messages import call_named_in
from viewer.analysis.formulas import Explanation, explain, explain_frame, explain_message
from viewer.analysis.wording import frame_name
from viewer.model import Frame, Kind, Language, Stack, Trace
from viewer.symbols.aliases import Aliases
from viewer.symbols.bindings import split_bindings
from viewer.symbols.conversions import conversion_types, quotations
from viewer.symbols.demangle import demangle_all, is_mangled
from viewer.symbols.eigen import formula_of
from viewer.symbols.extents import template_extents
from viewer.symbols.names import parse, symbols_in
from viewer.symbols.spelling import is_declaration
from viewer.symbols.tree import MAX_NAME_LENGTH
from viewer.ui.explorer.steps import Step, step_of
from viewer.words import counted

# Of a longer stack, the frames around the selected one are listed.
MAX_STEPS = 200
MAX_CHAIN_CHARACTERS = 300_000

_MAX_MENTIONS = 20
_WITH_TEMPLATES = (Language.NATIVE, Language.INSTANTIATION, Language.RUST)


class Gap(NamedTuple):
    label: str


class Section(NamedTuple):
    """Steps that fold into one row."""

    label: str
    entries: tuple[Step | Gap, ...]
    formula: str = ""


class Chain(NamedTuple):
    heading: str
    entries: tuple[Section | Step | Gap, ...]
    current: Step | None  # None if there is nothing to explore
    aliases: Aliases
    explanation: Explanation | None = None
    conversion: tuple[str, str] | None = None


def chain_of_frame(trace: Trace, stack: Stack | None, index: int) -> Chain:
    mentions = _mentioned(trace.message)
    conversion = _conversion("\n".join((trace.message, *(note.text for note in trace.notes[:_MAX_MENTIONS]))))
    if not (stack and stack.frames and stack.language in _WITH_TEMPLATES):
        return _chain_of_names("In the message", mentions, explain_message(trace), conversion)
    listed = _list_frames(stack, index)
    steps = [entry for entry in listed if isinstance(entry, Step)]
    explanation = explain_frame(trace, stack, index)
    if not any(step.arguments or is_mangled(step.root.source) for step in steps):
        return _chain_of_names("In the message", mentions, explanation, conversion)
    heading = "Instantiation chain" if stack.language is Language.INSTANTIATION else "Template frames"
    entries = _fold_eigen_runs(trace, stack, listed) + [Section("In the message", tuple(mentions))] * bool(mentions)
    current = min(steps, key=lambda step: abs((step.frame or 0) - index))
    return Chain(heading, tuple(entries), current, Aliases([step.arguments for step in steps]), explanation, conversion)


def chain_of_text(text: str) -> Chain:
    """A name, which may have been wrapped over several lines, or else the names inside some lines of a log."""
    name = " ".join(text.split()).strip("‘’\"' ;")
    root = parse(name)
    if is_mangled(name) or (is_declaration(root.layout, root.shape) and len(root.layout.names) <= 3):
        return _chain_of_names("Pasted", [step_of(Frame(name))], None, None)
    explanation = explain_message(Trace("", "", Kind.UNREAD, "", text[:MAX_NAME_LENGTH], 0, 0))
    heading = "Pasted" if len(text) <= MAX_NAME_LENGTH else f"Pasted (first {MAX_NAME_LENGTH:,} characters)"
    return _chain_of_names(heading, _mentioned(text) or [step_of(Frame(name))], explanation, _conversion(text))


def _chain_of_names(
    heading: str, steps: list[Step], explanation: Explanation | None, conversion: tuple[str, str] | None
) -> Chain:
    if not steps:
        return Chain(heading, (), None, Aliases())
    explanation = explanation or next(filter(None, map(explain_step, steps)), None)
    return Chain(heading, tuple(steps), steps[0], Aliases([step.arguments for step in steps]), explanation, conversion)


def explain_step(step: Step) -> Explanation | None:
    formula = formula_of(step.printed, step.bindings)
    return Explanation(formula) if formula else None


def _conversion(text: str) -> tuple[str, str] | None:
    """Only where there is something to compare. Two operands need not be alike, unless both are templates."""
    pair = conversion_types(text)
    if pair is None or pair[0] == pair[1]:
        return None
    return pair if sum("<" in each for each in pair) > ("operand" in text) else None


def _mentioned(text: str) -> list[Step]:
    text = text[:MAX_NAME_LENGTH]
    candidates = [call_named_in(text, "") or "", *quotations(text)]
    names = [signature for signature in candidates if split_bindings(signature)[1]][:_MAX_MENTIONS]
    rest = text
    for signature in names:
        rest = rest.replace(signature, "")
    names += [symbol[0] for symbol in symbols_in(rest)]
    names += [rest[start:end] for start, end in template_extents(rest)]
    return [step_of(Frame(name)) for name in list(dict.fromkeys(names))[:_MAX_MENTIONS]]


def _list_frames(stack: Stack, index: int) -> list[Step | Gap]:
    start, stop = _window(stack.frames, index)
    demangle_all(frame.function or "" for frame in stack.frames[start:stop])
    is_chain = stack.language is Language.INSTANTIATION
    entries: list[Step | Gap] = [Gap(f"{counted(start, 'frame')} further in")] if start else []
    for number, frame in enumerate(stack.frames[start:stop], start):
        if frame.omitted:
            entries.append(Gap(frame_name(frame)))
        elif frame.function:
            step = step_of(frame, number)
            if is_chain or step.arguments or number == index:
                entries.append(step)
    if stop < len(stack.frames):
        entries.append(Gap(f"{counted(len(stack.frames) - stop, 'frame')} further out"))
    return entries


def _window(frames: tuple[Frame, ...], index: int) -> tuple[int, int]:
    start, stop = index, index + 1
    characters = _characters(frames[index])
    while stop - start < min(MAX_STEPS, len(frames)) and characters < MAX_CHAIN_CHARACTERS:
        if stop == len(frames) or (start and index - start < stop - index):
            start -= 1
            characters += _characters(frames[start])
        else:
            characters += _characters(frames[stop])
            stop += 1
    return start, stop


def _characters(frame: Frame) -> int:
    return len(frame.function or "") + sum(len(value) for _, value in frame.bindings)


def _fold_eigen_runs(trace: Trace, stack: Stack, listed: list[Step | Gap]) -> list[Section | Step | Gap]:
    entries: list[Section | Step | Gap] = []
    for in_eigen, grouped in groupby(
        listed, lambda each: isinstance(each, Step) and each.root.name.startswith("Eigen")
    ):
        run = tuple(grouped)
        frames = [step.frame for step in run if isinstance(step, Step) and step.frame is not None]
        if in_eigen and len(run) > 1:
            explanation = explain(trace, stack, frames[0], frames[-1] + 1)
            entries.append(Section(f"{len(run)} Eigen steps", run, explanation.formula.text if explanation else ""))
        else:
            entries += run
    return entries
