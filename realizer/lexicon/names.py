"""The lexicon by bare names, as tags in a text use them."""

from collections import defaultdict
from typing import NamedTuple

from realizer.lexicon.bindings import Bindings


class Meaning(NamedTuple):
    """A behavior that a name stands for."""

    kind: str
    """Its element; `stance` and `pose` stand for a posture with that inside."""
    attributes: dict[str, str]


def meanings_by_name(bindings: Bindings) -> dict[str, list[Meaning]]:
    """By lexeme in lower case. One that is a face and a posture, say, means both."""
    found = defaultdict(list)
    for kind in ("head", "gesture", "faceLexeme"):
        for name in {name.lower(): name for name in bindings.by_value(kind, "lexeme")}.values():
            found[name.lower()].append(Meaning(kind, {"lexeme": name}))
    parts = (key for entry in bindings.entries if entry.kind == "posture" for key in entry.constraints)
    postures: dict[str, Meaning] = {}
    for part in dict.fromkeys(parts):
        for name in bindings.by_value("posture", part):
            pose = Meaning("pose", {"part": part, "lexeme": name})
            postures.setdefault(name.lower(), Meaning("stance", {"type": name}) if part == "stance" else pose)
    for name, posture in postures.items():
        found[name].append(posture)
    return dict(found)
