import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtNetwork import QLocalSocket

from viewer.desktop.arguments import local_path
from viewer.ui.instance import channel as channels
from viewer.ui.instance.address import channel_path
from viewer.ui.instance.open_events import OpenEvents

LAUNCH = """
import sys
from viewer.ui.instance import channel
channel.START_SECONDS = channel.ANSWER_SECONDS = 60
claimed = channel.claim_or_hand_over(sys.argv[1:])
if claimed:
    from PySide6.QtCore import QCoreApplication
    application = QCoreApplication()
    claimed.paths_received.connect(lambda paths: print(*paths, flush=True))
    claimed.listen()
    print(*sys.argv[1:], flush=True)
    application.exec()
"""


@pytest.fixture(autouse=True)
def runtime_folder(monkeypatch):
    # pytest's own folders are too deep for a socket.
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        yield Path(folder)


@pytest.fixture
def launch():
    processes = []

    def start(*paths, **options):
        processes.append(subprocess.Popen([sys.executable, "-c", LAUNCH, *paths], text=True, **options))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def owner(qapp):
    channel = channels.claim_or_hand_over([])
    channel.received = []
    channel.paths_received.connect(channel.received.append)
    channel.listen()
    yield channel
    channel.close()


def test_a_second_launch_hands_over_its_paths_and_token(qtbot, owner, launch, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_ACTIVATION_TOKEN", "stale")
    names = ["a b.log", "-x \"'%41\n.log", "日志.log", os.fsdecode(b"caf\xe9.log")]
    second = launch(*names, cwd=tmp_path, env=os.environ | {"XDG_ACTIVATION_TOKEN": "fresh"}, stderr=subprocess.PIPE)
    qtbot.waitUntil(lambda: second.poll() is not None, timeout=60_000)
    assert (second.returncode, second.stderr.read()) == (0, "")
    assert owner.received == [[str(tmp_path / name) for name in names]]
    assert os.environ["XDG_ACTIVATION_TOKEN"] == "fresh"


def test_ten_launches_at_once_elect_one_owner(qtbot, launch, tmp_path):
    paths = [f"/logs/{number}.log" for number in range(10)]
    with (tmp_path / "opened").open("a") as opened:
        processes = [launch(path, stdout=opened) for path in paths]
    qtbot.waitUntil(lambda: [process.poll() for process in processes].count(0) == 9, timeout=90_000)
    qtbot.waitUntil(lambda: sorted((tmp_path / "opened").read_text().split()) == paths)


def test_a_launch_after_a_crash_takes_over(qtbot, launch):
    crashed = launch("/a.log", stdout=subprocess.PIPE)
    crashed.stdout.readline()
    crashed.kill()
    crashed.wait()
    channel = channels.claim_or_hand_over([])
    channel.listen()
    with qtbot.waitSignal(channel.paths_received, timeout=60_000) as received:
        launch("/b.log")
    channel.close()
    assert received.args == [["/b.log"]]


def test_a_hung_owner_is_left_alone_and_opens_nothing_when_it_wakes(qtbot, owner, monkeypatch):
    monkeypatch.setattr(channels, "ANSWER_SECONDS", 0.05)
    # The owner cannot answer while this thread is busy launching.
    assert channels.claim_or_hand_over(["/a.log"]) is not None
    qtbot.wait(50)
    assert owner.received == []


@pytest.mark.parametrize("path", ["-", "/dev/fd/63", "/dev/stdin"])
def test_a_stream_is_never_handed_over(owner, monkeypatch, path):
    monkeypatch.setattr(channels, "_hand_over", lambda *_: True)
    assert channels.claim_or_hand_over(["/a.log", path]) is not None


@pytest.mark.parametrize("request_line", [b"nonsense\n", b"[]\n", b'{"paths": [1], "token": ""}\n'])
def test_a_malformed_request_is_dropped(qtbot, owner, request_line):
    socket = QLocalSocket()
    socket.connectToServer(str(channel_path()))
    with qtbot.waitSignal(socket.disconnected):
        socket.write(request_line)
    assert owner.received == []


def test_only_this_user_can_reach_the_channel(owner, runtime_folder):
    assert channel_path().is_relative_to(runtime_folder)
    assert channel_path().parent.stat().st_mode & 0o777 == 0o700


def test_a_folder_that_others_can_enter_is_not_used(runtime_folder, monkeypatch):
    shared = channel_path().parent
    shared.chmod(0o777)
    (runtime_folder / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(runtime_folder / "tmp"))
    assert channel_path().is_relative_to(runtime_folder / "tmp")


def test_each_screen_has_its_own_window(monkeypatch):
    here = channel_path()
    monkeypatch.setenv("DISPLAY", "localhost:10.0")
    assert channel_path() != here


def test_the_macos_open_event_opens_its_file(qapp, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    events, received = OpenEvents(qapp), []
    events.paths_received.connect(received.append)
    qapp.sendEvent(qapp, QFileOpenEvent(QUrl("file:///logs/50%25%20done.log")))
    qapp.sendEvent(qapp, QFileOpenEvent(QUrl("mailto:nobody")))
    qapp.removeEventFilter(events)
    assert received == [["/logs/50% done.log"]]


@pytest.mark.parametrize(
    ("argument", "path"),
    [
        ("file:///logs/a%20b%25.log", "/logs/a b%.log"),
        ("FILE://localhost/logs/%E6%97%A5.log", "/logs/日.log"),
        ("file:/logs/run#2?.log", "/logs/run#2?.log"),
        ("file:///logs/caf%E9.log", os.fsdecode(b"/logs/caf\xe9.log")),
        ("file://server/share/a.log", "//server/share/a.log"),
        ("a%20b.log", "a%20b.log"),
        ("file:1.log", "file:1.log"),
    ],
)
def test_urls_become_paths(argument, path):
    assert local_path(argument) == path
