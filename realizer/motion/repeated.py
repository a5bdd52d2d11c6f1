"""A motion unit with its stroke played several times."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass

import numpy as np

from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.body.unit import Durations, MotionUnit, Poses


@dataclass(frozen=True)
class Repeated:
    """A `MotionUnit`. The pose at the unit's `strokeEnd` should be the one at its `strokeStart`.

    The later strokes are the sync points `stroke:2` and so on; formulas see 0, 1, ... as `repeat`.
    """

    unit: MotionUnit
    count: int

    @property
    def durations(self) -> Durations:
        return Durations(*(duration * self._length for duration in astuple(self.unit.durations)))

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
        unrolled = times * self._length
        cycles = (unrolled - self.unit.keys["strokeStart"]) / max(self._cycle, 1e-9)
        repeat = np.clip(np.floor(cycles), 0, self.count - 1)
        return self.unit.sample(unrolled - repeat * self._cycle, skeleton, {**values, "repeat": repeat})

    @property
    def _cycle(self) -> float:
        return self.unit.keys["strokeEnd"] - self.unit.keys["strokeStart"]

    @property
    def _length(self) -> float:
        return 1 + (self.count - 1) * self._cycle
