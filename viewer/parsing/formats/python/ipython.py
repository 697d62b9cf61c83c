"""The traceback of IPython and Jupyter."""

import re

from viewer.parsing.formats.python.chain import read_chain as read
from viewer.parsing.formats.python.lines import IPYTHON_FRAME

__all__ = ["BODY", "HEADING", "read"]

HEADING = re.compile(r"\b(?:\w{1,200}? {0,100}+)?Traceback \(most recent call last\)$")
BODY = re.compile(IPYTHON_FRAME)
