"""File managers name a file by its path or by a URL."""

import os
import re


def local_path(argument: str) -> str:
    """The path that a `file:` URL names. Anything else is a path already, whatever `%` signs it has."""
    if argument[:6].lower() != "file:/":
        return argument
    from platform import node
    from urllib.parse import unquote_to_bytes

    # Not split as a URL: scripts leave `#` and `?` in a file's name unescaped.
    path = os.fsdecode(unquote_to_bytes(os.fsencode(argument[5:])))
    if path.startswith("//"):
        host, _, rest = path[2:].partition("/")
        if host.lower() in ("", "localhost", node().lower()):
            path = f"/{rest}"
    return path[1:] if os.name == "nt" and re.match(r"/[A-Za-z]:", path) else path
