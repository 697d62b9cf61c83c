"""What the first bytes of a file say about the rest."""

import codecs
import re

from viewer.logfile.converted import COMPRESSIONS, Compression
from viewer.logfile.errors import LogError

HEAD_SIZE = 64 << 10
UTF_8 = "UTF-8"

# For menus. Any other text encoding that Python knows can be named too.
ENCODINGS = (
    UTF_8,
    "UTF-16LE",
    "UTF-16BE",
    "Windows-1252",
    "Windows-1250",
    "Windows-1251",
    "ISO-8859-1",
    "CP437",
    "CP850",
    "KOI8-R",
    "GB18030",
    "Big5",
    "Shift_JIS",
    "EUC-JP",
    "EUC-KR",
)

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: UTF_8,
    codecs.BOM_UTF32_LE: "UTF-32LE",
    codecs.BOM_UTF32_BE: "UTF-32BE",
    codecs.BOM_UTF16_LE: "UTF-16LE",
    codecs.BOM_UTF16_BE: "UTF-16BE",
}
# Python's codecs of these names insist on a byte order mark.
_WITHOUT_MARK = {"utf-8-sig": UTF_8, "utf-16": "UTF-16LE", "utf-32": "UTF-32LE"}

_BINARY_KINDS = {
    b"\x7fELF": "a program, library or core dump",
    b"\xcf\xfa\xed\xfe": "a program or library",
    b"MZ\x90\0": "a program or library",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"%PDF-": "a PDF document",
    b"PK\3\4": "a zip archive",
    b"7z\xbc\xaf": "a 7z archive",
    b"SQLite format 3\0": "a database",
}
_TEXT_BYTES = b"\0\a\b\t\n\v\f\r\x1b" + bytes(range(32, 256))


def compression_of(head: bytes) -> Compression | None:
    if head[:4].isascii() and head[:4].decode().isprintable() and not head.startswith(b"BZh"):
        return None  # spares nearly every log the compiling of the signatures
    return next((each for each in COMPRESSIONS if re.match(each.signature, head)), None)


def encoding_named(label: str, log_name: str) -> str:
    try:
        codec = codecs.lookup(label).name
        b"\xff\\".decode(codec, "replace")  # refuses hex, idna and their like
    except (LookupError, ValueError):
        raise LogError(f"Cannot read {log_name}: “{label}” is not a known text encoding.") from None
    known = (name for name in ENCODINGS if codecs.lookup(name).name == codec)
    return _WITHOUT_MARK.get(codec) or next(known, codec.upper())


def encoding_of(head: bytes, chosen: str | None) -> tuple[str, int]:
    """The encoding, and the length of its byte order mark, which overrules the user's choice."""
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return encoding, len(mark)
    # `cmd /u` and WSL write UTF-16 with no mark. No other log starts with a NUL after each of its letters.
    if not chosen and head[1:16:2] == bytes(8) and 0 not in head[:16:2]:
        return "UTF-16LE", 0
    return chosen or UTF_8, 0


def refuse_binary(head: bytes, encoding: str, log_name: str) -> None:
    """Runs of NULs, stray bytes and a control character as separator all occur in logs; a wide mix of them doesn't."""
    for signature, kind in _BINARY_KINDS.items():
        if head.startswith(signature):
            raise LogError(f"{log_name} is {kind}, not a text log.")
    if not encoding.startswith(("UTF-16", "UTF-32")):
        controls = head.translate(None, _TEXT_BYTES)
        if len(controls) * 20 > len(head) - head.count(0) and len(set(controls)) > 16:
            raise LogError(f"{log_name} holds binary data, not text.")
