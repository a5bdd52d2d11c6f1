"""Reading the words of a speech, with their marks, styles and breaks, from `<text>` or SSML."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from realizer.base.errors import RealizerError, unknown
from realizer.base.limits import limits
from realizer.base.xml import Element
from realizer.bml.attributes import Warn, read_attributes, read_id
from realizer.bml.delivery import PARAGRAPH_PAUSE, PLAIN, SENTENCE_PAUSE, Break, Span, Style
from realizer.bml.model import Mark
from realizer.bml.namespaces import LANGUAGE, prefixed_attribute
from realizer.bml.problems import WarningType
from realizer.bml.vocabulary import BARE, SPAN_POINTS

_EMPHASES = ("moderate", "strong", "reduced", "none")
_SSML_ATTRIBUTES = {
    "speak": ("version", "onlangfailure"),
    **dict.fromkeys(("p", "s", "lang", "w", "token"), ("onlangfailure",)),
    "voice": ("name",),
    "break": ("time", "strength"),
    "prosody": ("rate", "pitch", "range", "volume"),
    "emphasis": ("level",),
    "say-as": ("interpret-as", "format"),
    "sub": ("alias",),
    "phoneme": ("ph", "alphabet"),
    "mark": ("name", "ref"),
}
"""The elements that are obeyed. Each may also have `xml:lang`."""

LONGEST_BREAK = 60.0
_STRENGTHS = {"none": 0.0, "x-weak": 0.05, "weak": 0.15, "medium": 0.3, "strong": 0.6, "x-strong": 1.0}
_HEIGHTS = ("x-low", "low", "medium", "high", "x-high")
_LABELS = {
    "rate": {"x-slow": 0.6, "slow": 0.8, "medium": 1.0, "fast": 1.25, "x-fast": 1.6},
    "pitch": dict(zip(_HEIGHTS, (0.7, 0.85, 1.0, 1.2, 1.45), strict=True)),
    "range": dict(zip(_HEIGHTS, (0.2, 0.5, 1.0, 1.4, 1.8), strict=True)),
    "volume": {"silent": 0.0, "x-soft": 0.25, "soft": 0.5, "medium": 1.0, "loud": 1.4, "x-loud": 2.0},
}
_UNITS = {"rate": ("%", ""), "pitch": ("%", "st", "hz"), "range": ("%", "st"), "volume": ("db", "%", "")}
_EXAMPLES = {"rate": "80%", "pitch": "+10%, -2st", "range": "+10%", "volume": "-6dB"}
_MOST_PHONEMES = 100
"""Characters; espeak-ng cuts a much longer word short."""
_USUAL_VALUES = {"rate": 1.0, "pitch": 100.0, "volume": 100.0}
"""What a plain number is measured against. The pitch is that of espeak-ng's voices [Hz]."""
_AMOUNT = re.compile(r"([+-]?)([0-9]{1,9}\.?[0-9]*|\.[0-9]+)\s*([a-z%]*)")

_SSML_PAUSES = {"p": PARAGRAPH_PAUSE, "s": SENTENCE_PAUSE}
_SSML_IMPLIED = {"emphasis": "level", "say-as": "interpret-as", "phoneme": "ph"}
"""Attributes that are read even if they are absent."""
_MARKS = ("mark", "sync")
_SSML_SILENT = ("meta", "metadata", "lexicon", "desc")


def break_seconds(element: Element) -> float:
    """How long a `<break>` lasts."""
    if "time" not in element.attributes:
        return _STRENGTHS[element.choice("strength", _STRENGTHS, "medium")]
    time = element.string("time")
    amount = _AMOUNT.fullmatch(time.lower())
    if amount and not amount[1] and amount[3] in ("s", "ms"):
        seconds = float(amount[2]) / (1000 if amount[3] == "ms" else 1)
        if seconds <= LONGEST_BREAK:
            return seconds
    raise element.error(f'time="{time[:40]}" on <break> must be like 250ms or 1.5s, and at most {LONGEST_BREAK:g}s')


