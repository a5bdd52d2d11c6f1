"""Posture layers, and the motor planner's rules for them. The legs make one change at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from operator import attrgetter
from typing import Self

import numpy as np

from realizer.animation.curves import WeightCurve, weight_at
from realizer.animation.kernel.tables import ClipRow, PostureRow
from realizer.animation.layers import NO_UNIT, ClipLayer, Layer, Level, clip_table, held_weight
from realizer.body.joints import INDEX, LEGS
from realizer.body.quaternion import Array
from realizer.body.skeleton import Rest
from realizer.motion import effort
from realizer.motion.clip import PARTS, Clip, cached_on_clip
from realizer.motion.posture import HURRIED, STANDING, BodyState, Posture, at_rest
from realizer.motion.posture_change import TO_FLOOR, TO_STANCE, Change, on_feet_of

_LONGEST_WAIT = 12.0
"""A posture waits no longer than this for the legs [s], so that a flood of them does not pile up."""
_CLIPS_THAT_SHOW = 16
"""In a flood of postures, the older ones are hidden."""
_AT_EASE = (STANDING, "SITTING")
"""The stances in which hands come up before the body."""
_OWN_PLACE = 0.35
"""A pose that takes an arm this far from where its stance has it [m] keeps it there."""


@dataclass(kw_only=True, eq=False)
class PostureLayer(ClipLayer):
    """A posture that is blended in; or, if `change` is a `Change`, one that the body steps or lies down into."""

    posture: Posture
    change: Clip
    """The way in from the posture beneath, and out again. It lies over `clip`, and is gone while that is held."""
    stance: str = STANDING
    on_floor: bool = False
    from_floor: bool = False
    takes_arms: frozenset[str] = frozenset()
    """Those of `l_arm` and `r_arm` that it gives a place of their own, so that they do nothing unasked."""
    settles_arms: frozenset[str] = frozenset()
    """Those that it moves at all."""

    def resumed(self, previous: Self, now: float) -> Self:
        return replace(previous, times=self.times, weight=self.weight.resumed(previous.weight, now))

    @cached_property
    def _row(self) -> ClipRow:
        posture = PostureRow(
            change=clip_table(self.change),
            is_shift=self.level is Level.GROUND,
            has_stance=bool(self.posture.stance),
            stance=hash(self.stance),
            on_floor=self.on_floor,
            from_floor=self.from_floor,
            is_left_to_walk=_is_left_to_walk(self.clip, self.posture.rest),
        )
        return replace(self.row, posture=posture)

    def row_at(self, time: float) -> ClipRow:
        return self._row


@cached_on_clip
def only_stands(clip: Clip, rest: Rest) -> bool:
    """Whether it leaves the legs as they are at rest. Of a change, only where it ends counts."""
    legs, rows = [INDEX[joint] for joint in LEGS], slice(-1 if isinstance(clip, Change) else 0, None)
    return bool(np.abs(np.abs(clip.over(rest.rotations, rows)[:, legs]) - np.abs(rest.rotations[legs])).max() < 0.01)


def time_to_free_legs(layers: Iterable[ClipLayer], rest: Rest) -> float:
    """How long a walk needs to take the legs from these postures and gestures, or to give them back [s]."""
    times = [0.0]
    for layer in layers:
        clip = layer.clip
        if not isinstance(layer, PostureLayer):
            times.append(_time_to_unbend(clip, rest) if clip.moves_legs else 0.0)
        elif _is_left_to_walk(clip, rest):
            times.append(
                clip.seconds if isinstance(clip, Change) else effort.easy_time(clip.travel(rest.rotations, -1))
            )
    return max(times)


def postures_among(layers: Iterable[Layer]) -> list[PostureLayer]:
    """The posture layers, lowest first."""
    return sorted([layer for layer in layers if isinstance(layer, PostureLayer)], key=attrgetter("level"))


def poses_of_postures(layers: Iterable[Layer], rest: Rest) -> list[tuple[float, Array]]:
    """The pose at rest, and the one to which each posture leads, with its start [s]."""
    poses = [(-inf, rest.rotations)]
    for layer in postures_among(layers):
        poses.append((layer.weight.rise, layer.change.over(poses[-1][1], -1)))
    return poses


def held_pose(layers: Iterable[Layer], time: float, rest: Rest) -> Array:
    """(joints, 4): the pose of the postures that are fully there at `time`, to which the body returns."""
    pose = rest.rotations
    for layer in layers:
        if isinstance(layer, PostureLayer) and layer.weight.risen <= time < layer.weight.fall:
            pose = layer.change.over(pose, -1)
    return pose


def on_feet_in_posture(clip: Clip, beneath: Iterable[Layer], time: float, rest: Rest) -> Clip:
    """A clip that moves the legs, with the feet where the postures have them at `time`."""
    standing = held = at_rest(rest).pose
    for layer in postures_among(beneath):
        if time < layer.weight.fall:
            held = held.after(layer.clip)
    return on_feet_of(clip, standing, held)


def planned_posture(layer: PostureLayer, beneath: Sequence[Layer]) -> PostureLayer:
    """The layer as it starts: how a posture is taken depends on the stance that the body is then in."""
    posture, times = layer.posture, layer.times
    found = at_rest(posture.rest)  # It sets out from, and returns to, the postures that stay as long as it does.
    for other in postures_among(beneath):
        if _outlasts(other, layer):
            found = BodyState(other.stance if other.clip.moves_legs else found.stance, found.pose.after(other.clip))
    reached, clip, change = posture.clips(found)
    ground, showing = held_pose(beneath, times["start"], posture.rest), list[Clip]()
    for below in beneath:
        if isinstance(below, ClipLayer) and not _is_unasked(below, times["start"]):
            showing += [below.clip, below.change] if isinstance(below, PostureLayer) else [below.clip]
    poses = [ground, *(each.over(ground, -1) for each in showing[-_CLIPS_THAT_SHOW:])]
    least = max(effort.least_time(max(clip.travel(pose, -1) for pose in poses)), posture.least_time(found))
    on_floor, from_floor = posture.is_on_floor(reached.stance), posture.is_on_floor(found.stance)
    layer = replace(layer, clip=clip, change=change or clip, covers=frozenset(clip.names), stance=reached.stance)
    layer.settles_arms = frozenset(clip.parts) - {"trunk"}
    layer.takes_arms = frozenset(arm for arm in layer.settles_arms if _takes(arm, reached, posture))

    start = _legs_free_at(layer, beneath)
    gets_up = any(other.on_floor and start < other.weight.fallen < inf for other in postures_among(beneath))
    if gets_up and clip.moves_legs and not from_floor:  # It must not overtake that.
        least = max(least, HURRIED * TO_FLOOR)
    weight = held_weight({**times, "start": start}, least)
    if (change or start > times["start"]) and weight.risen < inf:  # It does not turn back halfway.
        fall = max(weight.fall, weight.risen)
        weight = replace(weight, fall=fall, fallen=max(weight.fallen, fall + least))
    return replace(layer, weight=weight, on_floor=on_floor, from_floor=from_floor)


def making_way(earlier: Sequence[Layer], later: PostureLayer) -> list[Layer]:
    """The earlier layers, now that a posture begins.

    A posture stays until those inside its hold have gone, and leaves early for one that takes its place.
    """
    sharing = _sharing_legs(earlier, later)
    weights, gone = _leaving(sharing, later), later.weight.fallen
    for layer in reversed(sharing):
        if _outlasts(layer, later) and layer.weight.fall < gone < inf:
            weights[layer] = _falling_at(layer.weight, gone)
            gone = weights[layer].fallen
    return [replace(layer, weight=weights[layer]) if layer in weights else layer for layer in earlier]


def ways_back(broken_off: Sequence[Layer], playing: Sequence[Layer], now: float) -> list[Layer]:
    """Those of the postures that were reached by a change, going back along that. Inertialization would slide the feet.

    The latest goes first, and what it set out from stays until it is back there. Some that are `playing` are on their
    way already.
    """
    broken, fall, going = set(postures_among(broken_off)), now, list[Layer]()
    postures = postures_among([*playing, *broken_off]) if broken else []
    for layer in sorted(postures, key=lambda layer: (-layer.level, -layer.times["start"])):
        weight = layer.weight
        if weight.rise >= now:
            continue
        if layer not in broken:
            if isinstance(layer.change, Change) and weight.fall <= now:
                fall = max(fall, weight.fallen)
            continue
        to_rest = layer.level is Level.GROUND and weight.risen <= now
        if to_rest:  # What it set out from may be gone.
            layer = replace(layer, change=layer.clip, from_floor=False)
        if isinstance(layer.change, Change) or (fall > now and layer.change.moves_legs):
            seconds = layer.change.seconds if isinstance(layer.change, Change) else TO_STANCE
            end = fall + seconds * max(weight_at(weight, now) ** (1 / 3), 0.3)  # At its usual speed.
            times = {"start": layer.times["start"], "relax": fall, "end": end}
            weight = WeightCurve(weight.rise, weight.rise, fall, end, weight_at(weight, now))
            going.append(replace(layer, unit=NO_UNIT, index=None, times=times, weight=weight))
            fall = fall if to_rest or end > now + _LONGEST_WAIT else end
    return going


def _is_unasked(layer: ClipLayer, time: float) -> bool:
    """Whether it is there only by the character's style, which is to move no sync point."""
    return layer.level is Level.OTHER_ARM or (layer.level >= Level.TRUNK and layer.times["end"] <= time)


