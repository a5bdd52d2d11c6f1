"""Telling whether a piece of audio that comes with text is a recording of its own, or goes on with a stream."""

import re
from collections.abc import Sequence

from realizer.base.errors import RealizerError
from realizer.bml.delivery import TimedWord
from realizer.speech.audio_parts import LONGEST_SIGNATURE, has_signature, split
from realizer.speech.sound import Sound

_MESSAGE = re.compile(rb'\s*(\{\s*"|<[!h])[\t\n\r -~]{12}')
_FRAME_SYNC = b"\xff"
"""Begins each frame of MP3 or AAC, which have no signature of their own; and many a sample too."""


def begins_a_file(piece: bytes, after: str | None) -> bool:
    """`after` is the container of the file that it could continue, if there is one."""
    if after is None or not has_signature(piece):
        return after is None
    return not piece.startswith(_FRAME_SYNC) or (after in ("mp3", "aac") and not _needs_earlier_frames(piece))


def is_a_message(piece: bytes) -> bool:
    """Whether it is JSON or HTML, which a voice service answers with when it fails."""
    return bool(_MESSAGE.match(piece))


def is_whole(piece: bytes, words: Sequence[TimedWord]) -> bool:
    """Whether the beginning of a file is all of it: by the size that it states, or since it has its last word."""
    try:
        if not has_signature(piece):  # No more of it would help.
            return len(piece) >= LONGEST_SIGNATURE
        if any(last.container in ("wav", "aiff") and not last.outruns_header for last in split(piece)[-1:]):
            return len(piece) >= LONGEST_SIGNATURE
        return bool(words) and Sound.of("piece", piece).checked().seconds > words[-1].start
    except RealizerError:  # It is cut short.
        return False


def _needs_earlier_frames(frame: bytes) -> bool:
    """An MP3 frame says, after its header and any checksum, how far back its data begins."""
    is_mp3, has_checksum = bool(frame[1] & 0b110), not frame[1] & 1
    place = 6 if has_checksum else 4
    return is_mp3 and any(frame[place : place + 1])
