"""The C++ stacks of machine-learning frameworks. Each can stand alone, or inside a Python exception's message."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from viewer.parsing.format import Format

if TYPE_CHECKING:
    from viewer.parsing.cursor import Cursor
    from viewer.parsing.formats.frameworks.report import Report

FORMATS = (
    Format(
        "paddle",
        "frameworks.paddle",
        cues=(
            r"(?:PaddlePaddle|C\+\+|Python) Call ?[Ss]tacks",
            r"C\+\+ Traceback \(most",
            r"Error Message Summary:",
            r"p (?:paddle::|PyEval_|__libc_start)",
        ),
        hints=(r"0x[0-9a-f]{6,16}p\b", r"[0-9] +(?:void |std::string )?(?:paddle|phi|egr)::"),
    ),
    Format(
        "c10",
        "frameworks.c10",
        cues=(
            r"Exception raised from ",
            r"C\+\+ CapturedTraceback:",
            r"Stack trace of the failed collective:",
            r"\), PID: [0-9]+, Thread ",
            r"frame #\d*[16]: [^\n]* \+ 0x",
        ),
        hints=(
            r" \+ (?:0x)?[0-9a-f]+ \(0x[0-9a-f]+ in ",
            r"frame #[0-9]+: [^ \n]+\) \[0x",
            r"#[0-9]+ [^\n]+ from [^ \n]*:[0-9]",
            r"\.(?:dll|exe|pyd)![^\n]* @ ",
            r"watchdog thread terminated with",
            r"\(0x[0-9a-f]+\) in /|\?\?\?\(0\)",
        ),
    ),
    Format(
        "dmlc",
        "frameworks.dmlc",
        cues=(r"\[bt\] \(\d", r"Stack trace(?: returned|:)", r": TVMFuncCall"),
        hints=(r"[0-9]: (?:tvm::|TVMFuncCall)",),
    ),
    Format("tensorflow", "frameworks.tensorflow", cues=(r"\*\*\* (?:Begin|End) stack trace",)),
    Format("ray", "frameworks.ray", cues=(r"\*\*\* StackTrace Information",), hints=(r"\[0x[0-9a-f]+\] ray::",)),
    Format(
        "tensorrt-llm",
        "frameworks.tensorrt_llm",
        cues=(r"[0-9a-f] tensorrt_llm::",),
        hints=(r"[0-9]      +0x[0-9a-f]{6,12} ",),
    ),
    Format("velox", "frameworks.velox", cues=(r"Exception: Velox",), hints=(r"# \d+ +(?:_Z|0x0000|facebook::)",)),
    Format("pybind11", "frameworks.pybind11", cues=(r"\.py\([0-9]+\): ",), hints=(r"At:\s*$",)),
)
_BY_NAME = {format.name: format for format in FORMATS}


def format_among(names: tuple[str, ...]) -> Format | None:
    return next((_BY_NAME[name] for name in names if name in _BY_NAME), None) if names else None


def read_report(format: Format, cursor: "Cursor") -> "Report":
    """Read from the cursor's current line, which is taken in any case, and leave it after the last line taken."""
    reader: Callable[[Cursor], Report] = import_module(f"viewer.parsing.formats.{format.module}").read_report
    cursor.take()
    cursor.back()
    report = reader(cursor)
    cursor.rewind()
    return report