def _takes(arm: str, reached: BodyState, posture: Posture) -> bool:
    if reached.stance not in _AT_EASE:
        return True
    usual = at_rest(posture.rest).pose.after(posture.stance_clip(reached.stance)).rotations
    joints = np.array(sorted(INDEX[joint] for joint in PARTS[arm]))
    return effort.travel_of_joints(usual, joints, reached.pose.rotations[joints]) > _OWN_PLACE


def _is_left_to_walk(clip: Clip, rest: Rest) -> bool:
    return clip.moves_legs and not only_stands(clip, rest)


@cached_on_clip
def _time_to_unbend(clip: Clip, rest: Rest) -> float:
    legs = clip.only(LEGS)
    return effort.easy_time(max(legs.travel(rest.rotations, legs.row(phase)) for phase in np.linspace(0, 1, 9)))


def _legs_free_at(posture: PostureLayer, beneath: Sequence[Layer]) -> float:
    """When the earlier postures have arrived, or left, so that it finds the pose that it sets out from [s]."""
    start, sharing = posture.times["start"], _sharing_legs(beneath, posture)
    leaving = _leaving(sharing, posture)
    ends = (leaving[layer].fallen if layer in leaving else layer.weight.risen for layer in sharing)
    # A shift that waits for the end of the posture around this one comes after it.
    last = min([start + _LONGEST_WAIT, *(layer.weight.fall for layer in sharing if layer not in leaving)])
    return max([start, *(end for end in ends if end <= last)])


