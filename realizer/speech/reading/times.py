"""Times of day, lengths of time, and ratios, which are written like them."""

import re

from realizer.speech.reading.language import Language
from realizer.speech.reading.rewriting import END, START, Match, Reading, Words, before, followed, preceded

HALF_OF_DAY = r"[AaPp](?:\.[Mm](?:\.(?= [a-z0-9]|[,;)–-]))?|[Mm])(?!\w)"
"""Without a last point that may also end the sentence."""

_START = rf"{START}(?<![0-9]:)"
_ENGLISH = (
    rf"{_START}(?P<time>(?P<hour>2[0-4]|[01]?[0-9])(?:(?P<sign>[:.])(?P<minute>[0-5][0-9]))?)"
    rf"(?:(?P<space> ?)(?P<half>{HALF_OF_DAY})|{END}(?!:[0-9]))"
)
_WITH_SECONDS = rf"{_START}([0-9]{{1,2}}):([0-5][0-9]):([0-5][0-9])(Z)?{END}(?!:[0-9])"
_OTHER = (
    rf"{_START}(?P<hour>2[0-4]|[01]?[0-9])(?:(?::| ?h ?|u|\.(?=.. (?:Uhr|uur)))(?P<minute>[0-5][0-9]))"
    rf"(?: ?(?:Uhr|uur|heures|horas|h)\b)?{END}(?!:[0-9])"
)
_RATIO = r"ratio|scale|odds|aspect"


def read_times(reading: Reading) -> None:
    """`8:00` is eight o'clock, and `16:9` sixteen to nine."""
    if reading.language.is_english:
        reading.replace(_WITH_SECONDS, _with_seconds)
        reading.replace(_ENGLISH, _english)
        reading.replace(rf"{_START}[0-9]{{1,6}}(?P<sign>:)(?P<second>[0-9][0-9,]{{0,8}}){END}(?!:[0-9])", _ratio)
    elif reading.language.phrases.clock:
        reading.replace(_OTHER, _other)


def english_time(hour: int, minute: int, has_half: bool) -> str:
    """Without a.m. or p.m., which follows if it `has_half`."""
    if minute:
        return f"{hour} oh {minute}" if minute < 10 else f"{hour} {minute}"
    if has_half:
        return str(hour)
    return "midnight" if hour % 24 == 0 else f"{hour} o'clock" if hour <= 12 else f"{hour} hundred"


def _english(match: Match, _: Language) -> Words:
    if not match["half"] and (match["sign"] != ":" or _is_ratio(match)):
        return None
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if not match["half"] and (followed(match, "min(?:ute)?s?") or preceded(match, "(?:time|pace|length) of|lasts")):
        return None if minute else {"time": str(hour)}
    if match["hour"] == "00" and minute and not match["half"]:
        return {"time": f"{english_time(12, minute, True)} A-M"}
    spoken = english_time(hour, minute, bool(match["half"] or followed(match, "o['’]clock|noon|midnight")))
    return {"time": spoken, "space": " ", "half": f"{(match['half'] or 'a')[0].upper()}-M"}


def _with_seconds(match: Match, _: Language) -> str:
    hour, minute, second = map(int, match.group(1, 2, 3))
    has_half = bool(followed(match, HALF_OF_DAY))
    if has_half or match[4] or preceded(match, "at|from|until|since|by") or followed(match, "UTC|GMT|[ECMP][SD]T"):
        seconds = f" and {_counted(second, 'second')}" if second else ""
        return english_time(hour, minute, has_half) + seconds + (" UTC" if match[4] else "")
    parts = zip((hour, minute, second), ("hour", "minute", "second"), strict=True)
    return " ".join(_counted(count, unit) for count, unit in parts if count) or "zero"


def _counted(count: int, unit: str) -> str:
    return f"{count} {unit}{'s' * (count != 1)}"


def _is_ratio(match: Match) -> bool:
    return bool(preceded(match, f"(?:{_RATIO})(?: of| is| are)?") or followed(match, _RATIO))


def _ratio(match: Match, _: Language) -> Words:
    """After a name it is a verse, and with two digits it may be minutes and seconds."""
    is_verse = re.search(r"\b(?!The |A |It |Use |Mix )[A-Z][a-z]+ \Z", before(match))
    return {"sign": " to " if _is_ratio(match) or not (is_verse or len(match["second"]) == 2) else " "}


def _other(match: Match, language: Language) -> str:
    hour, minute, phrases = str(int(match["hour"])), int(match["minute"]), language.phrases
    if language.code == "it" and hour == "1":
        hour = "una"
    elif language.code != "it":
        hour = language.counting(hour, "Uhr" if language.code == "de" else "hour")
    return phrases.clock.format(hour, minute) if minute else phrases.hour.format(hour)
