import pytest
from hypothesis import given
from hypothesis import strategies as st

from viewer.document.rows.ansi import UNSTYLED, TerminalStyle, restyle
from viewer.document.rows.cells import column_edges, stand_in, wrap_starts
from viewer.document.rows.piece import Piece

awkward_text = st.text(alphabet="ab \t漢\u0301\x00\u202e🙂", max_size=60)


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("ab", [0, 1, 2]),
        ("a\tb", [0, 1, 8, 9]),
        ("漢\t字", [0, 2, 8, 10]),
        ("e\u0301x", [0, 1, 1, 2]),
        ("‘🙂’", [0, 1, 3, 4]),
        ("\u1112\u1161\u11aba", [0, 2, 2, 2, 3]),
        ("\x00a", [0, 2, 3]),
        ("\u202ea", [0, 6, 7]),
    ],
)
def test_columns(text, edges):
    assert list(column_edges(text)) == edges


@pytest.mark.parametrize(
    ("character", "shown"),
    [
        ("\x1b", "^["),
        ("\x7f", "^?"),
        ("\x85", "<0085>"),
        ("\u2066", "<2066>"),
        ("\u2028", "<2028>"),
        ("\xa0", ""),
        ("é", ""),
    ],
)
def test_invisible_characters_have_a_stand_in(character, shown):
    assert stand_in(character) == shown


def test_wrapping_prefers_spaces():
    text = "alpha beta gamma"
    assert wrap_starts(text, column_edges(text), 12) == [0, 11]


@given(awkward_text, st.integers(1, 20))
def test_wrapped_rows_fit_and_keep_marks_on_their_letters(text, width):
    edges = column_edges(text)
    starts = wrap_starts(text, edges, width)
    assert starts == sorted(set(starts))
    for start, stop in zip(starts, [*starts[1:], len(text)], strict=True):
        assert edges[stop] - edges[start] <= width or len(text[start:stop].replace("\u0301", "")) == 1
        assert start == 0 or text[start] != "\u0301"


@pytest.mark.parametrize(
    ("code", "style"),
    [
        ("\x1b[1;31m", TerminalStyle(color=1, bold=True)),
        ("\x1b[92;104m", TerminalStyle(color=10, background=12)),
        ("\x1b[38;5;196m", TerminalStyle(color=(255, 0, 0))),
        ("\x1b[48;2;1;2;3;4m", TerminalStyle(background=(1, 2, 3), underline=True)),
        ("\x1b[38:2::1:2:3m", TerminalStyle(color=(1, 2, 3))),
        ("\x1b[31;39m", UNSTYLED),
        ("\x1b[1;m", UNSTYLED),
        ("\x1b[8m", UNSTYLED),
        ("\x1b[2K", UNSTYLED),
    ],
)
def test_terminal_styles(code, style):
    assert restyle(UNSTYLED, code) == style


def test_colour_codes_are_hidden_but_kept():
    piece = Piece("a \x1b[31mred\x1b[0m word\x1b[K")
    assert piece.text == "a red word"
    assert piece.original(2, 5) == "red"
    assert piece.original(0, 7) == "a \x1b[31mred\x1b[0m w"
    assert piece.original(0, 10) == piece.raw


@pytest.mark.parametrize(
    ("raw", "shown", "is_overwritten"),
    [
        ("10%\r50%\r100%", "100%", True),
        ("done\r", "done", False),
        ("\rone", "one", False),
        ("9%\r   \r\x1b[K", "9%", False),
    ],
)
def test_carriage_returns_leave_the_last_state(raw, shown, is_overwritten):
    piece = Piece(raw)
    assert (piece.text, piece.is_overwritten) == (shown, is_overwritten)


def test_a_shortened_name_maps_to_all_of_the_original():
    piece = Piece("in Long<Name<int>> here")
    piece.shorten([(3, 18, "Long<…>")])
    assert piece.text == "in Long<…> here"
    assert (piece.to_plain(5), piece.to_plain(5, round_up=True), piece.to_plain(11)) == (3, 18, 19)
    assert (piece.to_text(3), piece.to_text(9), piece.to_text(9, round_up=True), piece.to_text(19)) == (3, 3, 10, 11)
