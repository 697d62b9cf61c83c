"""A frame as Boost.Stacktrace and libstdc++'s `std::stacktrace` print it: `3# name at file:line`."""

import re
from functools import lru_cache

from viewer.model import Frame
from viewer.parsing.syntax.dump import Numbered
from viewer.parsing.syntax.native import FRAME_CACHE_SIZE, known, split_location

_NUMBER = re.compile(r"(\d{1,4})#(?= |$)")


@lru_cache(FRAME_CACHE_SIZE)
def boost_frame(text: str) -> Numbered | None:
    number = _NUMBER.match(text)
    if not number:
        return None
    name, location, module = text[number.end() :], "", None
    if " at " in name:
        name, _, location = name.rpartition(" at ")
    elif " in " in name:
        name, _, module = name.rpartition(" in ")
    name = name.strip()
    address = name if re.fullmatch(r"0x[0-9A-Fa-f]+", name) else None
    return int(number[1]), Frame(None if address else known(name), *split_location(location), address, module)
