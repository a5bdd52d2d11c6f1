"""SmartBody: the Vienna draft in an `<act>`, with `sbm:` extensions."""

import re
from itertools import islice
from pathlib import PurePosixPath

from realizer.base.limits import limits
from realizer.base.xml import finite
from realizer.bml.dialects.spelling import sync_attributes
from realizer.bml.dialects.tree import Context, Node
from realizer.bml.namespaces import CORE
from realizer.bml.reference import Reference

_UNMATCHED = ("saccade", "blend", "param", "sbm:states", "sbm:grab", "sbm:noise", "sbm:constraint", "sbm:panimation")
_OWN = ("animation", "body", "event", *_UNMATCHED)
_POLICIES = {"queue": "APPEND", "interrupt": "REPLACE"}
_JOINTS = {"BACK": "WAIST", "CHEST": "SHOULDER", "NECK": "NECK", "HEAD": "HEAD", "EYES": "EYES"}
"""The lowest first."""
_USUAL_ANGLE = 30
_PARAMETERS = {"speed": "speed", "prestroke_hold": "preStrokeHoldDuration", "poststroke_hold": "postStrokeHoldDuration"}


def unwrap_act(act: Node) -> tuple[Node, list[Node]]:
    """The one `<bml>` of an `<act>`, with the actor as its character; and what else is in there."""
    (root,) = act.take_children("bml")
    for participant in act.take_children("participant"):
        if participant.get("role").lower() in ("actor", ""):
            root.put("characterId", participant.get("id"))
    return root, act.children()


def is_smartbody(context: Context) -> bool:
    """Whether a block with no `<act>` is SmartBody's: it has `sbm:` extensions, or no id at all."""
    nodes = context.behaviors()
    if nodes and not context.namespace and not any(node.has("id") for node in (context.root, *nodes)):
        return True
    names = {name for node in nodes for name in (node.kind, *node.attributes)}
    return any(name.startswith("sbm:") for name in names) or any(node.name in _OWN for node in nodes)


def translate(context: Context) -> None:
    """Rewrite what only SmartBody has, which leaves a block of the Vienna draft."""
    context.give_ids()
    for node in context.behaviors():
        for key in sync_attributes(node):
            if sum_of_two := re.fullmatch(r"\s*([0-9.]+)\s*([+-])\s*([0-9.]+)\s*", node.attributes[key]):
                first, second = finite(sum_of_two[1]), finite(sum_of_two[2] + sum_of_two[3])
                if first is not None and second is not None:
                    node.attributes[key] = Reference((), first + second).exact
        name = node.name.removeprefix("sbm:")
        if node.name in _UNMATCHED or (name != node.name and name not in _REWRITES):
            context.drop(node)
            continue
        if name in _REWRITES:
            _REWRITES[name](node, context)
        context.ignore(node, "priority", *(key.lower() for key in node.attributes if key.startswith("sbm:")))
        for child in node.children():
            if child.kind.startswith("sbm:"):
                context.warn_ignored(child.line, f"<{child.kind}>")
        node.content = [item for item in node.content if not (isinstance(item, Node) and item.kind.startswith("sbm:"))]


def _speech(node: Node, context: Context) -> None:
    if node.get("policy").lower() in _POLICIES:
        context.root.put("composition", _POLICIES[node.take("policy").lower()])
    context.ignore(node, "policy")
    if recording := node.take("ref"):
        name = recording if PurePosixPath(recording).suffix else f"{recording}.wav"
        node.add("description", priority=2, type="audio").content = [Node("file", node.line, {"ref": name}).frozen()]


def _head(node: Node, context: Context) -> None:
    if node.get("type").upper() == "ORIENT":
        node.take("type")
        if not node.get("target"):
            node.put("lexeme", node.take("direction").upper())
        context.ignore(node, "direction", "angle")
    velocity, repeats = node.take_number("velocity"), finite(node.get("repeats")) or 1
    if velocity and velocity > 0 and not sync_attributes(node)[1:] and not node.has("end"):
        node.put("end", f"{node.get('id')}:start+{repeats / velocity:.6f}")


