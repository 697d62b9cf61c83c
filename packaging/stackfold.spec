# The PyInstaller spec for Linux, Windows and macOS. packaging/build.py runs it.
import plistlib
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

sys.path.insert(0, SPECPATH)
from notices import notices

from viewer import __version__
from viewer.desktop.association.macos import BUNDLE_IDENTIFIER

HERE = Path(SPECPATH)
RESOURCES = HERE.parent / "resources"

# Plugins for embedded screens, network services and image formats, and the libraries that only they need.
UNUSED_QT = re.compile(
    r"Qt6?(Qml|Quick|Pdf|VirtualKeyboard|EglF)|[\\/]translations[\\/]"
    r"|plugins[\\/](egldeviceintegrations|generic|networkinformation|tls)[\\/]"
    r"|q(eglfs|linuxfb|minimal|vkkhrdisplay|vnc|tvirtualkeyboard|pdf|gif|jpeg|tga|tiff|wbmp|webp)\w*\.(so|dll|dylib)$"
)
# Fonts, graphics and the C++ runtime must be the user's own, to match their drivers and themes. These are the
# libraries that a Linux desktop may lack.
CARRIED_SYSTEM_LIBRARIES = [
    *("libpython*", "libffi*", "libbz2*", "libmpdec*"),
    *(f"libxcb-{name}.so*" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "util")),
]

analysis = Analysis(
    [str(HERE / "launcher.py")],
    pathex=[str(HERE.parent)],
    datas=[(str(RESOURCES), "viewer/resources")],
    # Formats and panes are imported by name.
    hiddenimports=collect_submodules("viewer"),
    # readline is under the GPL, and the rest is never used.
    excludes=["readline", "ssl", "_hashlib", "curses", "sqlite3", "tkinter", "PIL", "setuptools"],
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(list_of_exceptions=CARRIED_SYSTEM_LIBRARIES)
binaries = [entry for entry in analysis.binaries if not UNUSED_QT.search(entry[0])]
datas = [entry for entry in analysis.datas if not UNUSED_QT.search(entry[0])]

notices_file = Path(workpath, "NOTICES.txt")
notices_file.write_text(notices([source for _, source, _ in binaries]), encoding="utf-8")
datas.append((notices_file.name, str(notices_file), "DATA"))

archive = PYZ(analysis.pure)
icon = str(RESOURCES / "desktop" / "stackfold.ico") if sys.platform == "win32" else None
# Windows needs two programs: one that prints to a console, and one that opens none.
consoles = {"stackfold": True, "stackfold-gui": False} if sys.platform == "win32" else {"stackfold": False}
programs = [
    EXE(archive, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True, upx=False)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, name="stackfold", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Stackfold.app",
        icon=str(HERE / "macos" / "stackfold.icns"),
        bundle_identifier=BUNDLE_IDENTIFIER,
        version=__version__,
        info_plist=plistlib.loads((HERE / "macos" / "Info.plist").read_bytes()),
    )
