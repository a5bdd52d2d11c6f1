"""The packets of `/frames?format=compact`: a tag, a body and a check."""

from binascii import crc_hqx
from dataclasses import dataclass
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
    """Makes the packets of one character for one viewer. `place` is the character's in the stream's header."""

    def __init__(self, coding: Coding, place: int) -> None:
        self._steps, self._groups, self._place = np.array(coding.steps), [1, *coding.groups], place
        self._predictor, self._intra_due, self._check = Predictor(self._groups), 0, _START

    def packets(self, sample: int, frame: Frame, *, sound: bool) -> list[bytes]:
        """The packets of a frame at this time [samples]: its `sound`, if wanted and not silent, and its pose."""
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


@dataclass
class _CharacterState:
    """What a decoder remembers of one character's earlier packets."""

    predictor: Predictor | None = None
    check: int = _START
    sample: int | None = None
    sound: Samples | None = None


class Decoder:
    """Makes frames of the packets that follow one header."""

    def __init__(self, coding: Coding, characters: int) -> None:
        coding.check()
        self._steps, self._groups = np.array(coding.steps), [1, *coding.groups]
        self._states = [_CharacterState() for _ in range(characters)]

    def decode(self, packet: bytes) -> Decoded | None:
        """None for sound, which comes with the next pose, and while an intra frame is awaited, as after an error."""
        tag_bytes = 2 if packet[:1] >= b"\x80" else 1
        if len(packet) < tag_bytes + _CHECK_BYTES:
            raise RealizerError("the compact stream is damaged: a packet is cut short")
        place, kind = divmod(packet[0] if tag_bytes == 1 else packet[0] % 128 + 128 * packet[1], 4)
        if place >= len(self._states) or kind > _Kind.SOUND:
            raise RealizerError("the compact stream is damaged: a packet is of no known kind or character")
        state, body = self._states[place], packet[tag_bytes:-_CHECK_BYTES]
        if kind == _Kind.PREDICTED and state.predictor is None:
            state.sound = None
            return None
        whole, check = _checked(packet[:-_CHECK_BYTES], state.check if kind == _Kind.PREDICTED else _START)
        if whole != packet or (kind == _Kind.SOUND and len(body) % 2):
            self._states[place] = _CharacterState()
            cause = "a packet is cut or changed, or the one before it is missing"
            raise RealizerError(f"the compact stream is damaged: {cause}; it goes on at the next intra frame")
        if kind == _Kind.SOUND:
            state.sound = np.frombuffer(body, "<i2")
            return None
        predictor = state.predictor if kind == _Kind.PREDICTED and state.predictor else Predictor(self._groups)
        levels = predictor.code(predictor.contexts.reader(body))
        sample, audio = int(levels[0]), state.sound
        if audio is None:
            audio = np.zeros(0 if state.sample is None else min(max(sample - state.sample, 0), _LONGEST_SILENCE), "i2")
        state.predictor, state.check, state.sample, state.sound = predictor, check, sample, None
        return Decoded(place, sample, *from_parameters(levels[1:] * self._steps), audio)


def _checked(data: bytes, start: int) -> tuple[bytes, int]:
    """A pose's check goes on from that of the one that it is predicted from, so that a loss shows too."""
    check = crc_hqx(data, start)
    return data + check.to_bytes(_CHECK_BYTES, "little"), check
