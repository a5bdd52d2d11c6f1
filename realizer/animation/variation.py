"""What makes each gesture and expression of a character a little different from the last."""

from dataclasses import replace
from math import inf
from random import Random
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from realizer.animation.curves import Key, TimeWarp, WeightCurve
from realizer.animation.kernel.tables import Variation
from realizer.animation.layers import FaceLayer, GestureLayer, Level
from realizer.body import vector as vec
from realizer.body.easing import clamp, ramp, smooth_step
from realizer.body.face import SHAPES
from realizer.body.joints import SIDES
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.body.vector import Vector
from realizer.motion.clip import Clip, cached_on_clip
from realizer.motion.style import Style
from realizer.timing.unit import TimedUnit

OTHER_HAND = -1
"""The index of a layer that a unit gets for the arm which it has not claimed."""

_OTHER = {"l_arm": "r_arm", "r_arm": "l_arm"}
_CLOSE = (0.18, 0.36)
"""Over this range of a wrist's distance from the head, or from the other one, a gesture becomes free to vary [m]."""
_HURRIED, _UNHURRIED = (0.1, 0.3), (0.2, 0.4)
"""Over these ranges of a preparation's length [s], there is time to vary, and for joints to set out in turn."""
_OUT, _UP, _AHEAD, _SWEEP = (-0.04, 0.46), (-0.26, 0.3), (-0.2, 0.62), (-0.4, 0.3)
_TILT, _TWIST, _CURL = (-0.28, 0.1), (-0.4, 0.2), (-0.06, 0.18)
"""The ranges of the turns for a gesture that varies fully [rad]."""
_EXTENT, _BRISK = (-0.25, 0.32), (-0.06, 0.16)
"""The same for the shares by which its stroke is larger, and is behind at half its time."""
_STRENGTH, _LAG, _HOLD = (0.65, 0.95), (0.03, 0.07), (0.0, 0.5)
"""Of the other hand's part; how late that is [s]; and how long a hand waits for the next gesture [s]."""
_MOST_EXTENT = 1.35
_FOREARM = 0.25
_WIDEST, _HIGHEST = 0.155, -0.08
"""No variation takes a wrist much further out or up than this, from its shoulder [m]."""
_ADDED_SPEED = 0.2
"""The share by which the trunk's answer and the offsets may make a hand faster."""
_SIDES_OF_FACE = np.array(
    [[shape.endswith(side) and not shape.startswith("eyeBlink") for shape in SHAPES] for side in ("Left", "Right")]
)
_LIDS = [index for index, shape in enumerate(SHAPES) if shape.startswith("eyeBlink")]
_UNEVEN, _FADING, _FADING_TAKES = 0.18, 0.15, 1.5
"""One side of an expression is weaker by up to the first share. While it is held it loses the second, in seconds."""


class Choices(NamedTuple):
    """The choices for one unit, each from 0 to 1, and the style in which it began."""

    style: Style
    out: float
    up: float
    ahead: float
    tilt: float
    sweep: float
    brisk: float
    twist: float
    curl: float
    extent: float
    joins: float
    strength: float
    """Of the other hand, or of the weaker side of the face."""
    lag: float
    hold: float

    @property
    def hold_seconds(self) -> float:
        """The hand stays where it is for a gesture that begins within this time."""
        return _between(*_HOLD, self.hold)

    @property
    def added_speed(self) -> float:
        """The factor by which a hand may go faster than its clip says."""
        return 1 + _ADDED_SPEED * self.style.gain


class Chooser:
    """Makes the choices for each unit of one character. A unit that is retimed keeps its own."""

    def __init__(self, seed: str) -> None:
        self._random, self._chosen = Random(f"{seed} choices"), WeakKeyDictionary[TimedUnit, Choices | None]()
        self._place = [0.0, 0.0, 0.0]

    def of(self, unit: TimedUnit, style: Style) -> Choices | None:
        """None for one that is to play exactly as it is written."""
        if unit not in self._chosen:
            self._chosen[unit] = self._choose(style) if style.liveliness else None
        return self._chosen[unit]

    def _choose(self, style: Style) -> Choices:
        """A gesture's place is well away from the last one's, and more often at the edge of its range than inside."""
        chance = self._random.random
        self._place = [(share + 0.25 + 0.5 * chance()) % 1 for share in self._place]
        return Choices(style, *map(smooth_step, self._place), *(chance() for _ in Choices._fields[4:]))


