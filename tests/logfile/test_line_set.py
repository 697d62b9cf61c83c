from bisect import bisect_left

from hypothesis import given
from hypothesis import strategies as st

from viewer.document.line_set import PAGE_LINES, Bitmap, LineSet

numbers = st.integers(0, 40) | st.integers(PAGE_LINES - 10, PAGE_LINES + 10) | st.integers(0, 4 * PAGE_LINES)


def mask(lines, start):
    return sum(1 << line - start for line in lines if line >= start)


@given(st.sets(numbers), st.sets(numbers), numbers, numbers)
def test_a_line_set_behaves_as_a_sorted_list(old, new, edge, probe):
    lines = LineSet()
    lines.replace_from(0, mask(old, 0))
    lines.replace_from(edge, mask(new, edge))
    expected = sorted({line for line in old if line < edge} | {line for line in new if line >= edge})
    assert list(lines) == [lines[index] for index in range(len(lines))] == expected
    assert lines.rank(probe) == bisect_left(expected, probe)
    assert lines.first_from(probe) == min((line for line in expected if line >= probe), default=None)
    assert lines.last_before(probe) == max((line for line in expected if line < probe), default=None)
    assert (probe in lines) == (probe in expected)
    assert lines.lines(2, 5) == expected[2:7]
    assert lines.mask(probe, probe + PAGE_LINES) == mask(
        [line for line in expected if line < probe + PAGE_LINES], probe
    )


@given(st.sets(numbers), numbers, numbers)
def test_a_bitmap_keeps_what_was_added_until_it_is_cleared(lines, edge, start):
    bitmap = Bitmap()
    for line in lines:
        bitmap.add(line, 1)
    bitmap.clear_from(edge)
    assert bitmap.mask(start, 5 * PAGE_LINES) == mask([line for line in lines if line < edge], start)
