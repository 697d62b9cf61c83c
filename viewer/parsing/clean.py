"""Undoes what terminals, log shippers and Markdown do to a line."""

import re
from collections.abc import Callable, Sequence

from viewer.parsing.prefixes import split_prefix

ESCAPE_CODE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)|[()][0-9A-B]|[=>78M])")

# Mess that can hide every cue of a trace is a cue itself.
CUES = (
    r"\xc2\xa0 \xc2\xa0|\xc2\xa0(?:\xc2\xa0\xc2\xa0|recent|error:|warning:)",
    r"(?:error|warning)(?:: \x1b\[0?m|\x1b\[0m|: \\u001b|: #033)",
    r"\x1b\[3[34]m0x0000",
)

_SPACES = {"\xa0": " ", "\u202f": " ", "\u2007": " ", "\u200b": "", "\ufeff": "", "\0": ""}
_JSON_STRING = r'"(?:[^"\\]|\\.)*+"'
_JSON_FIELD = rf'"([^"\\]*+)" ?: ?({_JSON_STRING}|\d+)'
_MESSAGE_KEYS = ("log", "message", "msg", "MESSAGE", "textPayload", "text", "line", "body", "data", "output", "Output")
_ORIGIN_KEYS = ("host", "hostname", "pod", "container", "stream", "rank", "pid", "_PID", "Test")
_LONG_VALUE = 60
_SYSLOG_CODES = {"#011": "\t", "#015": "\r", "#033": "\x1b"}
_CRI_HEAD = r"\S+Z (std(?:out|err)) ([PF])(?: |$)"
_MPI_TAG = r"\[\d+,\d+\]<std(?:out|err)>:"
_TABLE_ROW = r"^[ |]*+(?<=\| )(.*\S) +\| *$"
_LINK = r"\[([^\[\]]++)\]\((?:https?|file|vscode[\w-]*):[^()\s]*+\)"

Rows = tuple[list[str], Sequence[int]]  # texts, and their lines in the log


def strip_colors(line: str) -> str:
    return ESCAPE_CODE.sub("", line) if "\x1b" in line else line


def clean(texts: list[str], numbers: Sequence[int]) -> Rows:
    """Each step runs only if the text as a whole shows signs of its mess. Trailing blanks stay, for `unwrap`."""
    joined = "\n".join(texts)
    for is_needed, step in _STEPS:
        if is_needed(joined):
            texts, numbers = step(texts, numbers)
            joined = "\n".join(texts)
    return texts, numbers


def _each_line(split: Callable[[str], list[str]]) -> Callable[[list[str], Sequence[int]], Rows]:
    def step(texts: list[str], numbers: Sequence[int]) -> Rows:
        pieces = [split(text) for text in texts]
        return (
            [piece for line in pieces for piece in line],
            [number for number, line in zip(numbers, pieces, strict=True) for _ in line],
        )

    return step


def _decode(literal: str) -> str:
    import json

    try:
        return str(json.loads(literal, strict=False)).encode(errors="replace").decode()
    except ValueError:
        return literal[1:-1].replace("\\n", "\n").replace("\\t", "\t").replace('\\"', '"')


def _open_json(text: str) -> list[str]:
    """The lines inside a JSON record, behind a prefix made of what stood before it and who wrote it."""
    record = re.search(r'\{ ?"[^"\\]*+" ?:', text)
    if not record or not text.rstrip(", \r").endswith("}"):
        return _open_quoted(text)
    fields = {key: _decode(value) for key, value in re.findall(_JSON_FIELD, text[record.start() :])}
    message_key = next((key for key in _MESSAGE_KEYS if key in fields), None)
    values = [value for key, value in fields.items() if key == message_key or "\n" in value or len(value) > _LONG_VALUE]
    front = text[: record.start()]
    if not values or "Error" in front or "Exception" in front:
        return [text]
    front += "".join(f"[{key}={fields[key]}] " for key in _ORIGIN_KEYS if key in fields and "\n" not in fields[key])
    return [front + line for value in values for line in value.removesuffix("\n").split("\n")]


def _open_quoted(text: str) -> list[str]:
    """The lines inside a field such as `error="…\\n…"`, or a JSON record that was cut off."""
    if text.count("\\n") < 2 or not (field := re.search(r'(?:\w=|" ?: ?)("(?=[^"]*\\n)(?:[^"\\]|\\.)*+)', text)):
        return [text]
    # A debugger quotes strings in the same way, as arguments and variables.
    if re.search(r"#\d+ |\(\w+=|^\s+\w+=", text[: field.start(1)]):
        return [text]
    return _decode(field[1] + '"').split("\n")


