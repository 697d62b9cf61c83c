"""One `HEADING` or `BODY` for a format whose lines come in several forms."""

import re
from collections.abc import Iterable


def any_of(patterns: Iterable[re.Pattern[str]]) -> re.Pattern[str]:
    """Matches where any of them does. Their groups lose their names, which may repeat."""
    return re.compile("|".join(re.sub(r"\(\?P<\w+>", "(?:", pattern.pattern) for pattern in patterns))
