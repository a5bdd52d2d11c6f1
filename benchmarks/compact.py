"""The compact stream's rate, error and cost: a minute of speech with gestures and idle life, at 30 frames a second."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from benchmarks.figure import Figure, milliseconds
from benchmarks.gestures import talk
from realizer import Frame, Realizer
from realizer.base.progress import silent
from realizer.body import quaternion as quat
from realizer.body.frame import SAMPLE_RATE
from realizer.body.joints import INDEX
from realizer.body.quaternion import Array
from realizer.body.recorded_motion import RecordedMotion
from realizer.body.skeleton import forward_kinematics
from realizer.formats.compact.parameters import USUAL_QUALITY, Coding
from realizer.formats.compact.recording import Mode, read_recording, write_recording
from realizer.formats.compact.stream import Decoded, Decoder, Encoder

_FPS = 30
_FRAMING = 3
"""A packet's tag and check [bytes]."""
_WEBSOCKET = 2
_WRISTS = [INDEX["l_wrist"], INDEX["r_wrist"]]


def measure() -> Iterator[Figure]:
    with Realizer(fps=_FPS) as realizer:
        realizer.perform(talk())
        frames = [tick.frames["default"] for tick in realizer.run()]
    bodies = [replace(frame, weights=0 * frame.weights) for frame in frames]
    coding = Coding.at(USUAL_QUALITY)
    packets = _encoded(frames, coding)
    decoded = _decoded(packets, coding)
    encoding, decoding = (
        median(milliseconds(work, time.process_time) for _ in range(5))
        for work in (lambda: _encoded(frames, coding), lambda: _decoded(packets, coding))
    )
    body = _rate(_encoded(bodies, coding))

    yield Figure(f"compact stream at quality {USUAL_QUALITY}: the body, kbit/s", body, "", 3)
    yield Figure("  the face, kbit/s", _rate(packets) - body, "")
    yield Figure("  tags, checks and WebSocket frames, kbit/s", (_FRAMING + _WEBSOCKET) * 8 * _FPS / 1000, "")
    yield Figure("  the worst joint", _degrees(frames, np.array([each.rotations for each in decoded])), "°", 0.7)
    yield Figure("  the worst wrist", 1000 * _metres(frames, decoded), "mm")
    yield Figure("  encoding a frame (CPU)", encoding / len(frames), "ms", 0.3)
    yield Figure("  decoding a frame (CPU)", decoding / len(frames), "ms", 0.3)
    for quality in (1, 2, 4, USUAL_QUALITY, 16, 31):
        coding = Coding.at(quality)
        packets = _encoded(frames, coding)
        body, turns = _rate(_encoded(bodies, coding)), np.array([each.rotations for each in _decoded(packets, coding)])
        yield Figure(f"quality {quality}: the stream's body, kbit/s", body, "")
        yield Figure("  its face, kbit/s", _rate(packets) - body, "")
        yield Figure("  its worst joint", _degrees(frames, turns), "°")
        yield from _recorded(frames, coding, "predictive")
        yield from _recorded(frames, coding, "dct")


def _encoded(frames: Sequence[Frame], coding: Coding) -> list[bytes]:
    encoder = Encoder(coding, 0)
    return [encoder.packets(number * SAMPLE_RATE // _FPS, frame, sound=False)[0] for number, frame in enumerate(frames)]


def _decoded(packets: Sequence[bytes], coding: Coding) -> list[Decoded]:
    return list(filter(None, map(Decoder(coding, 1).decode, packets)))


def _recorded(frames: Sequence[Frame], coding: Coding, mode: Mode) -> Iterator[Figure]:
    clip = RecordedMotion.of_frames(np.arange(len(frames)) / _FPS, frames)
    data = write_recording(clip, _FPS, coding, mode, silent)
    yield Figure(f"  a whole {mode} recording, kbit/s", 8 * len(data) * _FPS / len(frames) / 1000, "")
    if mode == "dct":
        yield Figure("    its worst joint", _degrees(frames, read_recording(data)[0].whole(frames[0].skeleton)[1]), "°")


def _rate(packets: Sequence[bytes]) -> float:
    """[kbit/s], with intra frames and times."""
    return 8 * sum(len(packet) - _FRAMING for packet in packets) * _FPS / len(packets) / 1000


def _degrees(frames: Sequence[Frame], rotations: Array) -> float:
    errors = quat.multiply(quat.inverse(rotations), np.array([frame.rotations for frame in frames]))
    return float(np.degrees(np.linalg.norm(quat.to_rotation_vector(errors), axis=-1).max()))


def _metres(frames: Sequence[Frame], decoded: Sequence[Decoded]) -> float:
    offsets = frames[0].skeleton.offsets
    true, shown = (
        forward_kinematics(offsets, np.array([f.root for f in row]), np.array([f.rotations for f in row]))[0]
        for row in (frames, decoded)
    )
    return float(np.linalg.norm(true - shown, axis=-1)[:, _WRISTS].max())
