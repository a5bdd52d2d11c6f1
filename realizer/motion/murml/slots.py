"""Reading what a `<static>` or a `<dynamic>` says of one slot, as the keys of a track."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.base.xml import Element
from realizer.bml.vocabulary import GESTURE_POINTS
from realizer.body import quaternion as quat
from realizer.body.quaternion import Array, Y, Z
from realizer.motion.murml import symbols
from realizer.motion.murml.faults import Faults
from realizer.motion.murml.tracks import LOCATION, Key, change_seconds, check_count, move_seconds, point_of

ReadValue = Callable[[str], Array]

_PATHS = ("linear", "curve", "chop")
_OF_A_PATH: Mapping[str, Callable[[str], object]] = {
    **dict.fromkeys(("start", "end"), symbols.location),
    **dict.fromkeys(("direction", "normal"), symbols.direction),
    **dict.fromkeys(("extent", "extension"), symbols.extent),
    "distance": symbols.distance,
    "shape": lambda text: symbols.CURVE_SHAPES[symbols.named("shape of a curve", text, symbols.CURVE_SHAPES)],
}
_USUAL_EXTENT, _USUAL_DISTANCE = 0.2, 0.2
_ON_A_CURVE = ((1 / 3, 0.4), (2 / 3, 0.6))
"""Its two inner points, each as a share of the straight way and one of the time."""
_SHORTEST = 0.1
"""A segment that changes nothing lasts this long [s]."""


def segments(elements: list[Element], slot: str, read: ReadValue, faults: Faults) -> list[Key]:
    """The keys of `<dynamicElement>`s. Each goes on from where the one before has ended."""
    keys: list[Key] = []
    for element in elements:
        faults.check_attributes(element, "type", "scope")
        with faults.leaving_out(element):
            is_curve = element.choice("type", _PATHS, _PATHS[0]) == "curve"
            check_count(len(keys) + len(values := list(_values(element, faults))))
            if not values:
                raise element.error("<dynamicElement> needs a <value>")
            if slot == LOCATION:
                _extend_path(keys, element, _by_role(values, faults), is_curve)
            else:
                _extend(keys, slot, values, read, faults)
    return keys


def _values(element: Element, faults: Faults) -> Iterator[Element]:
    for child in element:
        if child.name != "value":
            faults.add(child, f"in <dynamicElement>: {unknown('element', child.name, ['value'])}")
            continue
        faults.check_attributes(child, "type", "id", "name")
        yield child


def _role(value: Element) -> str:
    return (value.string("type", "") or value.string("id", "")).lower()


def _sync(value: Element, faults: Faults) -> str:
    """An `id` names a sync point, unless it stands in for `type`."""
    name = value.string("id", "")
    if name.lower() in _OF_A_PATH or (name in GESTURE_POINTS and name != "stroke"):
        return ""
    if name and not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        faults.add(value, f"the sync point '{name[:80]}' is left out: it needs a name of letters, digits and '_'")
        return ""
    return name


def _extend(keys: list[Key], slot: str, values: list[Element], read: ReadValue, faults: Faults) -> None:
    """An orientation, shape or gaze passes its values in turn."""
    for value in sorted(values, key=lambda value: {"start": 0, "end": 2}.get(_role(value), 1)):
        with faults.leaving_out(value):
            key = Key(0.0, read(value.string("name")), value.line, sync=_sync(value, faults))
            seconds = change_seconds(slot, keys[-1].value, key.value) if keys else 0.0
            if not keys:
                keys.append(key)
            elif seconds or key.sync or _role(value) != "start":
                keys.append(key._replace(time=keys[-1].time + max(seconds, _SHORTEST)))


def _by_role(values: list[Element], faults: Faults) -> dict[str, tuple[Array, str]]:
    """The values of one segment of a path, each with its sync point."""
    found = {}
    for value in values:
        with faults.leaving_out(value):
            if (role := symbols.named("type of value", _role(value), _OF_A_PATH)) in found:
                raise RealizerError(f"a <dynamicElement> has only one '{role}'")
            found[role] = np.asarray(_OF_A_PATH[role](value.string("name"))), _sync(value, faults)
    return found


def _extend_path(keys: list[Key], element: Element, values: Mapping[str, tuple[Array, str]], is_curve: bool) -> None:
    given, points = {role: value for role, (value, _) in values.items()}, {r: s for r, (_, s) in values.items() if s}
    if not keys:
        if (first := next((role for role in ("start", "end") if role in given), None)) is None:
            raise RealizerError('a path needs a <value type="start">')
        keys.append(Key(0.0, given.pop(first), element.line, sync=points.pop(first, "")))
        if given.keys().isdisjoint(("end", "direction")):
            return
    keys[-1] = keys[-1]._replace(sync=points.pop("start", keys[-1].sync))
    start, began = keys[-1].value, keys[-1].time
    assert start is not None
    if "end" not in given and "direction" not in given:
        raise RealizerError('a path needs a <value type="end"> or a <value type="direction">')
    end = given["end"] if "end" in given else _moved(start, given["direction"] * given.get("distance", _USUAL_DISTANCE))
    inner = _curve(start, end, given) if is_curve else []
    way = sum(math.hypot(*point_of(b - a)) for a, b in pairwise([start, *inner, end]))
    seconds = max(move_seconds(way), _SHORTEST)
    if is_curve and len(keys) > 1 and keys[-2].through:  # Two curves join to one.
        keys[-1] = keys[-1]._replace(through=True)
    keys += [Key(began + u * seconds, p, element.line, True) for p, (_, u) in zip(inner, _ON_A_CURVE, strict=False)]
    keys.append(Key(began + seconds, end, element.line, sync=next(iter(points.values()), "")))


def _curve(start: Array, end: Array, given: Mapping[str, Array]) -> list[Array]:
    size = given.get("extent", given.get("extension", _USUAL_EXTENT))
    x, _, z = way = point_of(end - start)
    aside = size * quat.cross(way, given.get("normal", Y if x or z else Z))
    signs = given.get("shape", symbols.CURVE_SHAPES["RightS"])
    return [_moved(start + u * (end - start), sign * aside) for (u, _), sign in zip(_ON_A_CURVE, signs, strict=True)]


def _moved(location: Array, offset: Array) -> Array:
    """The offset scales with the body as far as the location does."""
    is_in_words, nothing = location[:3].any(), np.zeros(3)
    return np.asarray(location + np.concatenate([offset, nothing] if is_in_words else [nothing, offset]))
