"""Writing a performance to files of the kinds that their names ask for."""

import io
import os
import warnings
import wave
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from math import ceil
from pathlib import Path

from realizer.base.errors import RealizerError, TooLargeError, unknown
from realizer.base.files import check_outputs, note_inputs, tracking_inputs, write_files
from realizer.base.limits import limit_scope, limits
from realizer.base.progress import Progress, silent
from realizer.body.frame import SAMPLE_RATE
from realizer.engine.api import Realizer, inputs_of, was_handed_over, world_of
from realizer.engine.results import Tick
from realizer.export import video
from realizer.export.contact_sheet import contact_sheet
from realizer.export.recording import Recording, characters_in, needed_ticks
from realizer.export.subtitles import write_vtt
from realizer.formats.compact.parameters import USUAL_QUALITY
from realizer.formats.motion_files import MOTION_ENDINGS, WriteOptions, check_frames, motion_warnings, write_motion
from realizer.formats.mpeg4.bap import Signs

DATA_ENDINGS = (".wav", ".vtt", *MOTION_ENDINGS)
PICTURE_ENDINGS = (".png", ".mp4")

_LONGEST_WAV = (2**32 - 44) // (2 * SAMPLE_RATE)
"""Seconds. Its header counts bytes in 32 bits."""


def save(
    realizer: Realizer,
    ticks: Iterable[Tick],
    *paths: str | os.PathLike[str],
    character: str | None = None,
    fps: int | None = None,
    signs: Signs = "greta",
    fap_head: bool = False,
    quality: int = USUAL_QUALITY,
    dct: bool = False,
    progress: Callable[[Path, float], None] = lambda path, share: None,
) -> None:
    """Write these ticks of `realizer` to each of `paths`, by its ending. All are written whole, or left as they were.

    A file that `realizer` has read, or whose bytes it was given as an asset or to say, is refused.
    `character` chooses whose motion, sound and words; `fps` resamples the motion; `signs` are those of a `.bap`;
    `fap_head` puts the head's rotation in a `.fap` that is played with no `.bap`; `quality` and `dct` are for an
    `.rzc`. `progress` is told the share of each file that is done.
    """
    if not paths:
        raise RealizerError("name at least one file to write")
    with tracking_inputs(), limit_scope(world_of(realizer).limits):
        note_inputs(path for path in map(Path, paths) if was_handed_over(path, realizer))
        style = WriteOptions(fps=fps, signs=signs, fap_head=fap_head, quality=quality, dct=dct)
        outputs = Outputs(realizer, [Path(path) for path in paths], style, character)
        recording = outputs.record(outputs.needed(ticks))
        for warning in outputs.warnings(recording):
            warnings.warn(warning, stacklevel=2)
        write_files({path: outputs.encode(recording, path, partial(progress, path)) for path in outputs.paths})


class Outputs:
    """The files that a performance of `realizer` will be written to. What is wrong with them is raised at once."""

    def __init__(
        self, realizer: Realizer, paths: Sequence[Path], style: WriteOptions, character: str | None = None
    ) -> None:
        self.paths = paths
        self._realizer, self._style, self._character = realizer, style, character
        self._endings = [path.suffix.lower() for path in paths]
        self._fps = round(world_of(realizer).fps)
        self._rates = [style.rate(ending, self._fps) for ending in self._endings if ending in MOTION_ENDINGS]
        for path in paths:
            check_name(path)
        if ".mp4" in self._endings:
            video.require_video()
            self._rates.append(video.FPS)
        if style.fap_head and {".bap", ".fap"} <= {*self._endings}:
            raise RealizerError("the .bap has the head already; a player would add that of the .fap to it")
        self._check_inputs()

    def check_length(self, seconds: float) -> None:
        """Raise if a performance of this length would be too long for a file."""
        check_frames(seconds * max(self._rates, default=0))
        if ".wav" in self._endings and seconds > (most := min(limits().wav_seconds, _LONGEST_WAV)):
            raise TooLargeError(f"a .wav file may last {most} s, not {ceil(seconds)}")

    def needed(self, ticks: Iterable[Tick]) -> list[Tick]:
        """Those that the files need. The others are let go as they come."""
        has_sound = bool({".wav", ".mp4"} & {*self._endings})
        return list(needed_ticks(self._within_limit(ticks), self._fps, self._rates, sound=has_sound))

    def record(self, ticks: list[Tick]) -> Recording:
        """Raises if the performance has read one of the outputs, as a motion file is read when it is first named."""
        self._check_inputs()
        return Recording.of(world_of(self._realizer), ticks, self._character)

    def warnings(self, recording: Recording) -> list[str]:
        """What the user should know of the files."""
        return [
            f"{path}: warning: {warning}"
            for path, ending in zip(self.paths, self._endings, strict=True)
            if not (ending == ".fap" and ".bap" in self._endings)
            for warning in warnings_of(recording, ending, self._style)
        ]

    def encode(self, recording: Recording, path: Path, progress: Progress) -> bytes:
        """What goes into one of them."""
        data = encode(recording, path.suffix.lower(), self._style, progress)
        progress(1.0)
        return data

    def _within_limit(self, ticks: Iterable[Tick]) -> Iterator[Tick]:
        first = None
        for tick in ticks:
            first = tick.time if first is None else first
            self.check_length(tick.time - first)
            yield tick

    def _check_inputs(self) -> None:
        note_inputs(inputs_of(self._realizer))
        check_outputs(self.paths)


def check_name(path: Path) -> None:
    """Raise if we cannot write a file of this name, so that nobody waits for that news."""
    if path.suffix.lower() not in (endings := (*DATA_ENDINGS, *PICTURE_ENDINGS)):
        raise RealizerError(unknown("kind of output", path.suffix, endings), file=str(path))
    if not os.path.isdir(path.parent):  # noqa: PTH112 (`Path.is_dir` raises for a name that is too long)
        raise RealizerError("its folder does not exist", file=str(path))


def encode(recording: Recording, ending: str, style: WriteOptions, progress: Progress = silent) -> bytes:
    """The file with this ending."""
    if ending in MOTION_ENDINGS:
        return write_motion(recording.motion, ending, recording.avatar, recording.fps, style, progress)
    if ending == ".vtt":
        return write_vtt(recording.feedback, recording.span, voices=len(characters_in(recording.ticks)) > 1)
    if ending == ".mp4":
        return video.write_video(recording, progress)
    file = io.BytesIO()
    if ending == ".png":
        contact_sheet(recording).save(file, "PNG")
    else:
        with wave.open(file, "wb") as sound:
            sound.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            sound.writeframes(recording.audio.tobytes())
    return file.getvalue()


def warnings_of(recording: Recording, ending: str, style: WriteOptions) -> list[str]:
    """What the user should know of the file with this ending, if it is written alone. They are ASCII."""
    return motion_warnings(recording.motion, ending, recording.avatar, style) if ending in MOTION_ENDINGS else []
