"""A ProgID under HKEY_CURRENT_USER, named by each extension and listed among the default apps."""

from viewer.bundled import RESOURCES
from viewer.desktop.association import common, registry

_PROG_ID = "Stackfold.Log"
_CLASSES = r"Software\Classes"
_PROG_ID_KEY = rf"{_CLASSES}\{_PROG_ID}"
_LOG_KEY = rf"{_CLASSES}\.log"
_APPLICATION_KEY = r"Software\Stackfold"
_CAPABILITIES_KEY = rf"{_APPLICATION_KEY}\Capabilities"
_USER_CHOICE_KEY = r"Software\Microsoft\Windows\CurrentVersion\Explorer\FileExts\.log\UserChoice"

# Values in keys that other programs use too.
_SHARED_VALUES = (
    *((rf"{_CLASSES}\{extension}\OpenWithProgids", _PROG_ID, "") for extension in common.EXTENSIONS),
    (r"Software\RegisteredApplications", "Stackfold", _CAPABILITIES_KEY),
)


def register() -> None:
    program = common.launcher("stackfold-gui.exe")
    icon = str(RESOURCES / "desktop" / "stackfold.ico")
    for key, name, value in (
        (_PROG_ID_KEY, "", "Log file"),
        (rf"{_PROG_ID_KEY}\DefaultIcon", "", icon),
        (rf"{_PROG_ID_KEY}\Application", "ApplicationName", "Stackfold"),
        (rf"{_PROG_ID_KEY}\Application", "ApplicationIcon", icon),
        (rf"{_PROG_ID_KEY}\shell\open", "FriendlyAppName", "Stackfold"),
        (rf"{_PROG_ID_KEY}\shell\open\command", "", f'"{str(program).replace("%", "%%")}" -- "%1"'),
        (_CAPABILITIES_KEY, "ApplicationName", "Stackfold"),
        (_CAPABILITIES_KEY, "ApplicationDescription", common.DESCRIPTION),
        *((rf"{_CAPABILITIES_KEY}\FileAssociations", extension, _PROG_ID) for extension in common.EXTENSIONS),
        *_SHARED_VALUES,
    ):
        registry.write(key, name, value)
    registry.announce_change()


def make_default() -> None:
    """Explorer's UserChoice overrides this, and only the user can change that."""
    common.record_replacement(_LOG_KEY, registry.read(_LOG_KEY, ""), _PROG_ID)
    registry.write(_LOG_KEY, "", _PROG_ID)
    registry.announce_change()


def unregister() -> None:
    if registry.read(_LOG_KEY, "") == _PROG_ID:
        before, _ = common.replaced_defaults().get(_LOG_KEY, ("", ""))
        if before in ("", _PROG_ID):
            registry.delete_value(_LOG_KEY, "")
        else:
            registry.write(_LOG_KEY, "", before)
    for key, name, _ in _SHARED_VALUES:
        registry.delete_value(key, name)
    for key in (_PROG_ID_KEY, _APPLICATION_KEY):
        registry.delete_tree(key)
    common.forget_replacements()
    registry.announce_change()


def is_default() -> bool:
    return (registry.read(_USER_CHOICE_KEY, "ProgId") or registry.read(_LOG_KEY, "")) == _PROG_ID
