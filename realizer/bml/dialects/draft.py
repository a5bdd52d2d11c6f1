"""Draft 1.0, the dialect of Elckerlyc. The later dialects grew out of its forms, and end with this translation."""

from realizer.base.xml import finite
from realizer.bml.dialects.tree import Context, Node
from realizer.bml.namespaces import CORE

_INFLUENCES = ("LEGS", "WHOLE", "WAIST", "TORSO", "SHOULDER", "NECK", "HEAD", "EYES")
_ROTATIONS = {"X": "NOD", "Y": "SHAKE", "Z": "TILT"}
_BROWS = {"POINTUP": "OBLIQUE_BROWS", "POINTDOWN": "LOWER_BROWS"}
_MOUTHS = {"SMILE": "SMILE", "LAUGH": "LAUGHING", "PUCKER": "KISS", "FROWN": "LOWER_MOUTH_CORNERS"}
_LIMBS = {"UPPER": ("ARMS",), "LOWER": ("LEGS",), "WHOLE": ("ARMS", "LEGS")}
_FORM_OF_A_HAND = ("handshape", "trajectory", "palmdirection", "extendedfingerdirection", "twohanded", "amplitude")
_MARKS = {
    "gesture": ("type", "hand"),
    "head": ("action", "rotation", "orientation", "repeats"),
    "face": ("type", "lexeme"),
    "gaze": ("type", "modality", "dynamic"),
    "posture": ("stance", "shape", "part"),
    "locomotion": ("type",),
    "wait": ("event",),
}
"""The attributes that only the draft has."""
_UNMATCHED = ("lips", "emit")


def is_draft(context: Context) -> bool:
    """Whether any behavior has a form that BML 1.0 lacks. A block with none means the same in both."""
    return any(node.name in _UNMATCHED or node.has(*_MARKS.get(node.name, ())) for node in context.behaviors())


def means_to_persist(context: Context) -> bool:
    """Whether a block is surely of a draft. Bare words and `<face lexeme>` are also common slips in BML 1.0."""
    return context.namespace != CORE and any(
        node.name == "torso" or node.children("tm") or node.has("type", *set(_MARKS.get(node.name, ())) - {"lexeme"})
        for node in context.behaviors()
    )


def translate(context: Context) -> None:
    """Rewrite the behaviors of draft 1.0 as those of BML 1.0."""
    for node in context.behaviors():
        if node.name in _UNMATCHED:
            context.drop(node)
        elif rewrite := _REWRITES.get(node.name):
            rewrite(node, context)


def persist(context: Context) -> None:
    """Make each posture or gaze with no end last until another takes its place."""
    for node in context.behaviors():
        if node.name in ("posture", "gaze") and not node.has("relax", "end"):
            node.put("realizer:persistent", "true")


def _gesture(node: Node, context: Context) -> None:
    kind, hand = node.take("type"), node.take("hand").upper()
    node.put("mode", {"BOTH": "BOTH_HANDS", "LEFT": "LEFT_HAND", "RIGHT": "RIGHT_HAND"}.get(hand, hand))
    if kind.upper() == "GENERIC":
        context.drop(node, '<gesture type="GENERIC">')
        return
    if kind.upper() == "POINT":
        node.kind = "pointing"
    elif kind.upper() != "LEXICALIZED":
        node.put("lexeme", kind)
    context.ignore(node, *_FORM_OF_A_HAND)


def _head(node: Node, context: Context) -> None:
    node.take("action")
    rotation = node.take("rotation")
    node.put("lexeme", _ROTATIONS.get(rotation.upper(), rotation) or node.take("orientation"))
    if (repeats := node.take_number("repeats")) is not None:
        node.put("repetition", max(1, int(repeats + 0.5)))
    if node.get("target") and not node.get("lexeme"):
        node.kind = "headDirectionShift"
        context.ignore(node, "amount", "repetition")


def _face(node: Node, context: Context) -> None:
    kind = node.get("type").upper()
    if kind == "FACS":
        number, _, side = node.take("au").partition("_")
        node.kind = "ext:faceFacs"
        node.put("au", number)
        node.put("side", side.upper())
    elif kind in ("EYEBROWS", "EYELIDS", "MOUTH"):
        node.kind = "faceLexeme"
        node.put("lexeme", _nearest_face(node, kind))
        context.ignore(node, "side", "lid", "separation")
    elif node.get("lexeme"):
        node.kind = "faceLexeme"
    else:
        if kind:
            context.drop(node, f'<face type="{kind[:40]}">')
        return
    node.take("type")


def _nearest_face(node: Node, kind: str) -> str:
    shape = (node.take("eyebrow-shape") or node.take("mouth-shape") or node.take("shape")).upper()
    if kind == "MOUTH":
        return _MOUTHS.get(shape, "OPEN_MOUTH")
    if kind == "EYELIDS":
        separation = node.take_number("separation")
        return "WIDEN_EYES" if separation is not None and separation > 0.5 else "CLOSE_EYES"
    if (amount := finite(node.get("amount")) or 0) < 0:
        node.take("amount")
        node.put("amount", -amount)
    lexeme = _BROWS.get(shape, "LOWER_BROWS" if amount < 0 else "RAISE_BROWS")
    if lexeme != "OBLIQUE_BROWS" and node.get("side").upper() in ("LEFT", "RIGHT", "BOTH"):
        return lexeme.replace("BROWS", f"{node.take('side').upper()}_BROW").replace("BOTH_BROW", "BROWS")
    return lexeme


def _gaze(node: Node, context: Context) -> None:
    if node.get("type").upper() in ("AT", "GAZE"):
        node.take("type")
    parts = " ".join([node.take("modality"), *(child.text for child in node.take_children("modality"))]).split()
    node.put("influence", next((part for part in _INFLUENCES if part in map(str.upper, parts)), " ".join(parts)))
    node.rename(dynamic="bmlt:dynamic")
    context.ignore(node, "type", "polarangle")


def _posture(node: Node, context: Context) -> None:
    if stance := node.take("stance"):
        node.add("stance", type=stance.upper())
    shape, part = node.take("shape").upper(), node.take("part").upper() or "WHOLE"
    if not shape:
        return
    if part not in _LIMBS:
        context.warn_ignored(node.line, f'part="{part[:40]}" on <posture>')
    for limbs in _LIMBS.get(part, ()):
        node.add("pose", part=limbs, lexeme=f"{limbs}_{shape}")


def _locomotion(node: Node, context: Context) -> None:
    if node.take("type").upper() == "VECTOR":
        context.drop(node, '<locomotion type="VECTOR">')
    else:
        node.take("dynamic")  # A walk always follows its target.
        context.ignore(node, "velocity")


def _wait(node: Node, context: Context) -> None:
    context.ignore(node, "event", "no-event")


_REWRITES = {
    "gesture": _gesture,
    "head": _head,
    "face": _face,
    "gaze": _gaze,
    "gazeshift": _gaze,
    "posture": _posture,
    "locomotion": _locomotion,
    "wait": _wait,
}
