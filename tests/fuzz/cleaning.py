"""Cleaning lines, mending wraps and splitting streams keep each line tied to its place in the log."""

from tests.parsing import mess
from tests.parsing.reading import SAMPLES, sample_text
from viewer.parsing.anchors import find_anchors
from viewer.parsing.clean import clean
from viewer.parsing.lines import Lines
from viewer.parsing.prefixes import split_prefix
from viewer.parsing.streams import split_streams
from viewer.parsing.wraps import LayoutRepair

PIECE = r"[^\s]+|\s"


def seeds():
    heads = [sample_text(path).split("\n")[:10] for path in SAMPLES[::25]]
    messes = [mangle(head) for head in heads for mangle in mess.MESSES.values()]
    prefixed = [mess.prefixed(head, prefix) for head in heads[::2] for prefix in mess.PREFIXES.values()]
    return ["\n".join(lines) for lines in messes + prefixed]


def check(text):
    raw = text.split("\n")
    for line in raw:
        assert 0 <= split_prefix(line)[0] <= len(line), "a prefix is longer than its line"
    texts, numbers = clean(raw, range(len(raw)))
    assert len(texts) == len(numbers), "cleaned lines and their numbers differ in count"
    assert set(numbers) <= set(range(len(raw))), "a cleaned line is no real line"
    assert not any("\n" in line for line in texts), "a cleaned line holds a line end"
    for when_in_doubt in (False, True):
        lines = LayoutRepair(when_in_doubt=when_in_doubt).apply(Lines(texts, numbers, find_anchors(texts), texts))
        split = [number for stream in split_streams(lines) for number in stream.numbers]
        assert sorted(split) == sorted(lines.numbers), "streams lose or repeat a line"
