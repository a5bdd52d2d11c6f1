"""The kinds of file that a motion can be written as."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import ceil
from numbers import Integral
from typing import Any, Self, get_args

from realizer.base.errors import RealizerError, TooLargeError, unknown
from realizer.base.limits import limits
from realizer.base.progress import Progress
from realizer.body.recorded_motion import RecordedMotion
from realizer.formats.avatar import Avatar
from realizer.formats.bvh_writer import write_bvh
from realizer.formats.compact.parameters import USUAL_QUALITY, Coding
from realizer.formats.compact.recording import write_recording
from realizer.formats.gltf_writer import write_glb
from realizer.formats.live_link import write_csv
from realizer.formats.mpeg4.bap import Signs, write_bap
from realizer.formats.mpeg4.fap import turns_head, write_fap
from realizer.formats.mpeg4.text import GRETA_FPS
from realizer.formats.vrma import write_vrma

_NO_HEAD = (
    "the head's rotation is left to a .bap; for a player of the face alone, put it in with --fap-head "
    "(fap_head=True in Python, fapHead=true in a download)"
)


@dataclass(frozen=True, slots=True)
class WriteOptions:
    """The choices that the formats leave."""

    fps: int | None = None
    """None leaves it to `rate`."""
    signs: Signs = "greta"
    quality: int = USUAL_QUALITY
    dct: bool = False
    fap_head: bool = False
    """MPEG-4 adds the head's rotation in a `.fap` to that in a `.bap`, and Greta's player takes it from the `.bap`."""

    @classmethod
    def given(cls, **choices: Any) -> Self:
        """With the usual in place of each None."""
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


_WRITERS: Mapping[str, Callable[[RecordedMotion, Avatar, int, WriteOptions, Progress], bytes]] = {
    ".glb": lambda motion, avatar, fps, style, progress: write_glb(motion, avatar, progress),
    ".vrma": lambda motion, avatar, fps, style, progress: write_vrma(motion, avatar, progress),
    ".bvh": lambda motion, avatar, fps, style, progress: write_bvh(motion, avatar.skeleton, fps, progress),
    ".bap": lambda motion, avatar, fps, style, progress: write_bap(motion, fps, style.signs, progress),
    ".fap": lambda motion, avatar, fps, style, progress: write_fap(motion, fps, progress, head=style.fap_head),
    ".csv": lambda motion, avatar, fps, style, progress: write_csv(motion, fps, progress),
    ".rzc": lambda motion, avatar, fps, style, progress: write_recording(
        motion, fps, Coding.at(style.quality), "dct" if style.dct else "predictive", progress
    ),
}
MOTION_ENDINGS = tuple(_WRITERS)


def write_motion(
    motion: RecordedMotion, ending: str, avatar: Avatar, rate: int, style: WriteOptions, progress: Progress
) -> bytes:
    """The file with this ending. `rate` is the motion's own frames a second."""
    fps = style.rate(ending, rate)
    check_frames(motion.duration * fps)
    return _WRITERS[ending](motion.evenly(fps), avatar, fps, style, progress)


def check_frames(frames: float) -> None:
    """Raise if they are too many for a file."""
    if frames > limits().frames_in_file:
        raise TooLargeError(f"a file may have {limits().frames_in_file} frames, not {ceil(frames)}")


def motion_warnings(motion: RecordedMotion, ending: str, avatar: Avatar, style: WriteOptions) -> list[str]:
    """What the user should know of the file with this ending."""
    if ending == ".glb" and avatar.licence_warning:
        return [avatar.licence_warning]
    if ending == ".fap" and not style.fap_head and turns_head(motion):
        return [_NO_HEAD]
    return []