def _gaze(node: Node, context: Context) -> None:
    """It lasts, and turns the whole trunk; but a block that claims to be BML 1.0 keeps the defaults of that."""
    if context.namespace != CORE and not node.has("relax", "end"):
        node.kind = "gazeShift"
    node.put("target", node.take("target").partition(":")[0] or "camera")
    if joints := node.take("sbm:joint-range").upper().split():
        node.put("influence", next((ours for joint, ours in _JOINTS.items() if joint in joints), " ".join(joints)))
    node.put("influence", "" if context.namespace == CORE else "WAIST")
    angle = node.take_number("angle")
    if node.get("direction").upper().startswith("POLAR"):
        node.take("direction")
        if angle != 0:
            context.warn_ignored(node.line, 'direction="POLAR" on <gaze>')
    elif node.get("direction"):
        node.put("offsetDirection", node.take("direction").upper())
        node.put("offsetAngle", _USUAL_ANGLE if angle is None else angle)


def _gesture(node: Node, context: Context) -> None:
    """`lexeme` is the class, such as DEICTIC, and `type` the meaning."""
    node.kind, clip, meaning = "gesture", node.take("name"), node.get("type")
    if clip or meaning.upper() not in ("", "POINT", "LEXICALIZED", "GENERIC"):
        node.take("type")
        node.take("lexeme")
        node.put("lexeme", clip or meaning)
    for theirs, ours in _PARAMETERS.items():
        if value := node.take(theirs):
            node.add("bmlt:parameter", name=ours, value=value)
    context.ignore(node, "emotion")


def _body(node: Node, context: Context) -> None:
    node.kind = "postureShift"
    node.add("pose", part="ARMS", lexeme=node.take("posture") or node.take("name"))


def _event(node: Node, context: Context) -> None:
    """SmartBody would run the message as a command, or as Python. Here it is only told."""
    node.kind = "realizer:event"
    node.put("message", node.text)
    node.content = []


def _interrupt(node: Node, context: Context) -> None:
    node.kind = "bmla:interrupt"
    node.rename(act="target", stroke="start")
    context.ignore(node, "relax")


def _reach(node: Node, context: Context) -> None:
    if (action := node.take("sbm:action").lower()) == "point-at":
        node.kind = "pointing"
    else:
        context.drop(node, f'<sbm:reach sbm:action="{action[:40]}">')


def _locomotion(node: Node, context: Context) -> None:
    """A target is a list of names and of `x z` pairs. Each becomes a walk of its own; the last keeps the id."""
    words, places = iter(node.take("target").split()), []
    for word in islice(words, max(limits().behaviors_in_block + 1 - context.additions, 1)):  # More are refused anyway.
        places.append(word if finite(word) is None else f"{word},{next(words, '')}")
    if node.get("manner").lower().startswith("sbm:"):
        context.warn_ignored(node.line, f'manner="{node.take("manner")[:40]}" on <locomotion>')
    name, walks = node.take("id"), [node, *(context.add_after(node, "locomotion") for _ in places[1:])]
    for arrival in ("end", "facing", "proximity"):
        walks[-1].put(arrival, node.take(arrival))
    for number, (walk, place) in enumerate(zip(walks, places or [""], strict=True), 1):
        walk.put("id", name if walk is walks[-1] else f"{name}_{number}")
        walk.put("target", place)
        walk.put("manner", node.get("manner"))
        walk.put("speed", node.get("speed"))
        walk.put("start", f"{name}_{number - 1}:end" if number > 1 else "")


_REWRITES = {
    "speech": _speech,
    "head": _head,
    "gaze": _gaze,
    "gesture": _gesture,
    "animation": _gesture,
    "body": _body,
    "torso": _body,
    "event": _event,
    "interrupt": _interrupt,
    "reach": _reach,
    "locomotion": _locomotion,
}
