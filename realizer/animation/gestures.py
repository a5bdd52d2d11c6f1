"""The motor planner's rules for gestures: how one comes from wherever the hand is, holds, and hands over."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, takewhile
from math import inf

import numpy as np

from realizer.animation.curves import TimeWarp, WeightCurve, phase_at
from realizer.animation.layers import ClipLayer, GestureLayer, Layer, Level, PlaybackLayer
from realizer.animation.plan import AnimationPlan
from realizer.animation.postures import PostureLayer, held_pose, on_feet_in_posture, poses_of_postures
from realizer.animation.sizing import possible_size
from realizer.animation.variation import Choices, strength_of, variation_of, varied_keys
from realizer.body import vector as vec
from realizer.motion import effort
from realizer.motion.detour import detour
from realizer.timing.pegs import SECOND, micros
from realizer.timing.phases import share
from realizer.timing.unit import FOLLOW_THROUGH

_FROM_A_SWING = 0.35
"""The least time in which a gesture takes over a walker's arm, or gives it back [s]."""
_FOR_A_DETOUR = 0.6
"""With less time than this for its way [s], a hand makes less of a detour."""
_RELAXING = 1.6
"""How many times as long a retraction takes within a gesture unit."""
_SHORT = 0.8
"""With less than this share of the preparation that it prefers, a gesture leaves room for what a style adds."""
_OF_THE_STROKE = 0.7
"""The share of a stroke's top speed that may come together with that of a preparation."""
_FOLLOW_THROUGH = FOLLOW_THROUGH / SECOND


def cutting_in(layer: GestureLayer, playing: Sequence[Layer], now: float) -> GestureLayer:
    """A gesture with no `lead`. If the one before it has left it little time, it takes the end of that one's stroke."""
    if not layer.lead:
        return layer
    unit, times, peak = layer.unit, layer.times, layer.unit.peaks[0]
    others = (other for other in playing if isinstance(other, GestureLayer) and other.unit is not unit)
    ends = [_needed_until(other, layer) for other in others if other.level is Level.ARM and other.part in unit.parts]
    start = max(times["start"] - layer.lead, now, max((end for end in ends if end < times[peak]), default=inf))
    if start >= times["start"]:
        return replace(layer, lead=0.0)
    count = unit.places[peak]
    offsets = accumulate(share(unit.phases[:count], micros(times[peak] - start)), initial=0)
    earlier = {point: start + offset / SECOND for point, offset in zip(unit.points[:count], offsets, strict=False)}
    return replace(layer, lead=0.0, times={**times, **earlier}, cuts_in=True)