def _sharing_legs(layers: Iterable[Layer], posture: PostureLayer) -> list[PostureLayer]:
    """The postures that move the legs too. Two blends do not count, as they leave the feet where they are."""
    if not posture.clip.moves_legs:
        return []
    others = [layer for layer in layers if isinstance(layer, PostureLayer) and layer.clip.moves_legs]
    return [other for other in others if isinstance(other.clip, Change) or isinstance(posture.clip, Change)]


def _leaving(earlier: Sequence[PostureLayer], later: PostureLayer) -> dict[Layer, WeightCurve]:
    """The weights of those that do not outlast `later`, cut short if it takes their place. A shift only ends a pose."""
    weights, gone = dict[Layer, WeightCurve](), later.times["start"]
    for layer in reversed(earlier):
        if not _outlasts(layer, later):
            weight, fall = layer.weight, max(gone, layer.weight.risen)
            is_replaced = later.level is Level.HELD or (later.stance != layer.stance and not layer.posture.stance)
            is_replaced &= weight.rise < weight.risen  # One that was broken off has its turn already.
            weights[layer] = _falling_at(weight, fall) if is_replaced and fall < weight.fall < inf else weight
            gone = max(gone, weights[layer].fallen)
    return weights


def _falling_at(weight: WeightCurve, fall: float) -> WeightCurve:
    return replace(weight, fall=fall, fallen=fall + weight.fallen - weight.fall)


def _outlasts(layer: PostureLayer, later: PostureLayer) -> bool:
    """Whether it lies beneath a later posture, and stays as long as that does."""
    return layer.weight.fall >= later.times.get("relax", inf) and layer.level <= later.level
