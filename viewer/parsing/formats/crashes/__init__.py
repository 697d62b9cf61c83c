"""What a native program, or the system around it, prints when it crashes."""

from viewer.parsing.format import Format

FORMATS = (
    Format(
        "glog",
        "crashes.glog",
        cues=(
            r"\*\*\* (?:Aborted at \d|Check failure stack|SIG[A-Z]+ (?:\(@0x|received)|Signal \d+ \(SIG)",
            r"@ +0x[0-9a-f]{6}[0-9a-f]* +[(A-Za-z_0-9]",
            r"@ 0000[0-9a-f]{12} ",
        ),
    ),
)
