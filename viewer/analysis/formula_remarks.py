"""Telling from a trace how an Eigen statement failed: it did not compile, it asserted, or it touched bad memory."""

import re
from collections.abc import Sequence

from viewer.model import Frame, Kind, Severity, Trace
from viewer.symbols.eigen import Formula, formula_of
from viewer.symbols.eigen.accesses import on_packing, on_read, on_write
from viewer.symbols.eigen.model import Remark, Term
from viewer.symbols.eigen.remarks import on_assertion, on_compile_error
from viewer.symbols.eigen.statements import owner_of
from viewer.symbols.names import parse, qualified_name

_BAD_ACCESS = re.compile(r"SEGV|SIGBUS|Segmentation fault|Bus error|BAD_ACCESS|(?i:access violation)|of size \d")
_WRITE = re.compile(r"WRITE of size|WRITE memory|Invalid (?:__\w+__ )?write|writing location")
_READ = re.compile(r"READ of size|READ memory|Invalid (?:__\w+__ )?read|reading location")
_PRIMITIVE = re.compile(r"_mm\d*_|v(?:ld|st)1|__ldg|std::|_*(?:interceptor_|asan_)?mem(?:cpy|move|set)")
_REPORTER = re.compile(r"(?i)signal|sigaction|sigtramp|restore_rt|killpg|__asan")
_STORING = ("pstore", "pscatter", "writePacket")
_PACKING = ("gemm_pack_lhs", "gemm_pack_rhs")
_LOADING = ("coeff", "packet", "partialPacket", "packetSegment")


def remark_on(formula: Formula, trace: Trace, callees: Sequence[Frame], run: Sequence[Frame]) -> Remark | None:
    """`run` is the stack's innermost run of Eigen frames, and `callees` the frames inside that."""
    message = f"{trace.title}\n{trace.message}"
    if trace.kind is Kind.COMPILER:
        return on_compile_error(formula, message, _terms(run)) if trace.severity is Severity.ERROR else None
    asserting = [frame for frame in callees if "assert" in (frame.function or "").lower()]
    if asserting or "Assertion" in message:
        message += "".join(value for frame in asserting for name, value in frame.arguments if name == "assertion")
        return on_assertion(formula, message, parse(run[0].function or "").own_name, _terms(run))
    if _BAD_ACCESS.search(message) and _faulted_in_eigen(callees):
        return _on_crash(formula, message, run)
    return None


def _terms(run: Sequence[Frame]) -> list[Term]:
    formulas = (formula_of(frame.function, frame.bindings) for frame in run if frame.function)
    return [formula.whole for formula in formulas if formula]


def _faulted_in_eigen(callees: Sequence[Frame]) -> bool:
    """Rather than in a functor or an allocator that it called."""
    names = (qualified_name(frame.function or "") for frame in reversed(callees))
    beyond = next((name for name in names if not _PRIMITIVE.match(name)), "")
    return not beyond or _REPORTER.search(beyond) is not None


def _on_crash(formula: Formula, message: str, run: Sequence[Frame]) -> Remark | None:
    roots = [parse(frame.function or "", frame.bindings) for frame in run]
    owners = [owner for root in roots if root.own_name in _LOADING and (owner := owner_of(root))]
    kernel = next((part for root in roots for part in root.name.split("::") if part in _PACKING), None)
    stores = any(root.own_name.startswith(_STORING) for root in roots) and not _READ.search(message)
    if stores or _WRITE.search(message):
        return None if owners or kernel else on_write(formula)  # those write only to temporaries
    if kernel:
        return on_packing(formula, _PACKING.index(kernel))
    # With debug information, inlined calls are frames too.
    return on_read(formula, owners, every_call_is_listed=all(frame.line for frame in run))
