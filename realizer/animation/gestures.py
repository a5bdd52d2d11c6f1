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
from realizer.animation.variation import Manner, strength_of, variation_of, varied_keys
from realizer.motion import effort
from realizer.motion.detour import detour
from realizer.timing.pegs import SECOND, micros
from realizer.timing.phases import share
from realizer.timing.unit import FOLLOW_THROUGH

_FROM_A_SWING = 0.35
"""The least time in which a gesture takes over a walker's arm, or gives it back [s]."""
_RELAXING = 1.6
"""How many times as long a retraction takes within a gesture unit."""
_LONGEST_HOLD = 0.2
"""A lively hand stays where it is for a gesture that begins within this time [s]."""
_OF_THE_STROKE = 0.6
"""The share of a stroke's top speed that may come together with that of a preparation."""
_FOLLOW_THROUGH = FOLLOW_THROUGH / SECOND


def cutting_in(layer: GestureLayer, playing: Sequence[Layer], now: float) -> GestureLayer:
    """A gesture with no `lead`. If the one before it has left it little time, it takes the end of that one's stroke."""
    if not layer.lead:
        return layer
    unit, times, peak = layer.unit, layer.times, layer.unit.peaks[0]
    ends = []
    for other in playing:
        if isinstance(other, GestureLayer) and other.level is Level.ARM and other.part in unit.parts:
            is_kept = unit.behavior.automatic and not other.unit.behavior.automatic
            ends += [(_stroke if is_kept else _peaks)(other)[1]] if other.unit is not unit else []
    start = max(times["start"] - layer.lead, now, max((end for end in ends if end < times[peak]), default=inf))
    if start >= times["start"]:
        return replace(layer, lead=0.0)
    count = unit.places[peak]
    offsets = accumulate(share(unit.phases[:count], micros(times[peak] - start)), initial=0)
    earlier = {point: start + offset / SECOND for point, offset in zip(unit.points[:count], offsets, strict=False)}
    return replace(layer, lead=0.0, times={**times, **earlier}, cuts_in=True)


def planned_gesture(
    layer: GestureLayer,
    playing: Sequence[Layer],
    place: int,
    coming: Iterable[Layer],
    plan: AnimationPlan,
    manner: Manner | None,
    unit_end: float,
) -> GestureLayer:
    """The gesture with its weight rising and falling over what lies beneath, so the hand comes from wherever it is.

    If time is too short for that, the weight stays under 1: the gesture is made smaller. It has this `place` among
    the layers that are `playing`, and those that are `coming` begin after it, in their order. The hands stay up
    until `unit_end` [s].
    """
    times, rest, earlier = layer.times, plan.rest, playing[:place]
    clip = planned = layer.planned or layer.clip
    ground, postures = rest.rotations, []
    if any(isinstance(other, PostureLayer) for other in playing):
        ground, postures = held_pose(earlier, times["start"], rest), poses_of_postures(playing, rest)
        clip = on_feet_in_posture(clip, earlier, times["start"], rest) if clip.moves_legs else clip
    keys = [(times[point], key) for point, key in layer.keys.items()]
    warp = TimeWarp(
        varied_keys(keys, layer, manner) if manner else keys,
        eased=not (layer.whole and layer.whole.eases_itself),
        pace=layer.pace,
    )
    first_row, last_row = clip.row(layer.keys["strokeStart"]), clip.row(layer.keys["strokeEnd"])
    clips = [other for other in earlier if isinstance(other, ClipLayer)]
    beneath = [other for other in clips if other.part == layer.part and other.level is not Level.ADDED]
    rivals = [other for other in beneath if other.level is not Level.OTHER_ARM]
    tempo, added_speed = (manner.style.tempo, manner.added_speed) if manner else (1.0, 1.0)

    def distance(row: int, time: float) -> float:
        """The longest way between this row and what may lie beneath at `time` [m]."""
        poses = [ground, *(pose for start, pose in postures if start <= time)]
        poses += [other.clip.over(ground, other.clip.row(phase_at(other.warp, time))) for other in beneath]
        shift = 0.0 if clip.shift is None else float(np.linalg.norm(clip.shift[row]))
        return added_speed * (shift + max(clip.travel(pose, row) for pose in poses))

    rise = max([times["start"], *(_free_from(other, layer) for other in rivals)])
    possible = possible_size(layer.whole or clip, warp)
    way_in, deadline = distance(first_row, rise), times["stroke" if layer.aim else "strokeStart"]
    size, takes = effort.farthest(deadline - rise) / max(way_in, 1e-9), effort.least_time(way_in)
    is_hurried = rise > times["start"] or "start" not in layer.unit.anchored
    if size < 1 and is_hurried and layer.unit.anchored.isdisjoint(("ready", "strokeStart")):
        # The hand gets into the stroke on its way, so that at least its peak is in place. The two speeds add up.
        peak = layer.unit.peaks[0]
        further = max(way_in, distance(clip.row(layer.keys[peak]), rise))
        overlapping = 1 / (further / max(effort.farthest(times[peak] - rise), 1e-9) + _OF_THE_STROKE / possible)
        if overlapping > size or layer.aim:
            size, way_in, deadline, takes = overlapping, further, times[peak], times[peak] - rise
    risen = min(max(times["ready"], rise + takes), deadline)
    size = min(size, possible, strength_of(layer, manner) if manner else 1.0)
    if tempo > 1 and risen < inf:  # It waits, and then goes quickly.
        rise = max(rise, risen - max((risen - rise) / tempo, takes))

    fall = times["relax"]
    retraction = (times["end"] - fall) / min(tempo, 1.0) if times["end"] < inf else 0.0
    retraction = max(retraction, effort.least_time(size * distance(last_row, fall)))
    if plan.gait.is_active:
        risen, retraction = max(risen, rise + _FROM_A_SWING), max(retraction, _FROM_A_SWING)
    may_hold = manner and layer.unit.anchored.isdisjoint(("relax", "end"))
    if may_hold and fall < inf:  # With more to say, the hand only relaxes.
        retraction = max(retraction, min(_RELAXING * retraction, unit_end - fall))
    if successor := _successor(layer, coming, fall + (_LONGEST_HOLD if may_hold else retraction / 2)):
        fall = max(fall, successor.times["ready"])  # The hand waits to be taken over, rather than dip first.
    for other in rivals:
        if needed_at := _needed_again(other, layer):  # It has cut into a long preparation, and must be gone in time.
            farthest = distance(clip.row(layer.keys["stroke"]), needed_at)
            retraction = max(retraction, effort.least_time(size * farthest))
            fall = min(fall, max(_free_from(layer, other), needed_at - retraction))

    weight = WeightCurve(rise, risen, fall, fall + retraction, size)
    around = detour(clip, (first_row, last_row), postures[-1][1]) if postures and layer.part != "trunk" else None
    layer = replace(layer, clip=clip, planned=planned, weight=weight, warp=warp, detour=around, way_in=size * way_in)
    if manner and layer.part != "trunk":
        layer.varied = variation_of(layer, manner, possible)
    return layer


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
