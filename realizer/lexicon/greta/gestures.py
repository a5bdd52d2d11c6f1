"""A gesture of Greta's as key poses. As there, every arm is worked out as a left one, on our standard body."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product

import numpy as np
from lxml import etree
from lxml.builder import E

from realizer.base.limits import limits
from realizer.base.xml import Element
from realizer.body import quaternion as quat
from realizer.body.quaternion import Array, X, Y
from realizer.body.standard import STANDARD
from realizer.motion import effort
from realizer.motion.arm import Arm, Bones
from realizer.motion.keyposes import places

Shapes = Callable[[Element], str | None]
"""Our name for a `<handShape>`; None if the hand keeps its shape."""
Warn = Callable[[Element, str], None]

_AXES = {
    "horizontalLocation": {"XEP": 0.8, "XP": 0.5, "XC": 0.25, "XCC": 0.0, "XOppC": -0.25},
    "verticalLocation": {
        **{"YUpperEP": 1.2, "YUpperP": 0.9, "YUpperC": 0.6, "YCC": 0.25},
        **{"YLowerC": 0.0, "YLowerP": -0.3, "YLowerEP": -0.5},
    },
    "frontalLocation": {"ZNear": 0.4, "ZMiddle": 0.65, "ZFar": 0.95},
}
"""Arm lengths, from the body's midline at the height of the hanging elbow."""
_TOUCHED = {
    **{"skullbase": "cheek", "skulltop": "temple", "nose": "nose", "chin": "chin", "shoulder": "shoulder"},
    **{"chest": "chest", "belly": "belly", "hip": "hip", "hipwide": "hip", "thive": "lap", "knee": "knee"},
}
_WITH_FINGERS = ("cheek", "temple", "nose", "chin")
_HANDS = {"RIGHT": "RightHand", "LEFT": "LeftHand"}

_ARM = Arm.of(STANDARD, "l")
_LENGTH = _ARM.upper + _ARM.lower
_ORIGIN = _ARM.socket * [0, 1, 1] - _ARM.upper * Y
_SPACE = list(product(places.SIDEWAYS, places.HEIGHTS, places.DEPTHS))
_WIDE_OPEN = 1.0
"""From this `openness` on, the elbow is part of the gesture."""
_SHORTEST_HOLD = 0.2


@dataclass(frozen=True)
class _Hand:
    """One hand in one phase of a gesture. Positions are from `vt1` [m]."""

    wrist: Array = field(default_factory=lambda: _ARM.socket + _LENGTH * np.array([0.05, -0.95, 0.1]))
    on: str | None = None
    across: bool = False
    """Whether what it touches is on the other side of the body."""
    turn: Array = field(default_factory=quat.IDENTITY.copy)
    in_body_axes: bool = False
    shape: str = "soft"
    openness: float = 0.0

    @property
    def elbow(self) -> float:
        """Degrees. Greta's is pushed out by a spring, so this is an estimate."""
        return float(np.clip(12 + 28 * self.openness, 0, 80))

    @property
    def bones(self) -> Bones:
        return _ARM.reach(self.wrist, np.radians(np.array(self.elbow)), np.zeros(2))

    @property
    def orientation(self) -> Array:
        return self.turn if self.in_body_axes else quat.multiply(self.bones.forearm, self.turn)


def key_poses(gesture: Element, shapes: Shapes, warn: Warn, *, last_only: bool = False) -> etree._Element | None:
    """A gesture as `<KeyPoses>`, if it moves a hand. Its last pose is the stroke, held half as long as the way took."""
    phases = [dict(phase) for phase in _phases(gesture, shapes, warn) if phase]
    if not phases:
        return None
    if len(phases) > limits().keys_in_unit:
        raise gesture.error(f"a gesture may have at most {limits().keys_in_unit} phases")
    if last_only:
        del phases[:-1]
    root = E.KeyPoses(version="1", description=f"Greta's {gesture.string('category')} {gesture.string('id')}")
    lasts, before = 0.0, None
    for phase in phases:
        pose = E.Pose(*(E(_HANDS[side], _attributes(hand)) for side, hand in phase.items()))
        if before is not None:
            seconds = max(_seconds(before.get(side, hand), hand) for side, hand in phase.items())
            pose.set("after", f"{seconds:.2f}")
            lasts += seconds
        root.append(pose)
        before = phase
    root[-1].set("hold", f"{np.clip(lasts / 2, _SHORTEST_HOLD, 2):.2f}")
    return root


