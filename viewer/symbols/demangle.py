"""Demangle Itanium, MSVC and Rust symbols. The work is done in a child process, started at the first mangled name."""

import re
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from viewer.symbols.demangle_process import Demangler

_CACHED_CHARACTERS = 50_000_000

# Mach-O adds an underscore, and a DLL's import table a prefix.
SYMBOL = r"(?:__imp_)?(?:_{1,2}Z[A-Z\da-z][\w$.]*[\w$](?:@@?[\w.]*\w)?|_{1,2}R[NICMXY][\w$.]*\w|\?[\w?$]+@[\w?$@<>-]+)"
_SYMBOL = re.compile(SYMBOL, re.ASCII)
_RUST_HASH = re.compile(r"::h[\da-f]{16}\b")
_RUST_ESCAPE = re.compile(r"(?:(?<!\w)_)?\$(SP|BP|RF|LT|GT|LP|RP|C|u[\da-f]{2})\$|\.\.")
_RUST_SIGNS = {"SP": "@", "BP": "*", "RF": "&", "LT": "<", "GT": ">", "LP": "(", "RP": ")", "C": ",", None: "::"}

_lock = threading.Lock()
_demangler: "Demangler | None" = None
_characters = 0
_demangled: dict[str, str] = {}
_notes: dict[str, str] = {}


def is_mangled(text: str) -> bool:
    return text.startswith(("_", "?")) and _SYMBOL.fullmatch(text) is not None


def demangle(text: str) -> str:
    """Text that is no mangled name, or that cannot be demangled, comes back as it is."""
    known = _demangled.get(text)
    if known is None and is_mangled(text):
        known = _ask([text])[0]
    return known or text


def demangle_all(texts: Iterable[str]) -> None:
    """Fill the cache in one exchange, which is much quicker than one for each name."""
    symbols = list({text: None for text in texts if text not in _demangled and is_mangled(text)})
    # In parts, so that another thread's name does not wait for all of them.
    for start in range(0, len(symbols), 2000):
        _ask(symbols[start : start + 2000])


def demangling_note(text: str) -> str:
    """Why `text` is left mangled or unparsed; empty if it is not."""
    from viewer.symbols.tree import MAX_NAME_LENGTH  # the first screen needs this module, but not the parser

    if len(text) > MAX_NAME_LENGTH:
        return f"Not taken apart: it is longer than {MAX_NAME_LENGTH:,} characters."
    if not is_mangled(text) or demangle(text) != text:
        return ""
    return _notes.get(text, "Left mangled: it is cut off, or not a valid symbol.")


def _ask(symbols: list[str]) -> list[str]:
    global _demangler, _characters  # noqa: PLW0603
    with _lock:
        if _demangler is None:
            from viewer.symbols.demangle_process import Demangler

            _demangler = Demangler()
        if _characters > _CACHED_CHARACTERS:
            _demangled.clear()
            _characters = 0
        bare = [symbol.removeprefix("__imp_") for symbol in symbols]
        answers = _demangler.demangle([symbol[1:] if symbol.startswith("__") else symbol for symbol in bare])
        names = []
        for symbol, (name, note) in zip(symbols, answers, strict=True):
            if note:
                _notes[symbol] = note
            names.append(_unescape_rust(name) or symbol)
        _demangled.update(zip(symbols, names, strict=True))
        _characters += sum(map(len, symbols + names))
        return names


def _unescape_rust(name: str) -> str:
    """Rust's older symbols pass for C++, with their punctuation spelled out."""
    if "::h" not in name or not _RUST_HASH.search(name):
        return name
    return _RUST_ESCAPE.sub(lambda match: _RUST_SIGNS.get(match[1]) or chr(int(match[1][1:], 16)), name)
