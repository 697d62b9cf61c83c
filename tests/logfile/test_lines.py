"""Reading and scanning agree with splitting the whole text, however the work is divided."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from viewer.logfile.log_file import log_from_text, open_log

texts = st.lists(st.sampled_from(["a", "cue", "é", "漢", "\n", "\n", "\r\n", "\r", "\0", "x" * 70]), max_size=60).map(
    "".join
)
block_sizes = st.sampled_from([1, 3, 8, 64, 1 << 20])


def plain_lines(text):
    if "\n" not in text and "\r" in text[:-1]:
        text = text.replace("\r", "\n")
    return [line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")] if text else []


@given(texts, block_sizes, st.integers(0, 20), st.integers(0, 20))
def test_any_run_of_lines_can_be_read_before_the_scan(text, block_size, first, count):
    log = log_from_text("pasted", text, block_size=block_size)
    assert log.read_lines(first, count) == plain_lines(text)[first : first + count]


@given(texts, block_sizes, st.integers(1, 3))
def test_scan_finds_the_same_lines_for_any_block_size_and_thread_count(text, block_size, threads):
    log = log_from_text("pasted", text + "\n", block_size=block_size, threads=threads)
    lines = plain_lines(text + "\n")
    blocks = list(log.scan(["cue"]))
    assert [hit for block in blocks for hit in block.hits] == [n for n, line in enumerate(lines) if "cue" in line]
    assert [n for block in blocks for n in range(block.first_line, block.first_line + block.line_count)] == list(
        range(len(lines))
    )
    assert log.line_count == len(lines)


@given(texts, block_sizes, st.integers(1, 9))
def test_parts_of_a_line_fit_together(text, block_size, step):
    log = log_from_text("pasted", text, block_size=block_size)
    for number, line in enumerate(plain_lines(text)):
        size = log.line_size(number)
        assert size == len(line.encode())
        assert "".join(log.read_part(number, start, step) for start in range(0, size, step)) == line


@given(texts, block_sizes, st.integers(1, 80))
def test_a_limit_cuts_each_line_at_a_whole_character(text, block_size, limit):
    expected = [line.encode()[:limit].decode(errors="ignore") for line in plain_lines(text)]
    assert log_from_text("pasted", text, block_size=block_size).read_lines(0, 100, limit) == expected


@pytest.mark.parametrize("block_size", [16, 1024, 1 << 20])
def test_cues_are_found_in_lines_longer_than_a_block(block_size):
    text = "a\n" + "x" * 9000 + "cue" + "y" * 9000 + "\n" + "z" * 20_000 + "\ncue\n"
    log = log_from_text("pasted", text, block_size=block_size)
    assert [hit for block in log.scan(["cue"]) for hit in block.hits] == [1, 3]


def test_a_line_is_scanned_only_once_it_is_complete(tmp_path):
    path = tmp_path / "a.log"
    path.write_bytes(b"one\nc")
    log = open_log(str(path))
    assert list(log.scan(["cue"])) == [(0, 1, [])]
    assert log.line_count == 2
    with path.open("ab") as file:
        file.write(b"ue\n")
    log.refresh()
    assert list(log.scan(["cue"])) == [(1, 1, [1])]
    assert log.read_lines(0, 5) == ["one", "cue"]
