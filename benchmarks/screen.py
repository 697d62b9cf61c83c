"""A real X screen for what is measured through the window."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def private_screen() -> Iterator[dict[str, str]]:
    """The environment for a window on an Xvfb of its own (without Xvfb, on the user's screen), with fresh settings."""
    with ExitStack() as stack:
        environment = {**os.environ, "XDG_CONFIG_HOME": stack.enter_context(tempfile.TemporaryDirectory())}
        if shutil.which("Xvfb"):
            command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1920x1080x24"]
            server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            stack.callback(server.terminate)
            assert server.stdout
            environment |= {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        yield environment
