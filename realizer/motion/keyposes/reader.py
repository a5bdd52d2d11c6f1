"""Reading `<KeyPoses>` from XML, with an error at the line of whatever is wrong."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from realizer.base.errors import RealizerError, unknown
from realizer.base.limits import limits
from realizer.base.xml import Element, finite
from realizer.bml.vocabulary import GESTURE_POINTS
from realizer.body.unit import Durations, MotionUnit
from realizer.motion.keyposes import places
from realizer.motion.keyposes.poses import (
    DIRECTIONS,
    ELBOW,
    HAND_PARTS,
    HANDS,
    OFFSETS,
    OTHER_ARM,
    PARTS,
    TOUCHES,
    Hand,
    Pose,
    Triple,
    to_si,
)
from realizer.motion.keyposes.unit import KeyPoses

Shapes = Callable[[str], MotionUnit]
"""Finds a hand shape by its name."""

STILL_SECONDS = 0.3
"""How long a stroke of one pose lasts."""
_AFTER = 0.3
_SECONDS = (0.01, 60.0)
_SHORTEST, _LONGEST = 0.7, 1.6
_SPACE = (tuple(places.SIDEWAYS), places.HEIGHTS, places.DEPTHS)
_MEASURES = ("far out", "high", "far forward")
_USUAL_PLACE = ("side", "ribs", "ahead")
_USUAL_SHAPE = "soft"
_FREE = "free"
_PARALLEL = math.cos(math.radians(10))


def read_key_poses(root: Element, shapes: Shapes) -> KeyPoses:
    """The unit that `root` describes."""
    root.allow("version", "description")
    root.choice("version", ("1",))
    elements = list(_children(root, "Pose"))
    if not 0 < len(elements) <= limits().keys_in_unit:
        raise root.error(f"<KeyPoses> needs from 1 to {limits().keys_in_unit} <Pose> elements")
    poses: list[Pose] = []
    points: dict[str, float] = {}
    for element in elements:
        poses.append(_read_pose(element, poses[-1] if poses else None, shapes))
        for name in element.string("sync", "").split():
            points[_sync_name(name, points, element)] = poses[-1].time
        hold = _number(element, "hold", (0, _SECONDS[1]), 0.0)
        if poses[-1].through and (hold or element is elements[0] or element is elements[-1]):
            raise element.error('through="true" cannot be on the first pose, the last, or one with a hold')
        if hold and element is not elements[-1]:
            poses.append(replace(poses[-1], time=poses[-1].time + max(hold, _SECONDS[0])))
    points.setdefault("stroke", poses[-1].time)
    if len(poses) == 1:
        poses.append(replace(poses[0], time=STILL_SECONDS))
    if not (poses[-1].hands or poses[-1].parts):
        raise root.error(f"no <Pose> says anything; put in one of {', '.join([*HANDS, *PARTS])}")
    for hand in (hand for pose in poses for hand in pose.hands.values()):
        if hand.touch in OTHER_ARM and len(poses[-1].hands) < 2:
            raise RealizerError(
                f'touch="{hand.touch}" means that of the other arm, which no <Pose> places', line=hand.line
            )

    lasts = poses[-1].time
    inner = {name: time / lasts for name, time in points.items()}
    keys = {**dict.fromkeys(GESTURE_POINTS[:3], 0.0), **inner, **dict.fromkeys(GESTURE_POINTS[4:], 1.0)}
    parameters = {"size": 1.0} | ({"postStrokeHoldDuration": hold} if hold else {})
    return KeyPoses(stroke_durations(lasts), keys, parameters, _completed(poses))


def stroke_durations(seconds: float) -> Durations:
    """Those of key poses that take this long as they are written."""
    return Durations(seconds, _SHORTEST * seconds, _LONGEST * seconds)


def _children(element: Element, *allowed: str) -> list[Element]:
    if element.text.strip():
        raise element.error(f"<{element.name}> cannot hold the text '{element.text.strip()[:40]}'")
    return list(element.children(*allowed))


def _read_pose(element: Element, before: Pose | None, shapes: Shapes) -> Pose:
    element.allow("after", "hold", "through", "sync")
    if before is None and "after" in element.attributes:
        raise element.error("the first <Pose> cannot have 'after': the way to it is the preparation")
    time = 0.0 if before is None else before.time + _number(element, "after", _SECONDS, _AFTER)
    hands, parts = (dict(before.hands), dict(before.parts)) if before else ({}, {})
    seen: set[str] = set()
    for child in _children(element, *HANDS, *PARTS):
        _children(child)
        if child.name in seen:
            raise child.error(f"a <Pose> may have only one <{child.name}>")
        seen.add(child.name)
        if child.name in HANDS:
            hands |= {side: _read_hand(child, hands.get(side), shapes) for side in HANDS[child.name]}
            continue
        names, ranges = PARTS[child.name]
        child.allow(*ranges)
        for part in names:
            parts[part] = tuple(
                to_si(child.name, name, _number(child, name, ranges[name])) if name in child.attributes else old
                for name, old in zip(ranges, parts.get(part, [0.0] * len(ranges)), strict=True)
            )
    return Pose(time, element.flag("through", False), hands, parts, element.line)


def _read_hand(element: Element, before: Hand | None, shapes: Shapes) -> Hand:
    element.allow("at", "on", *OFFSETS, "with", "touch", "shape", "palm", "fingers", "elbow")
    given = element.attributes
    if "at" in given and "on" in given:
        raise element.error(f"<{element.name}> may have 'at' or 'on', but not both")
    if before is None and "at" not in given and "on" not in given:
        raise element.error(f"the first <{element.name}> needs a place: 'at' in gesture space, or 'on' the body")
    shape = before.shape if before and "shape" not in given else _shape(element, shapes)
    hand = before or Hand(_USUAL_PLACE, (0, 0, 0), "wrist", shape, None, None, None, element.line)
    if "at" in given:
        hand = replace(hand, place=_in_space(element), offset=(0, 0, 0), part="wrist", touch=None)
    if "on" in given:
        hand = replace(hand, place=element.choice("on", places.ON_BODY), offset=(0, 0, 0), part="palm", touch=None)
    out, up, forward = (_number(element, *item, old) for item, old in zip(OFFSETS.items(), hand.offset, strict=True))
    palm, fingers = _direction(element, "palm", hand.palm), _direction(element, "fingers", hand.fingers)
    if palm and fingers and abs(math.fsum(a * b for a, b in zip(palm, fingers, strict=True))) > _PARALLEL:
        raise element.error("palm and fingers lie along one line; what a pose leaves out stays as it was before")
    elbow = hand.elbow
    if "elbow" in given:
        elbow = None if element.string("elbow") == _FREE else math.radians(_number(element, "elbow", ELBOW))
    part = element.choice("with", HAND_PARTS, hand.part)
    touch = element.choice("touch", TOUCHES) if "touch" in given else hand.touch
    return Hand(hand.place, (out, up, forward), part, shape, palm, fingers, elbow, element.line, touch)


def _shape(element: Element, shapes: Shapes) -> MotionUnit:
    with element.locating_errors():
        return shapes(element.string("shape", _USUAL_SHAPE))


def _in_space(element: Element) -> tuple[str, str, str]:
    chosen: dict[int, str] = {}
    for word in element.string("at").lower().split():
        axis = next((axis for axis, choices in enumerate(_SPACE) if word in choices), None)
        if axis is None:
            hint = f'; a place on the body is written on="{word}"' if word in places.ON_BODY else ""
            raise element.error(f"in 'at': {unknown('word', word, (w for axis in _SPACE for w in axis))}{hint}")
        if axis in chosen:
            raise element.error(f"in 'at': '{chosen[axis]}' and '{word}' both say how {_MEASURES[axis]}")
        chosen[axis] = word
    sideways, height, depth = (chosen.get(axis, usual) for axis, usual in enumerate(_USUAL_PLACE))
    return sideways, height, depth


def _direction(element: Element, name: str, before: Triple | None) -> Triple | None:
    if name not in element.attributes:
        return before
    terms = element.string(name).lower().split()
    if terms == [_FREE]:
        return None
    vector = [number for number in map(finite, terms) if number is not None]
    if vector and not len(vector) == len(terms) == 3:
        raise element.error(f"'{name}' takes words, or three numbers: out, up and forward")
    if not vector:
        for term in terms:
            if term not in DIRECTIONS:
                raise element.error(f"in '{name}': {unknown('direction', term, DIRECTIONS)}")
        vector = [sum(DIRECTIONS[term][axis] for term in terms) for axis in range(3)]
    length = math.hypot(*vector)
    if not 1e-9 < length < math.inf:
        raise element.error(f'{name}="{element.string(name)[:80]}" points nowhere')
    return vector[0] / length, vector[1] / length, vector[2] / length


def _number(element: Element, name: str, ends: tuple[float, float], default: float | None = None) -> float:
    value = element.number(name, default)
    if not ends[0] <= value <= ends[1]:
        raise element.error(f'{name}="{value:g}" on <{element.name}> must lie from {ends[0]:g} to {ends[1]:g}')
    return value


def _sync_name(name: str, taken: Mapping[str, float], element: Element) -> str:
    if name in taken:
        raise element.error(f"the sync point '{name}' is named twice")
    if name != "stroke" and name in GESTURE_POINTS:
        raise element.error(f"'{name}' cannot be put on a pose: the stroke runs from the first pose to the last")
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise element.error(f"the sync point '{name[:80]}' needs a name of letters, digits and '_'")
    return name


def _completed(poses: list[Pose]) -> list[Pose]:
    """Until a pose first names it, a hand waits as it is named there, and any other part is at zero."""
    first = {side: hand for pose in reversed(poses) for side, hand in pose.hands.items()}
    zeros = {part: (0.0,) * len(values) for part, values in poses[-1].parts.items()}
    return [replace(pose, hands={**first, **pose.hands}, parts={**zeros, **pose.parts}) for pose in poses]
