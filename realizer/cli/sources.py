"""Reading a file that was named on the command line."""

import codecs
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from realizer.base.errors import RealizerError
from realizer.base.files import note_inputs, read_file

_STANDARD_INPUT = Path("/dev/stdin")
"""It leads to the file that a shell has redirected."""


def read_source(name: str) -> bytes:
    """The bytes of the file `name`; `-` is standard input."""
    if name != "-":
        return read_file(Path(name))
    note_inputs([_STANDARD_INPUT])
    return sys.stdin.buffer.read()


def file_name(text: str) -> str:
    """How the system spells a name from a document. Under an ASCII locale, names on disk are still UTF-8."""
    return text.encode().decode("ascii", "surrogateescape") if sys.getfilesystemencoding() == "ascii" else text


def read_pieces(text: str) -> Iterator[str]:
    """The text itself; or for `-`, standard input as it comes."""
    if text != "-":
        yield text.encode(errors="surrogateescape").decode(errors="replace")  # An ASCII locale escapes UTF-8.
        return
    note_inputs([_STANDARD_INPUT])
    pieces = iter(partial(sys.stdin.buffer.read1, 4096), b"")  # type: ignore[union-attr]
    line = 1
    try:
        for piece in codecs.iterdecode(pieces, "utf-8-sig"):
            line += piece.count("\n")
            yield piece
    except UnicodeDecodeError as error:
        line += error.object.count(b"\n", 0, error.start)
        raise RealizerError("this is not UTF-8; save or send the text as that", file="-", line=line) from None
