"""Launch Services. The document types themselves are in the bundle's Info.plist, which packaging/ writes."""

import ctypes
import sys
from pathlib import Path

from viewer.desktop.association import common
from viewer.desktop.programs import tool_output

BUNDLE_IDENTIFIER = "app.stackfold.Stackfold"
LOG_TYPE = "com.apple.log"

_CORE_SERVICES = "/System/Library/Frameworks/CoreServices.framework"
_LSREGISTER = f"{_CORE_SERVICES}/Frameworks/LaunchServices.framework/Support/lsregister"
_ALL_ROLES = ctypes.c_uint32(0xFFFFFFFF)
_UTF8 = ctypes.c_uint32(0x08000100)


def register() -> None:
    tool_output(_LSREGISTER, "-f", _bundle())


def make_default() -> None:
    common.record_replacement(LOG_TYPE, _log_handler(), BUNDLE_IDENTIFIER)
    _set_log_handler(BUNDLE_IDENTIFIER)


def unregister() -> None:
    before, _ = common.replaced_defaults().get(LOG_TYPE, ("", ""))
    if before and is_default():
        _set_log_handler(before)
    tool_output(_LSREGISTER, "-u", _bundle())
    common.forget_replacements()


def is_default() -> bool:
    return _log_handler().lower() == BUNDLE_IDENTIFIER.lower()


def _bundle() -> str:
    """The program is Stackfold.app/Contents/MacOS/stackfold."""
    return str(Path(sys.executable).resolve().parents[2])


def _log_handler() -> str:
    handler = _call("LSCopyDefaultRoleHandlerForContentType", _string(LOG_TYPE), _ALL_ROLES)
    identifier = ctypes.create_string_buffer(1024)
    if handler.value:
        _call("CFStringGetCString", handler, identifier, ctypes.c_long(len(identifier)), _UTF8)
    return identifier.value.decode()


def _set_log_handler(identifier: str) -> None:
    _call("LSSetDefaultRoleHandlerForContentType", _string(LOG_TYPE), _ALL_ROLES, _string(identifier))


def _string(text: str) -> ctypes.c_void_p:
    return _call("CFStringCreateWithCString", None, text.encode(), _UTF8)


def _call(name: str, *arguments: object) -> ctypes.c_void_p:
    function = getattr(ctypes.CDLL(f"{_CORE_SERVICES}/CoreServices"), name)
    function.restype = ctypes.c_void_p
    return ctypes.c_void_p(function(*arguments))
