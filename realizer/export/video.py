"""A performance as an MP4 file with sound."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from importlib.util import find_spec

import numpy as np
from PIL import Image

from realizer.base.errors import RealizerError
from realizer.base.progress import Progress, silent
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.export.camera import Size, View, cameras
from realizer.export.portrait import PortraitRenderer
from realizer.export.recording import Recording
from realizer.scene.targets import CAMERA

FPS = 30
_SAMPLES_A_PICTURE = SAMPLE_RATE // FPS


def require_video() -> None:
    """Say how to install the `video` extra if it is missing, so that a caller can ask before it performs."""
    if not all(find_spec(module) for module in ("av", "moderngl")):
        raise RealizerError(f'video needs the video extra: {sys.executable} -m pip install "bml-realizer[video]"')


def write_video(recording: Recording, progress: Progress = silent, size: Size = (576, 720)) -> bytes:
    """The file: H.264 and AAC at 30 frames a second."""
    require_video()
    from realizer.export.gl_renderer import GlRenderer

    with closing(GlRenderer(size)) as painter:
        pictures = _pictures(recording, PortraitRenderer(recording.avatar, painter), size, progress)
        return _encode(pictures, recording.audio, size)


def _pictures(
    recording: Recording, renderer: PortraitRenderer, size: Size, progress: Progress
) -> Iterator[Image.Image]:
    times, frames = np.array(recording.times), recording.frames
    # The last tick's sound ends at its time, which tells when the sound began.
    duration = len(recording.audio) / SAMPLE_RATE
    shown_at = times[-1] - duration + np.arange(max(np.ceil(duration * FPS), 1)) / FPS
    ticks = np.searchsorted((times[1:] + times[:-1]) / 2, shown_at).tolist()
    shown = [frames[tick] for tick in ticks]
    targets = {name: position for name, position in recording.targets.items() if name != CAMERA}
    for number, (frame, camera) in enumerate(zip(shown, cameras(shown, View(), size), strict=True), 1):
        yield renderer.render(frame, camera, targets)
        progress(number / len(shown))


def _encode(pictures: Iterable[Image.Image], audio: Samples, size: Size) -> bytes:
    import av

    with av.open(file := io.BytesIO(), "w", format="mp4") as container:
        video = container.add_stream("libx264", rate=FPS, options={"crf": "20", "preset": "veryfast"})
        video.width, video.height, video.pix_fmt = *size, "yuv420p"
        sound = container.add_stream("aac", rate=SAMPLE_RATE, layout="mono")
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.asarray(picture), format="rgb24")
            frame.pts = number
            container.mux(video.encode(frame))
            samples = audio[number * _SAMPLES_A_PICTURE :][:_SAMPLES_A_PICTURE]
            padded = np.pad(samples, (0, _SAMPLES_A_PICTURE - len(samples)))
            piece = av.AudioFrame.from_ndarray(padded[None], format="s16", layout="mono")
            piece.sample_rate, piece.pts = SAMPLE_RATE, number * _SAMPLES_A_PICTURE
            container.mux(sound.encode(piece))
        container.mux([*video.encode(), *sound.encode()])
    return file.getvalue()
