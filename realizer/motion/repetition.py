"""A motion unit with its stroke played several times."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from realizer.base.errors import RealizerError
from realizer.base.limits import limits
from realizer.body import quaternion as quat
from realizer.body.easing import smooth_step
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton, neutral_poses
from realizer.body.unit import Durations, MotionUnit, Poses
from realizer.motion import effort
from realizer.motion.clip import Clip
from realizer.motion.weak_cache import cached_on_first_argument

_CLOSED = 1e-4
"""A stroke that ends this near to where it began [m] needs no way back."""


@dataclass(frozen=True)
class RepeatedUnit:
    """A `MotionUnit`. Later strokes are the sync points `stroke:2` and so on; formulas see 0, 1, ... as `repeat`."""

    unit: MotionUnit
    count: int
    back: float = 0.0
    """The unit's canonical time for the way from its `strokeEnd` to its `strokeStart`, if those poses differ."""

    def __post_init__(self) -> None:
        if self.count > limits().repetitions:
            raise RealizerError(f"a stroke may be made at most {limits().repetitions} times")

    @property
    def durations(self) -> Durations:
        return self.unit.durations.scaled(self._length)

    @property
    def keys(self) -> Mapping[str, float]:
        keys: dict[str, float] = {}
        added = 0.0
        for name, time in self.unit.keys.items():
            if name == "strokeEnd":
                stroke = self.unit.keys["stroke"]
                keys |= {f"stroke:{n + 1}": stroke + n * self._cycle for n in range(1, self.count)}
                added = self._length - 1
            keys[name] = time + added
        return {name: min(time / self._length, 1.0) for name, time in keys.items()}

    @property
    def parameters(self) -> Mapping[str, float]:
        return self.unit.parameters

    def sample(self, times: Array, skeleton: Skeleton, values: Mapping[str, float | Array]) -> Poses:
        first, last = self.unit.keys["strokeStart"], self.unit.keys["strokeEnd"]
        unrolled = times * self._length
        repeat = np.clip(np.floor((unrolled - first) / max(self._cycle, 1e-9)), 0, self.count - 1)
        own = unrolled - repeat * self._cycle
        if not self.back:
            return self.unit.sample(own, skeleton, {**values, "repeat": repeat})
        u = np.where(repeat < self.count - 1, np.clip((own - last) / self.back, 0, 1), 0.0)[:, None]
        poses = self.unit.sample(np.where(u[:, 0] > 0, last, own), skeleton, {**values, "repeat": repeat})
        anew = self.unit.sample(np.full(len(times), first), skeleton, {**values, "repeat": repeat + 1})
        share = smooth_step(u)
        rotations = {joint: quat.blend(turn, anew.rotations[joint], share) for joint, turn in poses.rotations.items()}
        if poses.root is None or anew.root is None:
            return Poses(rotations)
        return Poses(rotations, poses.root + share * (anew.root - poses.root))

    @property
    def _cycle(self) -> float:
        return self.unit.keys["strokeEnd"] - self.unit.keys["strokeStart"] + self.back

    @property
    def _length(self) -> float:
        return 1 + (self.count - 1) * self._cycle


@cached_on_first_argument
def way_back(stroke: Clip) -> float:
    """The seconds that it takes from the last pose of a clip to its first."""
    neutral = neutral_poses()
    distance = effort.travel(stroke.over(neutral, 0), stroke.over(neutral, -1))
    distance += 0.0 if stroke.shift is None else float(np.linalg.norm(stroke.shift[-1] - stroke.shift[0]))
    return effort.easy_time(distance) if distance > _CLOSED else 0.0
