"""Tools that watch a program run and report its mistakes."""

from viewer.parsing.format import COLOR, Format

FORMATS = (
    Format(
        "sanitizer",
        "checkers.sanitizer",
        cues=(
            r"(?:ERROR|WARNING): [A-Za-z]+Sanitizer: ",
            rf"\d:{COLOR} {COLOR}runtime error: ",
            r"irect leak of \d+ byte",
            r"#\d+ 0x[0-9a-f]{4,16} (?:in | ?\()",
            r"#\d+ [^\n]* \([^\n ]+\+0x[0-9a-f]+\)",
        ),
    ),
    Format("valgrind", "checkers.valgrind", cues=(r"(?:==|  ) +(?:at|by) 0x[0-9A-F]+: ",)),
    Format(
        "compute-sanitizer",
        "checkers.compute_sanitizer",
        cues=(
            r"========= (?:Invalid |Program hit |Uninitialized |Misaligned |Leaked |Barrier error|Out-of-range "
            r"|(?:Error|ERROR|Warning|WARN(?:ING)?): (?:Race|Potential|\()"
            r"|Illegal |Host API mem|Unused memory|Stack ov)",
            r"========= +(?:Host Frame:|Device Frame:|at )",
        ),
    ),
)
