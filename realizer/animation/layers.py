"""Layers: what a behavior does to one part of the character. Times are the world's [s].

A planner says what a layer plays, its unit gives it times, and the motor planner a weight when it starts. A layer is
replaced and never changed, so a plan can be evaluated at any time. The kernel reads its `row`. The classes are not
frozen only because that would make a move of a peg slower.
"""

import cmath
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum, auto
from functools import cached_property
from math import inf
from typing import NamedTuple, Self

import numpy as np

from realizer.animation.curves import TimeWarp, WeightCurve, progress_at
from realizer.animation.kernel.clips import phase_of
from realizer.animation.kernel.tables import ClipRow, ClipTable, FaceRow, GazeRow, LipRow, Variation
from realizer.base.errors import RealizerError
from realizer.bml.model import Behavior
from realizer.body.quaternion import Array
from realizer.motion import effort, gaze
from realizer.motion.clip import Clip, cached_on_clip
from realizer.motion.detour import Detour
from realizer.motion.posture_change import Change
from realizer.physics.controllers import Controller
from realizer.physics.effects import Effect
from realizer.scene.floor import Place, under, wrapped
from realizer.scene.targets import Target
from realizer.speech.lips import LIP_MARGIN
from realizer.speech.timed_speech import TimedSpeech
from realizer.timing.pegs import SECOND
from realizer.timing.ramp import Ramp
from realizer.timing.unit import TimedUnit

Times = Mapping[str, float]
"""Sync points in their order; infinity for one that has no time yet."""

QUICKEST_FACE = 0.1
"""No face changes faster than lids close [s]."""
NO_UNIT = TimedUnit(Behavior(kind="", id="", attributes={}, line=0), ("start",), ())
_NEVER, _STILL = WeightCurve(inf, inf), TimeWarp([(0.0, 1.0)])
_NO_SHIFT = np.zeros((0, 3))
_PAST_BEHIND = 0.35
"""A look stays over its shoulder until the target is put this far to the other side of straight behind [rad]."""
_OVERSHOOT_DECAY, _FRAMES_FADE, _LOOP_FADE = 0.4, 0.12, 0.8
"""In which an overshoot settles, frames of the face are reached and left, and a loop comes and goes [s]."""
_AT_EASE = 0.9
"""A gesture is not hurried if it has this share of the time that it prefers."""
_CATCHING_UP = 0.4
"""The body cannot catch up with a clip that sets in at once and lasts less than this [s], so that is made smaller."""


class Level(IntEnum):
    """What lies over what. Within a level, what starts later lies on top."""

    GROUND = auto()
    """What a shift leaves behind."""
    HELD = auto()
    """A posture, gaze or expression that returns to the ground."""
    TRUNK = auto()
    OTHER_ARM = auto()
    """What an arm does along with a gesture of the other."""
    ARM = auto()
    ADDED = auto()


def level_of(part: str) -> Level:
    """That of a gesture or a playback on the trunk or an arm."""
    return Level.TRUNK if part == "trunk" else Level.ARM


def held_weight(times: Times, least: float = 0.0, delay: float = 0.0) -> WeightCurve:
    """Up by the second point, and down from `relax`, if there is one. Neither way takes less than `least`."""
    start, reached, *_ = times.values()
    fall, fallen = (times["relax"], times["end"]) if "relax" in times else (inf, inf)
    rise = start + delay
    return WeightCurve(rise, max(reached, rise + least), fall + delay, max(fallen, fall + delay + least))


@dataclass(kw_only=True, eq=False)
class Layer:
    """What all layers have. Unless a kind says otherwise, one has full weight from `start` to `end`."""

    level: Level
    covers: frozenset[str] = frozenset()
    """At ground level: what it settles. It ends when later ground layers have settled all of that anew."""
    abrupt: bool = False
    """It comes and goes at full weight, so the body gets there by inertialization."""
    lead: float = 0.0
    """It begins this long before its `start`."""
    unit: TimedUnit = NO_UNIT
    index: int | None = None
    """Its place among its unit's layers, by which it is known again when that is retimed."""
    times: Times = field(default_factory=dict)
    weight: WeightCurve = _NEVER

    def timed(self, unit: TimedUnit, index: int, times: Times) -> Self:
        """This layer as its unit plays it. Planning makes many, and `replace` takes four times as long."""
        layer = object.__new__(type(self))
        layer.__dict__ = vars(self) | {"unit": unit, "index": index, "times": times}
        return layer

    def started(self) -> Self:
        """This layer with the curves that its times ask for."""
        start, end = self.times["start"], self.times["end"]
        return replace(self, weight=WeightCurve(start, start, end, end))

    def resumed(self, previous: Self, now: float) -> Self:
        """This layer, which is `previous` retimed, going on from where that is at `now`, at the same speed."""
        return replace(self, weight=self.weight.resumed(previous.weight, now))


