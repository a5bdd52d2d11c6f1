"""Respelling names, values and sync points, such as `STROKE` or `stroke_start`, as BML 1.0 has them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache

from realizer.base.errors import RealizerError
from realizer.base.spellings import Spellings, folded
from realizer.base.xml import finite
from realizer.bml.dialects.tree import Context, Node
from realizer.bml.reference import Reference, parse_reference, seconds_in, split_unit
from realizer.bml.vocabulary import BEHAVIORS, BLOCK, FACE_POINTS, GESTURE_POINTS, HOLD_POINTS, PARTS, Attribute, Form

_FREE = Attribute()
_POINTING = Form(attributes={"ref": _FREE}, children=("sync",))
FORMS: Mapping[str, Form] = {
    **BEHAVIORS,
    **PARTS,
    **dict.fromkeys(("synchronize", "before", "after"), _POINTING),
    "required": Form(children=(*BEHAVIORS, "constraint", "required")),
    "bml": Form(attributes=BLOCK.attributes, children=(*BEHAVIORS, "constraint", "required")),
    "constraint": Form(children=("synchronize", "before", "after")),
    "description": Form(attributes={"priority": _FREE, "type": _FREE}),
    "text": Form(children=("sync",)),
    "sync": Form(attributes={"ref": _FREE}),
}
_AFTER = re.compile(r"(append|chunk)-after\s*\((.*)\)", re.IGNORECASE)
_EXTENSION = re.compile(r"^(ext|bml[at]):")

_standard = lru_cache(maxsize=256)(Spellings((*GESTURE_POINTS, *FACE_POINTS)).get)
"""The point of BML 1.0 that a name spells, if any."""
_EARLY, _LATE = ("ready", "strokeStart", "stroke"), ("strokeEnd", "relax")
_PLAIN = re.compile(r"[0-9.]+|\w+:[\w:]+([+-][0-9.]+)?")
_NEAREST: Mapping[tuple[str, ...], Mapping[str, str]] = {
    HOLD_POINTS: {"strokeStart": "ready", "stroke": "ready", "strokeEnd": "relax"},
    FACE_POINTS: {**dict.fromkeys(_EARLY, "attackPeak"), "strokeEnd": "relax"},
}
_OF_A_SHIFT = dict.fromkeys((*_EARLY, *_LATE), "end")
_OF_A_SPAN = dict.fromkeys(_EARLY, "start") | dict.fromkeys(_LATE, "end")


def respell(node: Node) -> None:
    """Spell a node and all below it as the vocabulary does. What is not in that stays, for the parser to tell of."""
    if node.kind not in FORMS:
        return
    form, names = FORMS[node.kind], _attributes_of(node.kind)
    for key in list(node.attributes):
        if key not in form.attributes and (name := names.get(_unmixed(key))) and name not in node.attributes:
            node.attributes[name] = node.attributes.pop(key)
    for name, text in node.attributes.items():
        if attribute := form.attributes.get(name):
            node.attributes[name] = _value(text, attribute)
    if node.kind == "synchronize" and "ref" in node.attributes:
        node.content.insert(0, Node("sync", node.line, {"ref": node.attributes.pop("ref")}))
    for child in node.children():
        child.kind = _children_of(node.kind).get(_unmixed(child.kind)) or child.kind
        respell(child)


def spell_out_composition(root: Node) -> None:
    """`APPEND-AFTER(a,b)` is Elckerlyc's way to write `bmla:appendAfter="a,b"`; so is CHUNK-AFTER."""
    if found := _AFTER.fullmatch(root.get("composition")):
        key = f"bmla:{found[1].lower()}After"
        root.take("composition")
        root.put(key, f"{found[2]} {root.take(key)}".strip())
    root.take("bmlt:allowexternalrefs")  # Any block may refer to another.


def _value(text: str, attribute: Attribute) -> str:
    if attribute.choices and text not in attribute.choices:
        return Spellings(attribute.choices).get(text.strip()) or text
    if attribute.range and (number := finite(text)) is not None:
        return f"{number:.0f}" if attribute.whole and number.is_integer() else text.strip().replace(",", ".")
    if attribute.is_time and (seconds := seconds_in(text)) is not None:
        return f"{seconds:.12g}"
    return text


@lru_cache(maxsize=512)
def _unmixed(name: str) -> str:
    """What is now BMLA was once BMLT, and people mix the extensions up."""
    return _EXTENSION.sub("+", folded(name))


def _table(names: Iterable[tuple[str, str]]) -> dict[str, str]:
    return {_unmixed(spelling): name for spelling, name in names}


@cache
def _attributes_of(kind: str) -> dict[str, str]:
    form = FORMS[kind]
    return _table([*form.aliases.items(), *((name, name) for name in ("id", *form.points, *form.attributes))])


@cache
def _children_of(kind: str) -> dict[str, str]:
    """An extension may also have lost its prefix. `<text>` alone is more likely a speech's that has strayed."""
    names = (*FORMS[kind].children, "description") if kind in BEHAVIORS else FORMS[kind].children
    bare = [(name.partition(":")[2], name) for name in names if ":" in name and name != "bmlt:text"]
    return _table([*bare, *((name, name) for name in names)])


