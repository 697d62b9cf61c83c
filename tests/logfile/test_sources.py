"""However a log is stored or delivered, it reads the same or says why not."""

import bz2
import codecs
import errno
import gzip
import lzma
import os
import random
import subprocess
import sys
import tempfile
import threading
import zlib

import psutil
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from viewer.document.log import LogDocument
from viewer.document.query import Query
from viewer.document.search import Search
from viewer.logfile import spool
from viewer.logfile.errors import LogError
from viewer.logfile.log_file import open_log
from viewer.logfile.sniffing import ENCODINGS

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

TEXT = 'début 漢字\nTraceback (most recent call last):\n  File "a.py", line 3, in <module>\n    f()\nValueError: bad\n'
LONG = "".join(f"line {number} of {number * 7919 % 10007}\n" for number in range(60_000))
COMPRESSORS = {
    "gzip": lambda data: gzip.compress(data, 1),
    "bzip2": lambda data: bz2.compress(data, 1),
    "xz": lambda data: lzma.compress(data, preset=0),
    "zstd": zstd.compress,
}
SAVED = {
    "plain": TEXT.encode(),
    "no last line end": TEXT.encode().rstrip(),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "bare CR": TEXT.replace("\n", "\r").encode(),
    "UTF-8 with a mark": TEXT.encode("utf-8-sig"),
    "PowerShell": codecs.BOM_UTF16_LE + TEXT.replace("\n", "\r\n").encode("utf-16-le"),
    "UTF-16BE": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "UTF-16 in gzip": gzip.compress(TEXT.encode("utf-16")),
    **{name: compress(TEXT.encode()) for name, compress in COMPRESSORS.items()},
    **{
        f"two {name} members": compress(TEXT[:20].encode()) + bytes(4) + compress(TEXT[20:].encode())
        for name, compress in COMPRESSORS.items()
    },
}
each_compressor = pytest.mark.parametrize("compress", COMPRESSORS.values(), ids=COMPRESSORS)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def all_lines(document):
    return document.file.read_lines(0, document.file.line_count)


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_log_reads_the_same_however_it_was_saved(opened, data):
    document = opened(data)
    assert all_lines(document) == TEXT.splitlines()
    assert [(trace.title, trace.first_line) for trace in document.traces] == [("ValueError: bad", 1)]
    assert (document.notice, document.progress, document.loading) == ("", 1, False)


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_log_reads_the_same_if_it_arrives_a_byte_at_a_time(opened, append, data):
    log = opened(b"").file
    for byte in data:
        append(bytes([byte]))
        log.refresh()
    assert log.read_lines(0, 10) == TEXT.splitlines()


def test_the_name_does_not_decide_the_compression(tmp_path):
    (misnamed := tmp_path / "a.log.gz").write_text("plain\n")
    assert open_log(str(misnamed)).read_lines(0, 2) == ["plain"]


@each_compressor
def test_the_first_screen_comes_before_the_rest_is_unpacked(opened, compress):
    document = opened(compress(LONG.encode()), load=False)
    assert document.file.read_lines(0, 100) == LONG.splitlines()[:100]
    assert document.file.size < len(LONG)
    document.load()
    assert all_lines(document) == LONG.splitlines()


