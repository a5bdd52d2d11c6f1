"""A shoulder that goes along with its arm. It is a left one, so +X is out."""

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joint_limits import left_range
from realizer.body.quaternion import Array

_RANGE = left_range("sternoclavicular")
_DROOP, _LIFT, _REACH = -0.1, 0.42, 0.2
"""The collarbone's turn at rest, and what is added for a hand far overhead, or far ahead [rad]."""


def going_along(wrist: Array) -> Array:
    """The (..., 2) turns up and forward [rad] for a wrist that is here, in arm's lengths from the shoulder."""
    out, up, forward = np.moveaxis(wrist, -1, 0)
    raised = _LIFT * np.clip((up + 0.45) / 1.45, 0, 1) ** 1.5
    brought = _REACH * np.clip(forward - 0.5 * out - 0.2, 0, 1) ** 2
    return np.stack([raised, brought], axis=-1)


def collarbone(shrug: Array) -> Array:
    """Its rotation, for (..., 2) turns up and forward from rest [rad]."""
    angles = np.stack([np.zeros_like(shrug[..., 0]), -shrug[..., 1], _DROOP + shrug[..., 0]], axis=-1)
    return quat.from_euler(np.clip(angles, *_RANGE))
