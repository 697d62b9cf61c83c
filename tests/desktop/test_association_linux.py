import shutil
import subprocess
import sys

import pytest
from platformdirs import user_config_path, user_data_path

from viewer.desktop import association
from viewer.desktop.association import common, linux

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="freedesktop.org only")
TOOLS = ("gio", "update-mime-database", "update-desktop-database", "desktop-file-validate")
with_desktop_tools = pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason="needs the desktop's own tools")

USERS_LIST = """# mine
[Added Associations]
text/plain=pager.desktop;

[Default Applications]
text/x-log=pager.desktop;editor.desktop;
text/plain = editor.desktop
"""


@pytest.fixture(autouse=True)
def desktop(monkeypatch, write, tmp_path):
    """A system whose only application is a text editor."""
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "KDE")
    monkeypatch.setenv("XDG_DATA_DIRS", str(tmp_path / "share"))
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(tmp_path / "etc"))
    write(
        "share/applications/editor.desktop",
        "[Desktop Entry]\nType=Application\nName=Editor\nExec=true %f\nMimeType=text/plain;\n",
    )
    write("share/applications/mimeinfo.cache", "[MIME Cache]\ntext/plain=editor.desktop;\n")
    (tmp_path / "share/mime").symlink_to("/usr/share/mime")
    user_config_path().mkdir()


def run(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def defaults():
    types = ("text/x-log", "text/plain", "text/x-job-output")
    return [run("gio", "mime", name).splitlines()[0].split()[-1].removesuffix(".desktop") for name in types]


@with_desktop_tools
def test_registering_takes_no_default_and_making_default_takes_only_logs():
    association.install()
    assert defaults() == ["editor", "editor", "editor"]
    assert "stackfold.desktop" in run("gio", "mime", "text/plain")
    assert not association.is_default()
    association.install(make_default=True)
    assert defaults() == ["stackfold", "editor", "editor"]
    association.uninstall()
    assert defaults()[:2] == ["editor", "editor"]
    assert list(user_config_path().iterdir()) == []
    assert not any((user_data_path() / place).exists() for place in linux.SHARED_FILES)


@pytest.mark.parametrize("name", ["mimeapps.list", "kde-mimeapps.list"])
@pytest.mark.parametrize("tools", [pytest.param(True, marks=with_desktop_tools), False])
def test_uninstalling_restores_the_users_list(name, tools, monkeypatch):
    if not tools:
        monkeypatch.setenv("PATH", "")
    path = user_config_path() / name
    path.write_text(USERS_LIST)
    association.install(make_default=True)
    association.install(make_default=True)
    assert "\ntext/x-log=stackfold.desktop;\ntext/plain = editor.desktop\n" in path.read_text()
    association.uninstall()
    assert path.read_text() == USERS_LIST


def test_a_choice_made_since_then_stays(monkeypatch):
    monkeypatch.setenv("PATH", "")
    association.install(make_default=True)
    path = user_config_path() / "mimeapps.list"
    path.write_text("[Default Applications]\ntext/x-log=newer.desktop;\ntext/plain=stackfold.desktop;\n")
    association.uninstall()
    assert path.read_text() == "[Default Applications]\ntext/x-log=newer.desktop;\n"


@with_desktop_tools
@pytest.mark.parametrize("folder", ["plain", "my \"apps\" $HOME `x` \\ 'é'", "100%f"])
def test_awkward_paths_reach_the_program(folder, recorder, write, monkeypatch):
    program = recorder.program(f"{folder}/stackfold")
    monkeypatch.setattr(common, "launcher", lambda _: program)
    association.install(make_default=True)
    entry = user_data_path() / "applications/stackfold.desktop"
    assert run("desktop-file-validate", entry) == ""
    log = write("-a \"b\" 'c' %20 日志.log", "text\n")
    run("gio", "launch", entry, log)
    assert recorder.arguments() == [log]


@with_desktop_tools
def test_job_output_has_a_type_but_a_out_stays_a_program(write, tmp_path):
    association.install()
    shutil.copy(shutil.which("true"), tmp_path / "a.out")
    paths = (write("slurm-1.out", "step\n"), write("2.out", "\x1b[31mstep\n"), write("3.err"), tmp_path / "a.out")
    types = [run("gio", "info", "-a", "standard::content-type", path).split()[-1] for path in paths]
    assert types[:3] == ["text/x-job-output"] * 3
    assert types[3].startswith("application/")


def test_a_folder_that_cannot_be_written_gets_one_sentence():
    user_data_path().write_text("")
    with pytest.raises(association.DesktopError, match=r"could not be registered: .*: Not a directory\.$"):
        association.install()