@each_compressor
def test_a_cut_off_archive_shows_what_it_has(opened, compress):
    data = compress(LONG.encode())
    document = opened(data[: len(data) * 3 // 4])
    assert "cut off" in document.notice
    assert LONG.startswith("\n".join(all_lines(document)))
    assert document.file.size > len(LONG) // 2


def test_a_cut_off_gzip_gives_every_byte_that_zlib_can_read(opened):
    data = gzip.compress(LONG.encode(), 1)[:100_001]
    assert opened(data).file.size == len(zlib.decompressobj(31).decompress(data))


@pytest.mark.parametrize("text", [TEXT, LONG], ids=["short", "long"])
def test_a_wrong_checksum_is_told_and_loses_nothing(opened, text):
    document = opened(gzip.compress(text.encode(), 1)[:-8] + bytes(8))
    assert "damaged gzip archive" in document.notice
    assert all_lines(document) == text.splitlines()


def test_an_archive_past_the_limit_says_what_was_left_out(opened, monkeypatch):
    monkeypatch.setattr(spool, "MAX_SPOOL_SIZE", 300_000)
    document = opened(gzip.compress(LONG.encode(), 1))
    assert document.file.size == 300_000
    assert document.notice.startswith("Only the first")


def test_a_full_disk_is_reported_and_keeps_what_fitted(opened, monkeypatch):
    write_all = spool._write_all

    def write_until_full(file, data):
        if file.tell() > 100_000:
            raise OSError(errno.ENOSPC, "No space left on device")
        write_all(file, data)

    monkeypatch.setattr(spool, "_write_all", write_until_full)
    document = opened(gzip.compress(LONG.encode(), 1))
    assert "no space left on device" in document.notice
    assert document.file.read_lines(0, 1000) == LONG.splitlines()[:1000]


@posix_only
def test_a_spool_has_no_name_and_is_released(opened, tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    before = psutil.Process().num_fds()
    document = opened(gzip.compress(LONG.encode(), 1))
    assert not list(folder.iterdir())
    document.close()
    assert psutil.Process().num_fds() <= before


def test_an_idle_log_is_not_held_open(opened, path):
    opened(LONG.encode()).file.read_lines(30_000, 10)
    assert str(path) not in [file.path for file in psutil.Process().open_files()]


@pytest.mark.parametrize(
    ("label", "codec", "name", "text"),
    [
        ("latin-1", "cp1252", "Windows-1252", "café"),
        ("sjis", "shift_jis", "Shift_JIS", "エラー"),
        ("utf-16", "utf-16-le", "UTF-16LE", "café"),
    ],
)
def test_an_encoding_can_be_chosen(opened, label, codec, name, text):
    document = opened(f"{text}\n".encode(codec), encoding=label)
    assert (all_lines(document), document.file.encoding) == ([text], name)


@pytest.mark.parametrize("name", ENCODINGS)
def test_each_encoding_of_the_menu_is_known(opened, name):
    assert opened(b"", encoding=name).file.encoding == name


def test_reloading_changes_the_encoding(opened, eventually):
    document = opened("ошибка\n".encode("cp1251"))
    document.reload("Windows-1251")
    eventually(lambda: not document.loading)
    assert (all_lines(document), document.generation) == (["ошибка"], 1)


@pytest.mark.parametrize("codec", ["utf-16le", "utf-16be"])
def test_utf_16_without_a_mark_is_pointed_out(opened, codec):
    assert codec in opened("some plain text\n".encode(codec)).notice


@pytest.mark.parametrize(
    "mess", [bytes(100_000), b"\xff\xfe\x80\x01", b"8=FIX\x019=12\x01" * 100], ids=["NULs", "stray", "SOH"]
)
def test_a_log_with_some_binary_in_it_opens(opened, mess):
    assert len(opened(b"\0" + mess + b"\n" + TEXT.encode()).traces) == 1


@pytest.mark.parametrize(
    ("data", "sentence"),
    [
        (b"\x7fELF\2\1\1" + bytes(100), "job.log is a program, library or core dump, not a text log."),
        (b"\x89PNG\r\n\x1a\n", "job.log is an image, not a text log."),
        (gzip.compress(b"\x7fELF"), "job.log is a program, library or core dump, not a text log."),
        (random.Random(1).randbytes(2000), "job.log holds binary data, not text."),
    ],
    ids=["ELF", "PNG", "ELF in gzip", "random"],
)
def test_binary_input_is_refused(opened, data, sentence):
    with pytest.raises(LogError) as refusal:
        opened(data)
    assert str(refusal.value) == sentence


def test_what_cannot_be_opened_gets_a_sentence(tmp_path, path):
    with pytest.raises(LogError, match=r"^Cannot read .*job\.log: \w.*\.$"):
        open_log(str(path))
    with pytest.raises(LogError, match="is a folder"):
        open_log(str(tmp_path))
    with pytest.raises(LogError, match="“klingon” is not a known encoding"):
        open_log(str(path), "klingon")


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="needs a user whom permissions bind")
def test_an_unreadable_file_gets_a_sentence(path):
    path.touch(mode=0)
    with pytest.raises(LogError, match=r"^Cannot read job\.log: permission denied\.$"):
        open_log(str(path))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(list(SAVED.values())), st.integers(0, 40), st.binary(max_size=60))
def test_any_bytes_open_or_are_refused(opened, start, length, rest):
    try:
        document = opened(start[:length] + rest)
    except LogError:
        return
    assert len(document.file.read_lines(0, 1000)) == document.file.line_count


@posix_only
def test_a_fifo_is_shown_as_it_streams(opened, path, eventually):
    os.mkfifo(path)
    document = opened(load=False)
    document.start()
    with path.open("wb", buffering=0) as writer:
        writer.write(TEXT.encode())
        eventually(lambda: document.traces and not document.loading)
        assert document.streaming
        writer.write(b"the end")
    eventually(lambda: not document.streaming)
    assert all_lines(document) == [*TEXT.splitlines(), "the end"]


@posix_only
def test_closing_a_silent_pipe_ends_its_threads(eventually):
    before = set(threading.enumerate())
    reader, writer = os.pipe()
    document = LogDocument(open_log(f"/dev/fd/{reader}"))
    document.start()
    document.close()
    eventually(lambda: set(threading.enumerate()) <= before)
    os.close(reader)
    os.close(writer)


@pytest.mark.parametrize(
    ("data", "code", "expected"),
    [(SAVED["xz"], 0, b"ValueError: bad"), (b"\x7fELF", 2, b"not a text log")],
    ids=["xz", "ELF"],
)
def test_standard_input(data, code, expected):
    program = "import sys, viewer.cli; sys.exit(viewer.cli.main())"
    done = subprocess.run(
        [sys.executable, "-c", program, "--export", "text", "-"], input=data, capture_output=True, check=False
    )
    assert done.returncode == code
    assert expected in done.stdout + done.stderr


@pytest.mark.skipif(not os.access("/dev/shm", os.W_OK), reason="needs a file system whose holes cost nothing to read")
def test_offsets_past_4_gib():
    with tempfile.NamedTemporaryFile(dir="/dev/shm", buffering=0) as file:
        file.write(b"first\n")
        file.seek((4 << 30) + 12_345)
        file.write(b"end of the hole\n" + TEXT.encode())
        log = open_log(file.name)
        assert [block.line_count for block in log.scan(())] == [1, 1, 5]
        assert log.line_size(1) == (4 << 30) + 12_345 + 15 - 6
        assert log.read_part(1, log.line_size(1) - 4, 100) == "hole"
        assert log.read_lines(1, 10, limit=100) == ["\0" * 100, *TEXT.splitlines()]


def test_a_huge_line_is_searched_from_end_to_end(opened):
    document = opened(b"start " + b"x" * 100_000 + b" fin\x1b[31mish\r\nshort\n", block_size=1024)
    search = Search(document, Query("^start.*finish$", regex=True))
    assert search.wait()
    assert list(search.lines) == [0]
