"""Acts that play a track: a stroke between a preparation and a retraction, or a whole unit as it is."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf

import numpy as np

from realizer.motion import effort
from realizer.motion.track import Track
from realizer.player.cue import Setting, Times
from realizer.player.layers import Aim, Level, TrackLayer
from realizer.player.warp import Envelope, Warp

_FRAME = 1 / 60
_MOST_FRAMES = 1200


@dataclass(frozen=True, slots=True)
class Gesture:
    """A stroke. Preparation and retraction are its weight rising and falling over whatever lies below.

    So the hand comes from wherever it is, and goes to wherever it is wanted next. If time is too short
    for that, the weight stays under 1: the gesture is made smaller.
    """

    part: str
    track: Track
    keys: Mapping[str, float]
    """The canonical times of the points from `strokeStart` to `strokeEnd`."""
    aim: Aim | None = None

    def layers(self, times: Times, setting: Setting) -> list[TrackLayer]:
        warp = Warp((times[point], time) for point, time in self.keys.items())
        stroke = times["strokeStart"], times["strokeEnd"]
        below = [layer for layer in setting.below if layer.part == self.part and layer.level != Level.ADDED]

        rise = max([times["start"], *(layer.stroke[1] for layer in below if layer.stroke[1] <= stroke[0])])
        way_in = self._travel("strokeStart", setting, below, rise)
        latest = times["stroke" if self.aim else "strokeStart"]
        risen = min(max(times["ready"], rise + effort.least_time(way_in)), latest)
        size = min(1.0, effort.farthest(risen - rise) / max(way_in, 1e-9), possible_size(self.track, warp))

        fall, lasts = times["relax"], times["end"] - times["relax"] if times["end"] < inf else 0.0
        lasts = max(lasts, effort.least_time(size * self._travel("strokeEnd", setting, below, fall)))
        for heir in (cue.times for cue in setting.upcoming):
            if heir["start"] < fall + lasts / 2:  # The hand waits to be taken over, rather than dip first.
                fall = max(fall, heir["ready"])
                break
        for layer in below:
            if layer.stroke[0] >= stroke[1]:  # It has cut into a long preparation, and must be gone in time.
                fall = min(fall, max(stroke[1], layer.stroke[0] - lasts))

        level = Level.TRUNK if self.part == "trunk" else Level.ARM
        weight = Envelope(rise, risen, fall, fall + lasts, size)
        return [
            TrackLayer(
                level=level,
                weight=weight,
                track=self.track,
                warp=warp,
                part=self.part,
                stroke=stroke,
                aim=self.aim,
            )
        ]

    def _travel(self, point: str, setting: Setting, below: list[TrackLayer], time: float) -> float:
        """The longest way between its pose at `point` and what may lie below it at `time` [m]."""
        row = self.track.row(self.keys[point])
        others = [layer.track.over(setting.ground, layer.track.row(layer.warp(time))) for layer in below]
        shift = 0.0 if self.track.shift is None else float(np.linalg.norm(self.track.shift[row]))
        return shift + max(effort.travel(pose, self.track.over(pose, row)) for pose in (setting.ground, *others))


@dataclass(frozen=True, slots=True)
class Playback:
    """A unit from its start to its end, in place of what lies below it or `added` to that."""

    part: str
    track: Track
    keys: Mapping[str, float]
    added: bool

    @property
    def abrupt(self) -> bool:
        """Whether the body has to be carried into it and out of it."""
        return not (self.added and self.track.rests_at_ends)

    def layers(self, times: Times, setting: Setting) -> list[TrackLayer]:
        warp = Warp(((times[point], time) for point, time in self.keys.items()), eased=False)
        start, end = times["start"], times["end"]
        level = Level.ADDED if self.added else Level.TRUNK if self.part == "trunk" else Level.ARM
        weight = Envelope(start, start, end, end, possible_size(self.track, warp))
        return [
            TrackLayer(
                level=level,
                weight=weight,
                track=self.track,
                warp=warp,
                part=self.part,
                stroke=(start, end),
                abrupt=self.abrupt,
            )
        ]


def possible_size(track: Track, warp: Warp) -> float:
    """How much of its size a track can keep under this warp, with no hand or head going faster than it could."""
    first, last = warp.times[0], warp.times[-1]
    if len(warp.times) == 1:
        return 1.0
    moments = np.arange(first, last + _FRAME / 4, max(_FRAME / 2, (last - first) / _MOST_FRAMES))
    moments = np.union1d(moments, warp.times)[:, None] + [-_FRAME, 0, _FRAME]
    rows = warp.at(moments) * (len(track.tips) - 1)
    before = np.minimum(rows.astype(int), len(track.tips) - 2)
    tips = track.tips[before] + (track.tips[before + 1] - track.tips[before]) * (rows - before)[..., None, None]
    velocities = np.diff(tips, axis=1) / _FRAME
    inside = (moments[:, 0] >= first) & (moments[:, 2] <= last) | (warp.rates[0] == 0)
    speed = np.linalg.norm(velocities, axis=-1).max()
    acceleration = np.linalg.norm(np.diff(velocities[inside], axis=1), axis=-1).max(initial=0) / _FRAME
    return 1 / max(1.0, float(speed) / effort.TOP_SPEED, float(acceleration) / effort.TOP_ACCELERATION)
