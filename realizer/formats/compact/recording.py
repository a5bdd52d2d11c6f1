"""A motion as a compact recording, `.rzc`."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import asdict
from math import inf
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field

from realizer.base.errors import RealizerError, TooLargeError
from realizer.base.limits import limits
from realizer.base.progress import Progress
from realizer.body.joints import JOINTS
from realizer.body.quaternion import Array
from realizer.body.recorded_motion import RecordedMotion, recorded_root
from realizer.body.standard import STANDARD
from realizer.formats.compact.dct import BLOCK, BlockCoder
from realizer.formats.compact.parameters import VERSION, Coding, from_parameters, require_version, to_parameters
from realizer.formats.compact.predictive import Predictor

MAGIC = b"RZC\x1a"
Mode = Literal["predictive", "dct"]

_WORD = struct.Struct("<I")
_SEGMENT = 512
"""Frames. Each segment can be decoded without the others."""
_LONGEST_HEADER = 100_000


class _Header(BaseModel):
    mode: Mode
    fps: Annotated[int, Field(ge=1)]
    frames: Annotated[int, Field(ge=1)]
    quality: int
    steps: list[float]
    groups: list[int]


def write_recording(motion: RecordedMotion, fps: int, coding: Coding, mode: Mode, progress: Progress) -> bytes:
    """An `.rzc` file of `motion`, which has its frames at `fps`."""
    header = _Header(mode=mode, fps=fps, frames=len(motion.times), **asdict(coding))
    pieces = [zlib.compress(header.model_dump_json().encode())]
    for first in range(0, header.frames, _SEGMENT):
        root, rotations, face = motion.whole(STANDARD, slice(first, first + _SEGMENT))
        values = to_parameters(recorded_root(root, STANDARD.offsets[0]), rotations, face) / coding.steps
        pieces.append(_encoded(values, header))
        progress((first + len(values)) / header.frames)
    data = MAGIC + _WORD.pack(VERSION) + b"".join(_WORD.pack(len(piece)) + piece for piece in pieces)
    return data + _WORD.pack(zlib.crc32(data))


def read_recording(data: bytes, longest: float = inf) -> tuple[RecordedMotion, int]:
    """The motion, and its frames a second. One that lasts more than `longest` [s] is refused."""
    if len(data) >= len(MAGIC) + _WORD.size:
        require_version(_WORD.unpack_from(data, len(MAGIC))[0])
    if data[-_WORD.size :] != _WORD.pack(zlib.crc32(data[: -_WORD.size])):
        raise RealizerError("the recording is cut short or damaged: its checksum does not fit")
    try:
        text, *segments = _pieces(data[len(MAGIC) + _WORD.size : -_WORD.size])
        header = _Header.model_validate_json(zlib.decompressobj().decompress(text, _LONGEST_HEADER))
    except (ValueError, zlib.error, struct.error):
        raise RealizerError("the recording is damaged: its header cannot be read") from None
    if header.fps > limits().frames_a_second:
        raise TooLargeError(f"a recording may have at most {limits().frames_a_second} frames a second")
    if header.frames > limits().frames_in_file + 2:
        raise TooLargeError(f"a motion file may have at most {limits().frames_in_file} frames")
    Coding(VERSION, header.quality, header.steps, header.groups).check()
    if (lasts := (header.frames - 1) / header.fps) > longest:
        raise TooLargeError(f"the recording may last {longest:g} s, not {lasts:.0f}")
    counts = [min(header.frames - first, _SEGMENT) for first in range(0, header.frames, _SEGMENT)]
    if len(segments) != len(counts):
        raise RealizerError(f"the recording is damaged: it has {len(segments)} of its {len(counts)} segments")
    values = np.concatenate([_decoded(each, count, header) for each, count in zip(segments, counts, strict=True)])
    root, rotations, face = from_parameters(values * header.steps)
    times = np.arange(header.frames, dtype=np.float64) / header.fps
    return RecordedMotion(times, dict(zip(JOINTS, rotations.swapaxes(0, 1), strict=True)), root, face), header.fps


def _pieces(data: bytes) -> Iterator[bytes]:
    end = 0
    while end < len(data):
        start = end + _WORD.size
        end = start + _WORD.unpack_from(data, end)[0]
        yield data[start:end]


def _encoded(values: Array, header: _Header) -> bytes:
    if header.mode == "dct":
        padded = np.pad(values, ((0, -len(values) % BLOCK), (0, 0)), "edge")
        coder, blocks = BlockCoder(header.groups), padded.reshape(-1, BLOCK, values.shape[1])
        return coder.contexts.write(lambda code: [coder.code(code, block) for block in blocks])
    predictor, rows = Predictor(header.groups), np.rint(values).astype(np.int64)
    return predictor.contexts.write(lambda code: [predictor.code(code, levels) for levels in rows])


def _decoded(segment: bytes, count: int, header: _Header) -> Array:
    coder = BlockCoder(header.groups) if header.mode == "dct" else Predictor(header.groups)
    code, calls = coder.contexts.reader(segment), range(0, count, BLOCK if header.mode == "dct" else 1)
    return np.vstack([coder.code(code) for _ in calls], dtype=np.float64)[:count]
