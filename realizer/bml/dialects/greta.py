"""Greta: the Vienna draft's speech, with ids that repeat, times before the start, and `gretabml` descriptions."""

import re

from realizer.base.xml import Element, finite
from realizer.bml.dialects import greta_speech
from realizer.bml.dialects.context import Context
from realizer.bml.dialects.points import sync_attributes
from realizer.bml.dialects.tree import Node
from realizer.bml.dialects.vienna import has_bare_words
from realizer.bml.reference import Reference

_MOODS = ("social_attitude", "reaction_type", "reaction_duration")
_MANNER = {"SPC": "size", "TMP": "speed", "PWR": "power"}
"""Greta's run from -1 to 1 around 0, and ours around 1."""
_STAND_INS = {"shoulder": ("gesture", "SHRUG"), "laugh": ("faceLexeme", "LAUGHING")}
_WRAPPED = re.compile(r"\s*(before|after|at|around)\s*\((.*)\)\s*", re.IGNORECASE)


def is_greta(context: Context) -> bool:
    """Whether it has Greta's namespace, or something that only Greta writes."""
    root = context.root
    if "mindmakers.org" in context.namespace or root.has(*_MOODS) or root.get("composition").lower() == "blend":
        return True
    return any(node.name in _STAND_INS or (node.content and _has_own_content(node)) for node in context.behaviors())


def _has_own_content(node: Node) -> bool:
    return (has_bare_words(node) and node.has("language")) or any(
        child.name in ("boundary", "pitchaccent") or (child.name == "description" and _is_gretabml(child))
        for child in node.children()
    )


def translate(context: Context) -> None:
    """All that the Vienna draft lacks."""
    root = context.root
    root.rename(character="characterId")
    if root.get("composition").lower() == "blend":
        root.take("composition")
    for name in _MOODS:
        if root.get(name).lower() in ("none", "neutral"):
            root.take(name)
    context.ignore(root, *_MOODS)
    context.give_ids(to_repeats=True)
    _start_at_zero(context)
    for node in context.behaviors():
        _references(node, context)
        described = _take_description(node)
        if node.name == "speech":
            greta_speech.translate(node, context)
            continue
        if node.name in _STAND_INS:
            context.ignore(node, "side", "repetition", "amount", "lexeme")
            node.kind, node.attributes["lexeme"] = _STAND_INS[node.name]
        elif rewrite := _REWRITES.get(node.name):
            rewrite(node, described, context)
        for name, value in described.items():
            if name != "reference" and finite(value) != (1 if name == "intensity" else 0):
                context.warn_ignored(node.line, f"{name} on <{node.written}>")


def _is_gretabml(description: Node) -> bool:
    return description.get("type").lower().startswith("gretabml")


def _take_description(node: Node) -> dict[str, str]:
    """Its `reference`, `intensity` and expressivity."""
    found = dict.fromkeys(child for child in node.children("description") if _is_gretabml(child))
    values = (item for child in found for item in child.content)
    described = {item.name.removesuffix(".value"): item.text.strip() for item in values if isinstance(item, Element)}
    node.content = [item for item in node.content if not (isinstance(item, Node) and item in found)]
    return described


def _start_at_zero(context: Context) -> None:
    """A preparation may begin before the speech at 0 does. Then everything moves, and nothing is cut."""
    nodes = context.behaviors()
    times = [(node, key, finite(node.attributes[key])) for node in nodes for key in sync_attributes(node)]
    delay = -min((time for *_, time in times if time is not None), default=0)
    if delay <= 0:
        return
    for node, key, time in times:
        if time is not None:
            node.attributes[key] = Reference((), time + delay).exact
    for node in nodes:
        if not sync_attributes(node):
            node.put("start", delay)


def _references(node: Node, context: Context) -> None:
    for key in sync_attributes(node):
        wrapped = _WRAPPED.fullmatch(node.attributes[key])
        relation, reference = (wrapped[1].lower(), wrapped[2]) if wrapped else ("at", node.attributes[key])
        if ":" not in reference and reference.strip()[:1].isalpha():
            reference = f"{node.get('id')}:{reference.strip()}"
        node.attributes[key] = reference
        if relation in ("before", "after"):
            context.constrain(node, key, relation, node.attributes.pop(key))


def _take_number(described: dict[str, str], name: str, default: float) -> float:
    number = finite(described.pop(name, ""))
    return default if number is None else min(max(number, -1), 1)


def _arrive_by_end(node: Node, context: Context) -> None:
    """Greta makes a shift at its own pace, however late its end."""
    if node.has("start") and (end := node.take("end")):
        context.constrain(node, "end", "before", end)


def _gesture(node: Node, described: dict[str, str], context: Context) -> None:
    lexeme = node.take("lexeme")
    lexeme = described.get("reference") or lexeme
    if lexeme.lower().startswith("rest="):
        node.kind = "postureShift"
        node.add("pose", part="ARMS", lexeme=lexeme)
        _arrive_by_end(node, context)
        return
    node.put("lexeme", lexeme)
    for theirs, ours in _MANNER.items():
        if value := _take_number(described, theirs, 0):
            node.add("bmlt:parameter", name=ours, value=1 + value / 2)
    if _take_number(described, "REP", 0) >= 0.5:
        node.add("bmlt:parameter", name="repetition", value=2)


def _head(node: Node, described: dict[str, str], context: Context) -> None:
    lexeme = node.take("lexeme")
    node.put("lexeme", described.get("reference") or lexeme)
    node.put("amount", max(0, _take_number(described, "intensity", 1)) * (2 + _take_number(described, "SPC", 0)) / 4)
    if _take_number(described, "REP", 0) >= 0.5:
        node.put("repetition", 2)


def _face(node: Node, described: dict[str, str], context: Context) -> None:
    node.rename(attack="attackPeak", sustain="relax")
    context.ignore(node, "overshoot", "decay")


def _gaze(node: Node, described: dict[str, str], context: Context) -> None:
    node.put("target", "camera")
    if node.get("offsetDirection").upper() == "FRONT":
        node.take("offsetDirection")
        node.take("offsetAngle")
    context.ignore(node, "origin")
    if node.name == "gazeshift":
        _arrive_by_end(node, context)


def _torso(node: Node, described: dict[str, str], context: Context) -> None:
    node.kind, lexeme = "posture", node.take("lexeme")
    node.add("pose", part="WHOLEBODY", lexeme=described.get("reference") or lexeme)


_REWRITES = {"gesture": _gesture, "head": _head, "face": _face, "gaze": _gaze, "gazeshift": _gaze, "torso": _torso}
