"""The manner of a gesture, as wrappers of its motion unit: the size and power of its stroke, and its repetition."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from realizer.base.errors import RealizerError
from realizer.base.limits import USUAL_LIMITS, limits
from realizer.bml.vocabulary import GESTURE_POINTS
from realizer.body import quaternion as quat
from realizer.body.contact import TouchingPoses, contacts_in
from realizer.body.easing import smooth_step
from realizer.body.joint_limits import past_limits
from realizer.body.joints import ARM, INDEX
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton, neutral_poses
from realizer.body.unit import Durations, MotionUnit, Poses
from realizer.motion import effort
from realizer.motion.clip import Clip, cached_on_clip

RANGES = {"size": (0.0, 2.0), "speed": (0.25, 4.0), "power": (0.0, 2.0), "repetition": (1.0, USUAL_LIMITS.repetitions)}
"""The parameters of every gesture. Each is 1 unless it is set, and a unit's own parameter of that name wins."""

_DIGITS = frozenset(joint for joints in ARM.values() for joint in joints[5:])
_PROBES = np.linspace(0, 1, 129)
_GROWTH_STEPS, _LIMIT_SLACK = 21, np.radians(4)
_POWER_GAIN = 0.6
"""At full power, a movement is this much faster in its middle, and slower at its ends."""

_CLOSED = 1e-4
"""A stroke that ends this near to where it began [m] needs no way back."""


def within_range(name: str, value: float) -> float:
    """The value of one of the parameters of every gesture, if it may have it."""
    low, high = RANGES[name]
    if not low <= value <= high:
        raise RealizerError(f"the parameter {name}={value:g} must lie from {low:g} to {high:g}")
    return value


@dataclass(frozen=True)
class Stroke:
    """A `MotionUnit`: another from its `strokeStart` to its `strokeEnd`, with the parameters `size` and `power`."""

    unit: MotionUnit

    @property
    def durations(self) -> Durations:
        durations, span = self.unit.durations, self.unit.keys["strokeEnd"] - self.unit.keys["strokeStart"]
        return durations.scaled(span) if durations.recorded and span else durations

    @property
    def keys(self) -> Mapping[str, float]:
        keys, names = self.unit.keys, list(self.unit.keys)
        first, span = keys["strokeStart"], keys["strokeEnd"] - keys["strokeStart"]
        inner = names[names.index("strokeStart") : names.index("strokeEnd") + 1]
        own = {name: (keys[name] - first) / (span or 1.0) for name in inner}
        return {**dict.fromkeys(GESTURE_POINTS[:2], 0.0), **own, **dict.fromkeys(GESTURE_POINTS[5:], 1.0)}

    @property
    def parameters(self) -> Mapping[str, float]:
        return {"size": 1.0, "power": 1.0, **self.unit.parameters}

    def sample(self, times: Array, skeleton: Skeleton, values: Mapping[str, float | Array]) -> Poses:
        ours = [name for name in ("size", "power") if name in values and name not in self.unit.parameters]
        manner = {name: within_range(name, float(np.mean(values[name]))) for name in ours}
        size, power = manner.get("size", 1.0), manner.get("power", 1.0)
        own = {name: value for name, value in values.items() if name not in ours}
        if size == power == 1:
            return self._plain(times, skeleton, own)
        whole = self._plain(_PROBES, skeleton, {name: float(np.min(value)) for name, value in own.items()})
        poses = self._plain(self._with_power(times, whole, power), skeleton, own)
        return poses if size == 1 else _resized(poses, whole, _within_limits(whole, size))

    def _plain(self, times: Array, skeleton: Skeleton, values: Mapping[str, float | Array]) -> Poses:
        first, last = self.unit.keys["strokeStart"], self.unit.keys["strokeEnd"]
        return self.unit.sample(first + times * (last - first), skeleton, values)

    def _with_power(self, times: Array, whole: Poses, power: float) -> Array:
        """Times that linger where the movement turns or has a sync point, and hurry between; or the reverse."""
        speed = np.zeros(len(_PROBES) - 1)
        for joint, turns in whole.rotations.items():
            speed += effort.LEVERS[INDEX[joint]] * np.sqrt(np.maximum(1 - np.vecdot(turns[1:], turns[:-1]) ** 2, 0))
        slowest = (speed[1:-1] <= speed[:-2]) & (speed[1:-1] <= speed[2:]) & (speed[1:-1] < 0.5 * speed.max())
        knots = np.union1d((_PROBES[1:-2] + _PROBES[1] / 2)[slowest], list(self.keys.values()))
        place = np.interp(times, knots, np.arange(len(knots)))
        place -= _POWER_GAIN * (power - 1) * np.sin(2 * np.pi * place) / (2 * np.pi)
        return np.asarray(np.interp(place, np.arange(len(knots)), knots))


def _within_limits(whole: Poses, size: float) -> float:
    """A stroke grows only until a joint reaches its limit, or goes further past it than it did."""
    if size <= 1:
        return size
    sizes = np.linspace(1, size, _GROWTH_STEPS)
    poses = neutral_poses(len(sizes), len(_PROBES[::8]))
    for joint, turns in whole.rotations.items():
        poses[:, :, INDEX[joint]] = _grown(joint, turns[0], turns[::8], sizes[:, None, None])
    past = np.array(list(past_limits(poses).values())).max(axis=-1)
    fits = (past <= past[:, :1] + _LIMIT_SLACK).all(axis=0)
    return float(sizes[np.logical_and.accumulate(fits)][-1])


def _grown(joint: str, first: Array, turns: Array, size: Array) -> Array:
    return turns if joint in _DIGITS else quat.slerp(first, turns, size)


def _resized(poses: Poses, whole: Poses, size: float) -> Poses:
    """Every joint goes `size` times as far from where the stroke begins. The hands keep their shapes."""
    rotations = {
        joint: _grown(joint, whole.rotations[joint][0], turns, np.array([size]))
        for joint, turns in poses.rotations.items()
    }
    if poses.root is None or whole.root is None:
        return Poses(rotations)
    return Poses(rotations, whole.root[0] + size * (poses.root - whole.root[0]))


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
        contacts = [a.blended(b, share) for a, b in zip(contacts_in(poses), contacts_in(anew), strict=True)]
        root = None if poses.root is None or anew.root is None else poses.root + share * (anew.root - poses.root)
        return TouchingPoses(rotations, root, contacts)

    @property
    def cycle_seconds(self) -> float:
        """From one stroke to the next, at the pace that it prefers."""
        return self._cycle * self.unit.durations.preferred

    @property
    def _cycle(self) -> float:
        return self.unit.keys["strokeEnd"] - self.unit.keys["strokeStart"] + self.back

    @property
    def _length(self) -> float:
        return 1 + (self.count - 1) * self._cycle


@cached_on_clip
def way_back(stroke: Clip) -> float:
    """The seconds that it takes from the last pose of a clip to its first."""
    neutral = neutral_poses()
    distance = effort.travel(stroke.over(neutral, 0), stroke.over(neutral, -1))
    distance += 0.0 if stroke.shift is None else float(np.linalg.norm(stroke.shift[-1] - stroke.shift[0]))
    return effort.easy_time(distance) if distance > _CLOSED else 0.0
