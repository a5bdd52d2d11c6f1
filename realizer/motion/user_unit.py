"""A motion unit that a user wrote in Python, with checks of all that it returns."""

import math
from collections.abc import Mapping

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.base.limits import limits
from realizer.base.plugins import FAILURES
from realizer.body import quaternion as quat
from realizer.body.joints import INDEX
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.body.unit import MotionUnit, Poses
from realizer.motion.key_positions import in_order


class UserUnit:
    """A `MotionUnit`. Whatever the user's one does wrong is a `RealizerError`, and so costs one behavior."""

    def __init__(self, name: str, unit: MotionUnit) -> None:
        self._name, self._unit = name, unit
        self.description = (type(unit).__doc__ or "").strip().partition("\n")[0]
        try:
            self.durations, self.parameters = unit.durations, dict(getattr(unit, "parameters", {}))
            self.keys = in_order(getattr(unit, "keys", {}))
            lasts = self.durations
            if not 0 < lasts.shortest <= lasts.preferred <= lasts.longest <= limits().seconds:
                raise RealizerError("its durations must be above 0, with shortest <= preferred <= longest")
            if not all(0 <= time <= 1 for time in self.keys.values()):
                raise RealizerError("its keys must lie from 0 to 1")
            if not all(map(math.isfinite, self.parameters.values())):
                raise RealizerError("its parameters must be finite numbers")
        except FAILURES as error:
            raise self._fault(error) from error

    def sample(self, times: Array, skeleton: Skeleton, values: Mapping[str, float | Array]) -> Poses:
        try:
            poses = self._unit.sample(times.copy(), skeleton, {**self.parameters, **values})
            for joint in poses.rotations:
                if joint not in INDEX:
                    raise RealizerError(unknown("joint", joint, INDEX))
            rotations = {joint: _rows(joint, turns, len(times), 4) for joint, turns in poses.rotations.items()}
            if any(np.vecdot(turns, turns).min() < 1e-12 for turns in rotations.values()):
                raise RealizerError("a quaternion has no length")
            root = None if poses.root is None else _rows("the root", poses.root, len(times), 3)
        except FAILURES as error:
            raise self._fault(error) from error
        return Poses({joint: quat.normalize(turns) for joint, turns in rotations.items()}, root)

    def _fault(self, error: BaseException) -> RealizerError:
        cause = error.message if isinstance(error, RealizerError) else f"{type(error).__name__}: {error}"
        return RealizerError(f"the motion unit '{self._name}' failed: {cause}")


def _rows(what: str, given: Array, count: int, width: int) -> Array:
    rows = np.asarray(given, dtype=np.float64)
    if rows.shape not in ((width,), (count, width)):
        raise RealizerError(f"{what} needs {width} numbers, or that many for each of {count} times, not {rows.shape}")
    if not (np.abs(rows) < limits().metres).all():
        raise RealizerError(f"{what} has a value that is not a usable number")
    return np.broadcast_to(rows, (count, width))
