"""Making a movement smaller where there is no time for all of it."""

import numpy as np

from realizer.body.quaternion import Array
from realizer.motion import effort
from realizer.motion.keeping import kept_with_first
from realizer.motion.track import Track
from realizer.player.warp import Warp, cubic_at

_FRAME = 1 / 60
_MOST_FRAMES = 1200


def possible_size(track: Track, warp: Warp) -> float:
    """How much of its size a track can keep under this warp, with no hand or head going faster than it could."""
    if len(warp.times) == 1:
        return 1.0
    times = tuple(round(time - warp.times[0], 7) for time in warp.times)
    return _possible_size(track, times, tuple(warp.values), tuple(round(rate, 4) for rate in warp.rates))


@kept_with_first
def _possible_size(
    track: Track, times: tuple[float, ...], values: tuple[float, ...], rates: tuple[float, ...]
) -> float:
    """Most gestures play at the durations that they prefer, so the same question comes again and again."""
    first, last = times[0], times[-1]
    moments = np.arange(first, last + _FRAME / 4, max(_FRAME / 2, (last - first) / _MOST_FRAMES))
    moments = np.union1d(moments, times)[:, None] + [-_FRAME, 0, _FRAME]
    rows = cubic_at(moments, times, values, rates) * track.steps
    before = np.minimum(rows.astype(int), track.steps - 1)
    inside = (moments[:, 0] >= first) & (moments[:, 2] <= last) | (rates[0] == 0)

    def excess(table: Array) -> float:
        tips = table[before] + (table[before + 1] - table[before]) * (rows - before)[..., None, None]
        velocities = np.diff(tips, axis=1) / _FRAME
        speed = np.linalg.norm(velocities, axis=-1).max()
        acceleration = np.linalg.norm(np.diff(velocities[inside], axis=1), axis=-1).max(initial=0) / _FRAME
        return max(1.0, float(speed) / effort.TOP_SPEED, float(acceleration) / effort.TOP_ACCELERATION)

    size = 1 / excess(track.tips)
    # A smaller gesture has a straighter arm, on which the same turn of the shoulder carries the hand further.
    return size if size == 1 else size / excess(track.tips_at(size))