@cached_on_clip
def clip_table(clip: Clip) -> ClipTable:
    shift = _NO_SHIFT if clip.shift is None else clip.shift
    return ClipTable(clip.joints, clip.table, shift, clip.moves_legs, isinstance(clip, Change), clip.contacts)


class Aim(NamedTuple):
    """Has a layer's arm from collarbone to wrist, its clip's first four joints, solved toward a target."""

    target: Target
    side: int
    """0 is left, 1 right."""


@dataclass(kw_only=True, eq=False)
class ClipLayer(Layer):
    """A baked motion unit. By itself, it goes to the clip's last pose, holds that and returns."""

    clip: Clip
    part: str = "trunk"
    """`l_arm`, `r_arm`, `trunk` or `added`."""
    keys: Mapping[str, float] = field(default_factory=dict)
    """The canonical times of the sync points that the clip passes."""
    pace: float = 1.0
    """The canonical time that it likes to cover in a second."""
    aim: Aim | None = None
    period: float = 0.0
    """If it is given, the clip plays over and over, once in this time."""
    warp: TimeWarp = _STILL
    detour: Detour | None = None
    """What takes the hand round the body, from a posture and back to it."""
    varied: Variation | None = None

    def started(self) -> Self:
        return super().started() if self.abrupt else replace(self, weight=held_weight(self.times))

    def resumed(self, previous: Self, now: float) -> Self:
        warp = self.warp.resumed(previous.warp, now) if previous.warp.times[0] < now and self.keys else self.warp
        weight = self.weight.resumed(previous.weight, now)
        return replace(self, weight=weight, warp=warp, clip=previous.clip, detour=previous.detour)

    @cached_property
    def row(self) -> ClipRow:
        side, target = int(self.part == "r_arm"), self.aim.target.motion if self.aim else None
        return ClipRow(
            clip_table(self.clip),
            self.weight,
            self.abrupt,
            self.warp,
            self.period,
            side,
            target,
            self.detour,
            self.varied,
        )

    def row_at(self, time: float) -> ClipRow:
        """With its parameters as they are then. While one is changing, its unit is asked for that one pose."""
        if ramps := self.unit.ramps:
            phase = phase_of(self.row, time) if any(time < ramp.end for ramp in ramps.values()) else None
            with suppress(RealizerError):  # Both ends of the change were tried, but not all that lies between.
                clip = self.clip.with_values({name: ramp(time) for name, ramp in ramps.items()}, phase)
                return replace(self.row, clip=clip_table(clip))
        return self.row


