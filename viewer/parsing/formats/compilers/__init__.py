"""Compilers and linkers."""

from viewer.parsing.format import COLOR, Format

FORMATS = (
    Format(
        "linker",
        "compilers.linker",
        cues=(
            r"[Uu]ndefined reference to [`'‘]",
            r"[Mm]ultiple definition of [`'‘]",
            r"(?:undefined(?: hidden| protected)?|duplicate) symbol(?:: | '| _)",
            r": [Ii]n function `",
            r"Undefined symbols(?: for architecture|:)",
            r"error LNK[0-9]",
        ),
    ),
    Format(
        "gcc-clang",
        "compilers.gcc_clang",
        cues=(
            rf"[0-9](?::|,[0-9]+\) ?:){COLOR} {COLOR}(?:(?:fatal |internal compiler )?error ?:|warning ?:|错误|警告)",
            rf":{COLOR} In (?:instantiation|substitution) of ",
            r"In (?:(?:static |)member |lambda |)function(?: ['`]| ‘|:)",
            r"In (?:copy con|con|de)structor (?:['`]|‘)",
            r"   (?:recursively )?(?:required|instantiated) from ",
            r"在(?:成员|构造|析构)?函数‘",
            r"in instantiation of ",
            r"constexpr(?:'|’) expansion of ",
            r"In file included from ",
        ),
    ),
    Format(
        "nvcc",
        "compilers.nvcc",
        cues=(
            rf"[0-9]\){COLOR}: {COLOR}(?:(?:catastrophic |internal )?error|warning){COLOR}(?: ?:| #[0-9])",
            rf"(?:Warning|Error){COLOR} #[0-9]+(?:-D)?:",
            r'instantiation of (?:class )?\\?"',
            r"[0-9]\): here",
        ),
    ),
    Format(
        "msvc",
        "compilers.msvc",
        cues=(
            r"(?:rror|arning|ehler|arnung|rreur|错误|警告|エラー|ошибка) C[0-9]{4} ?:",
            r"[0-9]\) ?: (?:note|message ):",
        ),
    ),
    Format(
        "toolchain",
        "compilers.toolchain",
        cues=(
            rf"(?:cc|\+\+|cc1plus|clang|collect2|ld|lld|mold)(?:-[0-9]+|\.exe)?:{COLOR} {COLOR}(?:fatal "
            r"|internal compiler )?error:",
            r"(?:ptxas|nvlink|nvcc|fatbinary) (?:fatal|error) +:",
            r"\.ptx, line [0-9]+; (?:fatal|error)",
            r"ld(?:\.[a-z]+)?: (?:cannot find|library not found|library ')",
        ),
        last_resort=True,
    ),
)
