"""How much of its size a clip can keep under a time warp, with no hand, head or joint going faster than it could."""

import math
from collections.abc import Sequence

from realizer.animation.curves import TimeWarp, spline_at
from realizer.base.jit.kernels import Kernel, compiled
from realizer.base.jit.structs import Array2, Array3
from realizer.body import vector as vec
from realizer.body.easing import interval_at
from realizer.body.vector import Vector
from realizer.motion.clip import Clip
from realizer.motion.effort import TOP_ACCELERATION, TOP_SPEED, TOP_TURN

_FRAME = 1 / 60
_MOST_MOMENTS = 1200
_LEAST_EXCESS = 0.2

_Place = tuple[int, float]
"""A row of a clip, and the share of the way to the next."""


def possible_size(clip: Clip, warp: TimeWarp) -> float:
    """From 0 to 5. Above 1, it could be made larger."""
    if len(warp.times) == 1:
        return 1 / _LEAST_EXCESS
    # Rounded, so that a gesture has the same size whenever it is played.
    keys = [round(time - warp.times[0], 7) for time in warp.times], warp.values, [round(r, 4) for r in warp.rates]
    size = 1 / max(excess_of_clip(clip.tips, clip.turned, *keys))
    # A smaller gesture has a straighter arm, on which the same turn of the shoulder carries the hand further.
    return size if size >= 1 else size / max(excess_of_clip(clip.tips_at(size), clip.turned, *keys)[0], 1.0)


@Kernel
def excess_of_clip(
    tips: Array3, turned: Array2, times: Sequence[float], values: Sequence[float], rates: Sequence[float]
) -> tuple[float, float]:
    """How many times too fast its tips go, and its joints. The keys of its warp begin at the time 0.

    It is looked at in every half frame and at every key, together with the frame before and the frame after.
    """
    last, steps, of_tips, of_joints = times[len(times) - 1], len(tips) - 1, _LEAST_EXCESS, _LEAST_EXCESS
    step = max(_FRAME / 2, last / _MOST_MOMENTS)
    even = math.ceil((last + _FRAME / 4) / step)
    for index in range(even + len(times)):
        time = index * step if index < even else times[index - even]
        before = interval_at(spline_at(times, values, rates, time - _FRAME) * steps, steps)
        now = interval_at(spline_at(times, values, rates, time) * steps, steps)
        after = interval_at(spline_at(times, values, rates, time + _FRAME) * steps, steps)
        # A clip that sets in at speed is not to blame for that acceleration.
        accelerates = rates[0] == 0 or (time - _FRAME >= 0 and time + _FRAME <= last)
        for tip in range(tips.shape[1]):
            way_in = vec.subtract(_tip(tips, now, tip), _tip(tips, before, tip))
            way_out = vec.subtract(_tip(tips, after, tip), _tip(tips, now, tip))
            of_tips = max(of_tips, max(vec.length(way_in), vec.length(way_out)) / _FRAME / TOP_SPEED)
            if accelerates:
                of_tips = max(of_tips, vec.length(vec.subtract(way_out, way_in)) / _FRAME**2 / TOP_ACCELERATION)
        for joint in range(turned.shape[1]):
            angle = _angle(turned, now, joint)
            turn = max(angle - _angle(turned, before, joint), _angle(turned, after, joint) - angle)
            of_joints = max(of_joints, turn / _FRAME / TOP_TURN)
    return of_tips, of_joints


@compiled
def _tip(tips: Array3, place: _Place, tip: int) -> Vector:
    row, share = place
    return vec.lerp(vec.get(tips[row], tip), vec.get(tips[row + 1], tip), share)


@compiled
def _angle(turned: Array2, place: _Place, joint: int) -> float:
    row, share = place
    return float(turned[row, joint] + share * (turned[row + 1, joint] - turned[row, joint]))
