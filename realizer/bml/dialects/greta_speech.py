"""Greta's speech. Its boundaries and pitch accents name marks; they become SSML at those places."""

from collections import defaultdict
from contextlib import suppress

from realizer.base.errors import RealizerError
from realizer.base.xml import finite
from realizer.bml.dialects.context import Context
from realizer.bml.dialects.tree import Node
from realizer.bml.reference import Reference, parse_reference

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
_LEVELS = {"strong": "strong", "reduced": "reduced", "none": "none"}


def translate(node: Node, context: Context) -> None:
    """Leaves words, marks and SSML directly inside, as the Vienna draft has them."""
    language = node.take("language")
    node.put("xml:lang", _LANGUAGES.get(language.lower(), language))
    context.ignore(node, "voice", "text", "ref")
    boundaries, accents = node.take_children("boundary"), node.take_children("pitchaccent")
    for mark in (child for child in node.walk() if child.name in ("tm", "mark")):
        context.ignore(mark, "time")
    for voice in (child for child in node.walk() if child.name == "voice" and not child.get("name")):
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
            into = speech.add("emphasis", level=_LEVELS.get(accent.get("level").lower(), "moderate"))
            into.line = accent.line
