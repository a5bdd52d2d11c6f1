"""The lexicon as plain data, for people, editors and language models."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from realizer.base.errors import RealizerError
from realizer.bml.vocabulary import BEHAVIORS, BLOCK, FACE_POINTS, GESTURE_POINTS, HOLD_POINTS, PARTS, SPAN_POINTS, Form
from realizer.lexicon.bindings import Binding
from realizer.lexicon.faces import action_units
from realizer.lexicon.lexicon import Lexicon
from realizer.motion import manner
from realizer.physics.controllers import CLASSES

Entry = dict[str, Any]


def catalogue(lexicon: Lexicon, voices: Mapping[str, str]) -> dict[str, list[Entry]]:
    """Lists by kind. Every entry has a `name`, a `description`, `parameters` and `syncPoints`."""
    library, bindings = lexicon.library, lexicon.bindings

    def bound(name: str, entry: Binding, points: Sequence[str]) -> Entry:
        if entry.source.name == "FaceUnit":
            return _entry(name, lexicon.description(entry), points)
        unit = lexicon.unit(entry)
        own = list(unit.keys) if entry.kind in ("gesture", "head") else points
        common = dict.fromkeys(manner.RANGES if entry.kind == "gesture" else (), 1.0)
        return _entry(name, lexicon.description(entry), own, common | dict(unit.parameters))

    def lexemes(kind: str, key: str, points: Sequence[str]) -> list[Entry]:
        entries = bindings.by_value(kind, key).items()  # The first may be a variant, such as one for both hands.
        return [bound(name, bindings.find(kind, {key: name}) or entry, points) for name, entry in entries]

    parts = bindings.posture_parts
    units = {}
    for name in library.names:
        with suppress(RealizerError):  # Whoever names it is told what is wrong.
            units[name] = library.unit(name)
    return {
        "gestures": lexemes("gesture", "lexeme", GESTURE_POINTS),
        "heads": lexemes("head", "lexeme", GESTURE_POINTS),
        "faces": lexemes("faceLexeme", "lexeme", FACE_POINTS),
        "actionUnits": [
            _entry(str(number), library.face_poses[name].description, FACE_POINTS)
            for number, name in action_units(library.face_poses).items()
        ],
        "postures": [pose | {"part": part} for part in parts for pose in lexemes("posture", part, HOLD_POINTS)],
        "moods": [_entry(name, mood.description, ()) for name, mood in lexicon.moods.items()],
        "motionUnits": [
            _entry(name, library.description(name), list(unit.keys), unit.parameters) for name, unit in units.items()
        ],
        "controllers": [
            *(_entry(name, form.description, SPAN_POINTS, form.numbers) for name, form in CLASSES.items()),
            *(
                _entry(name, library.controller(name).string("description", ""), SPAN_POINTS, controller.parameters)
                for name, controller in lexicon.controllers.items()
            ),
        ],
        "voices": [_entry(name, description, ()) for name, description in voices.items()],
        "elements": [_element(name, form) for name, form in {"bml": BLOCK, **BEHAVIORS, **PARTS}.items()],
    }


def _entry(name: str, description: str, points: Sequence[str], parameters: Mapping[str, float] = {}) -> Entry:
    return {"name": name, "description": description, "parameters": dict(parameters), "syncPoints": list(points)}


def _element(name: str, form: Form) -> Entry:
    attributes = {
        key: {"required": value.required, "default": value.default, "choices": list(value.choices)}
        for key, value in form.attributes.items()
    }
    more = {"behavior": name in BEHAVIORS, "attributes": attributes, "children": list(form.children)}
    return _entry(name, "", form.points) | more
