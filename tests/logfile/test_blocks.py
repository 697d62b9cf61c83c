from hypothesis import given
from hypothesis import strategies as st

from viewer.logfile.blocks import Batch


@given(st.data(), st.lists(st.integers(0, 30), min_size=1, max_size=30), st.integers(1, 20))
def test_distances_are_the_same_whatever_the_pages_know(data, lengths, page_size):
    text = b"".join(b"x" * length + b"\n" for length in lengths)
    edges = range(data.draw(st.integers(0, page_size)), len(text) + 1, page_size)
    batch = Batch(text, len(lengths), edges, [text.count(b"\n", 0, edge) for edge in edges])
    offsets = sorted(data.draw(st.lists(st.integers(0, len(text)))))
    expected = [text.count(b"\n", start, stop) for start, stop in zip([0, *offsets], offsets, strict=False)]
    assert batch.distances(offsets) == expected
