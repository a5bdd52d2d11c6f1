"""One character's timed units as layers: when each begins and ends, how large it is, and how it hands over."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from heapq import merge
from itertools import takewhile
from math import inf
from typing import Protocol
from weakref import WeakSet

import numpy as np

from realizer.animation.continuity import switch_plan, without_added
from realizer.animation.curves import TimeWarp, WeightCurve, phase_at, weight_at
from realizer.animation.inertialization import Poses
from realizer.animation.layers import NO_UNIT, ClipLayer, GazeLayer, GestureLayer, Layer, Level, LipLayer, PlaybackLayer
from realizer.animation.plan import AnimationPlan
from realizer.animation.poses import poses_of
from realizer.animation.postures import (
    PostureLayer,
    held_pose,
    making_way,
    on_feet_in_posture,
    planned_posture,
    poses_of_postures,
    ways_back,
)
from realizer.animation.sizing import possible_size
from realizer.animation.timed_motion import TimedMotionUnit
from realizer.base.errors import RealizerError
from realizer.body.skeleton import Rest
from realizer.locomotion.gait.gait import Gait
from realizer.motion import effort
from realizer.motion.clip import PARTS
from realizer.motion.detour import detour
from realizer.scene.targets import Target
from realizer.speech.audio_mixer import AudioMixer
from realizer.timing.pegs import SECOND, seconds_or_never
from realizer.timing.ramp import Ramp
from realizer.timing.unit import TimedUnit

_FORESEEN = 200
"""How many of the layers that wait idle motion takes into account."""
_FROM_A_SWING = 0.35
"""The least time in which a gesture takes over a walker's arm, or gives it back [s]."""
_LETTING_GO = 0.5
"""In which a state fades once the one that replaces it is there [s]."""


class IdleMotion(Protocol):
    """Unasked motion, which makes way for the layers. `idle.idle.Idle` is one."""

    due: float

    def advance(self, time: float) -> None: ...

    def follow(self, now: float, playing: Sequence[Layer], waiting: Sequence[Layer], rest: Rest) -> None: ...


