"""Names as the rest of the program wants them: parsed, short or qualified."""

from functools import lru_cache

from viewer.symbols.bindings import Bindings, split_bindings, substitute
from viewer.symbols.demangle import demangle
from viewer.symbols.tree import Node, build_tree


@lru_cache(maxsize=256)
def parse(text: str, bindings: Bindings = ()) -> Node:
    """The tree of a name, demangled and with its bindings substituted."""
    signature, own_bindings = split_bindings(demangle(text))
    bindings += own_bindings
    return build_tree(substitute(signature, bindings) if bindings else signature)


@lru_cache(maxsize=65536)
def qualified_name(text: str) -> str:
    return parse(text).name or text


def short_type(node: Node, width: int = 120) -> str:
    return node.text[:width]


def short_name(text: str, bindings: Bindings = (), width: int = 120) -> str:
    return qualified_name(text)[-width:]
