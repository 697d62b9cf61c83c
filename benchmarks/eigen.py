"""Eigen types to formulas, with nothing cached."""

import subprocess
import sys
import time
from pathlib import Path

from benchmarks.report import Report
from viewer.symbols.eigen import formula_of

_TYPES = Path(__file__).parents[1] / "tests" / "eigen" / "types.txt"
_SUM = "Eigen::CwiseBinaryOp<Eigen::internal::scalar_sum_op<double, double>, const "
_MATRIX = "Eigen::Matrix<double, -1, -1, 0, -1, -1>"


def run(report: Report) -> None:
    lines = _TYPES.read_text(encoding="utf-8").splitlines()
    types = list(dict.fromkeys(line.split(": ", 1)[1] for line in lines if line.startswith("    ")))
    report.time("first formula, which loads the tables", min(_first_in_a_new_process(types[0]) for _ in range(3)))
    formula_of(types[0])
    report.figure("formulas of compiled types", len(types[1:]) / _seconds_for(types[1:]), "per second")
    for depth in (800, 5000):
        text = _SUM * depth + _MATRIX + f", const {_MATRIX} >" * depth
        report.time(f"formula of a {len(text) // 1000} KB type, {depth:,} deep", _seconds_for([text]))


def _first_in_a_new_process(text: str) -> float:
    """Short names come first wherever a formula is shown, so their modules are loaded by then."""
    script = (
        "import sys, viewer.symbols.names; from benchmarks.eigen import _seconds_for; print(_seconds_for(sys.argv[1:]))"
    )
    return float(subprocess.run([sys.executable, "-c", script, text], capture_output=True, check=True).stdout)


def _seconds_for(types: list[str]) -> float:
    start = time.perf_counter()
    for text in types:
        formula_of(text)
    return time.perf_counter() - start
