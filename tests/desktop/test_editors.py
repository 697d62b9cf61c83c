import os
import sys

import pytest

from viewer.desktop import editors
from viewer.desktop.editors import open_in_editor
from viewer.desktop.errors import DesktopError
from viewer.desktop.programs import system_environment

AWKWARD = "-c $(x) `y`; 'a' \"b\" {line} 100% 源.cc"


@pytest.fixture(autouse=True)
def only_our_programs(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    on_path = {
        name: e._replace(programs=[p for p in e.programs if "/" not in p]) for name, e in editors.EDITORS.items()
    }
    monkeypatch.setattr(editors, "EDITORS", on_path)


@pytest.mark.parametrize(
    ("choice", "program", "arguments"),
    [
        ("VS Code", "code", ["--goto", "FILE:71:5"]),
        ("CLion", "clion", ["--line", "71", "FILE"]),
        ("Qt Creator", "qtcreator", ["-client", "FILE:71"]),
        ("Sublime Text", "subl", ["FILE:71:5"]),
        ("Emacs", "emacs", ["+71:5", "FILE"]),
        ("Vim", "gvim", ["+71", "FILE"]),
        ("", "subl", ["FILE:71:5"]),
        ("kate -l {line} -c {column} '{file}'", "kate", ["-l", "71", "-c", "5", "FILE"]),
        ("gedit", "gedit", ["FILE"]),
    ],
)
def test_the_path_arrives_as_one_untouched_argument(recorder, write, choice, program, arguments):
    recorder.program(program)
    path = write(AWKWARD)
    open_in_editor(choice, path, 71, 5)
    assert recorder.arguments() == [argument.replace("FILE", path) for argument in arguments]


@pytest.mark.parametrize(
    ("choice", "program", "options"),
    [("Vim", "vim", []), ("nano +{line}", "nano", []), ("emacs -nw +{line}", "emacs", ["-nw"])],
)
def test_a_terminal_editor_gets_a_terminal(recorder, write, choice, program, options):
    editor, path = recorder.program(program), write(AWKWARD)
    with pytest.raises(DesktopError, match="No known terminal"):
        open_in_editor(choice, path, 3)
    recorder.program("xterm")
    open_in_editor(choice, path, 3)
    assert recorder.arguments() == ["-e", str(editor), *options, "+3", path]


@pytest.mark.parametrize(
    ("template", "complaint"),
    [
        ("sh -c {file}", "not handed to sh"),
        ("env /bin/bash {file}", "not handed to bash"),
        ("xdg-open", "not handed to xdg-open"),
        ("tmux new-window 'vim {file}'", "inside a quoted command"),
        ("{file}", "start with a program"),
        ("kate '{file}", "not closed"),
        ("kate", "kate was not found"),
        ("code.cmd", "code.cmd was not found"),
        ("", "No known editor"),
    ],
)
def test_unsafe_and_broken_commands_are_refused(recorder, write, template, complaint):
    recorder.program("code.cmd")
    with pytest.raises(DesktopError, match=complaint):
        open_in_editor(template, write("a.cc"), 1)


@pytest.mark.parametrize("path", ["-a.cc", os.devnull, "//host/share/a.cc"])
def test_only_a_regular_file_with_a_full_path_is_handed_on(recorder, write, tmp_path, monkeypatch, path):
    recorder.program("code")
    write("-a.cc")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(DesktopError, match="is not"):
        open_in_editor("VS Code", path, 1)


def test_a_bundle_keeps_its_libraries_to_itself(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setenv("_PYI_ARCHIVE_FILE", "/bundle/stackfold")
    monkeypatch.setenv("QT_PLUGIN_PATH", "/bundle/plugins")
    monkeypatch.setenv("LD_LIBRARY_PATH", "/bundle:/cuda")
    monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", "/cuda")
    assert system_environment()["LD_LIBRARY_PATH"] == "/cuda"
    assert not {"QT_PLUGIN_PATH", "_PYI_ARCHIVE_FILE"} & system_environment().keys()
