"""Everything that a character can do: the shipped library and bindings, with the user's laid over them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.base.files import data_folder
from realizer.base.xml import Element, finite, read_xml_file
from realizer.bml.namespaces import MURML_ROOT
from realizer.body.quaternion import Array
from realizer.body.unit import MotionUnit
from realizer.lexicon.bindings import (
    COMPOUND,
    CONTROLLER,
    FACE_FRAMES,
    IN_MURML,
    MOTION,
    ROOTS,
    Binding,
    Bindings,
    read_aliases,
    read_bindings,
)
from realizer.lexicon.faces import face_unit
from realizer.lexicon.library import RESOURCES, Folder, Library, MissingError
from realizer.lexicon.mood_binding import MOOD_ROOT, read_moods
from realizer.lexicon.rules import RuleSet, read_rule
from realizer.lexicon.spelling import respelled
from realizer.lexicon.text import TEXT_ROOT, TextBinding
from realizer.lexicon.visemes import VISEME_ROOTS, bound_visemes
from realizer.motion.murml.unit import FaceFrames, face_of
from realizer.motion.style import Mood
from realizer.physics.controllers import Controller, SimpleController, read_compound

BINDING_ROOTS = (*ROOTS, *VISEME_ROOTS, TEXT_ROOT, MOOD_ROOT)


class Meaning(NamedTuple):
    """A behavior that a tag in a text stands for."""

    kind: str
    """Its element; `stance` and `pose` stand for a posture with that inside."""
    attributes: dict[str, str]


def _meanings_by_name(bindings: Bindings) -> dict[str, list[Meaning]]:
    """What each lexeme means as a tag, by its name in lower case. One that is a face and a posture means both."""
    found = defaultdict(list)
    for kind in ("head", "gesture", "faceLexeme"):
        for name in {name.lower(): name for name in bindings.by_value(kind, "lexeme")}.values():
            found[name.lower()].append(Meaning(kind, {"lexeme": name}))
    postures: dict[str, Meaning] = {}
    for part in bindings.posture_parts:
        for name in bindings.by_value("posture", part):
            pose = Meaning("pose", {"part": part, "lexeme": name})
            postures.setdefault(name.lower(), Meaning("stance", {"type": name}) if part == "stance" else pose)
    for name, posture in postures.items():
        found[name].append(posture)
    return dict(found)


class Lexicon:
    """A library of units with the bindings to them. Making one checks every binding; it never changes afterwards."""

    def __init__(
        self, units: Sequence[Folder] = (), bindings: Sequence[Folder] = (), user_units: Mapping[str, MotionUnit] = {}
    ) -> None:
        self.library = Library((_shipped("motion_units"), *units), user_units)
        if units or bindings or user_units:
            self.library.share(shipped_lexicon().library)
        self.controllers = {name: read_compound(root) for name, root in self.library.controllers.items()}
        documents = [root for folder in (*reversed(bindings), _shipped("bindings")) for root in folder.values()]
        others = [root for root in documents if root.name not in (*VISEME_ROOTS, TEXT_ROOT, MOOD_ROOT)]
        self.text = TextBinding(texts := [root for root in documents if root.name == TEXT_ROOT])
        self.rules = RuleSet([read_rule(element) for element in root if element.name == "Rule"] for root in texts)
        entries = (entry for root in others for entry in self.checked(read_bindings(root)))
        self.bindings = Bindings(entries, self.text.signs, (alias for root in others for alias in read_aliases(root)))
        self.meanings = _meanings_by_name(self.bindings)
        self._check_lexemes(self.text)
        self.visemes = bound_visemes((root for root in documents if root.name in VISEME_ROOTS), self.library)
        """(15, 52): each viseme as face weights."""
        moods = (mood for root in documents if root.name == MOOD_ROOT for mood in self.moods_in(root))
        self.moods: dict[str, Mood] = {}
        for mood in moods:
            self.moods.setdefault(mood.name, mood)

    def mood(self, name: str) -> Mood:
        """The one of this name, letter case aside."""
        if (mood := self.moods.get(name.strip().lower())) is None:
            raise RealizerError(unknown("mood", name, sorted(self.moods)))
        return mood

    def moods_in(self, root: Element) -> list[Mood]:
        """Those of a `<moodbinding>`."""
        return read_moods(root, self.library, self.expression)

    def expression(self, lexeme: str) -> Array:
        """The weights of a face lexeme, at an `amount` of 1."""
        attributes = {"lexeme": lexeme, "amount": "1"}
        return self.face(self.bindings.require("faceLexeme", attributes, "lexeme", "face lexeme"), attributes)

    def checked(self, entries: Iterable[Binding]) -> list[Binding]:
        """These entries, with a `fault` for a file of Elckerlyc's that is not there, and for MURML that cannot be used.

        Any other fault is raised.
        """
        checked = []
        for entry in entries:
            is_murml = entry.source.string("type").upper() == IN_MURML
            try:
                if not entry.fault:
                    entry = replace(entry, inline=self._inline(entry.source)) if is_murml and not entry.unit else entry
                    self.description(entry)
            except RealizerError as error:
                placed = error if error.file else entry.source.error(error.message)
                if not (is_murml or (isinstance(error, MissingError) and entry.unit.startswith(RESOURCES))):
                    raise placed from None
                entry = replace(entry, fault=placed)
            checked.append(entry)
        return checked

    def _inline(self, element: Element) -> MotionUnit:
        if not any(child.name.lower() == MURML_ROOT for child in element):
            raise element.error(f"<{element.name}> needs a file, or a <{MURML_ROOT}> inside it")
        return self.library.read(respelled(replace(element, name=MURML_ROOT, attributes={})))

    def unit(self, entry: Binding) -> MotionUnit:
        """The motion unit of an entry."""
        return entry.inline or self.library.unit(entry.unit)

    def check_tags(self, text: TextBinding) -> None:
        """Raise if a text binding names something that is no lexeme, or has a faulty phrase."""
        self._check_lexemes(text)
        RuleSet([text.rules, *self.rules.bindings])

    def _check_lexemes(self, text: TextBinding) -> None:
        for tag, element in text.uses:
            if tag.lower() not in self.meanings:
                raise element.error(unknown("tag", tag, self.meanings))

    def description(self, entry: Binding) -> str:
        """What the unit of `entry` is said to be. Raises if there is no such unit, or it cannot be read."""
        if entry.type == MOTION:
            self.unit(entry)
            return "" if entry.inline else self.library.description(entry.unit)
        if entry.type == "FacePose":
            return self.library.face_pose(entry.unit).description
        if entry.type == COMPOUND:
            return self.library.controller(entry.unit).string("description", "")
        if entry.type == FACE_FRAMES or (entry.type != CONTROLLER and set(entry.mapped.values()) <= {"intensity"}):
            self.face(entry, {})
        return ""

    def controller(self, entry: Binding, parameters: Mapping[str, str]) -> Controller:
        """What an entry of `Bindings.controllers` stands for, with these parameters."""
        if entry.type == COMPOUND:
            return read_compound(self.library.controller(entry.unit), parameters)
        return Controller((SimpleController.of(entry.unit, parameters),))

    def face(self, entry: Binding, attributes: Mapping[str, str]) -> Array:
        """The weights that a face binding gives a behavior with these attributes, at an `amount` of 1."""
        if entry.type == FACE_FRAMES:  # Where one face is wanted, that is its fullest.
            faces = self.face_frames(entry, attributes).faces
            return np.asarray(faces[faces.sum(axis=1).argmax()])
        parameters = entry.parameters({**attributes, "amount": "1"}, {})
        intensity = _intensity(entry, parameters)
        if entry.type == "FacePose":
            return intensity * self.library.face_pose(entry.unit).weights
        return intensity * face_unit(entry.type, parameters, self.library.face_poses)

    def face_frames(self, entry: Binding, attributes: Mapping[str, str]) -> FaceFrames:
        """The frames that a face binding gives a behavior with these attributes."""
        frames = face_of(entry.inline) if entry.inline else self.library.face_frames(entry.unit)
        intensity = _intensity(entry, entry.parameters({**attributes, "amount": "1"}, {}))
        return frames._replace(faces=frames.faces * intensity)


def _intensity(entry: Binding, parameters: Mapping[str, str]) -> float:
    if (intensity := finite(parameters.get("intensity", "1"))) is None or not 0 <= intensity <= 1:
        raise entry.source.error("the parameter 'intensity' must be a number from 0 to 1")
    return intensity


@cache
def shipped_lexicon() -> Lexicon:
    """The lexicon with no folders of the user's. All worlds share it, and so its baked clips."""
    return Lexicon()


def xml_files(folder: Path) -> dict[str, Path]:
    """The XML files in and below `folder` in a fixed order, by name. What editors keep beside them is hidden."""
    if not folder.is_dir():
        raise RealizerError("no such folder", file=str(folder))
    names = {
        path.relative_to(folder).with_suffix("").as_posix(): path for path in sorted(folder.rglob("*.[xX][mM][lL]"))
    }
    return {name: path for name, path in names.items() if "/." not in f"/{name}"}


@cache
def _shipped(folder: str) -> dict[str, Element]:
    return {name: read_xml_file(path) for name, path in xml_files(data_folder(folder)).items()}
