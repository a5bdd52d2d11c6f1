"""Making recordings of an utterance's pieces of audio, each of which is a whole file or the next part of one."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from realizer.base.errors import RealizerError
from realizer.bml.delivery import TimedWord
from realizer.body.frame import Samples
from realizer.speech.audio_parts import has_signature, split
from realizer.speech.sound import Sound

_SIGNATURE_BYTES = 64
_MOST_BYTES_TO_TRY = 256_000
"""Decoding more would hold up the frames."""
_SHORTEST_FILE = 0.3
"""Seconds. A file that does not state its length, and has less sound, is likely to go on."""
_MOST_CHARACTERS_A_SECOND = 25
_FRAME_SYNC = b"\xff"
"""Begins each frame of MP3 or AAC, which have no signature of their own; and many a sample too."""


class Recorded(NamedTuple):
    """A sound that can be played, with the text and the word times that came with it."""

    sound: Sound
    text: str
    words: tuple[TimedWord, ...]


@dataclass(frozen=True, slots=True)
class _Remainder(Sound):
    """A file, less its `beginning`, which seemed whole and has been played."""

    beginning: Sound | None = None

    def decode(self) -> tuple[Samples, int]:
        assert self.beginning
        samples, rate = Sound.decode(self)
        try:
            played, played_rate = self.beginning.decode()
        except RealizerError:
            return samples, rate
        rest = samples[round(len(played) * rate / played_rate) :]
        return rest if len(rest) else np.zeros(rate // 100, np.int16), rate  # It was only a tag, or padding.


class AudioPieces:
    """Makes playable sounds of pieces of audio. A whole file is passed on at once; parts of one wait for its end."""

    def __init__(self) -> None:
        self.text = ""
        self.words: tuple[TimedWord, ...] = ()
        """These came with what is held."""
        self.may_be_whole = False
        """Whether what is held should be played if no more follows soon."""
        self._file = bytearray()
        """The one that the next piece may continue."""
        self._played: Sound | None = None
        """Its beginning, if that has been passed on."""
        self._played_seconds = 0.0

    @property
    def size(self) -> int:
        """The bytes that it keeps."""
        return len(self._file)

    def add(self, piece: bytes, text: str, words: tuple[TimedWord, ...], *, final: bool) -> list[Recorded]:
        """Take the next piece. Returns what can now be played."""
        ready = []
        if begins := not self._file or self._begins_a_file(piece):
            ready = self.flush()
            self._forget_file()
        self._file += piece
        self.text, self.words, self.may_be_whole = self.text + text, self.words + words, False
        if final:
            return ready + self.flush()
        return ready + self._take_if_whole(piece) if begins else ready

    def flush(self) -> list[Recorded]:
        """Pass on what is held, as it is. If its file goes on later, only the rest is played then."""
        played, self.may_be_whole = self._played, False
        if len(self._file) == (len(played.data) if played else 0) and not self.text:
            return []
        sound = self._played = Sound.of("piece", bytes(self._file))
        text, words, self.text, self.words = self.text, self.words, "", ()
        if played:
            sound, past = _Remainder(sound.name, sound.data, sound.digest, beginning=played), self._played_seconds
            words = tuple(TimedWord(word, max(start - past, 0), max(end - past, 0)) for word, start, end in words)
        return [Recorded(sound, text, words)]

    def _take_if_whole(self, piece: bytes) -> list[Recorded]:
        if len(piece) < _SIGNATURE_BYTES:
            return []
        try:
            if not has_signature(piece) or _has_its_stated_size(piece):
                ready = self.flush()
                self._forget_file()
                return ready
            if len(piece) > _MOST_BYTES_TO_TRY:
                self.may_be_whole = True
                return []
            samples, rate = Sound.of("piece", piece).decode()
        except RealizerError:  # It is cut short.
            return []
        self._played_seconds = len(samples) / rate
        spoken = max([len(self.text) / _MOST_CHARACTERS_A_SECOND, *(word.start for word in self.words)])
        self.may_be_whole = self._played_seconds < max(_SHORTEST_FILE, spoken)
        return [] if self.may_be_whole else self.flush()

    def _begins_a_file(self, piece: bytes) -> bool:
        if not has_signature(piece):
            return False
        if not piece.startswith(_FRAME_SYNC):
            return True
        follows_frames = self._file.startswith((_FRAME_SYNC, b"ID3"))
        is_passed_on = self._played is not None and len(self._played.data) == len(self._file)
        return follows_frames and is_passed_on and not _needs_earlier_frames(piece)

    def _forget_file(self) -> None:
        self._file, self._played, self._played_seconds = bytearray(), None, 0.0


def _has_its_stated_size(piece: bytes) -> bool:
    """Whether it is surely whole. Raises `RealizerError` if it surely is not."""
    return any(last.container in ("wav", "aiff") and not last.outruns_header for last in split(piece)[-1:])


def _needs_earlier_frames(frame: bytes) -> bool:
    """An MP3 frame says, after its header and any checksum, how far back its data begins."""
    is_mp3, has_checksum = bool(frame[1] & 0b110), not frame[1] & 1
    place = 6 if has_checksum else 4
    return is_mp3 and any(frame[place : place + 1])