@dataclass(kw_only=True, eq=False)
class GestureLayer(ClipLayer):
    """A stroke. Preparation and retraction are its weight rising and falling, as the motor planner decides."""

    whole: Clip | None = None
    """What `clip` is a part of. A trunk that bends swings the arms, so the parts are made smaller together."""
    planned: Clip | None = None
    """The clip as it was before it was fitted to a posture."""
    variation: float = 0.0
    """From 0 to 1: how much one playing may differ from another."""
    is_exact: bool = False
    """Whether it plays as it is written whatever the style, and the trunk does not answer to it."""
    other_hand: float = 0.0
    """The chance that the other hand joins in."""
    raised_hands: Clip | None = None
    """Where the hands wait after it, within a gesture unit."""
    strength: float = 1.0
    """The most that its weight may be."""
    way_in: float = 0.0
    """How far the hand goes while its weight rises [m]."""
    cuts_in: bool = False
    """Whether its `times` before its peak are earlier than its unit's, in the stroke of the gesture before it."""

    def timed(self, unit: TimedUnit, index: int, times: Times) -> Self:
        """If it has been hurried, its `lead` is the time that it lacks to get to its peak at ease."""
        layer, peak = super().timed(unit, index, times), unit.peaks[0]
        lacking = _AT_EASE * unit.offsets[unit.places[peak]] / SECOND - (times[peak] - times["start"])
        if lacking > 0 and unit.anchored.isdisjoint(("start", "ready")):
            layer.lead = lacking
        return layer

    def resumed(self, previous: Self, now: float) -> Self:
        """Its variation stays, and so does the time of a stroke that has passed. No preparation ends with a leap."""
        varied, weight, left = previous.varied, self.weight, 1 - progress_at(previous.weight, now)[0]
        if previous.weight.rise < now:
            soonest = min(previous.weight.risen, now + effort.least_time(left * previous.way_in))
            weight = replace(weight, risen=max(weight.risen, soonest))
        if varied and self.varied and varied.stroke_at > now:
            varied = replace(varied, stroke_at=max(self.varied.stroke_at, now))
        weight, way_in = weight.resumed(previous.weight, now), max(self.way_in, previous.way_in)
        return replace(super().resumed(previous, now), weight=weight, varied=varied, way_in=way_in)


@dataclass(kw_only=True, eq=False)
class PlaybackLayer(ClipLayer):
    """A clip from its start to its end, with no preparation."""

    def started(self) -> Self:
        start, end = self.times["start"], self.times["end"]
        warp = TimeWarp([(self.times[point], key) for point, key in self.keys.items()], eased=False, pace=self.pace)
        brevity = min(1.0, (end - start) / _CATCHING_UP) if self.abrupt else 1.0
        return replace(self, weight=WeightCurve(start, start, end, end, brevity**2), warp=warp)


@dataclass(kw_only=True, eq=False)
class LoopLayer(ClipLayer):
    """A clip that ends as it begins, with a `period`. It fades in and out."""

    def started(self) -> Self:
        start, end = self.times["start"], self.times["end"]
        weight = WeightCurve(start, start + _LOOP_FADE, max(start, end - _LOOP_FADE), max(start + _LOOP_FADE, end))
        return replace(self, weight=weight, warp=TimeWarp([(start, 0.0), (start + self.period, 1.0)], eased=False))


@dataclass(kw_only=True, eq=False)
class GazeLayer(Layer):
    """A look. The eyes jump to the target first; neck and spine follow by `weight`."""

    target: Target | None
    """With none, it lets go of the looks beneath it, and leaves the head to clips."""
    offset: tuple[float, float]
    """Yaw and pitch away from the target [rad]."""
    angle: float
    """About how far it is to turn [rad]."""
    shares: gaze.ShareTable
    delay: float
    least: float
    """Neck and spine set out `delay` after the eyes, and take at least this long."""
    leads_eyes: bool
    """If not, the eyes only go along as far as no other look has them."""
    with_idle: bool = False
    """Whether the idle motion of head and eyes goes on around the target, as a listener's does."""
    eyes: WeightCurve = _NEVER
    bearing: float = 0.0
    """The target's yaw from the body's place when the look began, or the target was last put somewhere [rad].

    Its sign is the shoulder over which the head looks back.
    """

    def started(self) -> Self:
        weight = held_weight(self.times, self.least, self.delay)
        asked, jump = held_weight(self.times), gaze.saccade_time(self.angle)
        eyes = WeightCurve(asked.rise, min(asked.risen, asked.rise + jump), asked.fall, asked.fall + jump)
        return replace(self, weight=weight, eyes=eyes if self.leads_eyes else weight)

    def aimed(self, place: Place) -> Self:
        """This layer with the `bearing` that its target now has from `place`."""
        if self.target is None:
            return self
        bearing = cmath.phase(place.to_local(under(self.target.position)))
        onward = self.bearing + wrapped(bearing - self.bearing)
        return replace(self, bearing=onward if abs(onward) < math.pi + _PAST_BEHIND else bearing)

    def resumed(self, previous: Self, now: float) -> Self:
        weight, eyes = self.weight.resumed(previous.weight, now), self.eyes.resumed(previous.eyes, now)
        return replace(self, weight=weight, eyes=eyes, bearing=previous.bearing)

    @cached_property
    def row(self) -> GazeRow:
        motion = self.target.motion if self.target else None
        return GazeRow(
            motion, self.offset, self.bearing, self.shares, self.weight, self.eyes, self.leads_eyes, self.with_idle
        )


