"""Postures. How one is taken depends on the stance that the body is in when it begins."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from itertools import takewhile
from math import inf
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np

from realizer.body.joints import JOINTS, LEGS
from realizer.body.skeleton import Rest
from realizer.motion import effort
from realizer.motion import posture_change as change
from realizer.motion.clip import Clip
from realizer.motion.easing import minimum_jerk, smooth_step
from realizer.motion.posture_change import Change, Pose, Stage
from realizer.player.cue import Cue, Setting, Times
from realizer.player.envelope import Envelope
from realizer.player.layers import ClipLayer, Layer, Level
from realizer.player.states import held_level, held_weight
from realizer.player.warp import Warp

STANDING = "STANDING"

_HURRIED = 0.8
"""A change takes at least this share of its usual time."""
_FADE = 0.12
"""The share of a change over which it fades in, and out."""
_HIDDEN = 0.55, 0.94
"""Between these shares of a change, the posture itself fades in beneath it."""
_LONGEST_WAIT = 12.0
"""A posture waits no longer than this for the legs [s], so that a flood of them does not pile up."""
_LAYERS_THAT_SHOW = 16
"""In a flood of postures, the older ones are hidden."""
_SHARES = np.linspace(0, 1, 513)
_WEIGHTS = minimum_jerk(_SHARES)


class Parts(NamedTuple):
    """What a posture asks of a body in one stance."""

    clip: Clip
    """It is played on the way in, and backward on the way out. Its last pose is the posture."""
    legs: Clip | None = None
    """A pose that the legs step into."""
    keeps_hips: bool = False
    """Whether the hips stay where they are for that, rather than over the feet."""


class Held(NamedTuple):
    """What postures have made of a body."""

    stance: str
    pose: Pose

    @classmethod
    def at_rest(cls, rest: Rest) -> "Held":
        return cls(STANDING, Pose(rest.rotations, np.zeros(3)))


class Clips(NamedTuple):
    """How a posture plays."""

    held: Held
    """What it leads to."""
    clip: Clip
    """The posture. If there is a `change`, this is the one from rest, along which a walk leaves it."""
    change: Change | None = None


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class PostureLayer(ClipLayer):
    """A posture that is blended in; or, if its clip is a `Change`, one that a `ChangeLayer` leads into."""

    stance: str
    sets_stance: bool
    on_floor: bool

    def resumed(self, previous: Self, now: float) -> Self:
        return replace(previous, weight=self.weight.resumed(previous.weight, now))

    def progress(self, time: float) -> float:
        """The share of its time of change that has passed, or is left on the way out."""
        return share_at(self.weight.at(time))

    def reading(self, time: float, kept: float) -> tuple[float, float]:
        """Its phase and weight, where a walk has `kept` only so much of it."""
        if not isinstance(self.clip, Change):
            weight = kept * self.weight.at(time)
            return weight, weight
        phase = share_at(kept)
        return phase, _ramp(phase, 0, _FADE) * _ramp(self.progress(time), *_HIDDEN)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ChangeLayer(PostureLayer):
    """The way into a posture and out of it. It lies over the posture, and is gone while that is held."""

    from_floor: bool

    def reading(self, time: float, kept: float) -> tuple[float, float]:
        phase = self.progress(time) if isinstance(self.clip, Change) else 0.0
        return phase, kept * _ramp(1 - phase, 0, _FADE / 2) * (phase > 0)

    def faded_in(self, phase: float, mismatch: float) -> float:
        """It takes the longer, the further the body beneath it is from where it sets out; from 0 to 1."""
        return _ramp(phase, 0, _FADE + (1 - _FADE) * mismatch)


@dataclass(frozen=True, eq=False)
class Posture:
    """With no `stance` of its own, it keeps the one that it finds."""

    rest: Rest
    stance: str | None
    parts_in: Callable[[str, bool], Parts]
    """For a stance, and whether the body has yet to get into that."""
    stance_clip: Callable[[str], Clip]
    part = "posture"

    def leads_to(self, found: Held) -> Held:
        stance, skeleton = self.stance or found.stance, self.rest.skeleton
        clip, legs, keeps_hips = self.parts_in(stance, stance != found.stance)
        pose = found.pose.after(clip)
        if legs and keeps_hips:
            return Held(stance, pose.after(legs).placed_at(pose.root(skeleton), skeleton))
        return Held(stance, pose.after(legs) if legs else pose)

    def clips(self, found: Held) -> Clips:
        return _clips(self, found.stance, found.pose.rotations.tobytes(), found.pose.shift.tobytes())

    def least_time(self, found: Held) -> float:
        """[s]"""
        _, clip, way = self.clips(found)
        return _HURRIED * way.seconds if way else effort.least_time(clip.travel(found.pose.rotations, -1))

    def layers(self, times: Times, setting: Setting) -> list[Layer]:
        level, found = held_level(times), _found(self.rest, setting.below, times)
        held, clip, way = self.clips(found)
        showing = setting.below[-_LAYERS_THAT_SHOW:]
        poses = (setting.ground, *(layer.clip.over(setting.ground, -1) for layer in showing))
        farthest = max(clip.travel(pose, -1) for pose in poses)
        least = max(effort.least_time(farthest), self.least_time(found))
        layer = PostureLayer(
            level=level,
            weight=held_weight(times, least),
            covers=frozenset(clip.names),
            clip=clip,
            warp=Warp([(times["start"], 1.0)]),
            stance=held.stance,
            sets_stance=self.stance is not None,
            on_floor=self.is_on_floor(held.stance),
        )
        start = _legs_free_at(layer, setting.below, times)
        gets_up = any(other.on_floor and start < other.weight.fallen < inf for other in lasting(setting.below))
        if gets_up and clip.moves_legs and not self.is_on_floor(found.stance):  # It must not overtake that.
            least = max(least, _HURRIED * change.TO_FLOOR)
        weight = held_weight({**times, "start": start}, least)
        if (way or start > times["start"]) and weight.risen < inf:  # It does not turn back halfway.
            fall = max(weight.fall, weight.risen)
            weight = replace(weight, fall=fall, fallen=max(weight.fallen, fall + least))
        layer = replace(layer, weight=weight, warp=Warp([(weight.risen, 1.0)]))
        # A cue keeps its number of layers when it is retimed, and by then it may find another posture beneath it.
        common = {field.name: getattr(layer, field.name) for field in fields(layer) if field.name != "clip"}
        return [layer, ChangeLayer(**common, clip=way or clip, from_floor=self.is_on_floor(found.stance))]

    def is_on_floor(self, stance: str) -> bool:
        return _is_on_floor(self.stance_clip(stance), self.rest)


def lasting(layers: Iterable[Layer]) -> Iterator[PostureLayer]:
    """The postures among them, without the changes that lead into those."""
    return (layer for layer in layers if type(layer) is PostureLayer)


def ways_back(
    broken_off: Mapping[Cue, Sequence[Layer]], playing: Mapping[Cue, Sequence[Layer]], now: float
) -> dict[Cue, Sequence[Layer]]:
    """Those of these cues that were reached by a change, going back along that. A carry would slide their feet.

    The latest goes first, and what it set out from stays until it is back there. Some that are `playing` are on their
    way already.
    """
    going: dict[Cue, Sequence[Layer]] = {}
    fall, cues = now, {**playing, **broken_off} if any(cue.act.part == "posture" for cue in broken_off) else {}
    for cue in sorted(cues, key=lambda cue: (-cues[cue][0].level, -cue.times["start"])):
        posture, way = cues[cue][0], cues[cue][-1]
        if not (isinstance(posture, PostureLayer) and isinstance(way, ChangeLayer) and posture.weight.rise < now):
            continue
        if cue not in broken_off:
            is_leaving = isinstance(way.clip, Change) and posture.weight.fall <= now
            fall = max(fall, posture.weight.fallen) if is_leaving else fall
            continue
        to_rest = posture.level is Level.GROUND and posture.weight.risen <= now
        if to_rest:  # What it set out from may be gone.
            way = replace(way, clip=posture.clip, from_floor=False)
        if isinstance(way.clip, Change) or (fall > now and way.clip.moves_legs):
            seconds = way.clip.seconds if isinstance(way.clip, Change) else change.TO_STANCE
            end = fall + seconds * max(posture.weight.at(now) ** (1 / 3), 0.3)  # At its usual speed.
            weight = Envelope(posture.weight.rise, posture.weight.rise, fall, end, posture.weight.at(now))
            times = {"start": cue.times["start"], "relax": fall, "end": end}
            going[replace(cue, times=times)] = [replace(posture, weight=weight), replace(way, weight=weight)]
            fall = fall if to_rest or end > now + _LONGEST_WAIT else end
    return going


def making_way(playing: Mapping[Cue, Sequence[Layer]], cue: Cue) -> dict[Cue, Sequence[Layer]]:
    """The postures that are left at another time now that `cue` has begun. The legs make one change at a time.

    A posture stays until those inside its hold have gone, and leaves early for one that takes its place.
    """
    if not isinstance(later := playing[cue][0], PostureLayer):
        return {}
    earlier = {playing[other][0]: other for other in takewhile(lambda other: other is not cue, playing)}
    sharing = _sharing_legs(earlier, later)
    weights, gone = _leaving(sharing, later, cue.times), later.weight.fallen
    for layer in (layer for layer in reversed(sharing) if _outlasts(layer, cue.times)):
        if layer.weight.fall < gone < inf:
            weights[layer] = _falling_at(layer.weight, gone)
            gone = weights[layer].fallen
    changed = ((earlier[layer], weight) for layer, weight in weights.items() if weight is not layer.weight)
    return {other: [replace(layer, weight=weight) for layer in playing[other]] for other, weight in changed}


def _legs_free_at(posture: PostureLayer, below: Sequence[ClipLayer], times: Times) -> float:
    """When the earlier postures have arrived, or left, so that it finds the pose that it sets out from [s]."""
    start, sharing = times["start"], _sharing_legs(below, posture)
    leaving = _leaving(sharing, posture, times)
    ends = (leaving[layer].fallen if layer in leaving else layer.weight.risen for layer in sharing)
    # A shift that waits for the end of the posture around this one comes after it.
    last = min([start + _LONGEST_WAIT, *(layer.weight.fall for layer in sharing if layer not in leaving)])
    return max([start, *(end for end in ends if end <= last)])


def _sharing_legs(layers: Iterable[Layer], posture: PostureLayer) -> list[PostureLayer]:
    """The postures that move the legs too. Two blends do not count, as they leave the feet where they are."""
    others = (layer for layer in lasting(layers) if layer.clip.moves_legs and posture.clip.moves_legs)
    return [other for other in others if isinstance(other.clip, Change) or isinstance(posture.clip, Change)]


def _leaving(earlier: Sequence[PostureLayer], later: PostureLayer, times: Times) -> dict[PostureLayer, Envelope]:
    """The weights of those that do not outlast `later`, cut short if it takes their place. A shift only ends a pose."""
    weights, gone = {}, times["start"]
    for layer in (layer for layer in reversed(earlier) if not _outlasts(layer, times)):
        weight, fall = layer.weight, max(gone, layer.weight.risen)
        is_replaced = later.level is Level.HELD or (later.stance != layer.stance and not layer.sets_stance)
        is_replaced &= weight.rise < weight.risen  # One that was broken off has its turn already.
        weights[layer] = _falling_at(weight, fall) if is_replaced and fall < weight.fall < inf else weight
        gone = max(gone, weights[layer].fallen)
    return weights


def _falling_at(weight: Envelope, fall: float) -> Envelope:
    return replace(weight, fall=fall, fallen=fall + weight.fallen - weight.fall)


def _outlasts(layer: PostureLayer, times: Times) -> bool:
    """Whether it lies beneath a later posture with these times, and stays as long as that does."""
    return layer.weight.fall >= times.get("relax", inf) and layer.level <= held_level(times)


def _found(rest: Rest, below: Sequence[ClipLayer], times: Times) -> Held:
    """Where a posture sets out from and returns to: the postures beneath it that stay as long as it does."""
    stance, pose = Held.at_rest(rest)
    for layer in sorted(lasting(below), key=attrgetter("level")):
        if _outlasts(layer, times):
            stance, pose = layer.stance if layer.clip.moves_legs else stance, pose.after(layer.clip)
    return Held(stance, pose)


@lru_cache(maxsize=16)
def _clips(posture: Posture, found: str, rotations: bytes, shift: bytes) -> Clips:
    start, skeleton = Pose(np.frombuffer(rotations).reshape(-1, 4), np.frombuffer(shift)), posture.rest.skeleton
    stance = posture.stance or found
    clip, legs, _ = posture.parts_in(stance, stance != found)
    _, end = held = posture.leads_to(Held(found, start))
    by_floor = stance != found and (posture.is_on_floor(stance) or posture.is_on_floor(found))
    stays_down = clip.moves_legs and posture.is_on_floor(stance)
    is_still = np.ptp(clip.only(LEGS).table, axis=0).max(initial=0) < 1e-6
    if not (legs or by_floor or stays_down or (is_still and change.needs_steps(start, end, skeleton))):
        return Clips(held, clip)
    names = tuple(joint for joint in JOINTS if joint in LEGS or joint in clip.names)
    ways = (_stages(posture, first, held) for first in (Held.at_rest(posture.rest), Held(found, start)))
    return Clips(held, *(Change.of(stages, names, skeleton) for stages in ways))


def _stages(posture: Posture, start: Held, end: Held) -> list[Stage]:
    """The legs are put as the old stance has them, the stance is changed, and then the poses are taken."""
    skeleton, poses = posture.rest.skeleton, posture.parts_in(end.stance, False).clip
    if start.stance == end.stance:
        return [change.stepped(start.pose, end.pose, skeleton, poses)]
    old, new = posture.stance_clip(start.stance), posture.stance_clip(end.stance)
    ready = start.pose.with_legs_of(start.pose.after(old))
    arrived = ready.after(new)
    if posture.is_on_floor(start.stance):
        stages = [change.getting_up(ready, old, arrived)]
    elif posture.is_on_floor(end.stance):
        stages = [change.lying_down(ready, new)]
    else:
        stages = [change.blended(ready, new, change.TO_STANCE)]
    if start.pose.differs_from(ready):
        stages.insert(0, change.stepped(start.pose, ready, skeleton))
    if arrived.differs_from(end.pose):
        stages.append(change.stepped(arrived, end.pose, skeleton, poses))
    return stages


@lru_cache(maxsize=16)
def _is_on_floor(stance: Clip, rest: Rest) -> bool:
    return Held.at_rest(rest).pose.after(stance).is_on_floor(rest.skeleton)


def share_at(weight: float) -> float:
    """How far into its time a minimum-jerk rise has this weight."""
    return float(np.interp(weight, _WEIGHTS, _SHARES)) if 0 < weight < 1 else weight


def _ramp(value: float, low: float, high: float) -> float:
    return smooth_step(min(max((value - low) / (high - low), 0.0), 1.0))
