"""Making a movement smaller where there is no time for all of it."""

from math import sqrt

import numpy as np

from realizer.body.quaternion import Array
from realizer.motion import effort
from realizer.motion.clip import Clip
from realizer.motion.weak_cache import cached_on_first_argument
from realizer.player.warp import Warp, cubic_at

_FRAME = 1 / 60
_MOST_FRAMES = 1200
_DIFFERENCES = np.array([[-1, 1, 0], [0, -1, 1], np.array([1, -2, 1]) / _FRAME]) / _FRAME
"""From three places a frame apart to the two velocities between them, and the acceleration."""


def possible_size(clip: Clip, warp: Warp) -> float:
    """How much of its size a clip can keep under this warp, with no hand, head or joint going faster than it could."""
    if len(warp.times) == 1:
        return 1.0
    times = tuple(round(time - warp.times[0], 7) for time in warp.times)
    return _possible_size(clip, times, tuple(warp.values), tuple(round(rate, 4) for rate in warp.rates))


@cached_on_first_argument
def _possible_size(clip: Clip, times: tuple[float, ...], values: tuple[float, ...], rates: tuple[float, ...]) -> float:
    """Most gestures play at the durations that they prefer, so the same question comes again and again."""
    first, last = times[0], times[-1]
    moments = np.arange(first, last + _FRAME / 4, max(_FRAME / 2, (last - first) / _MOST_FRAMES))
    moments = np.concatenate([moments, times])[:, None] + [-_FRAME, 0, _FRAME]
    rows = cubic_at(moments, times, values, rates) * clip.steps
    before = np.minimum(rows.astype(int), clip.steps - 1)
    shares, inside = (rows - before)[..., None], (moments[:, 0] >= first) & (moments[:, 2] <= last) | (rates[0] == 0)

    def excess(table: Array) -> float:
        low, high = table.reshape(len(table), -1).take([before, before + 1], 0)
        changes = (_DIFFERENCES @ (low + (high - low) * shares)).reshape(len(rows), 3, -1, 3)
        squares = np.vecdot(changes, changes)
        speed, acceleration = sqrt(squares[:, :2].max()), sqrt(squares[inside, 2].max(initial=0))
        return max(1.0, speed / effort.TOP_SPEED, acceleration / effort.TOP_ACCELERATION)

    low, high = clip.turned.take([before, before + 1], 0)
    turn = np.diff(low + (high - low) * shares, axis=1).max(initial=0) / _FRAME
    size = 1 / max(excess(clip.tips), turn / effort.TOP_TURN)
    # A smaller gesture has a straighter arm, on which the same turn of the shoulder carries the hand further.
    return size if size == 1 else size / excess(clip.tips_at(size))
