"""Create .venv from locked versions and see to Qt's system libraries. Usage: prepare_environment.py run|test|package"""

import ctypes
import importlib.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin") / "python"

# What Qt's wheel loads from the system, and the Debian package that has it.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_parts() -> None:
    missing = {library: package for library, package in QT_LIBRARIES.items() if not loads(library)}
    if not importlib.util.find_spec("ensurepip"):
        missing["Python's ensurepip"] = f"python3.{sys.version_info.minor}-venv"
    if not missing:
        return
    if not shutil.which("apt-get"):
        sys.exit(f"Stackfold needs these from your system's package manager: {', '.join(missing)}")
    print(f"Installing system packages that Stackfold needs: {' '.join(missing.values())}", flush=True)
    apt = [*([] if os.geteuid() == 0 else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "-y", *missing.values()], check=True)


def install_python_packages(purpose: str) -> None:
    lock = ROOT / "requirements" / f"{purpose}.txt"
    stamp = ENVIRONMENT / f"installed-{purpose}"
    wanted = lock.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing {lock.relative_to(ROOT)} into .venv", flush=True)
    if not shutil.which("pip", path=PYTHON.parent):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    subprocess.run([*pip, "--requirement", str(lock), "--editable", str(ROOT)], check=True)
    stamp.write_bytes(wanted)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Stackfold needs Python 3.11 or newer. Name one with: make PYTHON=python3.12")
    try:
        if sys.platform == "linux":
            install_system_parts()
        install_python_packages(sys.argv[1])
    except subprocess.CalledProcessError as error:
        sys.exit(f"This step failed: {' '.join(error.cmd)}")


if __name__ == "__main__":
    main()
