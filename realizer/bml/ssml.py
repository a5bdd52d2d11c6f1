"""What SSML's attributes mean."""

import re
from dataclasses import replace

from realizer.base.xml import Element
from realizer.bml.delivery import Style
from realizer.bml.namespaces import LANGUAGE

EMPHASES = ("moderate", "strong", "reduced", "none")
PARAGRAPH_PAUSE, SENTENCE_PAUSE = 0.6, 0.3
"""Seconds."""
ATTRIBUTES = {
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

_LONGEST_BREAK = 60.0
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
_USUAL_HERTZ = 100.0
"""Of espeak-ng's voices."""
_AMOUNT = re.compile(r"([+-]?)([0-9]{1,9}\.?[0-9]*|\.[0-9]+)\s*([a-z%]*)")


def break_seconds(element: Element) -> float:
    """How long a `<break>` lasts."""
    if "time" not in element.attributes:
        return _STRENGTHS[element.choice("strength", _STRENGTHS, "medium")]
    time = element.string("time")
    amount = _AMOUNT.fullmatch(time.lower())
    if amount and not amount[1] and amount[3] in ("s", "ms"):
        seconds = float(amount[2]) / (1000 if amount[3] == "ms" else 1)
        if seconds <= _LONGEST_BREAK:
            return seconds
    raise element.error(f'time="{time[:40]}" on <break> must be like 250ms or 1.5s, and at most {_LONGEST_BREAK:g}s')


def style_inside(element: Element, style: Style, attribute: str) -> Style:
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
            return replace(style, emphasis=element.choice("level", EMPHASES, "moderate"))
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
    usual = _USUAL_HERTZ if unit == "hz" else 100 if name == "volume" else 1
    return present + number / usual if sign else number / usual
