"""Other languages whose traces share a log with C++ and Python."""

from viewer.parsing.format import Format

FORMATS = (
    Format(
        "rust",
        "languages.rust",
        cues=(r" panicked at ", r"stack backtrace:"),
        hints=(r"at /rustc/[0-9a-f]", r"[0-9]: +(?:0x[0-9a-f]+ - )?core(?:::|\[)"),
    ),
    Format(
        "go",
        "languages.go",
        cues=(r"goroutine [0-9]+ (?:gp=0x|\[)",),
        hints=(
            r"goroutine [0-9]+ (?:gp=0x[^\n]*)?\[",
            r"panic: [^\n]",
            r"fatal error: (?:all goroutines|concurrent map|stack overflow|sync: |unexpected signal|runtime: "
            r"|out of mem)",
            r"\.go:[0-9]+ \+0x",
        ),
    ),
    Format(
        "java",
        "languages.java",
        cues=(r"\.(?:java|scala):[0-9]+\)", r"Exception in thread ", r"java\.lang\.Thread\.State: "),
        hints=(r"\.(?:java|scala|kt|groovy|clj):[0-9]+\)", r"\((?:Native Method|Unknown Source)\)"),
    ),
)
