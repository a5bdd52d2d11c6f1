"""One character's timed units as layers: when each begins and ends, how large it is, and how it hands over."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from heapq import merge
from math import inf
from typing import Protocol
from weakref import WeakSet

from realizer.animation.continuity import switch_plan, without_added
from realizer.animation.curves import weight_at
from realizer.animation.gestures import GesturePlanning, cutting_in
from realizer.animation.inertialization import Poses
from realizer.animation.layers import (
    NO_UNIT,
    ClipLayer,
    FaceLayer,
    GazeLayer,
    GestureLayer,
    Layer,
    Level,
    LipLayer,
    PlaybackLayer,
)
from realizer.animation.moods import in_mood
from realizer.animation.plan import AnimationPlan
from realizer.animation.poses import poses_of
from realizer.animation.postures import (
    PostureLayer,
    making_way,
    planned_posture,
    ways_back,
)
from realizer.animation.rest_positions import FORESEEN, RestPositions, end_of_unit
from realizer.animation.sizing import possible_size
from realizer.animation.timed_motion import TimedMotionUnit
from realizer.animation.variation import Choices, Chooser, lifelike, with_other_hand
from realizer.base.errors import RealizerError
from realizer.body.skeleton import Rest
from realizer.locomotion.gait.gait import Gait
from realizer.motion.clip import PARTS
from realizer.motion.idle_signals import IdleSignals, Signal
from realizer.motion.style import Style
from realizer.scene.targets import Target
from realizer.speech.audio_mixer import AudioMixer
from realizer.timing.pegs import SECOND, seconds_or_never
from realizer.timing.ramp import Ramp
from realizer.timing.unit import TimedUnit

_NEW_STYLE = 1.0
"""In which one style gives way to the next [s]."""
_LETTING_GO = 0.5
"""In which a state fades once the one that replaces it is there [s]."""


class IdleMotion(Protocol):
    """Unasked motion, which makes way for the layers. `idle.idle.Idle` is one."""

    signals: IdleSignals
    due: float

    def set_style(self, now: float, style: Style) -> None: ...

    def advance(self, time: float) -> None: ...

    def follow(self, now: float, playing: Sequence[Layer], waiting: Sequence[Layer], rest: Rest) -> None: ...


class MotorPlanner:
    """Keeps one character's `plan` up to date with its units' layers. Times are the world's [s], and never go back."""

    def __init__(self, plan: AnimationPlan, idle: IdleMotion, seed: str, now: float) -> None:
        self.plan, self.idle, self.style = plan, idle, Style()
        self.audio = AudioMixer(now)
        self.next_change = inf
        """When a layer or an inertialization next begins or ends."""
        self.due = inf
        """When `advance` next has something to do, unless the gait is active."""
        self.playing: list[Layer] = []
        self.waiting: list[Layer] = []
        """Both are in the order of their starts."""
        self._units = WeakSet[TimedUnit]()
        self._chooser, self._rests, self._created = Chooser(seed), RestPositions(idle.signals, seed), now

    def set_style(self, now: float, style: Style) -> None:
        """It comes gradually, unless no time has passed since the character was made."""
        self.advance(now)
        old, self.style, seconds = self.style, style, _NEW_STYLE if now > self._created else 0.0
        if style.mood is not old.mood:
            self.playing = sorted(in_mood(self.playing, style.mood, self.plan.rest, now, seconds), key=_order)
        if style.liveliness != old.liveliness:
            for signal, value in ((Signal.ALIVE, float(style.liveliness > 0)), (Signal.GAIN, style.gain)):
                self.idle.signals.go(signal, now, value, seconds)
            if not style.liveliness:
                self.idle.signals.fade(now, seconds)
            signals = self.idle.signals if style.liveliness or seconds else None
            self.plan = replace(self.plan, idle=signals)
        self.idle.set_style(now, style)
        self._replan(now, None)
        self._find_next_change(now)

    def expect_speech(self, now: float, source: Hashable, is_expected: bool) -> None:
        """Whether more of an utterance is still to come. The hands then wait for it a little longer."""
        if is_expected != (source in self._rests.open_utterances):
            self.advance(now)
            self._rests.open_utterances ^= {source}
            self._find_next_change(now)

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
        self.playing.sort(key=_order)
        under_way = self._start(now, bisect_left(self.waiting, now, key=_beginning))
        # A layer that is only retimed goes on from where it is. Any other change takes an inertialization.
        seamless = under_way == len(old) == len(previous)
        for place, layer in enumerate(self.playing):
            if layer.unit in layers and (before := previous.pop((layer.unit, layer.index), None)):
                self.playing[place] = _resumed(layer, before, now)
                seamless &= self.playing[place].weight.size == before.weight.size
        self._hand_over(now, {layer.part for layer in new if isinstance(layer, GestureLayer | PlaybackLayer)}, layers)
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
        if self.idle.due <= time:
            self.idle.advance(time)
            self._expect(self.next_change)
        if self.plan.gait.is_active:
            self.plan.gait.advance(time)

    def _expect(self, next_change: float) -> None:
        self.next_change, self.due = next_change, min(next_change, self.idle.due)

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
        """Start so many of the layers that wait. Returns how many have started."""
        has_posture, started = False, 0
        for _ in range(count):
            layer = self.waiting.pop(0)
            if isinstance(layer, GestureLayer):
                started += self._start_gesture(layer, now)
                continue
            place = bisect_right(self.playing, _order(layer), key=_order)
            if isinstance(layer, PostureLayer):
                layer, has_posture = planned_posture(layer, self.playing[:place]), True
                if _beginning(layer) >= now:  # Not again when it is retimed.
                    self.playing[:place] = making_way(self.playing[:place], layer)
            elif isinstance(layer := layer.started(), ClipLayer):
                layer = _with_size(layer, layer.weight.size * min(possible_size(layer.clip, layer.warp), 1.0))
            elif isinstance(layer, FaceLayer) and not layer.is_exact:
                layer = lifelike(layer, choices) if (choices := self._chooser.of(layer.unit, self.style)) else layer
            self.playing.insert(place, self._fitted(layer, now))
            started += 1
        if has_posture:
            self._hand_over(now, PARTS)
        return started

    def _start_gesture(self, layer: GestureLayer, now: float) -> int:
        """Returns how many layers that makes, since the other hand may join in."""
        layer, choices, other = cutting_in(layer, self.playing, now), self._choices_for(layer), None
        if layer.raised_hands is not self.plan.raised_hands and self._rests.are_down(now):
            self.plan = replace(self.plan, raised_hands=layer.raised_hands)
        if choices and layer.other_hand and not (self._rests.taken or self.plan.gait.is_active):
            other = with_other_hand(layer, choices)
        for each in (layer, other) if other else (layer,):
            place = bisect_right(self.playing, _order(each), key=_order)
            self.playing.insert(place, self._fitted(self._planned_gesture(each, place, self.playing[place:]), now))
        return 2 if other else 1

    def _planned_gesture(self, layer: GestureLayer, place: int, later: list[Layer]) -> GestureLayer:
        choices, coming = self._choices_for(layer), merge(later, self.waiting, key=_order) if later else self.waiting
        unit_end = end_of_unit(layer.times["relax"], self.playing, self.waiting) if choices else -inf
        return GesturePlanning(layer, self.playing, place, self.plan, choices).planned(coming, unit_end)

    def _choices_for(self, layer: GestureLayer) -> Choices | None:
        """A gesture that moves the legs plays as it is written, since the times of a walk depend on it."""
        is_exact = layer.is_exact or (layer.whole and layer.whole.moves_legs)
        return None if is_exact else self._chooser.of(layer.unit, self.style)

    def _hand_over(self, now: float, parts: Container[str], fresh_units: Container[TimedUnit] = ()) -> None:
        """Plan the retractions on these parts again, for what now comes after them or lies beneath them."""
        for place, layer in enumerate(self.playing):
            is_concerned = layer.unit not in fresh_units and now <= layer.weight.fall < inf
            if isinstance(layer, GestureLayer) and layer.part in parts and is_concerned:
                fresh = self._planned_gesture(layer, place, self.playing[place + 1 :])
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
        foreseen = self.waiting[:FORESEEN]
        self._rests.follow(now, self.playing, foreseen, self.style)
        self.idle.follow(now, self.playing, foreseen, self.plan.rest)
        self._expect(max(now, min(changes, default=inf)))  # Speech that is resumed brings its past layers again.


