"""SSML's `say-as`, which tells what a word is."""

import re

from realizer.speech.reading.codes import digit_by_digit
from realizer.speech.reading.dates import spoken_date
from realizer.speech.reading.language import Language
from realizer.speech.reading.ordinals import read_ordinals
from realizer.speech.reading.rewriting import Reading
from realizer.speech.reading.times import english_time, read_times
from realizer.speech.reading.years import read_years


def said_as(word: str, kind: str, order: str, language: Language) -> str:
    """`word` read as this `kind` of thing; empty if it cannot be. `order` is that of a date's parts, such as `dmy`."""
    if kind in ("characters", "spell-out", "verbatim", "digits"):
        return "-".join(word.upper()) if word.isalpha() else " ".join(word.upper())
    if kind == "telephone":
        return digit_by_digit(word) or word
    if kind in ("cardinal", "number") or not any(map(str.isdigit, word)):
        return word
    if kind == "ordinal" and re.fullmatch("[0-9]{1,9}", word):
        return language.ordinal(int(word))
    if kind == "date":
        return _date(word, order, language)
    return _time(word, language) if kind == "time" else ""


def _date(word: str, order: str, language: Language) -> str:
    numbers = re.findall(r"[0-9]{1,9}", word)
    usual = "ymd" if numbers and len(numbers[0]) == 4 else "mdy" if language.is_english else "dmy"
    order = order or usual[: len(numbers)]
    parts = dict(zip(order, map(int, numbers), strict=False))
    if not len(numbers) == len(order) == len(parts.keys() & set("dmy")):
        return ""
    if "m" not in parts:
        return {"y": language.year, "d": language.ordinal}[order](int(numbers[0])) if len(order) == 1 else ""
    if order == "m":
        return language.month(parts["m"]) if 1 <= parts["m"] <= 12 else ""
    reading = Reading(spoken_date(language, parts.get("y"), parts["m"], parts.get("d")), language)
    read_ordinals(reading)
    read_years(reading)
    return reading.text


def _time(word: str, language: Language) -> str:
    if not (clock := re.fullmatch(r"([0-9]{1,2}):([0-9]{2})(?:([ap])m)?", word, re.IGNORECASE)):
        return ""
    if language.is_english:
        time = english_time(int(clock[1]), int(clock[2]), bool(clock[3]))
        return f"{time} {clock[3].upper()}-M" if clock[3] else time
    reading = Reading(word, language)
    read_times(reading)
    return reading.text if reading.text != word else ""
