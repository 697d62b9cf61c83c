"""The registry. Where two formats recognise a line at the same column, the earlier one is asked first."""

from viewer.parsing.format import Format
from viewer.parsing.formats import checkers, crashes, debuggers

FORMATS: tuple[Format, ...] = (*crashes.FORMATS, *debuggers.FORMATS, *checkers.FORMATS)