def _beginning(layer: Layer) -> float:
    return layer.times["start"] - layer.lead


def _order(layer: Layer) -> tuple[float, float]:
    """Of two that start together, the shorter lies on top."""
    return layer.times["start"] - layer.lead, -layer.times["end"]


def _with_size(layer: Layer, size: float) -> Layer:
    return layer if size == layer.weight.size else replace(layer, weight=replace(layer.weight, size=size))


def _resumed(layer: Layer, previous: Layer, now: float) -> Layer:
    """A retimed layer, made smaller if it has to go faster. A gesture that has begun never grows again."""
    resumed = layer.resumed(previous, now)
    if isinstance(layer, GestureLayer | PlaybackLayer) and isinstance(resumed, ClipLayer):
        most = layer.weight.size if layer.abrupt or now <= previous.weight.rise else previous.weight.size
        return _sized_for_parameters(_with_size(resumed, min(most, possible_size(layer.clip, resumed.warp))))
    return resumed


def _sized_for_parameters(layer: Layer) -> Layer:
    """The layer, made smaller if changes of its parameters ask for more than a body can do in its time."""
    if isinstance(layer, ClipLayer) and layer.unit.ramps:
        with suppress(RealizerError):  # Then the kernel plays the clip as it was planned.
            changed = layer.clip.with_values({name: ramp.target for name, ramp in layer.unit.ramps.items()})
            return _with_size(layer, min(layer.weight.size, possible_size(changed, layer.warp)))
    return layer
