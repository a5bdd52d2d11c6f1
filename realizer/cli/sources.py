"""Reading a file that was named on the command line."""

import codecs
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from realizer.base.xml import read_file


def read_source(name: str) -> bytes:
    """Its bytes; `-` is standard input."""
    return sys.stdin.buffer.read() if name == "-" else read_file(Path(name))


def read_pieces(text: str) -> Iterator[str]:
    """The text itself; or for `-`, standard input as it comes."""
    if text != "-":
        return iter([text])
    return codecs.iterdecode(iter(partial(sys.stdin.buffer.read1, 4096), b""), "utf-8-sig", "replace")  # type: ignore[union-attr]
