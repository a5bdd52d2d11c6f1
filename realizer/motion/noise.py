"""Smooth random turning of one joint, as Elckerlyc's `<bmlt:noise>` asks for."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from realizer.bml.vocabulary import GESTURE_POINTS
from realizer.body import quaternion as quat
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.body.unit import Durations, Poses
from realizer.motion.formula import noise

LOOP = 32.0
"""It repeats itself after this long [s]."""
HIGHEST_FREQUENCY = 8.0
AXES = "xyz"
_STILL = {f"{name}{axis}": 0.0 for name in ("offset", "baseamplitude") for axis in AXES}


@dataclass(frozen=True)
class Noise:
    """A `MotionUnit` of one loop. The angle about each axis is its offset and up to half its amplitude more or less."""

    joint: str
    frequencies: tuple[float, ...]
    """For each axis: new values a second."""

    durations = Durations(LOOP, LOOP, LOOP)
    keys = MappingProxyType(dict(zip(GESTURE_POINTS, (0.0, 0.0, 0.0, 0.5, 1.0, 1.0, 1.0), strict=True)))
    parameters = MappingProxyType(_STILL | {"offsetx": -0.1, "baseamplitudex": 0.5})

    def sample(self, times: Array, skeleton: Skeleton, values: Mapping[str, float | Array]) -> Poses:
        given, turn = {**self.parameters, **values}, quat.IDENTITY
        for index, (axis, frequency) in enumerate(zip(AXES, self.frequencies, strict=True)):
            count = max(round(frequency * LOOP), 1)
            wave = noise((times + index / 3) * count, np.array(count)) - 0.5
            angle = given[f"offset{axis}"] + given[f"baseamplitude{axis}"] * wave
            turn = quat.multiply(turn, quat.about(np.eye(3)[index], angle))
        return Poses({self.joint: turn})
