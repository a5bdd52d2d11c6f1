"""Reading a motion from any of the motion formats. What a file holds tells which it is, and not its name."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf

import numpy as np

from realizer.base.errors import RealizerError, TooLargeError
from realizer.base.limits import limits
from realizer.body.quaternion import Array
from realizer.body.recorded_motion import RecordedMotion
from realizer.formats.bvh import is_bvh, read_bvh
from realizer.formats.bvh_motion import bvh_motion
from realizer.formats.compact.recording import MAGIC, read_recording
from realizer.formats.gltf_motion import gltf_motion
from realizer.formats.mpeg4.bap import BAP, Signs, read_bap
from realizer.formats.mpeg4.fap import FAP, read_fap
from realizer.formats.mpeg4.text import begins_as

READABLE = (".bvh", ".glb", ".vrma", ".bap", ".fap", ".rzc")


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What to take from a file. None leaves it to the file."""

    start: float | None = None
    end: float | None = None
    """[s] in the file."""
    animation: str | None = None
    signs: Signs | None = None
    longest: float = inf
    """[s]. A small file can stand for a great many frames, so it is refused before they are made."""

    def span(self, first: float, last: float) -> tuple[float, float]:
        """As far as it lies within these times."""
        start = first if self.start is None else self.start
        end = last if self.end is None else min(self.end, last)
        if not (0 <= start < end or first == start == end == last):
            raise RealizerError(f"there is no motion from {start:g} to {end:g} s; the file lasts {last:.2f} s")
        return start, end

    def cut(self, motion: RecordedMotion) -> RecordedMotion:
        """What is wanted of it."""
        if self.start is None and self.end is None:
            return motion
        first, last = self.span(float(motion.times[0]), float(motion.times[-1]))
        return motion.at(np.r_[first, motion.times[(first < motion.times) & (motion.times < last)], last])


@dataclass(frozen=True, slots=True)
class ReadResult:
    """A motion, at its times in the file."""

    motion: RecordedMotion
    fps: int
    notes: list[str]


def is_motion_file(data: bytes) -> bool:
    """Whether it begins as one of the formats does."""
    return is_bvh(data) or data.startswith((b"glTF", MAGIC)) or begins_as(BAP, data) or begins_as(FAP, data)


def read_motion(data: bytes, file: str, wanted: ReadOptions, poses: Mapping[str, Array]) -> ReadResult:
    """`poses` has the weights of visemes and expressions, by our names."""
    if len(data) > limits().asset_bytes:
        raise TooLargeError(f"a motion file may have at most {limits().asset_bytes} bytes", file=file)
    try:
        with np.errstate(all="ignore"):
            motion, fps, notes = _read(data, wanted, poses)
        near = motion.root is None or (np.abs(motion.root) <= limits().metres).all()
        if not (near and all(np.isfinite(turns).all() for turns in motion.rotations.values())):
            raise RealizerError(f"the body must stay within {limits().metres:g} m of the origin")
        motion = wanted.cut(motion)
    except RealizerError as error:
        raise type(error)(error.message, file=file, line=error.line) from None
    return ReadResult(motion, min(max(round(fps), 1), limits().frames_a_second), notes)


def _read(data: bytes, wanted: ReadOptions, poses: Mapping[str, Array]) -> tuple[RecordedMotion, float, list[str]]:
    if data.startswith(b"glTF"):
        return gltf_motion(data, wanted.animation, wanted.longest, poses)
    if wanted.animation is not None:
        raise RealizerError("only a GLB or VRMA file has animations to choose from")
    if data.startswith(MAGIC):
        return *read_recording(data, wanted.longest), []
    if is_bvh(data):
        bvh = read_bvh(data)
        first, last = np.array(wanted.span(0.0, (len(bvh.values) - 1) * bvh.frame_time)) / bvh.frame_time
        motion = bvh_motion(bvh, slice(int(first), int(np.ceil(last)) + 1))
        return motion, 1 / bvh.frame_time, [f"warning: {warning}" for warning in bvh.warnings]
    if begins_as(BAP, data):
        motion, fps, signs = read_bap(data, wanted.signs)
        return motion, fps, [] if wanted.signs else [f"read with the signs '{signs}', as its header implies"]
    if begins_as(FAP, data):
        return *read_fap(data, poses), []
    raise RealizerError("this is no BVH, GLB, VRMA, BAP, FAP or RZC file")
