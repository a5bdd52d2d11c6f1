"""Acts that play a clip: a stroke between a preparation and a retraction, or a whole unit as it is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from operator import attrgetter

import numpy as np

from realizer.body.joints import LEGS
from realizer.body.skeleton import Rest
from realizer.motion import effort
from realizer.motion.clip import Clip
from realizer.motion.detour import Detour, detour
from realizer.motion.posture_change import Pose, on_feet_of
from realizer.motion.weak_cache import cached_on_first_argument
from realizer.player.cue import Setting, Times
from realizer.player.envelope import Envelope
from realizer.player.layers import Aim, ClipLayer, Level
from realizer.player.postures import lasting
from realizer.player.sizing import possible_size
from realizer.player.warp import Warp

_CATCHING_UP = 0.4
"""The body cannot be carried into a unit that lasts less than this [s], so that is made smaller."""
_FROM_A_SWING = 0.35
"""The least time in which a gesture takes over a walker's arm, or gives it back [s]."""


@dataclass(frozen=True, slots=True)
class Gesture:
    """A stroke. Preparation and retraction are its weight rising and falling over whatever lies below.

    So the hand comes from wherever it is, and goes to wherever it is wanted next. If time is too short
    for that, the weight stays under 1: the gesture is made smaller.
    """

    part: str
    clip: Clip
    keys: Mapping[str, float]
    """The canonical times of the points from `strokeStart` to `strokeEnd`."""
    pace: float
    """The canonical time that it likes to cover in a second."""
    aim: Aim | None = None
    eased: bool = True
    """Whether the stroke has to be brought up to speed and braked. That would spoil one with a rhythm of its own."""
    whole: Clip | None = None
    """What `clip` is a part of. A trunk that bends swings the arms, so the parts are made smaller together."""

    def layers(self, times: Times, setting: Setting) -> list[ClipLayer]:
        if self.clip.moves_legs and setting.postures:
            return replace(self, clip=self._in_posture(times["start"], setting))._layers(times, setting)
        return self._layers(times, setting)

    def _in_posture(self, time: float, setting: Setting) -> Clip:
        rest = held = Pose(setting.postures[0][1], np.zeros(3))
        for layer in sorted(lasting(setting.below), key=attrgetter("level")):
            if time < layer.weight.fall:
                held = held.after(layer.clip)
        return on_feet_of(self.clip, rest, held)

    def _layers(self, times: Times, setting: Setting) -> list[ClipLayer]:
        keys = ((times[point], time) for point, time in self.keys.items())
        warp = Warp(keys, eased=self.eased, pace=self.pace)
        stroke = times["strokeStart"], times["strokeEnd"]
        below = [layer for layer in setting.below if layer.part == self.part and layer.level != Level.ADDED]

        rise = max(
            [
                times["start"],
                *(layer.stroke[1] for layer in below if layer.stroke[1] <= stroke[0] and layer.stroke[1] < inf),
            ]
        )
        way_in = self._travel("strokeStart", setting, below, rise)
        latest = times["stroke" if self.aim else "strokeStart"]
        risen = min(max(times["ready"], rise + effort.least_time(way_in)), latest)
        size = min(1.0, effort.farthest(risen - rise) / max(way_in, 1e-9), possible_size(self.whole or self.clip, warp))

        fall, lasts = times["relax"], times["end"] - times["relax"] if times["end"] < inf else 0.0
        lasts = max(lasts, effort.least_time(size * self._travel("strokeEnd", setting, below, fall)))
        if setting.walks:
            risen, lasts = max(risen, rise + _FROM_A_SWING), max(lasts, _FROM_A_SWING)
        if heirs := [cue.times for cue in setting.upcoming(fall + lasts / 2) if cue.times["ready"] < inf]:
            fall = max(fall, heirs[0]["ready"])  # The hand waits to be taken over, rather than dip first.
        for layer in below:
            if inf > layer.stroke[0] >= stroke[1]:  # It has cut into a long preparation, and must be gone in time.
                fall = min(fall, max(stroke[1], layer.stroke[0] - lasts))

        level = Level.TRUNK if self.part == "trunk" else Level.ARM
        weight = Envelope(rise, risen, fall, fall + lasts, size)
        return [
            ClipLayer(
                level=level,
                weight=weight,
                clip=self.clip,
                warp=warp,
                part=self.part,
                stroke=stroke,
                aim=self.aim,
                detour=self._detour(setting),
            )
        ]

    def _detour(self, setting: Setting) -> Detour | None:
        if self.part == "trunk" or not setting.postures:
            return None
        rows = tuple(self.clip.row(self.keys[point]) for point in ("strokeStart", "strokeEnd"))
        return detour(self.clip, rows, setting.postures[-1][1])

    def _travel(self, point: str, setting: Setting, below: list[ClipLayer], time: float) -> float:
        """The longest way between its pose at `point` and what may lie below it at `time` [m]."""
        row = self.clip.row(self.keys[point])
        others = [layer.clip.over(setting.ground, layer.clip.row(layer.warp.at(time))) for layer in below]
        others += [pose for start, pose in setting.postures if start <= time]
        shift = 0.0 if self.clip.shift is None else float(np.linalg.norm(self.clip.shift[row]))
        return shift + max(self.clip.travel(pose, row) for pose in (setting.ground, *others))


@dataclass(frozen=True, slots=True)
class Playback:
    """A unit from its start to its end, in place of what lies below it or `added` to that."""

    part: str
    clip: Clip
    keys: Mapping[str, float]
    pace: float
    added: bool

    @property
    def abrupt(self) -> bool:
        """Whether the body has to be carried into it and out of it."""
        return not (self.added and self.clip.rests_at_ends)

    def layers(self, times: Times, setting: Setting) -> list[ClipLayer]:
        warp = Warp(((times[point], time) for point, time in self.keys.items()), eased=False, pace=self.pace)
        start, end = times["start"], times["end"]
        level = Level.ADDED if self.added else Level.TRUNK if self.part == "trunk" else Level.ARM
        brevity = min(1.0, (end - start) / _CATCHING_UP) if self.abrupt and start < inf else 1.0
        weight = Envelope(start, start, end, end, brevity**2 * possible_size(self.clip, warp))
        return [
            ClipLayer(
                level=level,
                weight=weight,
                clip=self.clip,
                warp=warp,
                part=self.part,
                stroke=(start, end),
                abrupt=self.abrupt,
            )
        ]


def time_to_unbend(layers: Sequence[ClipLayer], rest: Rest) -> float:
    """How long a walk needs to take the legs from these gestures, or to give them back [s]."""
    clips = (layer.clip for layer in layers if layer.level is Level.TRUNK and layer.clip.moves_legs)
    return max((_time_to_unbend(clip, rest) for clip in clips), default=0.0)


@cached_on_first_argument
def _time_to_unbend(clip: Clip, rest: Rest) -> float:
    legs = clip.only(LEGS)
    return effort.easy_time(max(legs.travel(rest.rotations, legs.row(phase)) for phase in np.linspace(0, 1, 9)))