def _phases(gesture: Element, shapes: Shapes, warn: Warn) -> Iterator[dict[str, _Hand]]:
    """What a phase leaves out stays as it was."""
    hands: dict[str, _Hand] = {}
    for phase in gesture.children("phase"):
        for element in phase.children("hand"):
            side = element.choice("side", _HANDS)
            hands[side] = _read_hand(element, side, hands.get(side, _Hand()), shapes, warn)
        yield hands


def _read_hand(element: Element, side: str, hand: _Hand, shapes: Shapes, warn: Warn) -> _Hand:
    hand = replace(hand, openness=element.number("openness", 0.0))
    positions = ("symbolicPosition", "uniformPosition", "touchPosition")
    for child in element.children(*positions, "handShape", "wristOrientation", "trajectory"):
        match child.name:
            case "handShape":
                hand = replace(hand, shape=shapes(child) or hand.shape)
            case "wristOrientation":
                turn = np.clip([child.number(axis) for axis in "xyzw"], -2, 2) + 1e-12 * quat.IDENTITY
                turn = quat.normalize(turn if side == "LEFT" else quat.mirror(turn))
                hand = replace(hand, turn=turn, in_body_axes=child.flag("global", False))
            case "touchPosition":
                hand = _touching(child, side, hand, warn)
            case "trajectory":
                warn(child, "a trajectory is not converted; the hand takes the plain way")
            case _:
                hand = replace(hand, wrist=_ORIGIN + _LENGTH * _coordinates(child), on=None)
    return hand


def _coordinates(position: Element) -> Array:
    given = {child.name: child for child in position.children(*_AXES)}
    if missing := [axis for axis in _AXES if axis not in given]:
        raise position.error(f"<{position.name}> needs a <{missing[0]}>")
    if position.name == "uniformPosition":
        return np.clip([given[axis].number("value") for axis in _AXES], -3, 3)
    return np.array([values[given[axis].choice("value", values)] for axis, values in _AXES.items()])


def _touching(element: Element, side: str, hand: _Hand, warn: Warn) -> _Hand:
    name, _, letter = element.string("value").lower().partition("_")
    if name not in _TOUCHED:
        warn(element, f"we have no place '{name}' to touch; the hand stays where it was")
        return hand
    joint, point = places.locate(_TOUCHED[name], STANDARD)
    across = letter not in ("", side[0].lower())
    wrist = (STANDARD.centre(joint) + point - STANDARD.centre("vt1")) * [-1 if across else 1, 1, 1]
    return replace(hand, wrist=wrist, on=_TOUCHED[name], across=across)


def _attributes(hand: _Hand) -> dict[str, str]:
    if hand.on:
        place = {"on": hand.on, "with": "fingertips" if hand.on in _WITH_FINGERS else "palm"}
        offset = 2 * hand.across * hand.wrist * X
    else:  # The nearest named place, so that the rest is small and the gesture fits other bodies.
        offsets = hand.bones.at_wrist - _named_points()
        nearest = np.vecdot(offsets, offsets).argmin()
        place, offset = {"at": " ".join(_SPACE[nearest])}, offsets[nearest]
    metres = zip(("out", "up", "forward"), (offset / places.arm_scale(STANDARD)).round(2), strict=True)
    palm, fingers = (" ".join(f"{n + 0:g}" for n in quat.rotate(hand.orientation, -axis).round(2)) for axis in (X, Y))
    elbow = f"{hand.elbow:.0f}" if hand.openness >= _WIDE_OPEN else "free"
    moved = {name: f"{value:g}" for name, value in metres if value}
    return {**place, **moved, "shape": hand.shape, "palm": palm, "fingers": fingers, "elbow": elbow}


@cache
def _named_points() -> Array:
    return np.array([places.locate(words, STANDARD)[1] for words in _SPACE])


def _seconds(before: _Hand, after: _Hand) -> float:
    """Greta's law, with its TMP and PWR at 0; but no less than a hand needs."""
    way = float(np.linalg.norm(after.bones.at_wrist - before.bones.at_wrist))
    angle = 2 * math.acos(min(abs(float(before.orientation @ after.orientation)), 1))
    distance = max(way / _LENGTH, angle * math.pi / 4, 0.2 if before.shape != after.shape else 0.1)
    return max(0.09 + 0.54 * math.log2(1 + distance), effort.least_time(math.pi / 2 * way))
