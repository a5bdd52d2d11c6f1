"""Sync points as they are written elsewhere: `stroke_start`, `STROKE`, or one that BML 1.0's behavior lacks."""

import re
from collections.abc import Mapping
from contextlib import suppress

from realizer.base.errors import RealizerError
from realizer.base.spellings import Spellings, folded
from realizer.bml.dialects.tree import Node
from realizer.bml.dialects.work import Work
from realizer.bml.reference import Reference, parse_reference
from realizer.bml.vocabulary import BEHAVIORS, FACE_POINTS, GESTURE_POINTS, HOLD_POINTS

_POINTS = Spellings((*GESTURE_POINTS, *FACE_POINTS))
_EARLY, _LATE = ("ready", "strokeStart", "stroke"), ("strokeEnd", "relax")
_PLAIN = re.compile(r"[0-9.]+|[\w:]+([+-][0-9.]+)?")
_NEAREST: Mapping[tuple[str, ...], Mapping[str, str]] = {
    HOLD_POINTS: {"strokeStart": "ready", "stroke": "ready", "strokeEnd": "relax"},
    FACE_POINTS: {**dict.fromkeys(_EARLY, "attackPeak"), "strokeEnd": "relax"},
}
_OF_A_SHIFT = dict.fromkeys((*_EARLY, *_LATE), "end")
_OF_A_SPAN = dict.fromkeys(_EARLY, "start") | dict.fromkeys(_LATE, "end")


def sync_attributes(node: Node) -> list[str]:
    """The names of those that it has, as it spells them."""
    return [key for key in node.attributes if _POINTS.get(key)]


def respell_points(work: Work, *, all_have_seven: bool) -> None:
    """In attributes and references. In the older dialects every behavior has the seven points of a gesture."""
    nodes = {node.get("id"): node for node in reversed(work.behaviors())}
    nearest = {name: _nearest(node) if all_have_seven else {} for name, node in nodes.items()}
    finder = _Finder(work.root.get("id"), nodes, nearest)
    for node in work.behaviors() if all_have_seven else ():
        others = _nearest(node)
        for key in sync_attributes(node):
            if (point := others.get(_POINTS.get(key) or "")) and point in node.attributes:
                work.ignore(node, key.lower())
            elif point:
                node.attributes[point] = node.attributes.pop(key)
    for node in work.root.walk():
        keys = ["ref"] if node.kind in ("sync", "before", "after") else sync_attributes(node)
        for key in (key for key in keys if key in node.attributes):
            with suppress(RealizerError):  # The parser tells of it.
                written = parse_reference(node.attributes[key])
                if (meant := finder.find(written)) != written or not _PLAIN.fullmatch(node.attributes[key]):
                    node.attributes[key] = meant.exact


def _nearest(node: Node) -> Mapping[str, str]:
    """For each of the seven that it lacks, the point that stands in."""
    points = BEHAVIORS[node.kind].points if node.kind in BEHAVIORS else GESTURE_POINTS
    if node.get("realizer:persistent") == "true":
        return {**_NEAREST[HOLD_POINTS], "strokeEnd": "ready"}
    if points in (GESTURE_POINTS, *_NEAREST):
        return _NEAREST.get(points, {})
    return _OF_A_SHIFT if node.kind.endswith("Shift") else _OF_A_SPAN


class _Finder:
    def __init__(self, block: str, nodes: Mapping[str, Node], nearest: Mapping[str, Mapping[str, str]]) -> None:
        self._block, self._nodes, self._nearest = block, nodes, nearest
        self._ids = Spellings([*nodes, "bml"], str.lower)
        self._marks: dict[str, Spellings] = {}

    def find(self, reference: Reference) -> Reference:
        if not reference.path:
            return reference
        *block, name, point = reference.path
        own = self._ids.get(name) if block in ([], [self._block]) else None
        if own is not None and own in self._nodes:
            if own not in self._marks:
                marks = (sync.get("id") for sync in self._nodes[own].walk() if sync.kind == "sync")
                self._marks[own] = Spellings(marks, str.lower)
            standard = _POINTS.get(point) or point
            is_own = standard in getattr(BEHAVIORS.get(self._nodes[own].kind), "points", ()) and standard == point
            point = point if is_own else self._marks[own].get(point) or self._nearest[own].get(standard, standard)
        elif own or (block != ["anticipators"] and folded(point) in ("strokestart", "strokeend", "attackpeak")):
            # Any other point of a stranger may be a mark or an anticipator's, which are spelled as they like.
            point = _POINTS.get(point) or point
        return Reference((*block, own or name, point), reference.offset)