@dataclass(kw_only=True, eq=False)
class FaceLayer(Layer):
    """An expression, times the parameter `intensity`. At ground level it replaces the one before; above, it adds."""

    shapes: Array
    """The 52 weights at full strength."""
    overshoot: float = 0.0
    """The attack goes this much further, and then settles, by the curve `peak`."""
    peak: WeightCurve = _NEVER
    is_exact: bool = True
    """If not, a lively character makes it uneven, and lets it rise and fade in its own way."""

    def started(self) -> Self:
        weight = held_weight(self.times, QUICKEST_FACE)
        settled = min(weight.risen + _OVERSHOOT_DECAY, weight.fallen)
        peak = WeightCurve(weight.rise, weight.risen, weight.risen, settled, self.overshoot)
        return replace(self, weight=weight, peak=peak)

    def resumed(self, previous: Self, now: float) -> Self:
        weight, peak = self.weight.resumed(previous.weight, now), self.peak.resumed(previous.peak, now)
        return replace(self, weight=weight, peak=peak)

    @cached_property
    def row(self) -> FaceRow:
        intensity, peak = self.unit.parameters["intensity"], self.peak if self.peak.size else None
        steady = Ramp(0.0, 0.0, intensity, intensity)
        return FaceRow(np.atleast_2d(self.shapes), self.weight, peak, steady, self.level is Level.GROUND)

    def present_row(self) -> FaceRow:
        """With the latest change of its intensity."""
        ramp = self.unit.ramps.get("intensity")
        return replace(self.row, intensity=ramp) if ramp else self.row


@dataclass(kw_only=True, eq=False)
class FaceFramesLayer(FaceLayer):
    """An expression that is given frame by frame: `shapes` has a row for each of the canonical times `phases`."""

    phases: Array
    keys: Mapping[str, float]
    pace: float
    warp: TimeWarp = _STILL

    def started(self) -> Self:
        start, end = self.times["start"], self.times["end"]
        warp = TimeWarp([(self.times[point], key) for point, key in self.keys.items()], eased=False, pace=self.pace)
        return replace(self, weight=WeightCurve(start, start + _FRAMES_FADE, end, end + _FRAMES_FADE), warp=warp)

    def present_row(self) -> FaceRow:
        return replace(super().present_row(), warp=self.warp, phases=self.phases.tolist())

    def resumed(self, previous: Self, now: float) -> Self:
        warp = self.warp.resumed(previous.warp, now) if previous.warp.times[0] < now else self.warp
        return replace(self, weight=self.weight.resumed(previous.weight, now), warp=warp)


@dataclass(kw_only=True, eq=False)
class LipLayer(Layer):
    """The lips of a speech, from `first` to `last` seconds into its sound. One that was paused has several."""

    speech: TimedSpeech
    shapes: Array
    """(15, 52): each viseme as face weights."""
    first: float
    last: float
    at: float
    """Where the sound begins in its behavior, which may have several."""

    def started(self) -> Self:
        """It has its weight from the first, since nothing else has a say in that."""
        return self

    @cached_property
    def row(self) -> LipRow:
        return LipRow(self.speech.visemes, self.times["start"] - self.first - LIP_MARGIN, self.shapes, self.weight)


@dataclass(kw_only=True, eq=False)
class ControlLayer(Layer):
    """A physical controller."""

    controller: Controller

    def effects(self, time: float) -> tuple[Effect, ...]:
        """What it asks of the body, with its parameters as they are at `time`."""
        if not self.unit.ramps:
            return self.controller.effects
        return self.controller.changed({name: ramp(time) for name, ramp in self.unit.ramps.items()})


@dataclass(kw_only=True, eq=False)
class TransitionLayer(Layer):
    """It moves `joints`; or, with none, the arms that were hanging and all that begins to move at its end."""

    joints: frozenset[str]
    flying: bool
    """Whether it arrives at the speed of what follows, rather than at rest."""