def sync_attributes(node: Node) -> list[str]:
    """The names of a node's attributes that are sync points, as it spells them."""
    return [key for key in node.attributes if _standard(key)]


def respell_points(context: Context, *, all_have_seven: bool) -> None:
    """Respell sync points in attributes and references. In the older dialects all behaviors have a gesture's seven."""
    behaviors = context.behaviors()
    references = _References(context.root.get("id"), behaviors, all_have_seven=all_have_seven)
    if all_have_seven:
        for node in behaviors:
            _move_to_nearest(node, context)
    owners = {inner: node.get("id") for node in behaviors for inner in node.walk()}
    for node in context.root.walk():
        for key, text in node.attributes.items():
            is_reference = key == "ref" if node.kind in ("sync", "before", "after") else _standard(key)
            if is_reference:
                whole = references.with_owner(text, owners[node], key) if node in owners else text
                node.attributes[key] = references.respelled(whole)


def _move_to_nearest(node: Node, context: Context) -> None:
    others = _nearest(node)
    for key in sync_attributes(node):
        if (point := others.get(_standard(key) or "")) and point in node.attributes:
            context.ignore(node, key.lower())
        elif point:
            node.attributes[point] = node.attributes.pop(key)


def _nearest(node: Node) -> Mapping[str, str]:
    """For each of a gesture's seven points that the behavior lacks, the point that stands in."""
    points = BEHAVIORS[node.kind].points if node.kind in BEHAVIORS else GESTURE_POINTS
    if node.get("realizer:persistent") == "true":
        return {**_NEAREST[HOLD_POINTS], "strokeEnd": "ready"}
    if points in (GESTURE_POINTS, *_NEAREST):
        return _NEAREST.get(points, {})
    return _OF_A_SHIFT if node.kind.endswith("Shift") else _OF_A_SPAN


class _References:
    """Respells the sync references of one block, by the ids, points and marks of its behaviors."""

    def __init__(self, block: str, behaviors: Sequence[Node], *, all_have_seven: bool) -> None:
        self._block, self._nodes = block, {node.get("id"): node for node in reversed(behaviors)}
        self._nearest = {name: _nearest(node) for name, node in self._nodes.items()} if all_have_seven else {}
        self._ids = Spellings([*self._nodes, "bml"], str.lower)
        self._marks: dict[str, Spellings] = {}

    def with_owner(self, text: str, owner: str, tied: str) -> str:
        """`start+3` and `self:start+3` on the behavior `owner` are its own start; on that point itself, the block's."""
        bare = text.strip()
        if bare.lower().startswith("self:") and not self._ids.get("self"):
            bare = bare.partition(":")[2]
        elif ":" in bare or not bare[:1].isalpha():
            return text
        try:
            point = self._point(owner, parse_reference(f"{owner}:{bare}").path[-1])
        except RealizerError:
            return text
        if point == tied:
            return f"bml:{bare}" if point == "start" else text
        return f"{owner}:{bare}" if _standard(point) or self._marks_of(owner).get(point) else text

    def respelled(self, text: str) -> str:
        if self._is_mark_like_an_offset(text):
            text += "+0"
        try:
            written = parse_reference(text)
        except RealizerError:
            return text  # The parser tells of it.
        path = written.path and self._path(written.path[:-2], written.path[-2], written.path[-1])
        return text if path == written.path and _PLAIN.fullmatch(text) else Reference(path, written.offset).exact

    def _is_mark_like_an_offset(self, text: str) -> bool:
        """As in `say:pause-1s`; or `say:word-2`, if there is no point `word`."""
        if ":" not in text or not ("-" in text or "+" in text):
            return False
        name, mark = map(str.strip, text.split(":")[-2:])
        own = self._ids.get(name)
        if own is None or own not in self._nodes or not self._marks_of(own).get(mark):
            return False
        stem = re.sub(r"[+-][^+-]*$", "", mark)
        return split_unit(mark)[0] != mark or not (_standard(stem) or self._marks_of(own).get(stem))

    def _path(self, block: tuple[str, ...], name: str, point: str) -> tuple[str, ...]:
        own = self._ids.get(name) if block in ((), (self._block,)) else None
        if own is not None and own in self._nodes:
            point = self._point(own, point)
        elif own or (block != ("anticipators",) and folded(point) in ("strokestart", "strokeend", "attackpeak")):
            # Any other point of a behavior elsewhere may be a mark or an anticipator's, which are spelled as they like.
            point = _standard(point) or point
        return (*block, own or name, point)

    def _point(self, name: str, point: str) -> str:
        node = self._nodes[name]
        if node.kind in BEHAVIORS and point in BEHAVIORS[node.kind].points:
            return point
        standard = _standard(point) or point
        return self._marks_of(name).get(point) or self._nearest.get(name, {}).get(standard, standard)

    def _marks_of(self, name: str) -> Spellings:
        if name not in self._marks:
            inside = list(self._nodes[name].walk())
            marks = [node.get("id") for node in inside if node.kind == "sync"]
            marks += [node.get("name") for node in inside if node.name == "mark"]
            self._marks[name] = Spellings(marks, str.lower)
        return self._marks[name]
