"""Finding in recorded motion where it begins and ends, which body parts move, and the phases of a gesture."""

import numpy as np

from realizer.body.joints import INDEX, SIDES, path_to
from realizer.body.quaternion import Array
from realizer.body.recorded_motion import RecordedMotion
from realizer.body.skeleton import follow, forward_kinematics, planted_root
from realizer.body.standard import STANDARD
from realizer.motion import effort
from realizer.motion.clip import Clip

_ENDS = [INDEX[joint] for joint in ("l_wrist", "r_wrist", "l_ankle", "r_ankle", "l_eyeball_joint")]
_STILL = 0.12
"""Slower than this [m/s], or than a tenth of its top speed, a body is at rest."""
_MARGIN = 0.15
_TAKES_PART = 0.12
"""How far a hand or foot must get from where it began [m]."""
_LEAST_STROKE = 0.3
_HEADROOM = 0.8
"""The share of a body's limits that a recording may use; the rest is for taller bodies."""
_END_SPEEDS = (0.0, 0.5, 1.0), (0.8, 1.5, effort.TOP_SPEED)
"""Seconds from either end, and the top speed there [m/s]. The way in and out adds speed of its own."""


def active_span(motion: RecordedMotion) -> tuple[float, float]:
    """From when to when [s] something moves."""
    speed = _speed(_ends(motion), motion.times).max(axis=1)
    moving = motion.times[speed >= min(_STILL, 0.1 * speed.max())]
    return max(motion.times[0], moving[0] - _MARGIN), min(motion.times[-1], moving[-1] + _MARGIN)


def moving_parts(motion: RecordedMotion) -> list[str]:
    """The trunk; the arms that move, or both if neither does; and the legs if the body steps or sinks."""
    feet, reach = _ends(motion)[:, 2:4], _distances(_hands(motion)).max(axis=0)
    sinks = motion.root is not None and np.ptp(motion.root[:, 1]) > _TAKES_PART
    if _distances(feet).max() > _TAKES_PART or sinks:
        return ["left_arm", "right_arm", "trunk", "legs"]
    least = max(_TAKES_PART, 0.3 * reach.max()) if reach.max() > _TAKES_PART else 0.0
    return [*(arm for arm, far in zip(("left_arm", "right_arm"), reach, strict=True) if far >= least), "trunk"]


def sync_points(motion: RecordedMotion) -> dict[str, float]:
    """The times [s] of a gesture's points. `stroke` is where the leading hand's fastest move in the stroke ends.

    A hand that leaves its place and returns has a preparation and a retraction. Otherwise all is stroke.
    """
    hands, times = _hands(motion), motion.times
    hand = hands[:, _distances(hands).max(axis=0).argmax()]
    away, speed = _distances(hand), _speed(hand, times)
    stops = np.flatnonzero(np.r_[True, (speed[1:-1] <= speed[:-2]) & (speed[1:-1] <= speed[2:]), True])
    first, last = 0, len(times) - 1
    if away.max() > _TAKES_PART and away[-1] < 0.35 * away.max() and motion.root is None:
        out = np.flatnonzero(away > 0.6 * away.max())
        there = stops[(out[0] <= stops) & (stops <= out[-1])]
        first, last = (there[0], there[-1]) if len(there) else (out[0], out[-1])
        if times[last] - times[first] < _LEAST_STROKE:  # Out and straight back: the way out is the stroke.
            first = min(out[0], times.searchsorted(times[last] - _LEAST_STROKE))
    fastest = first + speed[first : last + 1].argmax()
    stroke = min([last, *stops[stops > fastest]])
    rows = {"ready": first, "strokeStart": first, "stroke": stroke, "strokeEnd": last, "relax": last}
    return {point: float(times[row]) for point, row in rows.items()}


def possible_times(motion: RecordedMotion) -> Array:
    """The frames' times from 0 [s], drawn out where it is too fast. Or all of it would be played smaller."""
    whole = Clip(STANDARD, tuple(motion.rotations), np.stack(list(motion.rotations.values()), axis=1))
    shift: Array | float = 0.0
    if motion.root is not None:
        shift = (motion.root - planted_root(STANDARD.offsets, motion.all_rotations()))[:, None]
    tips = [whole.tips + shift, *(clip.tips + shift * (part == "trunk") for part, clip in whole.parts.items())]
    steps, spans = np.diff(np.concatenate(tips, axis=1), axis=0), np.diff(motion.times)
    if motion.root is not None:
        distances = np.linalg.norm(steps, axis=-1).max(axis=1)
        spans = _with_slow_start(_with_slow_start(spans, distances)[::-1], distances[::-1])[::-1]
    for _ in range(20):
        velocities = steps / spans[:, None, None]
        # Frames are joined by straight lines, so a whole change of speed falls in one frame of the animation.
        accelerations = np.pad(np.linalg.norm(np.diff(velocities, axis=0), axis=-1).max(axis=1), 1) * 60
        speeds = np.linalg.norm(velocities, axis=-1).max(axis=1)
        load = np.maximum(
            speeds / effort.TOP_SPEED, np.maximum(accelerations[1:], accelerations[:-1]) / effort.TOP_ACCELERATION
        )
        if load.max() <= _HEADROOM:
            break
        excess = np.maximum(load / (0.95 * _HEADROOM) - 1, 0)
        spans = spans * (1 + np.convolve(excess, [0.1, 0.25, 0.3, 0.25, 0.1])[2:-2])
    return np.asarray(np.r_[0.0, spans.cumsum()])


def _with_slow_start(spans: Array, distances: Array) -> Array:
    times = [0.0]
    for span, distance in zip(spans, distances, strict=True):
        times.append(times[-1] + max(span, distance / np.interp(times[-1], *_END_SPEEDS)))
    return np.diff(times)


def _ends(motion: RecordedMotion) -> Array:
    root = STANDARD.offsets[0] if motion.root is None else motion.root
    return forward_kinematics(STANDARD.offsets, root, motion.all_rotations())[0][:, _ENDS]


def _hands(motion: RecordedMotion) -> Array:
    """(frames, 2, 3): the wrists, as seen from the chest."""
    paths = ([joint for joint in path_to(f"{side}_wrist") if joint not in path_to("vt1")] for side in SIDES)
    return np.stack([follow(STANDARD.offsets, motion.all_rotations(), path)[0] for path in paths], axis=1)


def _distances(points: Array) -> Array:
    return np.asarray(np.linalg.norm(points - points[0], axis=-1))


def _speed(points: Array, times: Array) -> Array:
    return np.asarray(np.linalg.norm(np.gradient(points, times, axis=0), axis=-1))
