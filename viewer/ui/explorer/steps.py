"""One name of a chain, with its labelled arguments."""

from typing import NamedTuple

from viewer.analysis.wording import frame_location
from viewer.model import Frame, Pairs
from viewer.symbols.arguments import Argument, arguments_of
from viewer.symbols.bindings import parameter_name, split_bindings
from viewer.symbols.brief import brief_of
from viewer.symbols.demangle import demangle
from viewer.symbols.elision import cut_left, without_arguments
from viewer.symbols.names import brief_declaration, parse
from viewer.symbols.spelling import Extent
from viewer.symbols.trampolines import trampoline_brief
from viewer.symbols.tree import Node, build_tree

_TITLE_WIDTH = 120
_LABEL_WIDTH = 32


class Step(NamedTuple):
    printed: str
    bindings: Pairs
    root: Node
    title: str
    arguments: tuple[Argument, ...]
    frame: int | None  # its number in the stack, if it has one
    location: str

    @property
    def printed_whole(self) -> str:
        clause = "; ".join(f"{name} = {value}" for name, value in self.bindings)
        return f"{self.printed} [with {clause}]" if clause else self.printed


def step_of(frame: Frame, index: int | None = None) -> Step:
    printed = frame.function or ""
    root = parse(printed, frame.bindings)
    bindings = frame.bindings or split_bindings(demangle(printed))[1]
    arguments = _bound_arguments(bindings) if bindings else arguments_of(root) + _template_parameters(root, frame)
    trampoline = trampoline_brief(root)
    title = trampoline.text if trampoline else without_arguments(brief_declaration(root, Extent.NAME))
    location = frame_location(frame) if frame.file else ""
    return Step(printed, frame.bindings, root, cut_left(title, _TITLE_WIDTH), tuple(arguments), index, location)


def _bound_arguments(bindings: Pairs) -> list[Argument]:
    """Without those that would read `std::string = std::string`."""
    bound = (Argument(parameter_name(name) or _member_name(name), build_tree(value)) for name, value in bindings)
    return [each for each in bound if "::" not in each.label or each.label != each.brief.text]


def _member_name(text: str) -> str:
    """GCC also says what the member types of a signature stand for."""
    return cut_left(without_arguments(brief_of(build_tree(text))), _LABEL_WIDTH)


def _template_parameters(root: Node, frame: Frame) -> list[Argument]:
    """Those of a function's parameters whose types are templates, named as a debugger names them."""
    parameters = (root.parameters or ()) if root.is_function else ()
    names = [name for name, _ in frame.arguments if name != "this"]
    if len(names) != len(parameters):
        names = [f"parameter {number}" for number in range(1, len(parameters) + 1)]
    return [Argument(name, node) for name, node in zip(names, parameters, strict=True) if arguments_of(node)]
