"""Any text has a tree that rebuilds it, short forms within their width, an outline, and a true comparison."""

import re

from tests.fuzz.formats import seeds as logs
from tests.parsing.reading import traces_in
from tests.symbols.test_tree import rebuilt
from viewer.symbols.brief import brief_of
from viewer.symbols.compare import compare
from viewer.symbols.names import name_spans, parse, qualified_name, short_name, short_signature
from viewer.symbols.outline import outline
from viewer.symbols.tree import build_tree

PIECE = r"\w+|::|\W"


def seeds():
    frames = (frame for log in logs() for trace in traces_in(log) for stack in trace.stacks for frame in stack.frames)
    names = (frame.function + with_clause(frame.bindings) for frame in frames if frame.function)
    return sorted({name for name in names if re.search(r"[<@]|^_[ZR]", name) and len(name) < 1000})


def with_clause(bindings):
    return f" [with {'; '.join(map(' = '.join, bindings))}]" if bindings else ""


def check(text):
    assert rebuilt(build_tree(text)) == text, "the tree does not rebuild its text"
    width = 1 + len(text) % 120
    assert len(short_name(text, (), width)) <= width, "a name is too wide"
    assert len(short_signature(text, (), width)) <= width, "a signature is too wide"
    qualified_name(text)
    ends = [0, *(end for start, stop, _ in name_spans(text) for end in (start, stop)), len(text)]
    assert ends == sorted(ends), "spans overlap"
    root = parse(text)
    for short in (False, True):
        shown = outline(root, short, lambda _group, depth: depth < 4, width)
        assert all(0 <= fold.start < fold.end <= len(shown.text) for fold in shown.folds), "a fold is outside"
    for first, second in zip(root.children, root.children[1:4], strict=False):
        is_same = brief_of(first).qualified == brief_of(second).qualified
        assert is_same or compare(first, second), "types that differ compare as equal"
