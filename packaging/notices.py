"""The licences of everything in the bundle, as one text."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

HERE = Path(__file__).resolve().parent
_LICENCE_FILE = re.compile(r"\.dist-info/.*(LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)
# Their wheels hold no licence text; licenses/Qt.txt speaks for them.
_QT_PACKAGES = {"pyside6_essentials", "shiboken6"}


def notices(binaries: Iterable[str]) -> str:
    """`binaries` are the paths that the bundle's libraries were copied from."""
    sections = [
        ("Stackfold", _read(HERE.parent / "LICENSE")),
        *((path.stem, _read(path)) for path in sorted((HERE / "licenses").glob("*.txt"), reverse=True)),
        (f"Python {platform.python_version()}", _python_licence()),
        *map(_package_section, [*_dependencies(), distribution("pyinstaller")]),
        *_system_sections(binaries),
    ]
    return "\n\n".join(f"{'=' * 78}\n{title}\n{'=' * 78}\n\n{text.strip()}" for title, text in sections) + "\n"


def _dependencies() -> Iterator[Distribution]:
    for line in _read(HERE.parent / "requirements" / "run.txt").splitlines():
        requirement = Requirement(line)
        if requirement.marker is None or requirement.marker.evaluate():
            yield distribution(requirement.name)


def _package_section(package: Distribution) -> tuple[str, str]:
    title = f"{package.name} {package.version}"
    if package.name.lower().replace("-", "_") in _QT_PACKAGES:
        return title, "See the section on Qt."
    texts = [_read(Path(file.locate())) for file in package.files or () if _LICENCE_FILE.search(str(file))]
    if not texts:
        sys.exit(f"{title} comes with no licence text, so it cannot go into the bundle.")
    return title, "\n\n".join(texts)


def _python_licence() -> str:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    return next(_read(path) for folder in folders for path in Path(folder).glob("LICENSE*"))


def _system_sections(binaries: Iterable[str]) -> Iterator[tuple[str, str]]:
    patterns = [f"*/{Path(path).name}" for path in binaries if path.startswith(("/lib", "/usr/lib"))]
    if not patterns or not shutil.which("dpkg-query"):
        return
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True, check=False).stdout
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        yield package, _read(Path("/usr/share/doc", package, "copyright"))


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