class MotorPlanner:
    """Keeps one character's `plan` up to date with its units' layers. Times are the world's [s], and never go back."""

    def __init__(self, plan: AnimationPlan, idle: IdleMotion | None, now: float) -> None:
        self.plan, self.idle = plan, idle
        self.audio = AudioMixer(now)
        self.next_change = inf
        """When a layer or an inertialization next begins or ends."""
        self.due = idle.due if idle else inf
        """When `advance` next has something to do, unless the gait is active."""
        self.playing: list[Layer] = []
        self.waiting: list[Layer] = []
        """Both are in the order of their starts."""
        self._units = WeakSet[TimedUnit]()

    def update(self, now: float, layers: Mapping[TimedUnit, Sequence[Layer]]) -> None:
        """Give these units new layers. With none, what a unit was doing is broken off."""
        self.advance(now)
        new = [layer for own in layers.values() for layer in own]
        old = [layer for layer in self.playing if layer.unit in layers]
        self.playing = [layer for layer in self.playing if layer.unit not in layers]
        unplayed = []
        if any(unit in self._units for unit in layers):  # Only then, as a queue may be long.
            unplayed = [layer for layer in self.waiting if layer.unit in layers]
            self.waiting = [layer for layer in self.waiting if layer.unit not in layers]
        self._units.update(layers)
        self._update_sound(now, [*old, *unplayed], new)
        ahead = bisect_right(self.waiting, min(map(_order, new), default=(inf, inf)), key=_order)
        self.waiting[ahead:] = sorted([*self.waiting[ahead:], *new], key=_order)

        previous: dict[Hashable, Layer] = {(layer.unit, layer.index): layer for layer in old if layer.index is not None}
        kept = {(layer.unit, layer.index) for layer in new}
        if broken_off := [layer for key, layer in previous.items() if key not in kept]:
            self.playing += ways_back(broken_off, self.playing, now)
        self._hand_over(now, {layer.part for layer in new if isinstance(layer, GestureLayer | PlaybackLayer)})
        self.playing.sort(key=_order)
        under_way = self._start(now, bisect_left(self.waiting, now, key=_beginning))
        # A layer that is only retimed goes on from where it is. Any other change takes an inertialization.
        seamless = under_way == len(old) == len(previous)
        for place, layer in enumerate(self.playing):
            if layer.unit in layers and (before := previous.pop((layer.unit, layer.index), None)):
                self.playing[place] = _resumed(layer, before, now)
                seamless &= self.playing[place].weight.size == before.weight.size
        self._replan(now, None if seamless and not previous else poses_of(self.plan, now))
        self._find_next_change(now)

    def reset(self, now: float) -> None:
        """Break everything off, and undo every shift."""
        self.update(
            now,
            dict.fromkeys([layer.unit for layer in (*self.playing, *self.waiting) if layer.unit is not NO_UNIT], ()),
        )

    def layers_until_replaced(self, unit: TimedUnit, successor: TimedUnit, now: int) -> list[Layer]:
        """What a unit does from `now` [µs] on, when `successor` starts in its place. Most are simply broken off."""
        if not (isinstance(unit, TimedMotionUnit) and unit.holds and "relax" in unit.points):
            return []
        taken, retraction = seconds_or_never(successor.times[1]), unit.phases[-1].preferred
        if unit.arrives_by:  # The hand waits where it is until the successor has it.
            relax, end = taken, taken + retraction / SECOND
        elif unit.endless and "relax" not in successor.points:  # A shift or a controller will not cover it.
            relax, end = now / SECOND, min(taken, (now + retraction) / SECOND)
        elif unit.claim:  # A gaze or a posture waits to be covered.
            relax, end = taken, taken + _LETTING_GO
        else:  # An expression fades as its successor rises, since the two add up.
            relax, end = now / SECOND, taken
        passed = zip(unit.points[: unit.passed], unit.performed_times(), strict=False)
        times = dict.fromkeys(unit.points, inf) | {point: time / SECOND for point, time in passed}
        return unit.timed_layers(times | {"relax": relax, "end": end}) if end < inf else []

    def set_ramp(self, unit: TimedMotionUnit, name: str, ramp: Ramp) -> None:
        """Let a parameter of one of its units change, from the start of the ramp on, with no jump of the body."""
        if unit.clips:
            self.advance(ramp.start)
            with self.changing(ramp.start):
                unit.set_ramp(name, ramp)
        else:
            unit.set_ramp(name, ramp)
            self.plan = self.plan.with_layers(self.plan.layers)
        self.audio.note_change_of_volume()

    def advance(self, time: float) -> None:
        """Begin and end the layers that are due by `time`, each at its own exact moment."""
        while (now := self.next_change) <= time:
            self._advance_others(now)
            if offsets := self.plan.inertializations:
                self.plan = replace(self.plan, inertializations=[each for each in offsets if each.end > now])
            leaves = any(layer.abrupt and layer.weight.fallen <= now for layer in self.playing)
            comes = any(layer.abrupt for layer in self.waiting[: bisect_right(self.waiting, now, key=_beginning)])
            # A posture that a walk has faded does not hide the one that it replaces.
            if leaves or comes or (self.plan.gait.is_active and self._superseded(now)):
                with self.changing(now, looking_back=leaves):
                    self._pass(now)
            else:
                self._pass(now)
                self._replan(now, None)
            self._find_next_change(now)
        self._advance_others(time)

    @contextmanager
    def changing(self, now: float, *, looking_back: bool = False) -> Iterator[None]:
        """Whatever is changed inside, the body goes on from where it is at `now`, at the speed that it has."""
        self._advance_others(now)
        old = poses_of(self.plan, now, looking_back)
        positions = {target: target.position for target in self.plan.targets}
        yield
        unmoved = {target for target, position in positions.items() if target.position is position}
        self.playing = [self._fitted(layer, now, unmoved) for layer in self.playing]
        self._replan(now, old, looking_back)

    def _advance_others(self, time: float) -> None:
        """Idle motion and the gait."""
        if self.idle and self.idle.due <= time:
            self.idle.advance(time)
            self._expect(self.next_change)
        if self.plan.gait.is_active:
            self.plan.gait.advance(time)

    def _expect(self, next_change: float) -> None:
        self.next_change, self.due = next_change, min(next_change, self.idle.due) if self.idle else next_change

    def _pass(self, now: float) -> None:
        superseded = self._superseded(now)
        self.playing = [layer for layer in self.playing if layer.weight.fallen > now and layer not in superseded]
        self._start(now, bisect_right(self.waiting, now, key=_beginning))

    def _superseded(self, now: float) -> set[Layer]:
        """The shifts that later ones have wholly replaced."""
        settled, superseded = set[str](), set[Layer]()
        for layer in reversed(self.playing):
            if layer.level is Level.GROUND:
                if layer.covers <= settled:
                    superseded.add(layer)
                if layer.weight.risen <= now and layer.weight.fall == inf:  # One that was broken off settles nothing.
                    settled |= layer.covers
        return superseded

    def _start(self, now: float, count: int) -> int:
        """Start so many of the layers that wait. Returns that count."""
        has_posture = False
        for _ in range(count):
            layer = self.waiting.pop(0)
            place = bisect_right(self.playing, _order(layer), key=_order)
            if isinstance(layer, GestureLayer):
                layer = self._planned_gesture(layer, self.playing[:place], self.playing[place:])
            elif isinstance(layer, PostureLayer):
                layer, has_posture = planned_posture(layer, self.playing[:place]), True
                if _beginning(layer) >= now:  # Not again when it is retimed.
                    self.playing[:place] = making_way(self.playing[:place], layer)
            elif isinstance(layer := layer.started(), ClipLayer):
                layer = _with_size(layer, layer.weight.size * possible_size(layer.clip, layer.warp))
            self.playing.insert(place, self._fitted(layer, now))
        if has_posture:
            self._hand_over(now, PARTS)
        return count

    def _planned_gesture(self, layer: GestureLayer, earlier: list[Layer], later: list[Layer]) -> GestureLayer:
        """The gesture with its weight rising and falling over what lies beneath, so the hand comes from wherever it is.

        If time is too short for that, the weight stays under 1: the gesture is made smaller.
        """
        times, rest = layer.times, self.plan.rest
        clip = planned = layer.planned or layer.clip
        ground, postures = rest.rotations, []
        if any(isinstance(other, PostureLayer) for other in self.playing):
            ground, postures = held_pose(earlier, times["start"], rest), poses_of_postures(self.playing, rest)
            clip = on_feet_in_posture(clip, earlier, times["start"], rest) if clip.moves_legs else clip
        keys = [(times[point], key) for point, key in layer.keys.items()]
        warp = TimeWarp(keys, eased=not (layer.whole and layer.whole.eases_itself), pace=layer.pace)
        stroke = times["strokeStart"], times["strokeEnd"]
        first_row, last_row = clip.row(layer.keys["strokeStart"]), clip.row(layer.keys["strokeEnd"])
        clips = [other for other in earlier if isinstance(other, ClipLayer)]
        beneath = [other for other in clips if other.part == layer.part and other.level is not Level.ADDED]

        def distance(row: int, time: float) -> float:
            """The longest way between this row and what may lie beneath at `time` [m]."""
            poses = [ground, *(pose for start, pose in postures if start <= time)]
            poses += [other.clip.over(ground, other.clip.row(phase_at(other.warp, time))) for other in beneath]
            shift = 0.0 if clip.shift is None else float(np.linalg.norm(clip.shift[row]))
            return shift + max(clip.travel(pose, row) for pose in poses)

        # The preparation begins when the strokes beneath have ended.
        stroke_ends = [other.stroke[1] for other in beneath if other.stroke[1] < inf]
        rise = max([times["start"], *(end for end in stroke_ends if end <= stroke[0])])
        way_in = distance(first_row, rise)
        risen = min(
            max(times["ready"], rise + effort.least_time(way_in)), times["stroke" if layer.aim else "strokeStart"]
        )
        reached = effort.farthest(risen - rise) / max(way_in, 1e-9)
        size = min(1.0, reached, possible_size(layer.whole or clip, warp))

        fall = times["relax"]
        retraction = times["end"] - fall if times["end"] < inf else 0.0
        retraction = max(retraction, effort.least_time(size * distance(last_row, fall)))
        if self.plan.gait.is_active:
            risen, retraction = max(risen, rise + _FROM_A_SWING), max(retraction, _FROM_A_SWING)
        if successor := self._successor(layer, later, fall + retraction / 2):
            fall = max(fall, successor.times["ready"])  # The hand waits to be taken over, rather than dip first.
        for other in beneath:
            if inf > other.stroke[0] >= stroke[1]:  # It has cut into a long preparation, and must be gone in time.
                fall = min(fall, max(stroke[1], other.stroke[0] - retraction))

        weight = WeightCurve(rise, risen, fall, fall + retraction, size)
        around = detour(clip, (first_row, last_row), postures[-1][1]) if postures and layer.part != "trunk" else None
        return replace(layer, clip=clip, planned=planned, weight=weight, warp=warp, stroke=stroke, detour=around)

    def _successor(self, layer: GestureLayer, later: list[Layer], before: float) -> Layer | None:
        """The next gesture or playback on the same part, if it starts before this time."""
        coming = merge(later, self.waiting, key=_order)
        for other in takewhile(lambda other: _beginning(other) < before, coming):
            is_on_part = isinstance(other, GestureLayer | PlaybackLayer) and other.part == layer.part
            if is_on_part and other.times["ready"] < inf:
                return other
        return None

    def _hand_over(self, now: float, parts: Container[str]) -> None:
        """Plan the retractions on these parts again, for what now comes after them or lies beneath them."""
        for place, layer in enumerate(self.playing):
            if isinstance(layer, GestureLayer) and layer.part in parts and now <= layer.weight.fall < inf:
                fresh = self._planned_gesture(layer, self.playing[:place], self.playing[place + 1 :])
                if now <= fresh.weight.fall:
                    weight = replace(layer.weight, fall=fresh.weight.fall, fallen=fresh.weight.fallen)
                    # A detour has no effect at full weight, and so can be changed then.
                    around = fresh.detour if weight_at(weight, now) == 1 else layer.detour
                    self.playing[place] = replace(layer, weight=weight, detour=around)

    def _fitted(self, layer: Layer, now: float, unmoved: Container[Target] = ()) -> Layer:
        if isinstance(layer, GazeLayer) and layer.target not in unmoved:
            return layer.aimed(self.plan.gait.place(now))
        return _sized_for_parameters(layer)

    def _update_sound(self, now: float, old: Iterable[Layer], new: Iterable[Layer]) -> None:
        """A stretch of speech that has a layer again goes on; any other is cut."""
        spoken = {(layer.unit, layer.at + layer.first): layer for layer in new if isinstance(layer, LipLayer)}
        for layer in old:
            if isinstance(layer, LipLayer) and (key := (layer.unit, layer.at + layer.first)) not in spoken:
                self.audio.cut(key, now)
        for key, lips in spoken.items():
            self.audio.play(key, lips.speech.samples, lips.times["start"], (lips.first, lips.last), lips.unit)

    def _replan(self, now: float, old: Poses | None, looking_back: bool = False) -> None:
        if (
            old is None
            and tuple(self.playing) == self.plan.layers
            and not (self.plan.transitions or self.plan.controls)
        ):
            return  # Only what waits has changed.
        self.plan = switch_plan(self.plan, self.playing, now, old, looking_back, self._predict)
        for offset in self.plan.inertializations:
            self._expect(min(self.next_change, offset.end))

    def _predict(self, time: float) -> AnimationPlan:
        """The plan at a future time, of its layers alone, and without those that are added."""
        ahead, gait = copy(self), self.plan.gait
        ahead.playing, ahead.waiting = list(self.playing), list(self.waiting)
        for now in sorted({time, *(begins for begins in map(_beginning, self.waiting) if begins < time)}):
            ahead._pass(now)
        standing = Gait(gait.anatomy, gait.place(min(time, gait.path.end)))
        return without_added(AnimationPlan(self.plan.rest, standing, layers=ahead.playing))

    def _find_next_change(self, now: float) -> None:
        changes = [*map(_beginning, self.waiting[:1]), *(each.end for each in self.plan.inertializations)]
        for layer in self.playing:
            changes.append(layer.weight.fallen)
            if layer.level is Level.GROUND and layer.weight.risen > now:
                changes.append(layer.weight.risen)
        if self.idle:
            self.idle.follow(now, self.playing, self.waiting[:_FORESEEN], self.plan.rest)
        self._expect(min(changes, default=inf))