class GesturePlanning:
    """Gives one gesture a weight that rises and falls over what lies beneath, so the hand comes from wherever it is."""

    def __init__(
        self, layer: GestureLayer, playing: Sequence[Layer], place: int, plan: AnimationPlan, choices: Choices | None
    ) -> None:
        """The gesture has this `place` among the layers that are `playing`."""
        self._layer, self._choices, self._walks = layer, choices, plan.gait.is_active
        self._tempo = choices.style.tempo if choices else 1.0
        start, rest, earlier = layer.times["start"], plan.rest, playing[:place]
        self._clip, self._ground, self._postures = layer.planned or layer.clip, rest.rotations, []
        if any(isinstance(other, PostureLayer) for other in playing):
            self._ground, self._postures = held_pose(earlier, start, rest), poses_of_postures(playing, rest)
            if self._clip.moves_legs:
                self._clip = on_feet_in_posture(self._clip, earlier, start, rest)
        clips = [other for other in earlier if isinstance(other, ClipLayer)]
        self._beneath = [other for other in clips if other.part == layer.part and other.level is not Level.ADDED]
        self._rivals = [other for other in self._beneath if _has_a_say(other, layer)]

    def planned(self, coming: Iterable[Layer], unit_end: float) -> GestureLayer:
        """The layers that are `coming` begin after it, in their order. The hands stay up until `unit_end` [s]."""
        layer, choices, clip = self._layer, self._choices, self._clip
        keys = [(layer.times[point], key) for point, key in layer.keys.items()]
        eased = not (layer.whole and layer.whole.eases_itself)
        warp = TimeWarp(varied_keys(keys, layer, choices) if choices else keys, eased=eased, pace=layer.pace)
        possible = possible_size(layer.whole or clip, warp)
        rise, risen, size, way_in = self._preparation(possible)
        weight, around = WeightCurve(rise, risen, *self._retraction(size, coming, unit_end), size), None
        if self._postures and layer.part != "trunk":
            around = detour(clip, (self._row("strokeStart"), self._row("strokeEnd")), self._postures[-1][1])
            hurry = min(risen - rise, weight.fallen - weight.fall if weight.fall < inf else inf) / _FOR_A_DETOUR
            around = replace(around, turn=vec.scale(around.turn, hurry**2)) if around and hurry < 1 else around
        planned = layer.planned or layer.clip
        layer = replace(layer, clip=clip, planned=planned, weight=weight, warp=warp, detour=around, way_in=way_in)
        if choices and layer.part != "trunk":
            layer.varied = variation_of(layer, choices, possible)
        return layer

    def _preparation(self, possible: float) -> tuple[float, float, float, float]:
        """When the weight rises and has risen, to what size, and how far the hand goes meanwhile [m].

        If time is too short, the size stays under 1. The stroke by itself could be `possible` times as large.
        """
        layer, times, anchored = self._layer, self._layer.times, self._layer.unit.anchored
        rise = max([times["start"], *(_free_from(other, layer) for other in self._rivals)])
        way, deadline = self._distance("strokeStart", rise), times["stroke" if layer.aim else "strokeStart"]
        is_short = deadline - rise < _SHORT * layer.unit.preferred[0] / SECOND
        added_speed = self._choices.added_speed if self._choices and is_short else 1.0
        way *= added_speed
        size, takes = effort.farthest(deadline - rise) / max(way, 1e-9), effort.least_time(way)
        is_hurried = rise > times["start"] or "start" not in anchored
        if size < 1 and is_hurried and anchored.isdisjoint(("ready", "strokeStart")):
            # The hand gets into the stroke on its way, so that at least its peak is in place. The two speeds add up.
            peak = layer.unit.peaks[0]
            further = max(way, added_speed * self._distance(peak, rise))
            overlapping = 1 / (further / max(effort.farthest(times[peak] - rise), 1e-9) + _OF_THE_STROKE / possible)
            if overlapping > size or layer.aim:
                size, way, deadline, takes = overlapping, further, times[peak], times[peak] - rise
        risen = min(max(times["ready"], rise + takes), deadline)
        size = min(size, possible, strength_of(layer, self._choices) if self._choices else 1.0)
        if self._tempo > 1 and risen < inf:  # It waits, and then goes quickly.
            rise = max(rise, risen - max((risen - rise) / self._tempo, takes))
        return rise, max(risen, rise + _FROM_A_SWING) if self._walks else risen, size, size * way

    def _retraction(self, size: float, coming: Iterable[Layer], unit_end: float) -> tuple[float, float]:
        """When the weight falls, and has fallen."""
        layer, fall, end = self._layer, self._layer.times["relax"], self._layer.times["end"]
        takes = (end - fall) / min(self._tempo, 1.0) if end < inf else 0.0
        takes = max(takes, effort.least_time(size * self._distance("strokeEnd", fall)), self._walks * _FROM_A_SWING)
        waits = takes / 2
        if self._choices and fall < inf and layer.unit.anchored.isdisjoint(("relax", "end")):
            # With more to say, the hand only relaxes.
            waits, takes = self._choices.hold_seconds, max(takes, min(_RELAXING * takes, unit_end - fall))
        if successor := _successor(layer, coming, fall + waits):
            fall = max(fall, successor.times["ready"])  # The hand waits to be taken over, rather than dip first.
        for other in self._rivals:
            if needed_at := _needed_again(other, layer):  # It has cut into a long preparation, and must go in time.
                takes = max(takes, effort.least_time(size * self._distance("stroke", needed_at)))
                fall = min(fall, max(_free_from(layer, other), needed_at - takes))
        return fall, fall + takes

    def _row(self, point: str) -> int:
        return self._clip.row(self._layer.keys[point])

    def _distance(self, point: str, time: float) -> float:
        """The longest way between its pose at a sync point and what may lie beneath at `time` [m]."""
        clip, row, ground = self._clip, self._row(point), self._ground
        poses = [ground, *(pose for start, pose in self._postures if start <= time)]
        poses += [other.clip.over(ground, other.clip.row(phase_at(other.warp, time))) for other in self._beneath]
        shift = 0.0 if clip.shift is None else float(np.linalg.norm(clip.shift[row]))
        return shift + max(clip.travel(pose, row) for pose in poses)


def _has_a_say(beneath: ClipLayer, above: ClipLayer) -> bool:
    """Whether the one `above` has to let its stroke be seen."""
    return beneath.level is not Level.OTHER_ARM and not beneath.unit.gives_way_to(above.unit)


def _needed_until(early: GestureLayer, late: GestureLayer) -> float:
    """The earliest time at which the `late` one can cut in."""
    return _stroke(early)[1] if late.unit.gives_way_to(early.unit) else _peaks(early)[1]


def _stroke(layer: ClipLayer) -> tuple[float, float]:
    """From when to when it would have nothing laid over it."""
    if isinstance(layer, GestureLayer):
        return layer.times["strokeStart"], layer.times["strokeEnd"]
    return (layer.times["start"], layer.times["end"]) if isinstance(layer, PlaybackLayer) else (-inf, -inf)


def _peaks(layer: ClipLayer) -> tuple[float, float]:
    """The same, if there is no time for all of that."""
    if not isinstance(layer, GestureLayer):
        return _stroke(layer)
    first, last = layer.unit.peaks
    return layer.times[first], min(layer.times[last] + _FOLLOW_THROUGH, layer.times["strokeEnd"])


def _free_from(early: ClipLayer, late: ClipLayer) -> float:
    """When the `late` one can have the arm, if the `early` one is before it at all."""
    ends = _stroke(early)[1]
    if ends <= _stroke(late)[0] and ends < inf and not (isinstance(late, GestureLayer) and late.cuts_in):
        return ends
    ends = _peaks(early)[1]
    return ends if ends <= _peaks(late)[0] and ends < inf else -inf


def _needed_again(beneath: ClipLayer, above: ClipLayer) -> float | None:
    """When the one `beneath` must be seen, if its stroke comes after that of the one `above`."""
    for (begins, _), (_, ends) in ((_stroke(beneath), _stroke(above)), (_peaks(beneath), _peaks(above))):
        if ends <= begins < inf:
            return begins
    return None


def _successor(layer: GestureLayer, coming: Iterable[Layer], before: float) -> Layer | None:
    """The next gesture or playback on the same part, if it starts before this time."""
    for other in takewhile(lambda other: other.times["start"] - other.lead < before, coming):
        is_on_part = isinstance(other, GestureLayer | PlaybackLayer) and other.part == layer.part
        if is_on_part and other.level is not Level.OTHER_ARM and other.times["ready"] < inf:
            return other
    return None
