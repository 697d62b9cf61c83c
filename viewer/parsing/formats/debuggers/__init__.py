"""Backtraces that someone asked a debugger for."""

from viewer.parsing.format import COLOR, Format

FORMATS = (
    Format(
        "gdb",
        "debuggers.gdb",
        cues=(
            rf"#\d+ +{COLOR}0x[0-9a-f]{{8,16}}{COLOR} in ",
            rf"#\d+ +{COLOR}[A-Za-z_(][^\n]* \((?:{COLOR}[\w#]+{COLOR}=|\) (?:at|from) )",
            r"#0  [A-Za-z_(][^\n ]*::",
            r"received signal (?:SIG|CUDA_)[A-Z_0-9]+, |Program terminated with signal \w+, |CUDA Exception: ",
            r"Thread [\d.]+ \((?:Thread 0x|LWP \d|process \d|Thread \d)",
        ),
    ),
    Format(
        "lldb",
        "debuggers.lldb",
        cues=(rf"frame #\d+: {COLOR}0x[0-9a-f]{{8}}", r"thread #\d+(?:: tid = |, name = |, queue = |, stop reason = )"),
    ),
    Format("eu-stack", "debuggers.eu_stack", cues=(r"PID \d+ - (?:process|core)", r"#\d+  ?0x0000[0-9a-f]{4}")),
    Format(
        "windbg",
        "debuggers.windbg",
        cues=(r"[0-9a-f]{8}`[0-9a-f]{8} [0-9a-f]{8}`", r"\w![^\n ]+\+0x[0-9a-f]", r"(?:Child-SP|ChildEBP) +RetAddr"),
    ),
    Format(
        "visual-studio", "debuggers.visual_studio", cues=(r"\.(?:dll|exe|pyd|DLL|EXE)!", r"xception (?:thrown )?at 0x")
    ),
)
