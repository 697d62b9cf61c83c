from hypothesis import given, settings
from hypothesis import strategies as st

from viewer.document.line_set import LineSet
from viewer.document.rows import lines as lines_module
from viewer.document.rows.caret import Caret
from viewer.document.rows.excerpt import excerpt
from viewer.document.rows.folds import Folds
from viewer.document.rows.lines import PIECE_BYTES, Lines
from viewer.document.rows.mapping import Position, Rows
from viewer.document.rows.screen import Screen
from viewer.logfile.log_file import log_from_text
from viewer.model import Kind, Severity, Trace


def subset_of(lines):
    subset = LineSet()
    subset.replace_from(0, sum(1 << line for line in lines))
    return subset


def trace(first, last, severity=Severity.ERROR):
    return Trace("job.log", "test", Kind.CRASH, "boom", "", first, last, severity=severity)


def rows_of(texts, piece_bytes=PIECE_BYTES):
    file = log_from_text("job.log", "".join(text + "\n" for text in texts))
    list(file.scan([]))
    rows = Rows(Lines(file))
    rows.lines.piece_bytes = piece_bytes
    return rows


def screen_of(rows, width=40, height=5, wrap=False):
    screen = Screen(rows)
    screen.width, screen.height, screen.wrap = width, height, wrap
    screen.settle()
    return screen


@settings(max_examples=60)
@given(st.data(), st.lists(st.text("ab 漢\t", max_size=30), min_size=1, max_size=12), st.sampled_from([0, 3, 10]))
def test_rows_agree_in_every_direction_and_lose_nothing(data, texts, width):
    rows = rows_of(texts)
    rows.wrap_width = width
    line = st.integers(0, len(texts) - 1)
    rows.subset = data.draw(st.none() | st.sets(line, min_size=1).map(subset_of))
    spans = sorted(sorted(pair) for pair in data.draw(st.lists(st.tuples(line, line), max_size=3)))
    rows.folds.update(tuple(trace(*span) for span in spans))
    rows.folds.fold_all(data.draw(st.booleans()))

    forwards = list(rows.walk(rows.row_at(Position(0))))
    assert list(rows.walk(rows.last_row(), backwards=True)) == forwards[::-1]
    assert [rows.row_at(rows.start_of(row)) for row in forwards] == forwards
    assert [rows.row_at_depth(rows.depth_of(row)) for row in forwards] == forwards
    screen = screen_of(rows, width or 1000, wrap=bool(width))
    for number, text in enumerate(texts):
        if rows.shows(number) and not rows.folds.fold_at(number):
            strips = [strip for row in forwards if row.line == number for strip in screen.strips(row)]
            assert "".join(strip.piece.text[strip.start : strip.stop] for strip in strips) == text


def test_interleaved_traces_fold_as_one_under_the_gravest():
    folds = Folds(all_folded=True)
    folds.update((trace(2, 6, Severity.WARNING), trace(4, 9), trace(12, 14)))
    assert folds.fold_at(8)[:4] == (2, 9, 0, 2)
    assert folds.fold_at(2).gravest.severity == Severity.ERROR
    assert folds.fold_at(10) is None


def test_under_a_filter_a_fold_is_named_after_a_trace_that_passes():
    rows, traces = rows_of("abcdefgh"), (trace(0, 5), trace(1, 6, Severity.WARNING))
    rows.folds.update(traces)
    for subset, name in ((None, traces[0]), (subset_of([1, 3, 6]), traces[1]), (subset_of([4]), None)):
        rows.subset = subset
        rows.folds.fold_all(True)
        assert rows.trace_of_fold(rows.folds.fold_at(4)) == name


def test_folds_follow_a_trace_that_grows_or_goes():
    folds, first = Folds(), trace(0, 2)
    folds.update((first, trace(5, 6)))
    folds.update((first, trace(5, 9)))
    assert folds.stretch_at(9).first_line == 5
    folds.update((first,))
    assert (folds.stretch_at(5), folds.stretch_at(1).last_line) == (None, 2)


def test_many_traces_are_taken_in_a_share_at_a_time():
    folds, traces = Folds(), tuple(trace(line, line + 1) for line in range(0, 75_000, 3))
    assert not folds.update(traces)
    while not folds.update(traces):
        pass
    assert folds.stretch_at(74_998).first_line == 74_997


def test_every_part_of_a_long_line_can_be_scrolled_to():
    text = "".join(f"{number}{'漢' * (number % 7)}," for number in range(9000))
    screen = screen_of(rows_of([text]))
    for offset in range(0, len(text), 997):
        position, left = Position(0), offset
        while left >= len(screen.rows.lines.piece(0, position.piece).plain):
            left -= len(screen.rows.lines.piece(0, position.piece).plain)
            position = Position(0, position.piece + 1)
        position = position._replace(offset=left)
        screen.bring_column_into_view(position, jump=True)
        column = screen.column_of(position)
        assert 0 <= column < screen.width
        assert screen.position_at(screen.visible[0], column) == position


def test_a_long_line_is_copied_and_wrapped_whole():
    text = "é漢 word" * 9000
    rows = rows_of(["before", text, "after"])
    assert "".join(excerpt(rows.lines, None, Position(0, 0, 2), Position(2, 0, 2))) == f"fore\n{text}\naf"
    screen = screen_of(rows, width=500, wrap=True)
    strips = [strip for row in rows.walk(screen.visible[1]) if row.line == 1 for strip in screen.strips(row)]
    assert "".join(strip.piece.text[strip.start : strip.stop] for strip in strips) == text


def test_a_long_progress_bar_shows_its_end_and_copies_whole():
    text = "".join(f"\rstep {step}" for step in range(20_000))
    rows = rows_of([text])
    assert (rows.lines.piece_count(0), rows.lines.piece(0).text) == (1, "step 19999")
    assert "".join(excerpt(rows.lines, None, Position(0), rows.end_of_line(0))) == text


def test_scrolling_and_the_caret_get_past_a_short_name_that_wraps():
    rows = rows_of(["x" * 200, *"abcdefgh"])
    rows.lines.piece(0).shorten([(0, 200, "y" * 35)])
    screen = screen_of(rows, width=10, height=3, wrap=True)
    tops = []
    for _ in range(4):
        screen.scroll(1)
        tops.append(screen.visible[0])
    assert tops == [(0, 0, 10), (0, 0, 20), (0, 0, 30), (1, 0, 0)]
    caret = Caret(screen)
    caret.move_rows(1)
    caret.move_rows(1)
    assert caret.position.line == 1


def test_the_cache_of_lines_is_bounded(monkeypatch):
    monkeypatch.setattr(lines_module, "CACHED_CHARACTERS", 1000)
    lines = rows_of(map(str, range(2000))).lines
    first = lines.piece(0)
    assert [lines.piece(line).text for line in range(2000)] == list(map(str, range(2000)))
    assert lines.piece(0) is not first
