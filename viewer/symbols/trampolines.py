"""Say what a binding library's trampoline binds. Its own name is a thousand characters of plumbing."""

import re

from viewer.symbols.brief import Bracket, Brief, brief_of
from viewer.symbols.libraries import library_of
from viewer.symbols.tree import Node


def trampoline_brief(node: Node) -> Brief | None:
    """`pybind11 {Mesh method: double(int)}::_FUN`, if the node is a lambda inside the library's binding function."""
    parts = node.parts
    library = library_of(parts[0].name) if len(parts) > 3 else None
    if library is None or not library.trampoline:
        return None
    table = library.trampoline
    function = table["function"].split("::")
    if len(parts) <= len(function) or [part.name for part in parts[: len(function)]] != function:
        return None
    arguments = node.items_of(parts[len(function) - 1].arguments)
    if len(arguments) < 2 or not arguments[1].text:
        return None
    result, *parameters = (brief_of(argument) for argument in arguments[1:] if argument.shape.strip())
    annotations = []
    while parameters and re.fullmatch(table["annotation"], parameters[-1].qualified):
        annotations.append(parameters.pop().qualified)
    if table["constructor"] in annotations and parameters:
        owners = (
            inner.arguments[0] for inner in arguments[0].walk() if inner.name == table["owner"] and inner.arguments
        )
        owner = next(owners, None)
        what = f"{brief_of(owner).text} constructor" if owner else "constructor"
        del parameters[0]
    elif table["method"] in annotations and parameters:
        what = f"{parameters.pop(0).text.removeprefix('const ').rstrip('*&')} method: {result.text}"
    else:
        what = f"function: {result.text}"
    head, tail = f"{function[0]} {{{what}", f"}}::{node.own_name}"
    text = f"{head}({', '.join(parameter.text for parameter in parameters)}){tail}"
    return Brief(text, text, (head, Bracket("(", parameters, ")", 0), tail))
