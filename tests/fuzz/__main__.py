"""Fuzzes one target with atheris: `python -m tests.fuzz TARGET FOLDER [libFuzzer's flags]`.

A target is a module of this folder with `seeds()`, `check(text)` and the `PIECE` pattern at which its texts are spliced.
The shortest input of each kind of failure goes to FOLDER/findings, and the run goes on.
"""

import importlib
import pkgutil
import random
import re
import sys
import time
import traceback
from pathlib import Path

import atheris

from tests.fuzz.splicing import Splicer

SLOW_SECONDS = 2
MAX_INPUT_SIZE = 6000
_PACKAGES = ("viewer.parsing", "viewer.symbols", "viewer.analysis", "viewer.export")


def load(name):
    """Much of the program is imported on first use, which would be too late to measure its coverage."""
    with atheris.instrument_imports(include=list(_PACKAGES)):
        for package in map(importlib.import_module, _PACKAGES):
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                importlib.import_module(module.name)
    return importlib.import_module(f"tests.fuzz.{name}")


def mutator(splicer):
    def mutate(data, max_size, seed):
        chance = random.Random(seed)
        if chance.random() < 0.4:
            return atheris.Mutate(data, max_size)
        return splicer.splice(data.decode(errors="replace"), chance).encode()[:max_size]

    return mutate


def recorder(check, findings):
    def run(data):
        started = time.process_time()
        try:
            check(data.decode(errors="replace"))
            assert time.process_time() - started < SLOW_SECONDS, "slow"
        except Exception as error:  # noqa: BLE001 (every failure is a finding)
            place = traceback.extract_tb(error.__traceback__)[-1]
            reason = re.sub(r"\W+", "-", str(error)[:60]) if isinstance(error, AssertionError) else type(error).__name__
            path = findings / f"{Path(place.filename).stem}-{place.lineno}-{reason}"
            if not path.exists():
                traceback.print_exc()
            if not path.exists() or len(data) < path.stat().st_size:
                path.write_bytes(data)

    return run


def main(name, folder, *flags):
    target = load(name)
    inputs, findings = Path(folder, "inputs"), Path(folder, "findings")
    for each in (inputs, findings):
        each.mkdir(parents=True, exist_ok=True)
    splicer = Splicer(target)
    for number, seed in enumerate(splicer.seeds):
        (inputs / f"seed-{number}").write_bytes(seed.encode()[:MAX_INPUT_SIZE])
    arguments = [name, str(inputs), f"-max_len={MAX_INPUT_SIZE}", f"-artifact_prefix={findings}/", *flags]
    atheris.Setup(arguments, recorder(target.check, findings), custom_mutator=mutator(splicer))
    atheris.Fuzz()


main(*sys.argv[1:])
