"""What goes wrong with a log, in words for the user."""


class LogError(Exception):
    """Its text is one plain sentence that names the file and the cause."""


class ReplacedError(LogError):
    """The path now holds other text than was read from it."""


def cause_of(error: OSError) -> str:
    """The system's reason, as the end of a sentence."""
    reason = error.strerror or str(error)
    return reason[:1].lower() + reason[1:].rstrip(".")
