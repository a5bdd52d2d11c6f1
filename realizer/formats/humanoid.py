"""The humanoid that VRM, its animations and VMC have in common: its pose at rest, and its preset expressions."""

from collections.abc import Mapping

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.face import SHAPES
from realizer.body.joints import INDEX
from realizer.body.quaternion import Array, Z
from realizer.body.skeleton import neutral_poses

T_POSE = neutral_poses()
T_POSE[[INDEX["l_shoulder"], INDEX["r_shoulder"]]] = quat.about(Z, [np.pi / 2, -np.pi / 2])

PRESETS_OF_0 = {
    **{"A": "aa", "I": "ih", "U": "ou", "E": "ee", "O": "oh", "Blink_L": "blinkLeft", "Blink_R": "blinkRight"},
    **{"Joy": "happy", "Angry": "angry", "Sorrow": "sad", "Fun": "relaxed"},
}
"""Those of VRM 0, with their names in VRM 1."""
_POSES = {
    **{"aa": "aa", "ih": "ih", "ou": "ou", "ee": "E", "oh": "oh"},
    **{"happy": "happy", "angry": "angry", "sad": "sad", "relaxed": "content", "surprised": "surprised"},
}
_BLINKS = {"blink": ("eyeBlinkLeft", "eyeBlinkRight"), "blinkLeft": ("eyeBlinkLeft",), "blinkRight": ("eyeBlinkRight",)}
PRESETS = (*_POSES, *_BLINKS)
"""Those of VRM 1 that shape the face."""


def preset_faces(poses: Mapping[str, Array]) -> dict[str, Array]:
    """The weights of each of `PRESETS`, by its name in lower case. `poses` has our face poses."""
    blinks = {name: np.isin(SHAPES, shapes).astype(np.float64) for name, shapes in _BLINKS.items()}
    faces = {name: poses[pose] for name, pose in _POSES.items() if pose in poses} | blinks
    return {name.lower(): weights for name, weights in faces.items()}