def _beginning(layer: Layer) -> float:
    return layer.times["start"] - layer.lead


def _order(layer: Layer) -> tuple[float, float]:
    """Of two that start together, the shorter lies on top."""
    return layer.times["start"] - layer.lead, -layer.times["end"]


def _with_size(layer: Layer, size: float) -> Layer:
    return layer if size == layer.weight.size else replace(layer, weight=replace(layer.weight, size=size))


def _resumed(layer: Layer, previous: Layer, now: float) -> Layer:
    """A retimed layer, made smaller if it has to go faster. A gesture never grows again."""
    resumed = layer.resumed(previous, now)
    if isinstance(layer, GestureLayer | PlaybackLayer) and isinstance(resumed, ClipLayer):
        most = layer.weight.size if layer.abrupt else previous.weight.size
        return _sized_for_parameters(_with_size(resumed, min(most, possible_size(layer.clip, resumed.warp))))
    return resumed


def _sized_for_parameters(layer: Layer) -> Layer:
    """The layer, made smaller if changes of its parameters ask for more than a body can do in its time."""
    if isinstance(layer, ClipLayer) and layer.unit.ramps:
        with suppress(RealizerError):  # Then the kernel plays the clip as it was planned.
            changed = layer.clip.with_values({name: ramp.target for name, ramp in layer.unit.ramps.items()})
            return _with_size(layer, min(layer.weight.size, possible_size(changed, layer.warp)))
    return layer
