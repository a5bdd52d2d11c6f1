"""A shoulder that goes along with its arm. It is a left one, so +X is out."""

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joint_limits import left_range
from realizer.body.quaternion import Array

_RANGE = left_range("sternoclavicular")
_DROOP, _MOST = np.array([0.0, 0.0, -0.1]), np.array([0.42, 0.2])
"""The collarbone's Euler angles at rest; and its turn up for a hand far overhead, and forward for one far ahead."""
_TOWARD, _AT_SHOULDER = np.array([[0.0, 1 / 1.45, 0.0], [-0.5, 0.0, 1.0]]).T, np.array([0.45 / 1.45, -0.2])
"""From the wrist's place to how far overhead, and how far ahead, it is."""
_EASING = np.array([1.5, 2.0])
_AXES = np.array([quat.Z, -quat.Y])


def going_along(wrist: Array) -> Array:
    """The (..., 2) turns up and forward [rad] for a wrist that is here, in arm's lengths from the shoulder."""
    shrug: Array = _MOST * (wrist @ _TOWARD + _AT_SHOULDER).clip(0, 1) ** _EASING
    return shrug


def collarbone(shrug: Array) -> Array:
    """Its rotation, for (..., 2) turns up and forward from rest [rad]."""
    return quat.from_euler((shrug @ _AXES + _DROOP).clip(*_RANGE))
