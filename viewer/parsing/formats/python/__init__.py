"""Python, and the tools that print its stacks in their own way."""

from viewer.parsing.format import COLOR, Format

_TRACEBACK = r"\(most recent call last\)"

FORMATS = (
    Format(
        "python",
        "python.traceback",
        cues=(
            rf"{_TRACEBACK}:",
            rf'(?:"|”){COLOR}, line {COLOR}[0-9]+{COLOR}, in',
            rf'\.py\\?"{COLOR}, line {COLOR}[0-9]',
        ),
    ),
    Format(
        "ipython",
        "python.ipython",
        cues=(
            _TRACEBACK,
            rf"Cell {COLOR}In(?: |\xc2\xa0)?\[[0-9]",
            rf"\.py:[0-9]+{COLOR}, in ",
            r"<ipython-input-[0-9]",
        ),
    ),
    Format("rich", "python.rich", cues=(_TRACEBACK, rf"\.py{COLOR}:{COLOR}[0-9]+{COLOR} in ")),
    Format(
        "faulthandler",
        "python.faulthandler",
        cues=(
            r"Fatal Python error: ",
            r"Windows fatal exception: ",
            r"Timeout \([0-9]+:[0-9][0-9]:[0-9][0-9][.0-9]*\)!",
            r"(?:0x[0-9a-f]+|\]|Stack|stack trace) \(most recent call first\):",
            r'", line [0-9]+ in ',
            r'Binary file \\?"',
        ),
    ),
    Format(
        "pytest",
        "python.pytest",
        cues=(
            r"_ (?:[\w.]+\.)?(?:[Tt]est|ERROR (?:at|collecting) )[^\n]* _",
            r"_ _ _ _ _ _ _ _",
            rf"\.py{COLOR}:[0-9]+: in ",
        ),
    ),
    Format(
        "py-spy",
        "python.py_spy",
        cues=(rf"Thread {COLOR}(?:0x)?[0-9A-F]+{COLOR} \((?:idle|active)(?:\+gil)?\)",),
    ),
)
