"""The tools that Stackfold is timed beside. One that is not installed gives None, and a word on how to get it."""

import shutil
import tempfile
from functools import cache
from pathlib import Path

from benchmarks.measure import Finished, run_process
from benchmarks.report import Peer


@cache
def is_installed(program: str, package: str) -> bool:
    if not (found := shutil.which(program)):
        print(f"  {program} is missing. Get {package} from apt, Homebrew or conda-forge to compare with it.")
    return found is not None


def wc(log: Path) -> Peer:
    """Timing it also brings the log into the page cache."""
    return Peer("wc -l", run_process(["wc", "-l", log]).seconds)


def rg(log: Path, *arguments: str) -> tuple[Peer, int] | tuple[None, None]:
    """`rg -c` with these arguments, and its count."""
    if not is_installed("rg", "ripgrep"):
        return None, None
    finished = run_process(["rg", "--no-config", "-c", *arguments, log], runs=3)
    return Peer("rg -c", finished.seconds), int(finished.output)


def lnav(log: Path) -> Finished | None:
    """Loading the log without a screen."""
    if not is_installed("lnav", "lnav"):
        return None
    with tempfile.TemporaryDirectory() as home:
        return run_process(["lnav", "-n", "-q", log], runs=1, environment={"HOME": home, "XDG_CONFIG_HOME": home})