def _with_attribute(element: Element, style: Style, attribute: str) -> Style:
    """`style` as one of the element's attributes changes it."""
    if attribute == LANGUAGE:
        # A voice that is named for these very words wins, as `bmlt:voice` does.
        if style.voice and (element.name == "speak" or "name" in element.attributes):
            return style
        return replace(style, language=element.string(LANGUAGE, ""))
    match element.name, attribute:
        case "voice", "name":
            return replace(style, voice=element.string("name"), language="")
        case "emphasis", "level":
            return replace(style, emphasis=element.choice("level", _EMPHASES, "moderate"))
        case "say-as", "interpret-as":
            return replace(style, say_as=element.string(attribute).lower(), format=element.string("format", ""))
        case "phoneme", "ph":
            element.choice("alphabet", ["ipa"], "ipa")
            if len(phonemes := element.string("ph")) > _MOST_PHONEMES:
                raise element.error(f"ph on <phoneme> may have at most {_MOST_PHONEMES} characters")
            return replace(style, phonemes=phonemes, say_as="")
        case "prosody", _:
            factor = max(_factor(element, attribute, getattr(style, attribute)), 0.0)
            return replace(style, **{attribute: factor})  # type: ignore[arg-type]
    return style


def _factor(element: Element, name: str, present: float) -> float:
    """A value with a sign changes the present one; any other is reckoned from the voice's usual."""
    text, labels = element.string(name), _LABELS[name] | {"default": 1.0}
    if text.lower() in labels:
        return labels[text.lower()]
    amount = _AMOUNT.fullmatch(text.lower())
    if not amount or amount[3] not in _UNITS[name]:
        choices = f"like {_EXAMPLES[name]}, or one of {', '.join(labels)}"
        raise element.error(f'{name}="{text[:40]}" on <prosody> must be {choices}')
    sign, number, unit = amount[1], float(amount[1] + amount[2]), amount[3]
    if unit in ("st", "db"):
        return float(present * 2 ** min(max(number / (12 if unit == "st" else 6.02), -10), 10))
    if unit == "%":
        return present * (1 + number / 100) if sign else number / 100
    usual = _USUAL_VALUES[name]
    return present + number / usual if sign else number / usual


