"""The logic for Windows and macOS, against stand-ins for the registry and Launch Services."""

import copy
import ctypes
import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from viewer.desktop import association
from viewer.desktop.association import common, macos

CLASSES = r"Software\Classes"


class Winreg:
    HKEY_CURRENT_USER, REG_SZ, KEY_SET_VALUE = "HKCU", 1, 2

    def __init__(self):
        self.keys = {}

    def CreateKey(self, root, key):
        if key not in self.keys:
            self.keys[key] = {}
            self.CreateKey(root, key.rpartition("\\")[0])
        return nullcontext(key)

    def OpenKey(self, root, key, *_):
        if key not in self.keys:
            raise FileNotFoundError
        return nullcontext(key)

    def QueryValueEx(self, key, name):
        if name not in self.keys[key]:
            raise FileNotFoundError
        return self.keys[key][name], self.REG_SZ

    def SetValueEx(self, key, name, _, kind, value):
        self.keys[key][name] = value

    def DeleteValue(self, key, name):
        self.QueryValueEx(key, name)
        del self.keys[key][name]

    def DeleteKey(self, root, key):
        if self.children(key):
            raise PermissionError
        del self.keys[key]

    def QueryInfoKey(self, key):
        return len(self.children(key)), len(self.keys[key]), 0

    def EnumKey(self, key, index):
        return self.children(key)[index]

    def children(self, key):
        return [name for parent, _, name in (other.rpartition("\\") for other in self.keys) if parent == key]

    def values(self):
        return copy.deepcopy({key: values for key, values in self.keys.items() if values})


@pytest.fixture
def winreg(monkeypatch):
    fake = Winreg()
    monkeypatch.setitem(sys.modules, "winreg", fake)
    from viewer.desktop.association import registry

    monkeypatch.setattr(registry, "winreg", fake)
    monkeypatch.setattr(ctypes, "windll", Mock(), raising=False)
    monkeypatch.setattr(association, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(common, "launcher", lambda name: rf"C:\My Apps\{name}")
    registry.write(rf"{CLASSES}\.log", "", "txtfile")
    registry.write(rf"{CLASSES}\.log\OpenWithProgids", "Other.log", "")
    return fake


def test_windows_offers_four_types_and_leaves_the_default(winreg):
    association.install()
    for extension in (".log", ".txt", ".out", ".err"):
        assert "Stackfold.Log" in winreg.keys[rf"{CLASSES}\{extension}\OpenWithProgids"]
    assert winreg.keys[rf"{CLASSES}\Stackfold.Log\shell\open\command"][""] == r'"C:\My Apps\stackfold-gui.exe" -- "%1"'
    assert Path(winreg.keys[rf"{CLASSES}\Stackfold.Log\DefaultIcon"][""]).is_file()
    assert winreg.keys[rf"{CLASSES}\.log"][""] == "txtfile"
    ctypes.windll.shell32.SHChangeNotify.assert_called_once_with(0x08000000, 0, None, None)


def test_windows_takes_only_logs_and_gives_everything_back(winreg):
    before = winreg.values()
    association.install(make_default=True)
    association.install(make_default=True)
    assert association.is_default()
    assert winreg.keys[rf"{CLASSES}\.txt"] == {}
    association.uninstall()
    association.uninstall()
    assert winreg.values() == before


def test_windows_says_when_only_the_user_can_change_the_default(winreg):
    winreg.keys[r"Software\Microsoft\Windows\CurrentVersion\Explorer\FileExts\.log\UserChoice"] = {"ProgId": "Other"}
    with pytest.raises(association.DesktopError, match="only you"):
        association.install(make_default=True)


def test_macos_registers_the_bundle_and_restores_the_handler(monkeypatch):
    handlers, tool = ["com.apple.Console"], Mock()
    monkeypatch.setattr(association, "sys", SimpleNamespace(platform="darwin", frozen=True))
    monkeypatch.setattr(
        macos, "sys", SimpleNamespace(executable="/Applications/Stackfold.app/Contents/MacOS/stackfold")
    )
    monkeypatch.setattr(macos, "tool_output", tool)
    monkeypatch.setattr(macos, "_log_handler", lambda: handlers[-1])
    monkeypatch.setattr(macos, "_set_log_handler", handlers.append)
    association.install()
    assert tool.call_args.args[1:] == ("-f", "/Applications/Stackfold.app")
    assert not association.is_default()
    association.install(make_default=True)
    association.uninstall()
    assert handlers == ["com.apple.Console", macos.BUNDLE_IDENTIFIER, "com.apple.Console"]


def test_macos_needs_the_bundle(monkeypatch):
    monkeypatch.setattr(association, "sys", SimpleNamespace(platform="darwin"))
    with pytest.raises(association.DesktopError, match=r"only Stackfold\.app"):
        association.install()
