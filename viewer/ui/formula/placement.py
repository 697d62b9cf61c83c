"""Where the boxes of the operator diagram go. Values flow from left to right, as in a chain of calls."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from viewer.symbols.eigen.model import Part


def place_boxes(parts: Sequence[Part], widths: Sequence[float], height: float) -> list[QRectF]:
    """Each leaf has a row, and each operation is level with the middle of its operands, just right of them."""
    gap, row_height = height * 0.8, height * 1.25
    lefts: list[float] = []
    for part, width in zip(parts, widths, strict=True):
        lefts.append(-width + (lefts[part.parent] - gap if part.parent >= 0 else 0))
    parents = {part.parent for part in parts}
    row = len(parts) - len(parents - {-1})
    tops = [0.0] * len(parts)
    child_tops: dict[int, list[float]] = {}
    for index in reversed(range(len(parts))):
        if index in parents:
            tops[index] = (child_tops[index][0] + child_tops[index][-1]) / 2
        else:
            row -= 1
            tops[index] = row * row_height
        child_tops.setdefault(parts[index].parent, []).append(tops[index])
    origin = min(lefts, default=0)
    return [
        QRectF(round(left - origin), round(top), width, height)
        for left, top, width in zip(lefts, tops, widths, strict=True)
    ]
