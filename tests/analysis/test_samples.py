import json

import pytest

from tests.parsing.reading import SAMPLES, sample_name, sample_text, traces_in
from viewer.analysis.merged import has_threads, merge_ranks, merge_threads
from viewer.analysis.problems import analyse
from viewer.export import render


@pytest.mark.parametrize("path", SAMPLES, ids=sample_name)
def test_every_sample_is_analysed_and_exported_whole(path):
    text = sample_text(path)
    analysis = analyse(traces_in(text))

    def export(style, mask=False):
        return "".join(render(analysis, style, lambda _, first, count: text.split("\n")[first : first + count], mask))

    grouped = sorted(index for problem in json.loads(export("json"))["problems"] for index in problem["traces"])
    assert grouped == list(range(len(analysis.traces)))
    assert max(map(len, export("text").splitlines())) <= 120
    assert "/home/" not in export("markdown", mask=True)
    trees = [merge_threads(analysis, index) for index, trace in enumerate(analysis.traces) if has_threads(trace)]
    for tree in (merge_ranks(analysis), *trees):
        assert sum(root.size for root in tree.roots) == sum(len(branch.members) for branch in tree.branches)
