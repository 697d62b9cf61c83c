"""Fit a brief into a width: parameters go first, then template arguments from the inside out, then the left end."""

from collections import deque

from viewer.symbols.brief import ELLIPSIS, Bracket, Brief


def elide(brief: Brief, width: int) -> str:
    if len(brief.text) <= width:
        return brief.text
    text = _write(brief, _fit(brief, width), ())
    if len(text) <= width:
        return text
    return cut_left(without_arguments(brief), width)


def without_arguments(brief: Brief) -> str:
    """Brackets that stand for a name, as Rust's `<T as Trait>` does, stay."""
    text = ""
    for piece in brief.pieces:
        if isinstance(piece, str):
            text += piece
        elif not text or text.endswith("::"):
            text += piece.opener + ", ".join(without_arguments(item) for item in piece.items) + piece.closer
    return text


def cut_left(text: str, width: int) -> str:
    """Drop whole scopes while there are any, and then the end of the name itself."""
    if len(text) <= width:
        return text
    start = text.find("::", len(text) - width + 1)
    if start >= 0:
        return ELLIPSIS + text[start:]
    own_name = text.rpartition("::")[2].rpartition("/")[2]
    if " " not in own_name and len(own_name) > width:
        own_name = own_name.rpartition(".")[2] or own_name
    return own_name if len(own_name) <= width else own_name[: max(width - 1, 0)] + ELLIPSIS


Path = tuple[int, ...]  # pairs of a piece's and an item's number; equal types share one brief, so identity won't do


def _fit(brief: Brief, width: int) -> dict[Path, int]:
    """How many items of each bracket to show, opening the outer ones first."""
    shown: dict[Path, int] = {}
    room = width - _folded_length(brief)
    brackets = _brackets(brief, ())
    for is_parameters in (False, True):
        queue = deque(entry for entry in brackets if (entry[1].opener == "(") == is_parameters)
        while queue and room >= 0:
            path, bracket = queue.popleft()
            count, cost = _items_that_fit(bracket, room)
            if count:
                shown[path] = count
                room -= cost
                for index in range(count):
                    queue += _brackets(bracket.items[index], (*path, index))
    return shown


def _items_that_fit(bracket: Bracket, room: int) -> tuple[int, int]:
    best = (0, 0)
    cost = 0
    for count, item in enumerate(bracket.items, 1):
        cost += _folded_length(item) + len(", ")
        if count == len(bracket.items) and cost - len(", …") <= room:
            return count, cost - len(", …")
        if cost > room:
            break
        best = (count, cost)
    return best


def _brackets(brief: Brief, path: Path) -> list[tuple[Path, Bracket]]:
    return [((*path, index), piece) for index, piece in enumerate(brief.pieces) if not isinstance(piece, str)]


def _folded_length(brief: Brief) -> int:
    if len(brief.pieces) == 1:
        return len(brief.text)
    return sum([len(piece if isinstance(piece, str) else _folded(piece)) for piece in brief.pieces])


def _folded(bracket: Bracket) -> str:
    is_empty = not bracket.items or (len(bracket.items) == 1 and not bracket.items[0].text)
    return bracket.opener + ("" if is_empty or bracket.closer == ELLIPSIS else ELLIPSIS) + bracket.closer


def _write(brief: Brief, shown: dict[Path, int], path: Path) -> str:
    """Recurses no deeper than a brief goes."""
    text = ""
    for index, piece in enumerate(brief.pieces):
        if isinstance(piece, str):
            text += piece
        elif count := shown.get((*path, index)):
            items = [_write(piece.items[number], shown, (*path, index, number)) for number in range(count)]
            if count < len(piece.items):
                items.append(ELLIPSIS)
            text += piece.opener + ", ".join(items) + piece.closer
        else:
            text += _folded(piece)
    return text