def variation_of(layer: GestureLayer, choices: Choices, possible_size: float) -> Variation:
    """For a layer on an arm, whose clip could be `possible_size` times as large in its time."""
    clip, side, style, peak = layer.clip, int(layer.part == "r_arm"), choices.style, layer.keys["stroke"]
    preparation = layer.weight.risen - layer.weight.rise
    freedom = 0.0 if layer.aim or clip.contacts else _freedom(layer.whole or clip) * ramp(preparation, *_HURRIED)
    amount, grown = layer.variation * freedom * style.gain, (style.size - 1) * freedom * min(2 * layer.variation, 1.0)
    if layer.level is Level.OTHER_ARM:  # It is no exact mirror image.
        choices = choices._replace(up=0.3 + 0.4 * choices.up, curl=1 - choices.curl, tilt=1 - choices.tilt)
    wrist, hanging, reach, (wider, higher) = _reach(clip, side, peak)
    out = max(amount * min(style.size, 1.0) * _between(_OUT[0], wider, choices.out) + 0.2 * grown, _OUT[0])
    raised, ahead = (
        amount * _between(_UP[0], higher, choices.up) + 0.25 * grown,
        amount * _between(*_AHEAD, choices.ahead),
    )
    up, bend = 0.6 * raised + ahead, raised - 1.1 * ahead
    sweep = min(amount, 2.5 * (out - _OUT[0])) * _between(*_SWEEP, choices.sweep)  # Never in past the range.
    # A turn about the line to the stroke's place changes the direction of the stroke, and lifts the elbow.
    shoulder = vec.add((-up, out, 0.0), vec.scale(vec.normalize(reach), amount * _between(*_TILT, choices.tilt)))
    x, y, z = vec.add(vec.cross(shoulder, reach), (0.0, _FOREARM * bend, 0.0))
    extent = min((1 + amount * _between(*_EXTENT, choices.extent)) * (1 + grown), _MOST_EXTENT)
    if freedom:  # A stroke with no time yet may have to be as quick as a hand can be.
        room = max(possible_size, 1.0) if layer.times["stroke"] < inf else choices.added_speed
        extent = min(extent, room / choices.added_speed)
    return Variation(
        shoulder=shoulder,
        bend=bend,
        twist=amount * _between(*_TWIST, choices.twist),
        curl=amount * _between(*_CURL, choices.curl),
        sweep=sweep,
        extent=extent,
        peak=peak,
        stroke_at=layer.times[list(layer.keys)[-2]],
        looseness=min(2 * amount, style.gain),
        overlap=0.0 if layer.detour else min(style.gain, 1.0) * ramp(preparation, *_UNHURRIED),
        wrist=wrist,
        hanging=vec.subtract(hanging, (-x if side else x, y, z)),
    )


def strength_of(layer: GestureLayer, choices: Choices) -> float:
    """The most that its weight may be. In a mood of small movements, a beat stays nearer to where the hand rests."""
    if choices.style.size >= 1 or layer.aim or layer.clip.contacts:
        return layer.strength
    return layer.strength * (1 - 0.5 * layer.variation**2 * (1 - choices.style.size))


def varied_keys(keys: list[Key], layer: GestureLayer, choices: Choices) -> list[Key]:
    """The keys of its warp, with one more on the way to the first: a brisk stroke waits, and then goes quickly."""
    (start, first), (end, second), *_ = keys
    if not 0.15 < end - start < inf or layer.aim:
        return keys
    brisk = layer.variation * min(choices.style.gain, 1.0) * _between(*_BRISK, choices.brisk)
    share = clamp(0.5 - brisk - 0.3 * (choices.style.tempo - 1), 0.3, 0.62)
    return [keys[0], ((start + end) / 2, _between(first, second, share)), *keys[1:]]


