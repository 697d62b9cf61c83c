"""The patterns that every byte of a log is scanned for. Quick to import, so that the scan starts before the parser."""

from viewer.parsing.formats import FORMATS

# Mess that can hide every cue of a trace is a cue itself.
_OF_MESS = (
    r"\xc2\xa0 \xc2\xa0|\xc2\xa0(?:\xc2\xa0\xc2\xa0|recent|error:|warning:)",
    r"(?:error|warning)(?:: \x1b\[0?m|\x1b\[0m|: \\u001b|: #033)",
    r"\x1b\[3[34]m0x0000",
)

CUES = tuple(dict.fromkeys((*(cue for format in FORMATS for cue in format.cues), *_OF_MESS)))
