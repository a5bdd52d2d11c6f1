"""Reading and writing a motion in any of the formats. What a file holds tells its format, and not its name."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil, inf
from numbers import Integral
from typing import Any, NamedTuple, Self, get_args

import numpy as np

from realizer.base.errors import RealizerError, TooLargeError, naming_file, unknown
from realizer.base.limits import limits
from realizer.base.progress import Progress
from realizer.body.quaternion import Array
from realizer.body.recorded_motion import RecordedMotion
from realizer.formats.avatar import Avatar
from realizer.formats.bvh import bvh_motion, is_bvh, read_bvh, write_bvh
from realizer.formats.compact.parameters import USUAL_QUALITY, Coding
from realizer.formats.compact.recording import MAGIC, read_recording, write_recording
from realizer.formats.gltf_motion import gltf_motion
from realizer.formats.gltf_writer import write_glb, write_vrma
from realizer.formats.live_link import write_csv
from realizer.formats.mpeg4.bap import BAP, Signs, read_bap, write_bap
from realizer.formats.mpeg4.fap import FAP, read_fap, turns_head, write_fap
from realizer.formats.mpeg4.text import GRETA_FPS, begins_as

READABLE = (".bvh", ".glb", ".vrma", ".bap", ".fap", ".rzc")
MOTION_ENDINGS = (".glb", ".vrma", ".bvh", ".bap", ".fap", ".csv", ".rzc")
"""Those that can be written."""

_NO_HEAD = (
    "the head's rotation is left to a .bap; for a player of the face alone, put it in with --fap-head "
    "(fap_head=True in Python, fapHead=true in a download)"
)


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
        """The start and end [s] that are wanted of a file whose frames run from `first` to `last`."""
        start = first if self.start is None else self.start
        end = last if self.end is None else min(self.end, last)
        if not (0 <= start < end or first == start == end == last):
            raise RealizerError(f"there is no motion from {start:g} to {end:g} s; the file lasts {last:.2f} s")
        return start, end

    def cut(self, motion: RecordedMotion) -> RecordedMotion:
        """The part of `motion` that is wanted."""
        if self.start is None and self.end is None:
            return motion
        first, last = self.span(float(motion.times[0]), float(motion.times[-1]))
        return motion.at(np.r_[first, motion.times[(first < motion.times) & (motion.times < last)], last])


class ReadResult(NamedTuple):
    """A motion, at its times in the file."""

    motion: RecordedMotion
    fps: int
    notes: list[str]


def is_motion_file(data: bytes) -> bool:
    """Whether it begins as one of the formats does."""
    return is_bvh(data) or data.startswith((b"glTF", MAGIC)) or begins_as(BAP, data) or begins_as(FAP, data)


def read_motion(data: bytes, file: str, wanted: ReadOptions, poses: Mapping[str, Array]) -> ReadResult:
    """The motion in a file of any format. `poses` has the weights of visemes and expressions, by our names."""
    if len(data) > limits().asset_bytes:
        raise TooLargeError(f"a motion file may have at most {limits().asset_bytes} bytes", file=file)
    with naming_file(file):
        with np.errstate(all="ignore"):
            motion, fps, notes = _read(data, wanted, poses)
        near = motion.root is None or (np.abs(motion.root) <= limits().metres).all()
        if not (near and all(np.isfinite(turns).all() for turns in motion.rotations.values())):
            raise RealizerError(f"the body must stay within {limits().metres:g} m of the origin")
        motion = wanted.cut(motion)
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


@dataclass(frozen=True, slots=True)
class WriteOptions:
    """How a motion is to be written, where its format leaves a choice."""

    fps: int | None = None
    """None leaves it to `rate`."""
    signs: Signs = "greta"
    quality: int = USUAL_QUALITY
    dct: bool = False
    fap_head: bool = False
    """MPEG-4 adds the head's rotation in a `.fap` to that in a `.bap`, and Greta's player takes it from the `.bap`."""

    @classmethod
    def given(cls, **choices: Any) -> Self:
        """These choices, with the default in place of each None."""
        return cls(**{name: choice for name, choice in choices.items() if choice is not None})

    def __post_init__(self) -> None:
        if self.fps is not None and not (isinstance(self.fps, Integral) and 1 <= self.fps <= limits().frames_a_second):
            raise RealizerError(f"fps must be a whole number from 1 to {limits().frames_a_second}")
        Coding.at(self.quality)
        if self.signs not in get_args(Signs):
            raise RealizerError(unknown("signs", str(self.signs), get_args(Signs)))

    def rate(self, ending: str, own: int) -> int:
        """The frames a second of the file with this ending, for motion that has its `own`."""
        return self.fps or (GRETA_FPS if ending in (".bap", ".fap") else own)


def write_motion(
    motion: RecordedMotion, ending: str, avatar: Avatar, rate: int, style: WriteOptions, progress: Progress
) -> bytes:
    """The file with this ending. `rate` is the motion's own frames a second."""
    fps = style.rate(ending, rate)
    check_frames(motion.duration * fps)
    motion = motion.evenly(fps)
    if ending == ".glb":
        return write_glb(motion, avatar, progress)
    if ending == ".vrma":
        return write_vrma(motion, avatar, progress)
    if ending == ".bvh":
        return write_bvh(motion, avatar.skeleton, fps, progress)
    if ending == ".bap":
        return write_bap(motion, fps, style.signs, progress)
    if ending == ".fap":
        return write_fap(motion, fps, progress, head=style.fap_head)
    if ending == ".csv":
        return write_csv(motion, fps, progress)
    return write_recording(motion, fps, Coding.at(style.quality), "dct" if style.dct else "predictive", progress)


def check_frames(frames: float) -> None:
    """Raise if this many frames are too many for a file."""
    if frames > limits().frames_in_file:
        raise TooLargeError(f"a file may have {limits().frames_in_file} frames, not {ceil(frames)}")


def motion_warnings(motion: RecordedMotion, ending: str, avatar: Avatar, style: WriteOptions) -> list[str]:
    """What the user should know of the file with this ending."""
    if ending == ".glb" and avatar.licence_warning:
        return [avatar.licence_warning]
    if ending == ".fap" and not style.fap_head and turns_head(motion):
        return [_NO_HEAD]
    return []
