"""From the face of a clip to a `<FaceInterpolator>`."""

import numpy as np
from lxml.builder import E

from realizer.base.errors import RealizerError
from realizer.base.limits import limits
from realizer.base.xml import pretty_xml
from realizer.body.face import SHAPES
from realizer.body.recorded_motion import RecordedMotion

_RATE = 60


def import_face(clip: RecordedMotion, file: str) -> bytes:
    """It has the shapes that are in use."""
    if clip.face is None or not clip.face.round(3).any():
        raise RealizerError("nothing moves in its face", file=file)
    if clip.duration > limits().clip_seconds:
        raise RealizerError(f"a face may last {limits().clip_seconds:g} s, not {clip.duration:.0f}", file=file)
    frames = clip if len(clip.times) <= clip.duration * _RATE + 2 else clip.evenly(_RATE)
    assert frames.face is not None
    used = np.flatnonzero(frames.face.round(3).any(axis=0))
    rows = np.column_stack([(frames.times - frames.times[0]).round(4), frames.face[:, used].round(3)])
    lines = "".join(f"  {' '.join(f'{number:.8g}' for number in row)}\n" for row in rows.tolist())
    return pretty_xml(E.FaceInterpolator(f"\n{lines}", parts=" ".join(SHAPES[shape] for shape in used)))
