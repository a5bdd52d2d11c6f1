"""A joint that wanders about one axis, as a unit that repeats."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.body.unit import Durations, Poses

CYCLES = 127
"""How many cycles of its base frequency there are before it repeats."""


@dataclass(frozen=True)
class Noise:
    """Perlin's gradient noise, from -0.5 to 0.5, times an amplitude and plus an offset [rad]."""

    joint: str
    axis: str
    seed: str
    durations = Durations(CYCLES, CYCLES, CYCLES)

    @property
    def keys(self) -> Mapping[str, float]:
        return {"start": 0.0, "end": 1.0}

    @property
    def parameters(self) -> Mapping[str, float]:
        offset, amplitude = (-0.1, 0.5) if self.axis == "x" else (0.0, 0.0)
        return {f"offset{self.axis}": offset, f"baseamplitude{self.axis}": amplitude}

    def sample(self, times: Array, skeleton: Skeleton, values: Mapping[str, float | Array]) -> Poses:
        offset, amplitude = (values.get(name, default) for name, default in self.parameters.items())
        slopes = np.frombuffer(Random(f"{self.seed} {self.joint} {self.axis}").randbytes(CYCLES), np.int8) / 128
        u, cycle = np.modf(times * CYCLES)
        left, right = (slopes[(cycle.astype(int) + side) % CYCLES] * (u - side) for side in (0, 1))
        noise = left + (right - left) * u**3 * (10 + u * (6 * u - 15))
        return Poses({self.joint: quat.about(np.eye(3)["xyz".index(self.axis)], offset + amplitude * noise)})
