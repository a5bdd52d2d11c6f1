"""Reading a file that was named on the command line."""

import sys
from pathlib import Path

from realizer.base.xml import read_file


def read_source(name: str) -> bytes:
    """Its bytes; `-` is standard input."""
    return sys.stdin.buffer.read() if name == "-" else read_file(Path(name))
