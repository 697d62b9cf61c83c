"""Build the wheel, the sdist, this system's bundle and, where dpkg is, the .deb, into dist/."""

import os
import platform
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

from viewer import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK, DIST = ROOT / "build", ROOT / "dist"


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def build_bundle() -> Path:
    places = ("--workpath", WORK / "pyinstaller", "--distpath", WORK / "bundle")
    run(sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places, HERE / "stackfold.spec")
    if sys.platform == "darwin":
        return WORK / "bundle" / "Stackfold.app"
    bundle = WORK / "bundle" / "stackfold"
    # Where people will see them.
    (bundle / "_internal" / "NOTICES.txt").rename(bundle / "NOTICES.txt")
    return bundle


def archive(bundle: Path) -> None:
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    name = DIST / f"stackfold-{__version__}-{system}-{platform.machine().lower()}"
    # Zip would lose the links and modes that the other two systems need.
    shutil.make_archive(str(name), "zip" if system == "windows" else "gztar", bundle.parent, bundle.name)


def build_deb(bundle: Path) -> None:
    from viewer.desktop.association.linux import SHARED_FILES

    tree = WORK / "deb"
    metainfo = next((HERE / "linux").glob("*.metainfo.xml"))
    shared = SHARED_FILES | {f"metainfo/{metainfo.name}": metainfo, "doc/stackfold/copyright": bundle / "NOTICES.txt"}
    for place, source in shared.items():
        target = tree / "usr/share" / place
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    shutil.copytree(bundle, tree / "usr/lib/stackfold", symlinks=True)
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/stackfold").symlink_to("../lib/stackfold/stackfold")

    control = Template((HERE / "linux/control").read_text()).substitute(
        version=__version__,
        architecture=run("dpkg", "--print-architecture"),
        maintainer=os.environ.get("DEB_MAINTAINER", "The Stackfold contributors"),
        kibibytes=run("du", "--summarize", "-k", tree).split()[0],
        glibc=platform.libc_ver()[1],
        qt_packages=", ".join(runpy.run_path(str(ROOT / "scripts/prepare_environment.py"))["QT_LIBRARIES"].values()),
    )
    (tree / "DEBIAN").mkdir()
    (tree / "DEBIAN/control").write_text(control)
    run("dpkg-deb", "--root-owner-group", "-Zxz", "-z2", "--build", tree, DIST)


def main() -> None:
    os.umask(0o022)
    for folder in (DIST, WORK / "bundle", WORK / "deb"):
        shutil.rmtree(folder, ignore_errors=True)
    print("Building the sdist, and the wheel from it", flush=True)
    # Without -P, `build` could be this very file.
    run(sys.executable, "-P", "-m", "build", "--outdir", DIST, ROOT)
    print("Building the bundle", flush=True)
    bundle = build_bundle()
    archive(bundle)
    if sys.platform == "linux" and shutil.which("dpkg-deb"):
        print("Building the .deb", flush=True)
        build_deb(bundle)
    for path in sorted(DIST.iterdir()):
        print(f"{path.stat().st_size / 1e6:6.1f} MB  {path.relative_to(ROOT)}")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"{error.stdout}\nThis step failed: {' '.join(map(str, error.cmd))}")
