"""What a voice is given to read: the text in its styles, with `say-as`, numbers and signs written out."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from realizer.bml.delivery import Span, Style
from realizer.speech.ipa import letters, normalized
from realizer.speech.reading.language import language_of
from realizer.speech.reading.reader import read
from realizer.speech.text import printable, spoken_tokens
from realizer.speech.voice import Abilities, Passage

LOUDEST = 4.0
"""The largest factor on a voice's volume."""

_WORD = re.compile(r"\S+|\s+")
_FACTORS = ("rate", "pitch", "range", "volume")


class VoiceInput:
    """A text as the passages that a voice reads, with notes on what it cannot do. `language` is a tag.

    A piece that `goes_on` is read as if a comma followed, so that its pitch does not fall. With `spell_out_signs`,
    numbers, signs and the like are written out as people read them.
    """

    def __init__(
        self,
        text: str,
        spans: Sequence[Span] = (),
        language: str = "en",
        goes_on: bool = False,
        spell_out_signs: bool = False,
    ) -> None:
        self.text = text
        self.passages: list[Passage] = []
        self.ignored: list[str] = []
        """What SSML asks for and cannot be done."""
        self.clamped: list[str] = []
        """A note for each value that cannot be reached, and for what cannot be read."""
        self.sounds: dict[int, str] = {}
        """The IPA that is said for the tokens at these offsets."""
        self._offsets: list[int] = []
        """Of the passages."""
        self.read_as: dict[int, str] = {}
        """What is read for the tokens at these offsets."""
        self.is_spelled_out = spell_out_signs
        self.spans = [Span(0, Style()), *spans]
        spoken, origins = self._written_out(language)

        def between(first: int, last: int) -> str:
            return spoken[bisect_left(origins, first) : bisect_left(origins, last)]

        for (first, style), (last, _) in pairwise([*self.spans, Span(len(text), Style())]):
            if first < last:
                self.passages.append(Passage(printable(between(first, last)), style))
                self._offsets.append(first)
        if spoken != text and (offsets := [token.offset for token in spoken_tokens(text)]):
            # A sign that is no token, such as a minus, is read with the token before it.
            edges = pairwise([0, *offsets[1:], len(text)])
            self.read_as = {offset: between(*edge).strip() for offset, edge in zip(offsets, edges, strict=True)}
        if goes_on:
            while len(self.passages) > 1 and not self.passages[-1].text.strip():
                del self.passages[-1], self._offsets[-1]
            words, style = self.passages.pop()
            self.passages += [Passage(words.rstrip(), style), Passage(",", replace(style, phonemes=""))]
            self._offsets.append(len(text))

    @property
    def spoken(self) -> str:
        """All that is read, with no styles."""
        return "".join(passage.text for passage in self.passages).strip()

    def as_people_read(self, language: str) -> "VoiceInput":
        """What to expect in a recording of it: a person, or a voice that got it as it is written, reads numbers too."""
        if self.is_spelled_out:
            return self
        spelled_out = VoiceInput(self.text, self.spans[1:], language, spell_out_signs=True)
        # What could not be read is left out of that, but was said.
        return self if spelled_out.clamped else spelled_out

    def adapt(self, abilities: Abilities) -> None:
        """Bring the passages within what a voice can do, and note what that changes."""
        for index, (text, style) in enumerate(self.passages):
            if not text.strip():
                self.passages[index] = Passage(text)
                continue
            factors = {name: self._reachable(name, getattr(style, name), abilities) for name in _FACTORS}
            if style.emphasis and not abilities.emphasis:
                self.ignored.append("<emphasis>")
            phonemes = self._pronounceable(index, abilities) if style.phonemes else ""
            self.passages[index] = Passage(text, replace(style, phonemes=phonemes, **factors))  # type: ignore[arg-type]

    def _reachable(self, name: str, asked: float, abilities: Abilities) -> float:
        bounds = (0.0, LOUDEST) if name == "volume" else abilities.bounds.get(name)
        if bounds is None:
            if asked != 1:
                self.ignored.append(f"<prosody {name}>")
            return 1.0
        used = min(max(asked, bounds[0]), bounds[1])
        if used != asked:
            self.clamped.append(f"this voice cannot reach a <prosody {name}> of {100 * asked:.4g}%; {used:.0%} is used")
        return used

    def _pronounceable(self, index: int, abilities: Abilities) -> str:
        asked = self.passages[index].style.phonemes
        ipa = normalized(asked)
        if not (letters(ipa) and abilities.can_pronounce(ipa)):
            self.ignored.append(f"<phoneme> '{asked[:40]}'")
            return ""
        first, last = [*self._offsets, len(self.text)][index : index + 2]
        tokens = spoken_tokens(self.text)
        offsets = [each.offset for each in tokens if first < each.offset + len(each.text) and each.offset < last]
        if len(offsets) == len(ipa.split()):
            self.sounds |= zip(offsets, ipa.split(), strict=True)
        return ipa

    def _written_out(self, language: str) -> tuple[str, list[int]]:
        """All that is read, and for each of its characters the offset of what it stands for."""
        parts: list[str] = []
        origins: list[int] = []
        stretches = pairwise([*self.spans, Span(len(self.text), Style())])
        # A reading may reach over a change of style, unless SSML says how those words are read.
        for (kind, order, phonemes, alias), group in groupby(stretches, lambda pair: _way_of_reading(pair[0].style)):
            edges = [span.offset for pair in group for span in pair]
            first, last = edges[0], edges[-1]
            if alias:
                parts += [alias] * len(edges[::2])
                origins += [start for start in edges[::2] for _ in alias]
            elif kind:
                for word in _WORD.finditer(self.text, first, last):
                    parts.append(self._said_as(word[0], kind, order, language) if word[0].strip() else " ")
                    origins += [word.start()] * len(parts[-1])
            elif self.is_spelled_out and not phonemes:
                reading = read(self.text[first:last], language)
                parts.append(reading.text)
                origins += [first + origin for origin in reading.origins]
                self.clamped += reading.notes
            else:
                parts.append(self.text[first:last])
                origins += range(first, last)
        return "".join(parts), origins

    def _said_as(self, word: str, kind: str, order: str, language: str) -> str:
        from realizer.speech.reading.say_as import said_as

        if not (words := said_as(word, kind, order, language_of(language))):
            self.ignored.append(f"<say-as interpret-as=\"{kind[:40]}\"> of '{word[:40]}'")
        return words or word


def _way_of_reading(style: Style) -> tuple[str, str, str, str]:
    return style.say_as, style.format, style.phonemes, style.alias
