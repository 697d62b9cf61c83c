import os

import pytest

from viewer.desktop.errors import DesktopError
from viewer.desktop.settings import Settings
from viewer.desktop.source import checkouts, reading
from viewer.desktop.source.locate import Match, locate, mapping_for
from viewer.desktop.source.quotes import disagreement
from viewer.desktop.source.reading import read_source
from viewer.model import Frame


@pytest.fixture
def find(tmp_path):
    def find_file(logged, **settings):
        return locate(logged, str(tmp_path / "logs"), Settings(checkouts=(str(tmp_path / "co"),), **settings))

    return find_file


def test_the_longest_suffix_wins(write, find):
    write("co/cpu/ops/reduce.h")
    write("co/.git/gpu/ops/reduce.h")
    wanted = write("co/src/gpu/ops/reduce.h")
    assert find("/ci/build/../gpu/./ops/reduce.h") == Match((wanted,))


def test_equal_matches_are_all_returned_but_a_link_is_not_a_second_file(write, find, tmp_path):
    paths = (write("co/a/util/io.h"), write("co/b/util/io.h"))
    write("co/io.h")
    assert find("/ci/util/io.h") == Match(paths)
    (tmp_path / "co/b/util/io.h").unlink()
    (tmp_path / "co/b/util/io.h").symlink_to(paths[0])
    assert len(find("/ci/util/io.h").paths) == 1


def test_a_match_by_name_alone_says_so(write, find):
    path = write("co/tools/utils.py")
    assert find("/venv/torch/utils.py") == Match((path,), by_name_only=True)
    assert find("utils.py") == Match((path,))


def test_only_windows_paths_match_in_any_case(write, find):
    path = write("co/Src/Solver.cpp")
    assert find(r"d:\agent\src\solver.cpp") == Match((path,))
    assert find("/agent/src/solver.cpp") == Match()


def test_a_relative_path_starts_at_the_logs_folder(write, find):
    write("logs/build.log")
    path = write("src/a.cc")
    assert find("../src/a.cc") == Match((path,))


def test_the_longest_mapping_comes_before_the_path_itself(write, find, tmp_path):
    logged = write("old/lib/a.cc")
    write("wide/lib/a.cc")
    wanted = write("narrow/a.cc")
    mappings = {
        f"{tmp_path}/old": f"{tmp_path}/wide",
        f"{tmp_path}/old/lib/": f"{tmp_path}/narrow",
        f"{tmp_path}/old/lib/a": f"{tmp_path}/wide",
    }
    assert find(logged, path_mappings=mappings) == Match((wanted,))


@pytest.mark.parametrize(
    ("logged", "prefix", "folder"),
    [
        ("/ci/job/src/a.cc", "/ci/job", "mine"),
        (r"C:\CI\src\a.cc", "C:/CI", "mine"),
        (r"C:\CI\SRC\a.cc", "C:/CI/SRC", "mine/src"),
        ("/src/a.cc", "/src", "mine/src"),
        ("../src/a.cc", "..", "mine"),
        ("a.cc", "a.cc", "mine/src/a.cc"),
    ],
)
def test_a_remembered_mapping_leads_back_to_the_file(write, find, tmp_path, logged, prefix, folder):
    path = write("mine/src/a.cc")
    mapping = mapping_for(logged, path)
    assert mapping == {prefix: str(tmp_path / folder)}
    assert find(logged, path_mappings=mapping) == Match((path,))


def test_a_file_added_later_is_found(write, find, monkeypatch):
    write("co/a.cc")
    assert find("b.cc") == Match()
    monkeypatch.setattr(checkouts, "_MISS_SECONDS", -1)
    path = write("co/b.cc")
    assert find("b.cc") == Match((path,))


def test_a_checkout_past_the_limit_says_so(write, find, monkeypatch):
    monkeypatch.setattr(checkouts, "MAX_CHECKOUT_FILES", 1)
    write("co/a.cc")
    write("co/deep/b.cc")
    with pytest.raises(DesktopError, match="Only the first 1 files"):
        find("b.cc")


@pytest.mark.parametrize("logged", [r"\\host\share\a.cc", "//host/share/a.cc", r"\\?\UNC\host\a.cc", r"\??\UNC\h\a.cc"])
def test_a_share_is_never_touched(logged, monkeypatch):
    with monkeypatch.context() as patch:
        touched = []
        patch.setattr(os.path, "exists", touched.append)
        match = locate(logged, "/logs", Settings())
    assert (match, touched) == (Match(), [])


@pytest.mark.parametrize("logged", ["a\0b.cc", "x/" * 100_000, "<string>"])
def test_nonsense_matches_nothing(find, logged):
    assert find(logged) == Match()


def test_only_regular_text_files_of_sane_size_are_read(write, tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "pipe.cc")
    (tmp_path / "link.cc").symlink_to(os.devnull)
    for path in (tmp_path / "pipe.cc", tmp_path / "link.cc", tmp_path):
        with pytest.raises(DesktopError, match="not a regular file"):
            read_source(str(path))
    with pytest.raises(DesktopError, match="not a text file"):
        read_source(write("a.o", b"\x7fELF\0"))
    monkeypatch.setattr(reading, "MAX_SOURCE_BYTES", 3)
    with pytest.raises(DesktopError, match="larger than"):
        read_source(write("big.cc"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lines_are_counted_as_compilers_count_them(write, encoding):
    assert read_source(write("a.cc", "é\r\n\f\nb\r\n".encode(encoding))) == ["é", "\f", "b"]


@pytest.mark.parametrize(
    ("line", "quote", "remark"),
    [
        (2, "x  =  10", ""),
        (2, "x = …", ""),
        (2, None, ""),
        (2, "x = 1", "line 2 reads:  x = 1"),
        (1, "return x", "quotes as line 1 is at line 3 here."),
        (9, None, "it ends at line 3, before line 9."),
    ],
)
def test_the_quoted_line_is_compared(line, quote, remark):
    said = disagreement(Frame(line=line, source=quote), ["def f():", "\tx = 10", "\treturn x"])
    assert said.endswith(remark)
    assert bool(said) == bool(remark)
