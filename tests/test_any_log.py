"""The fuzzers' checks, on a few seeded splices of their own seeds."""

import re
from functools import cache

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.fuzz import cleaning, formats, formulas, names
from tests.parsing.reading import traces_in
from viewer.analysis.folds import fold_stack
from viewer.analysis.problems import analyse

few = settings(max_examples=60, suppress_health_check=[HealthCheck.too_slow])


@cache
def pieces_of(target):
    return [re.findall(target.PIECE, seed) for seed in target.seeds() if seed]


@st.composite
def splices(draw, target):
    """A seed, with stretches of it replaced by those of other seeds or by any text."""
    seeds = st.integers(0, len(pieces_of(target)) - 1).map(pieces_of(target).__getitem__)
    pieces = list(draw(seeds))
    for donor in draw(st.lists(seeds | st.text(max_size=4).map(list), max_size=4)):
        start, source = draw(st.integers(0, len(pieces))), draw(st.integers(0, len(donor)))
        pieces[start : start + draw(st.integers(0, 3))] = donor[source : source + 8]
    return "".join(pieces)


@pytest.mark.parametrize("target", [cleaning, formats, names, formulas], ids=lambda target: target.__name__)
@few
@given(data=st.data())
def test_what_the_fuzzers_check_holds(target, data):
    target.check(data.draw(splices(target)))


@few
@given(splices(formats), st.sampled_from([64, 256, 4096]), st.integers(1, 3))
def test_traces_do_not_depend_on_block_size_or_threads(text, block_size, threads):
    assert traces_in(text, block_size=block_size, threads=threads) == traces_in(text)


@few
@given(splices(formats))
def test_folding_a_stack_loses_no_frame(text):
    analysis = analyse(traces_in(text))
    for trace in analysis.traces:
        for stack in trace.stacks:
            rows = fold_stack(analysis, trace, stack)
            shown = [index for row in rows for index in ([row] if isinstance(row, int) else range(row.start, row.stop))]
            assert shown == list(range(len(stack.frames)))
