"""Writing a recording to a file of the kind that its name asks for."""

from collections.abc import Callable
from pathlib import Path

import soundfile

from realizer.base.errors import RealizerError, unknown
from realizer.base.files import replacing
from realizer.body.frame import SAMPLE_RATE
from realizer.export.contact_sheet import contact_sheet
from realizer.export.recording import Recording
from realizer.export.video import require_video, write_video

Progress = Callable[[], None]
"""Slow writers call it once for each tick."""


def _write_wav(recording: Recording, path: Path, progress: Progress) -> None:
    with path.open("wb") as file:
        soundfile.write(file, recording.audio, SAMPLE_RATE, format="WAV")


def _write_png(recording: Recording, path: Path, progress: Progress) -> None:
    contact_sheet(recording).save(path)


_WRITERS = {".wav": _write_wav, ".png": _write_png, ".mp4": write_video}


def check_name(path: Path) -> None:
    """Raise if we cannot write a file of this name, so that nobody waits for that news."""
    if path.suffix.lower() not in _WRITERS:
        raise RealizerError(unknown("kind of output", path.suffix, _WRITERS), file=str(path))
    if not path.parent.is_dir():
        raise RealizerError("its folder does not exist", file=str(path))


def check_tools(path: Path) -> None:
    """Raise if what writes this kind of file is not installed."""
    if path.suffix.lower() == ".mp4":
        require_video()


def write(recording: Recording, path: Path, progress: Progress) -> None:
    """The file is written whole, or left as it was."""
    check_name(path)
    with replacing(path) as partial:
        _WRITERS[path.suffix.lower()](recording, partial, progress)
