"""Reading one behavior, with its sync attributes and descriptions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from realizer.base.errors import RealizerError, unknown
from realizer.base.limits import limits
from realizer.base.xml import Element
from realizer.bml.attributes import kind_of, read_attributes, warn_of_text
from realizer.bml.delivery import PLAIN, Audio, Style, TimedWord
from realizer.bml.model import Behavior, Part, SyncConstraint
from realizer.bml.namespaces import BMLT, LANGUAGE
from realizer.bml.problems import BmlError, Problem, Problems, WarningType
from realizer.bml.reference import Reference, parse_reference, seconds_in
from realizer.bml.speech_text import SpeechText
from realizer.bml.vocabulary import BARE, BEHAVIORS, MURML_UNIT, PARTS

_SSML = "application/ssml+xml"
_DESCRIBED_UNITS = {
    "procanimation": "bmlt:procanimation",
    "procanimationgesture": "bmlt:procanimationgesture",
    "keyframe": "bmlt:keyframe",
    "murmlgesture": "murml:murmlgesture",
    "murmlface": "murml:murmlface",
}

_AUDIO_FILE_ATTRIBUTES = {"file": "ref", "audiofile": "fileName"}
"""BML 1.0's way to name the file, and Elckerlyc's."""


class BehaviorReader:
    """Reads the behavior `behavior_id`. A fault that costs the behavior is raised, any other is noted."""

    def __init__(self, behavior_id: str, required: bool, problems: Problems, language: str = "") -> None:
        self._language = language
        self._id = behavior_id
        self._required = required
        self._problems = problems
        self._constraints: dict[str, SyncConstraint] = {}

    def read(self, element: Element, kind: str) -> tuple[Behavior, list[SyncConstraint]]:
        """The behavior, and the constraints that its sync attributes stand for."""
        behavior = self._read_form(element, kind)
        constraints = list(self._constraints.values())
        if element.content and (descriptions := self._read_descriptions(element, behavior)):
            behavior = replace(behavior, descriptions=descriptions)
        elif kind == "speech" and not _has_text(element):
            raise element.error("<speech> needs its words in a <text> element")
        return behavior, constraints

    def _warn(self, warning: WarningType, message: str, line: int) -> None:
        self._problems.warn(warning, message, line, self._id)

    def _read_descriptions(self, element: Element, behavior: Behavior) -> tuple[Behavior, ...]:
        """Those that we understand, the most wanted first."""
        ranked = []
        for description in [child for child in element if kind_of(child) == "description"]:
            self._constraints = {}
            read_attributes(description, BARE, self._warn, also=("priority", "type"))
            try:
                priority = description.number("priority")
                described = self._read_description(element, behavior, description) if priority > 0 else None
            except BmlError:
                raise
            except RealizerError as error:
                message = f"{error.message}; this description is not used"
                self._warn(WarningType.PARSING_FAILURE, message, error.line or description.line)
                continue
            if described is not None:
                ranked.append((priority, replace(described, overrides=tuple(self._constraints.values()))))
        return tuple(described for _, described in sorted(ranked, key=lambda entry: -entry[0]))

    def _read_form(self, element: Element, kind: str) -> Behavior:
        form = BEHAVIORS[kind]
        attributes = read_attributes(element, form, self._warn, also=form.id_and_points)
        content, marks = self._read_content(element, kind) if element.content or kind == "speech" else ({}, ())
        for point in form.points:
            if point in element.attributes:
                self._synchronize(point, element.attributes[point], element.line)
        for point, mark in marks:
            self._synchronize(point, mark.attributes["ref"], mark.line)
        return Behavior(kind, attributes, element.line, self._id, self._required, **content)

    def _read_content(self, element: Element, kind: str) -> tuple[dict[str, Any], Sequence[tuple[str, Element]]]:
        """What stands inside a behavior, as its fields; and the marks in that which have a `ref`."""
        form = BEHAVIORS[kind]
        speech_text, parts, parameters, units = SpeechText(self._warn), [], {}, []
        if kind == "bmlt:text":  # Its words stand directly inside it.
            words = [item for item in element.content if isinstance(item, str) or kind_of(item) != "description"]
            speech_text.read_text(replace(element, content=tuple(words)))
            element = replace(element, content=())
        style = self._style_of(element) if kind == "speech" else PLAIN
        speech_text.set_style(style)
        for child in element:
            child_kind = kind_of(child)
            if child_kind == "description":
                continue
            if child_kind not in form.children:
                message = unknown("element", child_kind, [*form.children, "description"])
                self._warn(WarningType.PARSING_FAILURE, f"in <{element.name}>: {message}", child.line)
            elif child_kind == "text":
                read_attributes(child, BARE, self._warn, also=("xml:lang",))
                speech_text.read_speech(child, style)
                speech_text.check_changes(child)
            elif child_kind in PARTS:
                values = read_attributes(child, PARTS[child_kind], self._warn)
                warn_of_text(child, self._warn)
                part = Part(kind=child_kind, attributes=values, line=child.line)
                if child_kind == "bmlt:parameter":
                    parameters[part.string("name")] = part.string("value")
                else:
                    parts.append(part)
            else:
                units.append(child)
        if kind != "speech" or _has_text(element):
            warn_of_text(element, self._warn)
        fields = {"parts": tuple(parts), "parameters": parameters, "inline": self._one_unit(units)}
        return fields | speech_text.fields(), speech_text.synchronized

    def _one_unit(self, units: Sequence[Element]) -> Element | None:
        """Several descriptions in MURML are played in turn, as those in one file are."""
        if units[1:] and all(kind_of(unit) == MURML_UNIT for unit in units):
            return replace(units[0], attributes={}, content=tuple(units))
        for unit in units[:-1]:
            self._warn(
                WarningType.PARSING_FAILURE, f"this <{unit.name}> is ignored: a later unit follows it", unit.line
            )
        return units[-1] if units else None

    def _read_description(self, element: Element, behavior: Behavior, description: Element) -> Behavior | None:
        """None for a type that we do not understand, which BML says to pass over."""
        content_type = description.string("type").lower()
        if content_type == _SSML and behavior.kind == "speech":
            speech_text = SpeechText(self._warn)
            speak = next((child for child in description if child.name == "speak"), description)
            speech_text.read_ssml(speak, self._style_of(element))
            for mark in behavior.marks:
                if mark.id not in speech_text.marks:
                    raise description.error(f"the description lacks the mark '{mark.id}' that <text> has")
            speech_text.check_changes(description)
            return replace(behavior, **speech_text.fields())
        if content_type.partition("/")[0] in ("audio", "audiofile") and behavior.kind == "speech":
            audio = _read_audio(description)
            text = behavior.text if behavior.text.strip() else " ".join(word.text for word in audio.words)
            return replace(behavior, text=text, audio=audio)
        if content_type in _DESCRIBED_UNITS:
            kind = _DESCRIBED_UNITS[content_type]
            for child in description:
                if kind_of(child) == kind:
                    return self._read_form(child, kind)
            raise description.error(f"a description of type '{content_type}' needs a <{kind}>")
        return None

    def _style_of(self, speech: Element) -> Style:
        """A voice that is named wins over any language; of those, the innermost counts."""
        voice = speech.string(f"{{{BMLT}}}voice", "")
        elements = [*(child for child in speech if kind_of(child) == "text"), speech]
        languages = [*(element.string(LANGUAGE, "") for element in elements), self._language]
        language = "" if voice else next(filter(None, languages), "")
        return Style(voice=voice, language=language) if voice or language else PLAIN

    def _synchronize(self, point: str, text: str, line: int) -> None:
        try:
            points = (Reference((self._id, point)), parse_reference(text))
        except RealizerError as error:
            message = f"{point} of '{self._id}': {error.message}"
            problem = Problem(WarningType.PARSING_FAILURE, message, line, self._id, "constraint")
            self._problems.add(problem, required=self._required)
            return
        self._constraints[point] = SyncConstraint("synchronize", points, line, None, self._required, self._id)


def _has_text(speech: Element) -> bool:
    return "text" in map(kind_of, speech)


def _read_audio(description: Element) -> Audio:
    """The asset that a description of audio names, and the times of its words if it has them."""
    inside = list(description.walk())
    files = [each.string(_AUDIO_FILE_ATTRIBUTES[each.name]) for each in inside if each.name in _AUDIO_FILE_ATTRIBUTES]
    if len(files) != 1:
        raise description.error('a description of audio needs one <file ref="..."/>, with the name of an asset')
    words = [element for element in inside if element.name == "word"]
    if len(words) > limits().timed_words:
        raise description.error(f"a recording may have at most {limits().timed_words} timed words")
    timed = [TimedWord(word.text.strip(), _word_time(word, "start"), _word_time(word, "end")) for word in words]
    return Audio(files[0], tuple(timed))


def _word_time(word: Element, name: str) -> float:
    seconds = seconds_in(word.string(name))
    return word.number(name) if seconds is None else seconds
