"""Reading a file that was named on the command line."""

import codecs
import sys
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from realizer.base.errors import RealizerError
from realizer.base.files import note_inputs, read_file

_STANDARD_INPUT = Path("/dev/stdin")
"""It leads to the file that a shell has redirected."""
_AUDIO_AT_ONCE = 500_000
"""Bytes. They fit in a message to the service."""


def read_source(name: str) -> bytes:
    """The bytes of the file `name`; `-` is standard input."""
    if name != "-":
        return read_file(Path(name))
    note_inputs([_STANDARD_INPUT])
    return sys.stdin.buffer.read()


def file_name(text: str) -> str:
    """How the system spells a name from a document. Under an ASCII locale, names on disk are still UTF-8."""
    return text.encode().decode("ascii", "surrogateescape") if sys.getfilesystemencoding() == "ascii" else text


def pieces_to_say(
    text: str, audio: str | None, sample_rate: int | None, audio_format: str, *, is_live: bool
) -> Iterator[dict[str, Any]]:
    """The arguments of each call of `say`. Unless it `is_live`, there is only one."""
    from realizer.speech.raw_audio import RawFormat
    from realizer.speech.sound import Sound

    if audio is None:
        yield from ({"text": piece} for piece in (read_pieces(text) if is_live else ["".join(read_pieces(text))]))
        return
    text, raw = "".join(read_pieces(text)), RawFormat.given(audio_format, sample_rate)
    if audio == "-" and is_live:
        pieces: Iterable[bytes] = iter(partial(sys.stdin.buffer.read1, _AUDIO_AT_ONCE), b"")  # type: ignore[union-attr]
    else:
        data = read_source(audio)
        if not raw:
            Sound.of(audio, data).checked()
        pieces = [data[at : at + _AUDIO_AT_ONCE] for at in range(0, len(data), _AUDIO_AT_ONCE)] if is_live else [data]
    for piece in pieces:
        yield {"text": text, "audio": piece, "sample_rate": sample_rate, "audio_format": audio_format}
        text = ""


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
