"""The face as CSV, in the columns of Live Link Face."""

import numpy as np

from realizer.base.progress import Progress, chunks
from realizer.body import euler
from realizer.body.face import SHAPES
from realizer.body.joints import EYES, INDEX, NECK
from realizer.body.recorded_motion import RecordedMotion
from realizer.body.skeleton import follow
from realizer.body.standard import STANDARD

_ANGLES = [part + angle for part in ("Head", "LeftEye", "RightEye") for angle in ("Yaw", "Pitch", "Roll")]
_COLUMNS = [*(shape[0].upper() + shape[1:] for shape in SHAPES), *_ANGLES]
_HEAD_SIGNS = (-1, -1, 1)
"""The head's yaw is to its right and its pitch up; the eyes' are the other way."""


def write_csv(motion: RecordedMotion, fps: int, progress: Progress) -> bytes:
    """A row for each frame, at `fps`. Angles are radians: the head's against the chest, the eyes' against the head."""
    lines = [",".join(["Timecode", "BlendShapeCount", *_COLUMNS])]
    for chunk in chunks(len(motion.times), progress):
        _, rotations, face = motion.whole(STANDARD, chunk)
        head = follow(STANDARD.offsets, rotations, [INDEX[joint] for joint in NECK])[1]
        eyes = (euler.to_angles(rotations[:, INDEX[eye]], "YXZ") for eye in EYES)
        rows = np.hstack([face, euler.to_angles(head, "YXZ") * _HEAD_SIGNS, *eyes]).round(6) + 0.0
        for number, row in enumerate(rows.tolist(), chunk.start):
            lines.append(",".join([_timecode(number, fps), str(len(row)), *(f"{value:.6f}" for value in row)]))
    return "\n".join([*lines, ""]).encode()


def _timecode(number: int, fps: int) -> str:
    seconds, frame = divmod(number, fps)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frame:02}.000"
