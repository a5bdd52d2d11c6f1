"""Writing a recording to a file of the kind that its name asks for."""

import io
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import soundfile

from realizer.base.errors import RealizerError, unknown
from realizer.base.files import replacing
from realizer.base.progress import Progress, silent
from realizer.body.frame import SAMPLE_RATE
from realizer.engine.api import Realizer, world_of
from realizer.engine.results import Tick
from realizer.export.contact_sheet import contact_sheet
from realizer.export.recording import Recording, cast_of
from realizer.export.subtitles import write_vtt
from realizer.export.video import require_video, write_video
from realizer.formats.clip_writing import CLIP_ENDINGS, Style, write_clip
from realizer.formats.compact.parameters import USUAL_QUALITY
from realizer.formats.mpeg4.bap import Signs

DATA_ENDINGS = (".wav", ".vtt", *CLIP_ENDINGS)
PICTURE_ENDINGS = (".png", ".mp4")


def save(
    realizer: Realizer,
    ticks: Iterable[Tick],
    *paths: str | os.PathLike[str],
    character: str | None = None,
    fps: int | None = None,
    signs: Signs = "standard",
    quality: int = USUAL_QUALITY,
    dct: bool = False,
    progress: Callable[[Path, float], None] = lambda path, share: None,
) -> None:
    """Write these ticks of `realizer` to each of `paths`, by its ending. A file is written whole, or left as it was.

    `character` chooses whose motion, sound and words; `fps` resamples the motion; `signs` are those of a `.bap`;
    `quality` and `dct` are for an `.rzc`. `progress` is told the share of each file that is done.
    """
    files, style = [Path(path) for path in paths], Style(fps, signs, quality, dct)
    if not files:
        raise RealizerError("name at least one file to write")
    for path in files:
        check_name(path)
        check_tools(path)
    recording = Recording.of(world_of(realizer), list(ticks), character)
    for path in files:
        write(recording, path, among(style, files), partial(progress, path))


def check_name(path: Path) -> None:
    """Raise if we cannot write a file of this name, so that nobody waits for that news."""
    if path.suffix.lower() not in (endings := (*DATA_ENDINGS, *PICTURE_ENDINGS)):
        raise RealizerError(unknown("kind of output", path.suffix, endings), file=str(path))
    if not os.path.isdir(path.parent):  # noqa: PTH112 (`Path.is_dir` raises for a name that is too long)
        raise RealizerError("its folder does not exist", file=str(path))


def check_tools(path: Path) -> None:
    """Raise if what writes this kind of file is not installed."""
    if path.suffix.lower() == ".mp4":
        require_video()


def among(style: Style, paths: Sequence[Path]) -> Style:
    """For files that belong together. MPEG-4 adds the head of a `.fap` to that of a `.bap`, so only one may have it."""
    return replace(style, head_in_fap=all(path.suffix.lower() != ".bap" for path in paths))


def encode(recording: Recording, ending: str, style: Style, progress: Progress = silent) -> bytes:
    """The file with one of the `DATA_ENDINGS`."""
    if ending == ".vtt":
        return write_vtt(recording.feedback, recording.span, voices=len(cast_of(recording.ticks)) > 1)
    if ending == ".wav":
        soundfile.write(file := io.BytesIO(), recording.audio, SAMPLE_RATE, format="WAV")
        return file.getvalue()
    return write_clip(recording.clip, ending, recording.avatar, recording.fps, style, progress)


def write(recording: Recording, path: Path, style: Style, progress: Progress) -> None:
    """The file is written whole, or left as it was."""
    ending = path.suffix.lower()
    with replacing(path) as unfinished:
        if ending == ".png":
            contact_sheet(recording).save(unfinished)
        elif ending == ".mp4":
            write_video(recording, unfinished, progress)
        else:
            unfinished.write_bytes(encode(recording, ending, style, progress))
    progress(1.0)
