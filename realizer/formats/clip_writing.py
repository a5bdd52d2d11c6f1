"""The kinds of file that a clip can be written as."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any, Self, get_args

from realizer.base import limits
from realizer.base.errors import RealizerError, TooLargeError, unknown
from realizer.base.progress import Progress
from realizer.body.clip import Clip
from realizer.formats.animated_avatar import write_glb
from realizer.formats.avatar import Avatar
from realizer.formats.bvh_writing import write_bvh
from realizer.formats.compact.parameters import USUAL_QUALITY, Coding
from realizer.formats.compact.recording import write_recording
from realizer.formats.live_link import write_csv
from realizer.formats.mpeg4.bap import Signs, write_bap
from realizer.formats.mpeg4.fap import write_fap
from realizer.formats.vrma import write_vrma


@dataclass(frozen=True, slots=True)
class Style:
    """The choices that the formats leave."""

    fps: int | None = None
    """None is the rate of what is written."""
    signs: Signs = "standard"
    quality: int = USUAL_QUALITY
    dct: bool = False
    head_in_fap: bool = True

    @classmethod
    def given(cls, **choices: Any) -> Self:
        """With the usual in place of each None."""
        return cls(**{name: choice for name, choice in choices.items() if choice is not None})

    def __post_init__(self) -> None:
        if self.fps is not None and not (isinstance(self.fps, Integral) and 1 <= self.fps <= limits.FRAMES_A_SECOND):
            raise RealizerError(f"fps must be a whole number from 1 to {limits.FRAMES_A_SECOND}")
        Coding.at(self.quality)
        if self.signs not in get_args(Signs):
            raise RealizerError(unknown("signs", str(self.signs), get_args(Signs)))


_WRITERS: Mapping[str, Callable[[Clip, Avatar, int, Style, Progress], bytes]] = {
    ".glb": lambda clip, avatar, fps, style, progress: write_glb(clip, avatar, progress),
    ".vrma": lambda clip, avatar, fps, style, progress: write_vrma(clip, avatar, progress),
    ".bvh": lambda clip, avatar, fps, style, progress: write_bvh(clip, avatar.skeleton, fps, progress),
    ".bap": lambda clip, avatar, fps, style, progress: write_bap(clip, fps, style.signs, progress),
    ".fap": lambda clip, avatar, fps, style, progress: write_fap(clip, fps, progress, head=style.head_in_fap),
    ".csv": lambda clip, avatar, fps, style, progress: write_csv(clip, fps, progress),
    ".rzc": lambda clip, avatar, fps, style, progress: write_recording(
        clip, fps, Coding.at(style.quality), "dct" if style.dct else "predictive", progress
    ),
}
CLIP_ENDINGS = tuple(_WRITERS)


def write_clip(clip: Clip, ending: str, avatar: Avatar, rate: int, style: Style, progress: Progress) -> bytes:
    """The file with this ending. `rate` is the clip's own frames a second."""
    fps = style.fps or rate
    if clip.duration * fps > limits.FRAMES_IN_FILE:
        raise TooLargeError(f"a file may have {limits.FRAMES_IN_FILE} frames, not {clip.duration * fps:.0f}")
    return _WRITERS[ending](clip.evenly(fps), avatar, fps, style, progress)
