"""A description as tracks of keys, one for each thing that it moves; and how `parallel` and `sequence` join those."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from realizer.base.errors import TooLargeError
from realizer.base.limits import limits
from realizer.body import quaternion as quat
from realizer.body.joints import ARM, NECK, mirrored
from realizer.body.quaternion import Array
from realizer.motion.keyposes.curves import Curves

LOCATION, FINGERS, PALM, SHAPE = "HandLocation", "ExtFingerOrientation", "PalmOrientation", "HandShape"
ARM_SLOTS = (LOCATION, FINGERS, PALM, SHAPE)
GAZE, JOINT, MORPH = "GazeDirection", "joint", "morph"

_CHANGE_SECONDS = {FINGERS: 0.4, PALM: 0.4, SHAPE: 0.5, GAZE: 0.5, JOINT: 0.5, MORPH: 0.2}
_UNKNOWN_WAY = 0.4
"""Taken as the way to a location from one that is not known yet [m]."""
_BESIDE = 0.11
"""How far apart two wrists are that are asked to be in one place [m]."""


class Channel(NamedTuple):
    """What a track moves."""

    kind: str
    """A slot; `MORPH`, with its weight; or `JOINT`, with a local rotation and its weight against the slots."""
    name: str
    """The side of an arm's slot, the joint, or the morph."""


HEAD = Channel(GAZE, "")
_JOINTS_OF: dict[Channel, Sequence[str]] = {HEAD: NECK}
for _side, _joints in ARM.items():
    _to_fingers = _joints.index(f"{_side}_wrist") + 1
    _JOINTS_OF |= {Channel(slot, _side): _joints[:_to_fingers] for slot in (LOCATION, FINGERS, PALM)}
    _JOINTS_OF[Channel(SHAPE, _side)] = _joints[_to_fingers:]


class Key(NamedTuple):
    """A value at a time [s]. Those of slots are as `symbols` and `hand_shapes` give them."""

    time: float
    value: Array | None
    """None is whatever the value was before. Only the first key of a track has that."""
    line: int
    through: bool = False
    """Whether the movement passes it without stopping."""
    sync: str = ""


class Span(NamedTuple):
    """A stroke, or a part of one. Its times count from its own start."""

    tracks: Mapping[Channel, Sequence[Key]]
    seconds: float = 0.0
    preparation: float = 0.0
    """The time for the way to its first values, if it asks for one."""


def point_of(location: Array) -> Array:
    """Where a location is on an adult [m]."""
    return location[..., :3] + location[..., 3:]


def sampled(keys: Sequence[Key], times: Array, *, eased: bool = True) -> Array:
    """A track's values at these times. It keeps its first before it, and its last after it."""
    keys = [*keys, keys[-1]._replace(time=keys[-1].time + 1)]
    curves = Curves(np.array([key.time for key in keys]), np.array([key.through for key in keys]), times)
    values = np.array([key.value for key in keys])
    return curves.eased(values) if eased else curves(values)


def move_seconds(metres: float) -> float:
    """AsapRealizer's time for a hand's way."""
    return 0.24 * math.log(100 * metres + 1)


def change_seconds(kind: str, before: Array | None, after: Array | None) -> float:
    """The time that a channel takes from one value to another."""
    if after is None or (before is not None and np.allclose(before, after)):
        return 0.0
    if kind != LOCATION:
        return _CHANGE_SECONDS[kind]
    return move_seconds(_UNKNOWN_WAY if before is None else math.hypot(*point_of(after - before)))


def parallel(spans: Sequence[Span]) -> Span:
    """All last as long as the longest. Of two tracks for one channel, that with more keys counts, or else the later."""
    seconds, tracks = max(span.seconds for span in spans), dict[Channel, Sequence[Key]]()
    for span in spans:
        for channel, keys in span.tracks.items():
            own = [key._replace(time=key.time * seconds / (span.seconds or 1)) for key in keys]
            loser, winner = sorted([tracks.get(channel, []), own], key=len)
            tracks[channel] = starting_from(loser[0].value, winner) if loser else winner
    return Span(tracks, seconds, max(span.preparation for span in spans))


