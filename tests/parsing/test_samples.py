"""Each sample reads as its golden file says. UPDATE_GOLDEN=1 writes the golden files anew."""

import os

import pytest

from tests.parsing.reading import SAMPLES, describe, sample_name, sample_text, traces_in
from viewer.parsing.formats import FORMATS


@pytest.mark.parametrize("path", SAMPLES, ids=sample_name)
def test_sample_reads_as_its_golden_file(path):
    described = describe(traces_in(sample_text(path)))
    if path.parent.name == "none":
        assert described == ""
        return
    golden = path.with_suffix(".txt")
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(described, encoding="utf-8", newline="\n")
    assert described == golden.read_text(encoding="utf-8")


@pytest.mark.parametrize("format", FORMATS, ids=lambda format: format.name)
def test_every_format_has_a_sample(format):
    assert any(path.parent.name == format.name for path in SAMPLES)
