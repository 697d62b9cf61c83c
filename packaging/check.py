"""Show that each package in dist/ opens a log from outside the checkout, in a window and as an export.

Usage: check.py [wheel] [git] [bundle] [deb]; with no names, all that this system builds. Linux needs an X display.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from pathlib import Path

from viewer.desktop.settings import SettingsStore, default_path

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
WINDOW_SECONDS = 60
SETTLE_SECONDS = 3

LOG_NAME = "some crash.log"
LOG = """\
*** SIGSEGV (@0x0) received by PID 41 (TID 0x7f00aa001740) from PID 0; stack trace: ***
    @     0x55d0c0a01234 _ZN4acme6Solver4stepERKSt6vectorIdSaIdEE
    @     0x55d0c0a01300 main
"""
DEMANGLED = "acme::Solver::step(std::vector<double"


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def built(pattern: str) -> Path:
    return next(DIST.glob(pattern), None) or sys.exit(f"There is no dist/{pattern}; run `make package` first.")


def install_with_pip(requirement: str, folder: Path) -> Path:
    venv.create(folder, symlinks=os.name != "nt")
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": str(folder)}))
    run(sys.executable, "-m", "pip", "--python", folder, "install", "--quiet", requirement)
    return scripts / "stackfold"


def unpack_bundle(folder: Path) -> Path:
    shutil.unpack_archive(built("stackfold-*-*-*.zip" if os.name == "nt" else "stackfold-*-*-*.tar.gz"), folder)
    return folder / ("Stackfold.app/Contents/MacOS" if sys.platform == "darwin" else "stackfold") / "stackfold"


def unpack_deb(folder: Path) -> Path:
    run("dpkg-deb", "--extract", built("*.deb"), folder)
    return folder / "usr/bin/stackfold"


PACKAGES = {
    "wheel": lambda folder: install_with_pip(str(built("*.whl")), folder),
    "git": lambda folder: install_with_pip(f"git+{ROOT.as_uri()}", folder),
    "bundle": unpack_bundle,
    "deb": unpack_deb,
}


def check_export(program: Path) -> None:
    function = json.loads(run(program, "--export", "json", LOG_NAME))["traces"][0]["stacks"][0]["frames"][0]["function"]
    if not function.startswith(DEMANGLED):
        sys.exit(f"{program} did not demangle: {function}")
    # These need the rule tables, and parsers that are imported by name.
    arguments = ("--export", "json", *sorted(Path().glob("examples/*.log")))
    if run(program, *arguments) != run(sys.executable, ROOT / "packaging/launcher.py", *arguments):
        sys.exit(f"{program} reads the examples differently from the checkout. Is dist/ up to date?")


def check_window(program: Path) -> None:
    default_path().unlink(missing_ok=True)
    with subprocess.Popen([program, "--new-window", LOG_NAME], stderr=subprocess.PIPE, text=True) as window:
        deadline = time.monotonic() + WINDOW_SECONDS
        while not (opened := window_has_log()) and window.poll() is None and time.monotonic() < deadline:
            time.sleep(0.2)
        time.sleep(SETTLE_SECONDS)  # the panes are imported once the log is read
        running = window.poll() is None
        window.terminate()
        errors = window.communicate()[1]
    if not (opened and running) or "Traceback" in errors:
        sys.exit(f"{program} did not show the log in a window.\n{errors}")


def window_has_log() -> bool:
    if sys.platform == "linux":
        search = ["xdotool", "search", "--onlyvisible", "--name", f"^{LOG_NAME} .* Stackfold$"]
        return subprocess.run(search, stdout=subprocess.DEVNULL, check=False).returncode == 0
    return any(path.endswith(LOG_NAME) for path in SettingsStore(default_path()).current.recent_files)


def main() -> None:
    names = sys.argv[1:] or [name for name in PACKAGES if name != "deb" or shutil.which("dpkg-deb")]
    if not PACKAGES.keys() >= set(names):
        sys.exit(__doc__)
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") and shutil.which("xdotool")):
        sys.exit("This needs xdotool and an X display; `xvfb-run -a` provides one.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.chdir(scratch)
        os.environ.pop("PYTHONPATH", None)
        os.environ["XDG_CONFIG_HOME"] = os.environ["WIN_PD_OVERRIDE_APPDATA"] = str(Path(scratch, "settings"))
        if not default_path().is_relative_to(scratch):
            sys.exit("The settings could not be kept apart from your own.")
        Path(LOG_NAME).write_text(LOG)
        shutil.copytree(ROOT / "resources/examples", "examples")
        for name in names:
            program = PACKAGES[name](Path(scratch, name))
            check_export(program)
            check_window(program)
            print(f"{name}: exports, demangles and opens a window", flush=True)
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