@dataclass
class SpeechText:
    """Gathers the text of a speech exactly as it was sent, with the markup taken out and kept by offset."""

    warn: Warn
    text: str = ""
    marks: dict[str, Mark] = field(default_factory=dict)
    synchronized: list[tuple[str, Element]] = field(default_factory=list)
    """The marks that have a `ref` of their own, with their elements."""
    spans: list[Span] = field(default_factory=list)
    breaks: list[Break] = field(default_factory=list)
    _pending_pause: float = 0.0
    """The pause [s] that the edge of a sentence or paragraph asks for, if words follow."""

    def fields(self) -> dict[str, Any]:
        """What has been read, as the fields of a `Behavior`."""
        marks = tuple(self.marks.values())
        return {"text": self.text, "marks": marks, "spans": tuple(self.spans), "breaks": tuple(self.breaks)}

    def check_changes(self, element: Element) -> None:
        """Raise an error of `element` if the text is cut into too many parts."""
        if len(self.spans) + len(self.breaks) > limits().ssml_changes:
            raise element.error(f"SSML may have at most {limits().ssml_changes} breaks and changes of style")

    def set_style(self, style: Style) -> None:
        """Have what follows spoken in this style."""
        if self.spans and self.spans[-1].offset == len(self.text):
            self.spans.pop()
        if style is not (last := self.spans[-1].style if self.spans else PLAIN) and style != last:
            self.spans.append(Span(len(self.text), style))

    def read_text(self, text: Element) -> None:
        """Take a text that is not spoken."""
        for item in text.content:
            if isinstance(item, str):
                self.text += item
                continue
            self._read_core_element(item, '<sync id="..."/> belongs')
            self.read_text(item)

    def read_speech(self, text: Element, style: Style) -> None:
        """Take the `<text>` of a speech in this style. SSML may stand in it."""
        for item in text.content:
            if isinstance(item, str):
                self._add_words(item, style)
            elif item.name in _SSML_ATTRIBUTES:
                self.read_ssml(item, style)
            else:
                self._read_core_element(item, '<sync id="..."/> and SSML belong')
                self.read_speech(item, style)

    def read_ssml(self, element: Element, outer: Style) -> None:
        """Take an SSML element, which stands in text of the style `outer`."""
        if element.name == "sync":
            self._read_core_element(element)
            self.read_speech(element, outer)
            return
        name, style = element.name, self.style_inside(element, outer)
        if name in _SSML_PAUSES:
            self._pending_pause = max(self._pending_pause, _SSML_PAUSES[name])
            self._add_pending_pause()
        elif name == "mark":
            self._add_mark(element, "name")
        elif name == "break":
            self._add_break(element)
        for item in self._content(element):
            if isinstance(item, str):
                self._add_words(item, style)
            elif item.name not in _SSML_SILENT:
                self.read_ssml(item, style)
        self._pending_pause = max(self._pending_pause, _SSML_PAUSES.get(name, 0.0))

    def _content(self, element: Element) -> Sequence[Element | str]:
        marks = [child for child in element if child.name in _MARKS]
        if element.name == "sub" and "alias" in element.attributes:
            return [*marks, element.attributes["alias"]]
        if element.name != "phoneme":
            return element.content
        # Its words must stay in one style, or the phonemes would be said for each part.
        content = list(self._words_and_marks(element))
        has_words = any(isinstance(item, str) and any(map(str.isalnum, item)) for item in content)
        return content if has_words else [*marks, element.attributes.get("ph", "")]

    def _words_and_marks(self, element: Element) -> Iterator[Element | str]:
        for item in element.content:
            if isinstance(item, str):
                yield item
                continue
            if item.name in _MARKS:
                yield replace(item, content=())
            else:
                self.warn(WarningType.PARSING_FAILURE, f"<{item.name}> in <phoneme> is ignored", item.line)
            yield from self._words_and_marks(item)

    def _add_words(self, words: str, style: Style) -> None:
        if words.strip():
            self._add_pending_pause()
        self.set_style(style)
        self.text += words

    def _read_core_element(self, element: Element, allowed: str = "") -> None:
        if element.name == "sync":
            read_attributes(element, BARE, self.warn, also=("id", "ref"))
            self._add_mark(element, "id")
        else:
            message = f"<{element.name}> in <text> is ignored; only {allowed} there"
            self.warn(WarningType.PARSING_FAILURE, message, element.line)

    def style_inside(self, element: Element, style: Style) -> Style:
        """That of the words in an SSML element, which stands in text of this style."""
        if element.name not in (*_SSML_ATTRIBUTES, "description"):
            message = f"SSML's <{element.name}> is not supported; its words are spoken plainly"
            self.warn(WarningType.CUSTOM_BEHAVIOUR_NOT_SUPPORTED, message, element.line)
        if element.name not in _SSML_ATTRIBUTES:
            return style
        known, implied = _SSML_ATTRIBUTES[element.name], _SSML_IMPLIED.get(element.name)
        for key in element.attributes:
            if key not in (*known, LANGUAGE):
                message = f"on <{element.name}>: {unknown('attribute', prefixed_attribute(key), [*known, 'xml:lang'])}"
                self.warn(WarningType.CUSTOM_ATTRIBUTE_NOT_SUPPORTED, message, element.line)
        for key in (*known, LANGUAGE):
            if key not in element.attributes and key != implied:
                continue
            try:
                style = _with_attribute(element, style, key)
            except RealizerError as error:
                self.warn(WarningType.PARSING_FAILURE, f"{error.message}; it is ignored", element.line)
        return style

    def _add_break(self, element: Element) -> None:
        try:
            seconds = break_seconds(element)
        except RealizerError as error:
            self.warn(WarningType.PARSING_FAILURE, f"{error.message}; a usual break is made", element.line)
            seconds = SENTENCE_PAUSE
        # The space lets a mark stand on either side of the silence.
        self.text += " "
        self._pending_pause = 0.0
        if seconds:
            self.breaks.append(Break(len(self.text), seconds))

    def _add_pending_pause(self) -> None:
        if self._pending_pause and self.text[self.breaks[-1].offset if self.breaks else 0 :].strip():
            self.text += " "
            self.breaks.append(Break(len(self.text), self._pending_pause))
        self._pending_pause = 0.0

    def _add_mark(self, element: Element, attribute: str) -> None:
        try:
            name = read_id(element, attribute)
            if name in self.marks or name in SPAN_POINTS:
                raise element.error(f"duplicate sync point '{name}' in this speech")
        except RealizerError as error:
            self.warn(WarningType.PARSING_FAILURE, f"{error.message}; the mark is ignored", element.line)
            return
        self.marks[name] = Mark(name, len(self.text))
        if "ref" in element.attributes:
            self.synchronized.append((name, element))
