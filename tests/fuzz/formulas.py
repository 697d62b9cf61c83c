"""Any type has no formula, or one whose parts lie within its text and whose letters are in its legend."""

from pathlib import Path

from tests.fuzz.names import seeds as names
from viewer.analysis.formulas import explain_frame
from viewer.model import Frame, Kind, Stack, Trace
from viewer.symbols.eigen import formula_of

PIECE = r"\w+|::|\W"
_FAILURES = (
    (Kind.COMPILER, "static assertion failed: YOU_MIXED_MATRICES_OF_DIFFERENT_SIZES"),
    (Kind.COMPILER, "static assertion failed: YOU_MADE_A_PROGRAMMING_MISTAKE"),
    (Kind.COMPILER, "static assertion failed: YOU_MIXED_DIFFERENT_NUMERIC_TYPES"),
    (Kind.COMPILER, "static assertion failed: THIS_EXPRESSION_IS_NOT_A_LVALUE__IT_IS_READ_ONLY"),
    (Kind.CHECKER, "heap-buffer-overflow READ of size 4"),
    (Kind.CRASH, "SIGSEGV"),
)


def seeds():
    lines = (Path(__file__).parents[1] / "eigen/types.txt").read_text(encoding="utf-8").splitlines()
    types = [line.partition(": ")[2] for line in lines if line.startswith(" ")]
    return types[::2] + [name for name in names() if "Eigen" in name]


def check(text):
    if formula := formula_of(text):
        letters = {operand.letter for operand in formula.operands}
        for index, part in enumerate(formula.parts):
            assert 0 <= part.start <= part.end <= len(formula.text), "a part is outside the text"
            assert part.parent < index, "a part comes before its parent"
            assert not part.letter or part.letter in letters, "a letter is not in the legend"
    kind, message = _FAILURES[len(text) % len(_FAILURES)]
    stack = Stack((Frame(text), Frame("main")), (0, 1))
    if explanation := explain_frame(Trace("a.log", "", kind, message, message, 0, 1, (stack,)), stack, 0):
        letters = {operand.letter for operand in explanation.formula.operands}
        assert set(explanation.marked) <= letters, "a marked letter is not in the legend"
