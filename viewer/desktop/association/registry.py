"""String values under Windows' HKEY_CURRENT_USER. The name "" is a key's default value."""

# mypy: disable-error-code="attr-defined"
import ctypes
import winreg
from contextlib import suppress

_SHCNE_ASSOCCHANGED = 0x08000000


def read(key: str, name: str) -> str:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as handle:
            return str(winreg.QueryValueEx(handle, name)[0])
    except FileNotFoundError:
        return ""


def write(key: str, name: str, value: str) -> None:
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, key) as handle:
        winreg.SetValueEx(handle, name, 0, winreg.REG_SZ, value)


def delete_value(key: str, name: str) -> None:
    with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key, 0, winreg.KEY_SET_VALUE) as handle:
        winreg.DeleteValue(handle, name)


def delete_tree(key: str) -> None:
    with suppress(FileNotFoundError):
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as handle:
            children = [winreg.EnumKey(handle, index) for index in range(winreg.QueryInfoKey(handle)[0])]
        for child in children:
            delete_tree(rf"{key}\{child}")
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, key)


def announce_change() -> None:
    """Without this Explorer keeps its old associations until the next login."""
    ctypes.windll.shell32.SHChangeNotify(_SHCNE_ASSOCCHANGED, 0, None, None)