def _open_syslog(text: str) -> list[str]:
    for code, character in _SYSLOG_CODES.items():
        text = text.replace(code, character) if f"{code} pc " not in text else text
    return re.split(r"#012(?! pc )", text)


def _split_at_returns(text: str) -> list[str]:
    """A progress bar overwrites itself, but a trace that it overwrote is still wanted. Each piece keeps the prefix."""
    if "\r" not in text:
        return [text]
    first, *rest = text.rstrip("\r").split("\r")
    # Text that ends in a blank just before a return was not meant to be seen: it is a prefix.
    length = len(first) if first.endswith((" ", "\t")) and "%|" not in first else split_prefix(first)[0]
    front = first[:length]
    pieces = [first] if first[length:].strip() or not rest else []
    return pieces + [piece if front and split_prefix(piece)[0] else front + piece for piece in rest if piece]


def _plain_characters(texts: list[str], numbers: Sequence[int]) -> Rows:
    joined = strip_colors("\n".join(texts))
    for character, plain in _SPACES.items():
        joined = joined.replace(character, plain)
    return joined.split("\n"), numbers


def _join_partial_records(texts: list[str], numbers: Sequence[int]) -> Rows:
    """A container runtime marks each piece of a long line but the last with P."""
    rows: list[list[str]] = []
    kept: list[int] = []
    unfinished: dict[str, list[str]] = {}
    for text, number in zip(texts, numbers, strict=True):
        head = re.search(_CRI_HEAD, text[:200])
        row = unfinished.pop(head[1], None) if head else None
        if head and row:
            row.append(text[head.end() :])
        else:
            rows.append(row := [f"{text[: head.start(2)]}F{text[head.end(2) :]}" if head else text])
            kept.append(number)
        if head and head[2] == "P":
            unfinished[head[1]] = row
    return ["".join(row) for row in rows], kept


def _join_torn_tags(texts: list[str], numbers: Sequence[int]) -> Rows:
    """mpirun tags each write, so a tag in mid-line means that the text before it goes on at that rank's next tag."""
    rows: list[list[str]] = []
    kept: list[int] = []
    unfinished: dict[str, list[str]] = {}
    for text, number in zip(texts, numbers, strict=True):
        front, *parts = re.split(f"({_MPI_TAG})", text)
        if not parts:
            rows.append([text])
            kept.append(number)
        for position in range(0, len(parts), 2):
            tag, piece = parts[position : position + 2]
            if not (row := unfinished.pop(tag, None)):
                rows.append(row := [front, tag])
                kept.append(number)
            row.append(piece)
            if position + 2 < len(parts):
                unfinished[tag] = row
    return ["".join(row) for row in rows], kept


def _drop_table_cells(text: str) -> list[str]:
    row = re.match(_TABLE_ROW, text)
    return [row[1] if row else text.rstrip(" ").removesuffix(" |")]


def _unescape_html(text: str) -> list[str]:
    for entity, character in (("&lt;", "<"), ("&gt;", ">"), ("&quot;", '"'), ("&#39;", "'"), ("&amp;", "&")):
        text = text.replace(entity, character)
    return [text]


_STEPS: tuple[tuple[Callable[[str], object], Callable[[list[str], Sequence[int]], Rows]], ...] = (
    (lambda text: "Z stdout P " in text or "Z stderr P " in text, _join_partial_records),
    (lambda text: '"' in text and ("\\n" in text or '{"' in text or '{ "' in text), _each_line(_open_json)),
    (lambda text: "#0" in text and any(code in text for code in ("#012", *_SYSLOG_CODES)), _each_line(_open_syslog)),
    (lambda text: "\x1b" in text or any(character in text for character in _SPACES), _plain_characters),
    (lambda text: "\r" in text, _each_line(_split_at_returns)),
    (lambda text: "]<std" in text and re.search(f">:.*{_MPI_TAG}", text), _join_torn_tags),
    # TeamCity marks the lines of standard error in the middle of its prefix.
    (lambda text: "\t" in text and "]W:\t" in text, _each_line(lambda text: [text.replace("]W:\t", "] :\t", 1)])),
    (lambda text: "-- | --" in text, _each_line(_drop_table_cells)),
    (lambda text: "](" in text and "://" in text, _each_line(lambda text: [re.sub(_LINK, r"\1", text)])),
    (lambda text: "&" in text and ("&gt;" in text or "&quot;" in text), _each_line(_unescape_html)),
)