def sequence(spans: Sequence[Span]) -> Span:
    """One after the other, with time between them for the slowest change. What one leaves out stays as it was."""
    tracks, end = {channel: list(keys) for channel, keys in spans[0].tracks.items()}, spans[0].seconds
    for span in spans[1:]:
        own = {**_taken_over(tracks, span), **span.tracks}
        before = {channel: tracks[channel][-1].value if channel in tracks else None for channel in own}
        untimed = (channel for channel in own if not (span.preparation and channel.kind in (JOINT, MORPH)))
        start = end + max([span.preparation, *(change_seconds(c.kind, before[c], own[c][0].value) for c in untimed)])
        for channel, keys in own.items():
            track = tracks.setdefault(channel, [])
            held = [] if keys[0].value is None or start == end else [Key(end, before[channel], keys[0].line)]
            later = [key._replace(time=start + key.time) for key in starting_from(before[channel], keys)]
            for key in (*held, *later):
                if not track or key.time > track[-1].time + 1e-9:
                    track.append(key)
                elif key.sync:
                    track[-1] = key
            check_count(len(track))
        end = start + span.seconds
    return Span(tracks, end, spans[0].preparation)


def symmetrical(span: Span, dominant: str, flips: Array) -> Span:
    """What the `dominant` arm does, the other does too, with coordinates times `flips`; but for its own tracks."""
    copies = {}
    for channel, keys in span.tracks.items():
        if channel.kind in ARM_SLOTS and channel.name == dominant:
            other = "l" if dominant == "r" else "r"
        elif channel.kind == JOINT and channel.name.startswith(f"{dominant}_"):
            other = mirrored(channel.name)
        else:
            continue
        values = iter(_flipped(channel, np.array([key.value for key in keys if key.value is not None]), flips))
        copies[Channel(channel.kind, other)] = [k if k.value is None else k._replace(value=next(values)) for k in keys]
    return span._replace(tracks=copies | dict(span.tracks))


def check_count(poses: int) -> None:
    if poses > limits().keys_in_unit:
        raise TooLargeError(f"a MURML description may come to at most {limits().keys_in_unit} poses")


def starting_from(value: Array | None, keys: Sequence[Key]) -> Sequence[Key]:
    """The keys, with this as the value that went before them."""
    return [keys[0]._replace(value=value), *keys[1:]] if keys[0].value is None else keys


def _taken_over(tracks: Mapping[Channel, Sequence[Key]], span: Span) -> dict[Channel, Sequence[Key]]:
    """For each joint that earlier keyframes have turned and that a slot of `span` moves: a key with no weight."""
    moved = {joint for channel in span.tracks for joint in _JOINTS_OF.get(channel, ())}
    last = {channel: keys[-1] for channel, keys in tracks.items() if channel.kind == JOINT and channel.name in moved}
    return {channel: [Key(0.0, np.asarray(key.value) * [1, 1, 1, 1, 0], key.line)] for channel, key in last.items()}


def _flipped(channel: Channel, values: Array, flips: Array) -> Array:
    if channel.kind in (FINGERS, PALM):
        return np.column_stack([values[:, :3] * flips, values[:, 3:]])
    if channel.kind == JOINT:
        return np.column_stack([quat.mirror(values[:, :4]), values[:, 4:]])
    if channel.kind == SHAPE:
        return values
    if (flips > 0).all():
        return np.asarray(values + np.eye(6)[0] * (_BESIDE if channel.name == "r" else -_BESIDE))
    # Up and forward are mirrored about the middle of the path, so that the two hands go in turn.
    middle = (values.min(axis=0) + values.max(axis=0)) / 2 * np.tile([0, 1, 1], 2)
    return np.asarray(middle + (values - middle) * np.tile([-1, *flips[1:]], 2))
