"""What a voice is given to read: the text in its styles, with `say-as`, and English amounts and signs, written out.

espeak-ng would read "$3.50" as "dollar three point five zero", and Piper has its phonemes from espeak-ng.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from itertools import pairwise

from realizer.bml.delivery import Span, Style
from realizer.speech.ipa import letters, normalized
from realizer.speech.text import plain, printable, spoken_tokens
from realizer.speech.voice import Abilities, Passage

LOUDEST = 4.0
"""The largest factor on a voice's volume."""

_WORD = re.compile(r"\S+")
_FACTORS = ("rate", "pitch", "range", "volume")
_MONTHS = "January February March April May June July August September October November December"
_ORDINAL_ENDINGS = {"nl": "e", "fr": "e", "es": "º", "it": "º", "pt": "º"}

_CURRENCIES = {"$": "dollar", "€": "euro", "£": "pound"}
_SCALES = {"k": "thousand", "K": "thousand", "M": "million", "B": "billion", "bn": "billion"}
_MONEY = re.compile(
    r"(?P<sign>[$€£])(?P<number>[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?)(?![0-9])"
    r"(?:(?P<short>[kKMB]|bn)\b|(?= (?P<scale>thousand|[mb]illion|trillion)\b))?"
)
_SIGNS = {
    r"(?<=[0-9])–(?=[$€£]?[0-9])": " to ",
    r"(?<!\S)~(?=[$€£]?[0-9])": "about ",
    r"(?<=[0-9)])\*(?=[0-9(])|(?<=[0-9)] )\*(?= [0-9(])": " times ",
    r"(?<=\w)(?:\^|\*\*)(?=[0-9])": " to the power of ",
    r"(?<!\S)#(?=[0-9])": "number ",
    r"°C\b": " degrees Celsius",
    r"°F\b": " degrees Fahrenheit",
    r"\bkm/h\b": "kilometres an hour",
}
_ANY_SIGN, _READINGS = re.compile("|".join(f"({sign})" for sign in _SIGNS)), list(_SIGNS.values())

Change = tuple[int, int, str]
"""From one offset to another, and what is read there."""


class VoiceInput:
    """A text as the passages that a voice reads, with notes on what it cannot do. `language` is a tag.

    A piece that `goes_on` is read as if a comma followed, so that its pitch does not fall. With `spell_out_signs`,
    English amounts and signs are written out.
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
        """A note for each value that cannot be reached."""
        self.sounds: dict[int, str] = {}
        """The IPA that is said for the tokens at these offsets."""
        self._offsets: list[int] = []
        """Of the passages."""
        self.read_as: dict[int, str] = {}
        """What is read for the tokens at these offsets."""
        self._language = language.lower().replace("_", "-")
        self._changes: list[Change] = []
        self.spans = [Span(0, Style()), *spans]
        for (first, style), (last, _) in pairwise([*self.spans, Span(len(text), Style())]):
            if style.say_as:
                for word in _WORD.finditer(text, first, last):
                    self._changes.append((*word.span(), self._written_out(word[0], style)))
            elif spell_out_signs and self._language.startswith("en"):
                self._changes += _english_changes(text, first, last)
            if first < last:
                self.passages.append(Passage(printable(self._read(first, last)), style))
                self._offsets.append(first)
        if self._changes:
            for token in spoken_tokens(text):
                self.read_as[token.offset] = self._read(token.offset, token.offset + len(token.text))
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

    def _read(self, first: int, last: int) -> str:
        read = ""
        for start, end, words in self._changes:
            if first <= start < last:
                read, first = read + self.text[first:start] + words, end
        return read + self.text[first:last]

    def _written_out(self, word: str, style: Style) -> str:
        kind, in_english = style.say_as, self._language.startswith("en")
        if kind in ("characters", "spell-out", "verbatim", "digits"):
            return "-".join(word.upper()) if word.isalpha() else " ".join(word.upper())
        if kind == "telephone":
            return ", ".join(" ".join(group) for group in re.findall(r"\+?\w+", word))
        if kind in ("cardinal", "number") or not any(map(str.isdigit, word)):
            return word
        if kind == "ordinal" and word.isdecimal() and (ordinal := _ordinal(word, self._language)):
            return ordinal
        if kind == "date" and in_english and (day := _english_date(word, style.format)):
            return day
        if kind == "time" and in_english and (time := _english_time(word)):
            return time
        self.ignored.append(f"<say-as interpret-as=\"{kind[:40]}\"> of '{word[:40]}'")
        return word


def _ordinal(number: str, language: str) -> str:
    if language.startswith("en"):
        teens = number[-2:-1] == "1"
        return number + ("th" if teens else {"1": "st", "2": "nd", "3": "rd"}.get(number[-1], "th"))
    ending = "er" if (number, language[:2]) == ("1", "fr") else _ORDINAL_ENDINGS.get(language.partition("-")[0])
    return number + ending if ending else ""


def _english_time(word: str) -> str:
    if not (clock := re.fullmatch(r"0?(\d\d?):(\d\d) ?([ap]m)?", word, re.IGNORECASE)):
        return ""
    hours, minutes, half = clock.groups(default="")
    if minutes == "00":
        minutes = "" if half else "o'clock"
    return f"{hours} {re.sub('^0', 'oh ', minutes)} {'-'.join(half.upper())}".strip()


def _english_date(word: str, order: str) -> str:
    numbers = re.findall(r"[0-9]+", word)
    order = order or ("ymd" if numbers and len(numbers[0]) == 4 else "mdy")[: len(numbers)]
    with suppress(ValueError, OverflowError):
        parts = dict(zip(order, map(int, numbers), strict=True))
        date(parts.get("y") or 2000, parts.get("m", 1), parts.get("d", 1))
        year = str(parts.get("y", ""))
        if len(year) == 4 and year[1:3] != "00":
            year = f"{year[:2]} {'hundred' if year[2:] == '00' else re.sub('^0', 'oh ', year[2:])}"
        month = _MONTHS.split()[parts["m"] - 1] if "m" in parts else ""
        return plain(f"{month} {_ordinal(str(parts['d']), 'en') if 'd' in parts else ''} {year}")
    return ""


def _english_changes(text: str, first: int, last: int) -> list[Change]:
    """The amounts and signs to write out between two offsets, in order. None reaches over a space."""
    signs = [(*sign.span(), _READINGS[(sign.lastindex or 1) - 1]) for sign in _ANY_SIGN.finditer(text, first, last)]
    return sorted([*signs, *(change for amount in _MONEY.finditer(text, first, last) for change in _money(amount))])


def _money(amount: re.Match[str]) -> Iterator[Change]:
    unit, number = _CURRENCIES[amount["sign"]], amount["number"]
    whole, _, cents = number.partition(".")
    if amount["scale"]:
        yield *amount.span(), number
        yield *amount.span("scale"), f"{amount['scale']} {unit}s"
    elif amount["short"] or len(cents) not in (0, 2):
        yield *amount.span(), f"{number} {_SCALES.get(amount['short'], '')} {unit}s"
    elif whole == "0" and cents.strip("0"):
        one, several = ("penny", "pence") if unit == "pound" else ("cent", "cents")
        yield *amount.span(), f"{int(cents)} {one if int(cents) == 1 else several}"
    else:
        yield *amount.span(), f"{whole} {unit if whole == '1' else unit + 's'} {cents.lstrip('0')}".rstrip()
