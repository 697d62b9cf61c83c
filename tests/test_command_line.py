import json
import os
import subprocess
import sys

import pytest

TRACEBACK = 'Traceback (most recent call last):\n  File "train.py", line 7, in step\n    run()\nValueError: bad é\n'


def stackfold(*arguments, given="", options=(), **environment):
    command = [sys.executable, *options, "-m", "viewer", *map(str, arguments)]
    return subprocess.run(
        command, input=given, capture_output=True, encoding="utf-8", env=os.environ | environment, check=False
    )


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "train.log"
    path.write_text(TRACEBACK, encoding="utf-8")
    return path


def test_an_export_needs_no_qt(log):
    run = stackfold("--export", "json", log, options=("-X", "importtime"))
    assert json.loads(run.stdout)["problems"][0]["blame"]["line"] == 7
    assert "PySide6" not in run.stderr


def test_files_folders_and_standard_input_are_one_job(log, tmp_path):
    (tmp_path / "job").mkdir()
    (tmp_path / "job" / "rank1.log").write_text(TRACEBACK, encoding="utf-8")
    (tmp_path / "job" / "model.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 64)
    run = stackfold(log, "--export", "json", tmp_path / "job", "-", given=TRACEBACK)
    assert [problem["traces"] for problem in json.loads(run.stdout)["problems"]] == [[0, 1, 2]]
    assert "model.png" in run.stderr


def test_text_is_utf_8_whatever_the_locale(log):
    assert "bad é" in stackfold("--export", "text", log, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0").stdout


def test_a_log_without_traces_is_no_failure():
    run = stackfold("--export", "json", "-", given="all is well\n")
    assert (run.returncode, json.loads(run.stdout)["traces"]) == (0, [])


@pytest.mark.parametrize("with_another", [False, True])
def test_unreadable_input_gets_one_line(log, with_another):
    run = stackfold("--export", "json", *[log] * with_another, log.with_name("missing\x1b[2J\n.log"))
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert "missing" in run.stderr
    assert "\x1b" not in run.stderr


def test_fold_answers_each_line():
    run = stackfold("--fold", given="_ZN4shop4Cart5totalEv\nstd::vector<int, std::allocator<int> >\n")
    first, second = run.stdout.splitlines()
    assert ("Cart::total" in first, second) == (True, "std::vector<int>")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_is_explained(log):
    run = stackfold(log, DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM="")
    assert (run.returncode, "--export" in run.stderr) == (2, True)


def test_a_name_after_two_dashes_is_a_file(log, monkeypatch):
    log.rename(log.with_name("-train.log"))
    monkeypatch.setenv("PYTHONPATH", os.getcwd())
    monkeypatch.chdir(log.parent)
    assert json.loads(stackfold("--export", "json", "--", "-train.log").stdout)["traces"][0]["path"] == "-train.log"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_gets_one_line(log):
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "viewer", "--export", "text", log]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (run.returncode, run.stderr) == (2, "stackfold: Cannot write the output: no space left on device.\n")