def with_other_hand(layer: GestureLayer, choices: Choices) -> GestureLayer | None:
    """The mirror image that the other arm makes beneath its own gestures, a little late and a little weaker."""
    if choices.joins >= layer.other_hand * min(choices.style.gain * choices.style.size, 1.25):
        return None
    lag = _between(*_LAG, choices.lag)
    return replace(
        layer,
        level=Level.OTHER_ARM,
        index=OTHER_HAND,
        part=_OTHER[layer.part],
        clip=layer.clip.mirror,
        times={point: time + lag for point, time in layer.times.items()},
        strength=_between(*_STRENGTH, choices.strength),
    )


def lifelike(layer: FaceLayer, choices: Choices) -> FaceLayer:
    """An expression that has started, made uneven. It sets in quickly, fades a little when held, and goes slowly."""
    gain, weight, peak = min(choices.style.gain, 1.0), layer.weight, layer.peak
    weaker = _SIDES_OF_FACE[int(choices.out < 0.5)]
    shapes = layer.shapes * (1 - gain * _between(_UNEVEN / 2, _UNEVEN, choices.strength) * weaker)
    if not layer.overshoot and layer.level is Level.HELD and layer.shapes[_LIDS].max() < 0.5:
        peak = WeightCurve(weight.risen, weight.risen + _FADING_TAKES, weight.fall, weight.fallen, -gain * _FADING)
    rising, falling = _early(weight.rise, weight.risen, gain), _early(weight.fall, weight.fallen, gain)
    return replace(
        layer,
        shapes=shapes,
        weight=replace(weight, rising=rising, falling=falling),
        peak=replace(peak, falling=falling),
    )


def _early(start: float, end: float, gain: float) -> TimeWarp | None:
    """Progress that makes most of a change early. One that is quick already is left as it is."""
    if not 0.25 <= end - start < inf:
        return None
    return TimeWarp([(start, 0.0), (_between(start, end, 0.5 - 0.15 * gain), 0.5), (end, 1.0)], eased=False)


def _between(low: float, high: float, share: float) -> float:
    return low + share * (high - low)


class _Reach(NamedTuple):
    """Where a clip takes a wrist [m]."""

    path: Array
    hanging: Vector
    """Its place when the arm hangs."""
    at_peak: Vector
    """From the shoulder, as a left arm's."""
    room: tuple[float, float]
    """How far the arm can be turned outward, and raised, before the gesture is no longer a calm one [rad]."""


@cached_on_clip
def _reach(clip: Clip, side: int, peak: float) -> _Reach:
    skeleton, path = clip.skeleton, clip.tips[:, side]
    spokes = (path - skeleton.centre(f"{SIDES[side]}_shoulder")) * [-1 if side else 1, 1, 1]
    widest, highest, _ = spokes.max(axis=0).tolist()
    room = (
        clamp((_WIDEST - widest) / _FOREARM, 0.1, _OUT[1]),
        clamp((_HIGHEST - highest) / (2 * _FOREARM), 0.08, _UP[1]),
    )
    hanging = skeleton.centre(f"{SIDES[side]}_wrist")
    return _Reach(path, tuple(hanging.tolist()), tuple(spokes[clip.row(peak)].tolist()), room)


@cached_on_clip
def _freedom(clip: Clip) -> float:
    """From 0, for a gesture whose hand is close to the head or the other hand, or is overhead, to 1."""
    left, right = clip.tips[:, 0], clip.tips[:, 1]
    head = _head_of(clip.skeleton)
    nearest = min(float(np.linalg.norm(a - b, axis=1).min()) for a, b in ((left, right), (left, head), (right, head)))
    overhead = float(clip.tips[:, :2, 1].max() - head[1])  # There the shoulder is at the end of its range.
    return float(min(np.interp(nearest, _CLOSE, (0, 1)), np.interp(overhead, (0, _CLOSE[0]), (1, 0))))


def _head_of(skeleton: Skeleton) -> Array:
    return (skeleton.centre("l_eyeball_joint") + skeleton.centre("r_eyeball_joint")) / 2
