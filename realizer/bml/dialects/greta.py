"""Greta's dialect: the Vienna draft with ids that repeat, times before the start, tones and `gretabml` descriptions."""

import re
from collections import defaultdict
from contextlib import suppress

from realizer.base.errors import RealizerError
from realizer.base.xml import Element, finite
from realizer.bml.dialects.spelling import sync_attributes
from realizer.bml.dialects.tree import Context, Node
from realizer.bml.dialects.vienna import has_bare_words
from realizer.bml.reference import Reference, parse_reference

_MOODS = ("social_attitude", "reaction_type", "reaction_duration")
_MANNER = {"SPC": "size", "TMP": "speed", "PWR": "power"}
"""Greta's run from -1 to 1 around 0, and ours around 1."""
_STAND_INS = {"shoulder": ("gesture", "SHRUG"), "laugh": ("faceLexeme", "LAUGHING")}
_WRAPPED = re.compile(r"\s*(before|after|at|around)\s*\((.*)\)\s*", re.IGNORECASE)

_LANGUAGES = {
    "english": "en",
    "french": "fr",
    "german": "de",
    "italian": "it",
    "spanish": "es",
    "dutch": "nl",
    "swedish": "sv",
    "polish": "pl",
}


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
    """Rewrite what only Greta has, which leaves a block of the Vienna draft."""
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
            _speech(node, context)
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
    """Remove a behavior's `gretabml` descriptions, and return their `reference`, `intensity` and expressivity."""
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


def _speech(node: Node, context: Context) -> None:
    """Turn boundaries and pitch accents into SSML, directly in the `<speech>` as the Vienna draft has it."""
    language = node.take("language")
    node.put("xml:lang", _LANGUAGES.get(language.lower(), language))
    context.ignore(node, "voice", "text", "ref")
    boundaries, accents = node.take_children("boundary"), node.take_children("pitchaccent")
    for mark in node.find("tm", "mark"):
        context.ignore(mark, "time")
    for voice in node.find("voice"):
        if not voice.get("name"):
            context.ignore(voice, *map(str.lower, voice.attributes))
    marks = {child.get("id") or child.get("name") for child in node.children("tm", "mark")}

    def point(tone: Node, name: str) -> Reference | None:
        with suppress(RealizerError):
            if (reference := parse_reference(tone.get(name))).path and reference.path[-1] in marks:
                return reference
        return None

    breaks: defaultdict[str, list[Node]] = defaultdict(list)
    opens: dict[str, tuple[Node, str]] = {}
    for tone in (*boundaries, *accents):
        start, end = point(tone, "start"), point(tone, "end")
        if start is None or (end is None and tone.name == "pitchaccent"):
            context.warn_ignored(tone.line, f"a <{tone.kind}> that is not tied to marks")
        elif tone.name == "boundary":
            breaks[start.path[-1]].append(_break(tone, start, end))
        elif end is not None:
            opens[start.path[-1]] = tone, end.path[-1]
    _insert_ssml(node, breaks, opens)


def _break(boundary: Node, start: Reference, end: Reference | None) -> Node:
    pause = Node("break", boundary.line)
    seconds = end.offset - start.offset if end and end.path == start.path else 0
    if (seconds := seconds or (finite(boundary.get("duration")) or 0) / 1000) > 0:
        pause.put("time", f"{seconds:.3f}s")
    return pause


def _insert_ssml(speech: Node, breaks: dict[str, list[Node]], opens: dict[str, tuple[Node, str]]) -> None:
    """Put each break after its mark, and the words from an accent's first mark to its last in an emphasis."""
    content, speech.content = speech.content, []
    into, closes = speech, None
    for item in content:
        if not isinstance(item, Node) or item.name not in ("tm", "mark"):
            (speech if isinstance(item, Node) and item.name == "description" else into).content.append(item)
            continue
        name = item.get("id") or item.get("name")
        if name == closes or name in opens:
            into = speech
        into.content += [item, *breaks.pop(name, ())]
        if name in opens:
            accent, closes = opens.pop(name)
            level = accent.get("level").lower()
            into = speech.add("emphasis", level=level if level in ("strong", "reduced", "none") else "moderate")
            into.line = accent.line
