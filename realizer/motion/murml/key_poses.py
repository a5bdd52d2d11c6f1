"""From the tracks of slots to key poses: one wherever any track has a key, and more along each path."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from realizer.body import quaternion as quat
from realizer.body.joints import SIDES
from realizer.body.quaternion import Array, X
from realizer.motion.keyposes.places import FromSpine
from realizer.motion.keyposes.poses import Hand, Pose, Triple
from realizer.motion.murml.hand_shapes import Fingers
from realizer.motion.murml.tracks import (
    ARM_SLOTS,
    FINGERS,
    GAZE,
    HEAD,
    LOCATION,
    PALM,
    SHAPE,
    Channel,
    Key,
    check_count,
    point_of,
    sampled,
)

_USUAL = np.array([0.17, 0.14, 0.27, 0, 0, 0])
"""Where a left hand is that is given no location: there its wrist can turn most ways."""
_HANGING = {LOCATION: [0.24, -0.16, 0.05, 0, 0, 0], FINGERS: [0, -1, 0.2], PALM: [-1, 0, 0, 1]}
"""A left arm before its turn in a sequence has come."""
_HALFWAY = {FINGERS: [-0.3, 0.5, 1], PALM: [-1, -0.5, 0]}
"""For a left hand: the side by which it goes from a direction to the opposite one."""
_OPPOSITE, _PARALLEL = -0.8, math.cos(math.radians(10))
_STRAIGHT = 0.14
"""An arm's arc is near enough to a line for this far [m]."""
_WRIST = 0.05
"""The least distance between the two [m]."""
_APART = 0.08
"""The least time from one pose to the next [s]."""


def key_poses(tracks: Mapping[Channel, Sequence[Key]], seconds: float, usual_shape: Array) -> list[Pose]:
    """For a stroke that lasts `seconds`. All `tracks` are those of slots."""
    whole = {channel: _completed(channel, tracks) for channel in tracks}
    times = _pose_times(whole, seconds)
    rows = {channel: sampled(keys, times, eased=channel.kind != LOCATION) for channel, keys in whole.items()}
    if all(Channel(LOCATION, side) in rows for side in SIDES):
        _keep_apart(*(rows[Channel(LOCATION, side)] for side in SIDES))
    poses = []
    for n, time in enumerate(times.tolist()):
        hands = {}
        for side in SIDES:
            if own := [Channel(slot, side) for slot in ARM_SLOTS if Channel(slot, side) in whole]:
                values = {SHAPE: usual_shape} | {c.kind: _as_left(c, rows[c][n]) for c in own}
                hands[side] = _hand(values, min(whole[own[0]], key=lambda key: abs(key.time - time)).line)
        parts = {"Head": tuple(rows[HEAD][n].tolist())} if HEAD in rows else {}
        through = 0 < n < len(times) - 1 and any(_is_moving(keys, time) for keys in whole.values())
        lines = [hand.line for hand in hands.values()] or [keys[0].line for keys in whole.values()]
        poses.append(Pose(time, through, hands, parts, lines[0]))
    return poses


def _as_left(channel: Channel, value: Array) -> Array:
    """It is its own inverse."""
    if channel.name != "r" or channel.kind == SHAPE:
        return value
    return np.asarray(value * ([-1, 1, 1] * 2 if channel.kind == LOCATION else [-1, 1, 1, 1][: len(value)]))


def _completed(channel: Channel, tracks: Mapping[Channel, Sequence[Key]]) -> list[Key]:
    """A track with a value from its first key on, and with a way round between opposite directions."""
    first, *later = tracks[channel]
    if first.value is None:
        place = tracks.get(Channel(LOCATION, channel.name), [first._replace(time=-1)])[0]
        if channel.kind in _HANGING and place.value is None and place.time == first.time:
            first = first._replace(value=_as_left(channel, np.array(_HANGING[channel.kind])))
        else:
            first = first._replace(value=np.zeros(3) if channel.kind == GAZE else later[0].value)
    keys = [first]
    for key in later:
        before, after = np.asarray(keys[-1].value), np.asarray(key.value)
        if channel.kind in _HALFWAY and before[:3] @ after[:3] < _OPPOSITE:
            side, middle = _as_left(channel, np.array(_HALFWAY[channel.kind])), (before + after) / 2
            middle[:3] = quat.normalize(side - before[:3] * (side @ before[:3]))
            keys.append(Key((keys[-1].time + key.time) / 2, middle, key.line, through=True))
        keys.append(key)
    return keys


def _pose_times(tracks: Mapping[Channel, Sequence[Key]], seconds: float) -> Array:
    """Of two that are too near together, a stop wins over a key on the way, and that over a point of a line."""
    keys = sorted((key for keys in tracks.values() for key in keys), key=lambda key: key.through)
    along = (time for channel, keys in tracks.items() if channel.kind == LOCATION for time in _along(keys))
    times = [0.0, seconds]
    for time in (*(key.time for key in keys), *along):
        if np.abs(np.subtract(times, time)).min() >= _APART:
            times.append(time)
            check_count(len(times))
    return np.sort(times)


def _along(path: Sequence[Key]) -> Iterator[float]:
    for start, end in pairwise(path):
        way = math.hypot(*point_of(np.asarray(end.value) - np.asarray(start.value)))
        yield from np.linspace(start.time, end.time, min(math.ceil(way / _STRAIGHT), 4) + 1)[1:-1].tolist()


def _keep_apart(left: Array, right: Array) -> None:
    """Where two paths meet, each wrist stays on the side that it came from."""
    side = X
    for n, between in enumerate(point_of(left - right)):
        if math.hypot(*between) >= _WRIST:
            side = quat.normalize(between)
        else:
            lacking = (_WRIST - between @ side) * side / 2
            left[n, 3:], right[n, 3:] = left[n, 3:] + lacking, right[n, 3:] - lacking


def _is_moving(keys: Sequence[Key], time: float) -> bool:
    nearest = min(keys, key=lambda key: abs(key.time - time))
    if abs(nearest.time - time) < _APART / 2:
        return nearest.through
    return any(a.time < time < b.time and not np.array_equal(*np.array([a.value, b.value])) for a, b in pairwise(keys))


def _hand(values: Mapping[str, Array], line: int) -> Hand:
    location = values.get(LOCATION, _USUAL)
    fingers, palm = (_triple(quat.normalize(values[slot][:3])) if slot in values else None for slot in (FINGERS, PALM))
    is_relative = PALM in values and bool(values[PALM][3] > 0.5)
    if fingers and palm and not is_relative and abs(np.dot(fingers, palm)) > _PARALLEL:
        palm = None  # The fingers' direction counts first, and leaves nothing of this.
    place, shape = FromSpine(_triple(location[:3]), _triple(location[3:])), Fingers(tuple(values[SHAPE].tolist()))
    return Hand(
        place, (0, 0, 0), "wrist", shape, palm, fingers, None, line, palm_is_relative=is_relative, keeps_directions=True
    )


def _triple(vector: Array) -> Triple:
    x, y, z = vector.tolist()
    return x, y, z
