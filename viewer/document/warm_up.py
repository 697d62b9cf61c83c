"""Work that every log needs once, done ahead while a processor is free."""

from viewer.model import Frame, Kind, Stack, Trace

_LAMBDA = "_ZZ1fvENKUlvE_clEv"  # needs the demangler that is slower to load
_TEMPLATES = "std::vector<Eigen::Matrix<float, 3, 1>>::at(int)"  # need the largest tables of short names


def warm_up_analysis() -> None:
    """Loads its rules and starts the demangler."""
    from viewer.analysis.problems import analyse
    from viewer.symbols.names import short_name

    stack = Stack((Frame(_LAMBDA, "a.cc"), Frame(_TEMPLATES)), (0, 0))
    analyse([Trace("", "", Kind.CRASH, "", "", 0, 0, (stack,))])
    short_name(_TEMPLATES)


def warm_up_parsing() -> None:
    """Compiles the patterns of every format."""
    from viewer.logfile.patterns import lasting_patterns
    from viewer.parsing.anchors import find_anchors, parser_of
    from viewer.parsing.cues import CUES
    from viewer.parsing.formats import FORMATS

    lasting_patterns(CUES).database()
    find_anchors([""])
    for format in FORMATS:
        parser_of(format)
