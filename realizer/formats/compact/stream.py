"""The packets of `/frames?format=compact`: a tag, a body and a check."""

from binascii import crc_hqx
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from realizer.base.errors import RealizerError
from realizer.body.frame import SAMPLE_RATE, Frame, Samples
from realizer.body.quaternion import Array
from realizer.formats.compact.parameters import Coding, from_parameters, to_parameters
from realizer.formats.compact.predictive import Predictor

_BETWEEN_INTRAS = 5 * SAMPLE_RATE
_LONGEST_SILENCE = 10 * SAMPLE_RATE
_START = 0xFFFF
_CHECK_BYTES = 2


class _Kind(IntEnum):
    PREDICTED = 0
    INTRA = 1
    SOUND = 2


class Decoded(NamedTuple):
    """One character's frame."""

    place: int
    """The character's, in the header."""
    sample: int
    """The world's time, in samples. The sound ends there."""
    root: Array
    rotations: Array
    face: Array
    audio: Samples


class Encoder:
    """For one viewer, and the character at this `place` in its header."""

    def __init__(self, coding: Coding, place: int) -> None:
        self._steps, self._groups, self._place = np.array(coding.steps), [1, *coding.groups], place
        self._predictor, self._intra_due, self._check = Predictor(self._groups), 0, _START

    def packets(self, sample: int, frame: Frame, *, sound: bool) -> list[bytes]:
        """Those of a frame at this time [samples]: its `sound`, if that is wanted and not silent, and its pose."""
        heard = sound and frame.audio.any()
        sounds = [_checked(self._tag(_Kind.SOUND) + frame.audio.astype("<i2").tobytes(), _START)[0]] if heard else []
        return [*sounds, self._pose(sample, frame)]

    def _pose(self, sample: int, frame: Frame) -> bytes:
        kind = _Kind.INTRA if sample >= self._intra_due else _Kind.PREDICTED
        if kind is _Kind.INTRA:
            self._predictor, self._intra_due, self._check = Predictor(self._groups), sample + _BETWEEN_INTRAS, _START
        levels = np.rint(to_parameters(frame.root, frame.rotations, frame.weights) / self._steps)
        row = np.concatenate([[sample], levels]).astype(np.int64)
        body = self._predictor.contexts.write(lambda code: self._predictor.code(code, row))
        packet, self._check = _checked(self._tag(kind) + body, self._check)
        return packet

    def _tag(self, kind: _Kind) -> bytes:
        high, low = divmod(4 * self._place + kind, 128)
        return bytes([128 | low, high] if high else [low])


class _Track:
    def __init__(self) -> None:
        self.predictor: Predictor | None = None
        self.check = _START
        self.sample: int | None = None
        self.sound: Samples | None = None


class Decoder:
    """For the packets that follow one header."""

    def __init__(self, coding: Coding, characters: int) -> None:
        coding.check()
        self._steps, self._groups = np.array(coding.steps), [1, *coding.groups]
        self._tracks = [_Track() for _ in range(characters)]

    def decode(self, packet: bytes) -> Decoded | None:
        """None for sound, which comes with the next pose, and while an intra frame is awaited, as after an error."""
        tag_bytes = 2 if packet[:1] >= b"\x80" else 1
        if len(packet) < tag_bytes + _CHECK_BYTES:
            raise RealizerError("the compact stream is damaged: a packet is cut short")
        place, kind = divmod(packet[0] if tag_bytes == 1 else packet[0] % 128 + 128 * packet[1], 4)
        if place >= len(self._tracks) or kind > _Kind.SOUND:
            raise RealizerError("the compact stream is damaged: a packet is of no known kind or character")
        track, body = self._tracks[place], packet[tag_bytes:-_CHECK_BYTES]
        if kind == _Kind.PREDICTED and track.predictor is None:
            track.sound = None
            return None
        whole, check = _checked(packet[:-_CHECK_BYTES], track.check if kind == _Kind.PREDICTED else _START)
        if whole != packet or (kind == _Kind.SOUND and len(body) % 2):
            self._tracks[place] = _Track()
            cause = "a packet is cut or changed, or the one before it is missing"
            raise RealizerError(f"the compact stream is damaged: {cause}; it goes on at the next intra frame")
        if kind == _Kind.SOUND:
            track.sound = np.frombuffer(body, "<i2")
            return None
        predictor = track.predictor if kind == _Kind.PREDICTED and track.predictor else Predictor(self._groups)
        levels = predictor.code(predictor.contexts.reader(body))
        sample, audio = int(levels[0]), track.sound
        if audio is None:
            audio = np.zeros(0 if track.sample is None else min(max(sample - track.sample, 0), _LONGEST_SILENCE), "i2")
        track.predictor, track.check, track.sample, track.sound = predictor, check, sample, None
        return Decoded(place, sample, *from_parameters(levels[1:] * self._steps), audio)


def _checked(data: bytes, start: int) -> tuple[bytes, int]:
    """A pose's check goes on from that of the one that it is predicted from, so that a loss shows too."""
    check = crc_hqx(data, start)
    return data + check.to_bytes(_CHECK_BYTES, "little"), check
