"""Units after a number, and rates."""

import re
from decimal import Decimal
from functools import cache

from realizer.speech.reading.language import Language
from realizer.speech.reading.rewriting import (
    LETTER,
    NUMBER,
    START,
    Match,
    Reading,
    Words,
    before,
    counts_something,
    followed,
    is_adjective,
    preceded,
)
from realizer.speech.reading.years import is_decade

_EVERYWHERE = {
    "length": "kilometer km Km KM, meter m, centimeter cm, millimeter mm, micrometer µm μm, nanometer nm",
    "area": "square-kilometer km² km2, square-meter m² m2 qm sqm, square-centimeter cm² cm2, hectare ha",
    "volume": "cubic-meter m³ m3, cubic-centimeter cm³, liter l L, deciliter dl dL, centiliter cl, milliliter ml mL",
    "mass": "kilogram kg Kg KG kgs, gram g, milligram mg, microgram µg μg mcg",
    "duration": "hour h, minute min, second s, millisecond ms, microsecond µs μs, nanosecond ns",
    "speed": "kilometer-per-hour km/h km/u km/hr kph kmh, meter-per-second m/s, mile-per-hour mph MPH",
    "acceleration": "meter-per-square-second m/s² m/s2",
    "temperature": "celsius °C ºC °_C °c, fahrenheit °F ºF °_F °f",
    "digital": "kilobyte kB KB, megabyte MB, gigabyte GB, terabyte TB, megabit Mbit Mb, gigabit Gbit Gb",
    "frequency": "hertz Hz, kilohertz kHz, megahertz MHz, gigahertz GHz",
    "power": "watt W, kilowatt kW, megawatt MW, gigawatt GW",
    "energy": "kilowatt-hour kWh, kilocalorie kcal, kilojoule kJ",
    "electric": "volt V, milliampere mA, ohm Ω",
    "pressure": "hectopascal hPa, kilopascal kPa, millibar mbar, millimeter-ofhg mmHg mm_Hg",
    "concentr": "permille ‰",
}
"""By CLDR's kinds: each unit with the ways to write it, in which `_` is a space."""
_ENGLISH = {
    "length": "mile mi, yard yd yds, foot ft, inch in",
    "area": "square-foot ft² sq_ft sq._ft sqft, square-mile mi² sq_mi, square-meter sq_m, square-kilometer sq_km",
    "volume": "gallon gal, quart qt, fluid-ounce fl_oz fl._oz, tablespoon tbsp Tbsp, teaspoon tsp",
    "mass": "pound lb lbs, ounce oz",
    "duration": "year yr yrs, month mo mos, week wk wks, hour hr hrs, minute mins, second sec secs",
    "digital": "kilobyte kb, megabyte mb, gigabyte gb, terabyte tb",
    "consumption": "mile-per-gallon mpg",
    "energy": "calorie cal",
    "power": "horsepower hp",
    "graphics": "pixel px, megapixel MP",
    "concentr": "part-per-1e6 ppm",
}
_NOT_IN_CLDR = {
    **{"kbps": "kilobits per second", "Mbps": "megabits per second", "Gbps": "gigabits per second"},
    **{"fps": "frames per second", "bpm": "beats per minute", "rpm": "R-P-M", "psi": "P-S-I", "dB": "decibels"},
    **{"mAh": "milliamp hours", "Wh": "watt hours", "MWh": "megawatt hours", "mmol": "millimoles", "IU": "I-U"},
}
_LOCAL = {
    "de": {"duration": "hour Std, minute Min, second Sek"},
    "fr": {"digital": "kilobyte ko Ko, megabyte Mo, gigabyte Go, terabyte To"},
    "ru": {
        "length": "kilometer км, meter м, centimeter см, millimeter мм",
        "area": "square-meter м², square-kilometer км²",
        "mass": "kilogram кг, gram г, milligram мг",
        "volume": "liter л, milliliter мл",
        "duration": "hour ч, minute мин, second сек",
        "speed": "kilometer-per-hour км/ч, meter-per-second м/с",
        "temperature": "celsius °С",
        "digital": "megabyte МБ, gigabyte ГБ",
        "power": "watt Вт, kilowatt кВт",
    },
    "ja": {"concentr": "percent %"},
}
_SIZE = r"tall|long|wide|high|deep|thick|away|apart|across|x|×|by [0-9]+|of (?:rain|snow)|screen|in (?:length|diameter)"
_MEASURED = (
    r"-\w+|race|sprint|dash|freestyle|final|pool|cable|run|walk|drive|battery|bulb|bag|bottles?"
    r"|dose|tablets?|engine|camera|steak"
)
_LABELS = r"seat|room|gate|row|flat|apartment|apt\.?|size|iphone|figure|section"
_TEMPERATURE = r"(?:temperature|oven|bake|preheat|heat|fever|highs?|lows?|boils|freezes)\b.*|[-−]"
_PERIODS = r"second|minute|hour|day|night|week|month|year|person|head|user|serving|lit(?:er|re)|gallon|mile|pound"


def read_units(reading: Reading) -> None:
    """A letter is a unit only where it can hardly be anything else."""
    language = reading.language
    symbols = "|".join(map(re.escape, sorted(_units(language.code), key=len, reverse=True)))
    if language.is_english:
        reading.replace(rf"{START}([0-9])['’′] ?(1[01]|[0-9])(?:[\"”″]|'')?(?![\w'])", _height)
        reading.replace(rf"{START}(?P<number>{NUMBER})(?P<sign>[\"”″′])", _inches)
        reading.replace(rf"{START}([0-9]{{1,3}})h ?([0-5]?[0-9]) ?m(?:in)?\b", lambda m, _: f"{m[1]} h {m[2]} min")
        reading.replace(rf"{START}([0-9]{{1,3}})m ?([0-5]?[0-9])s\b", lambda m, _: f"{m[1]} min {m[2]} sec")
        reading.replace(r"(?<=[0-9] degrees )[CF]\b", lambda m, _: "Celsius" if m[0] == "C" else "Fahrenheit")
        reading.replace(rf"{START}{NUMBER} ?(?P<scale>[CF])\b(?![-+#])", _degrees)
    elif language.code == "zh":
        reading.replace(rf"{START}({NUMBER}) ?%", lambda match, _: f"百分之{match[1]}")
    reading.replace(
        rf"(?:{START}|(?<=[0-9]x))(?P<number>{NUMBER})(?P<scale> (?:thousand|[mb]illion))?(?P<space>[ -]?)"
        rf"(?P<unit>(?P<symbol>{symbols})(?:\.(?= [a-zа-я]))?)(?!{LETTER}|['’&]\w|-(?!{_SIZE}|old)[A-Za-z])"
        rf"(?P<rate>/(?P<per>{symbols})(?!\w))?(?P<slash>/(?=100 ?[a-z]))?(?P<dash>[-–](?=[0-9]))?",
        _unit,
    )
    if language.is_english:
        reading.replace(rf"(?<=[\w%])(?P<slash>/| per )(?P<per>{symbols}|{_PERIODS})(?![\w/]|\.\w)", _rate)
        reading.replace(r"(?<= )(?:km/h|mph|kg|km|cm|mg|°[CF])(?![\w/-]|\.\w)", _alone)
        reading.replace(rf"(?<= per ){LETTER}{{1,12}}(?P<slash>/)(?=[a-z])", lambda *_: {"slash": " per "})
        reading.replace(rf"(?<=[a-z])/(?=(?:{_PERIODS}) per )", " per ")


@cache
def _units(code: str) -> dict[str, str]:
    """Each way to write a unit in a language, with its name in CLDR, or else the words for it."""
    tables = [_EVERYWHERE, _ENGLISH if code == "en" else _LOCAL.get(code, {})]
    rows = [(kind, *row.split()) for table in tables for kind, units in table.items() for row in units.split(", ")]
    units = {symbol.replace("_", " "): f"{kind}-{name}" for kind, name, *symbols in rows for symbol in symbols}
    return units | _NOT_IN_CLDR if code == "en" else units


def _words(symbol: str, count: Decimal | int, language: Language) -> tuple[str, str]:
    unit = _units(language.code)[symbol]
    return ("", unit) if symbol in _NOT_IN_CLDR else language.unit(unit, count)


def _unit(match: Match, language: Language) -> Words:
    if not _is_unit(match, language):
        return None
    count = 1_000_000 if match["scale"] else language.value(match["number"])
    if language.is_english and (match["space"] == "-" or is_adjective(match) or _is_singular(match)):
        count = 1
    ahead, behind = _words(match["symbol"], count, language)
    if not (ahead or behind):
        return None
    number = language.counting(match["number"], _units(language.code)[match["symbol"]])
    if before(match).endswith(("-", "−")):
        ahead = ""  # It would part the number from its minus.
    words = {"number": f"{ahead} {number}".lstrip(), "space": " ", "unit": behind, "dash": f" {language.phrases.to} "}
    if language.phrases.per:
        words["slash"] = f" {language.phrases.per} "
    if match["rate"] and language.phrases.per:
        words["rate"] = f" {language.phrases.per} {_words(match['per'], 1, language)[1]}"
    return words


def _is_singular(match: Match) -> bool:
    """As in "100 meter sprint", or after a fraction of one."""
    if followed(match, _MEASURED):
        return True
    fraction = re.search(r"(?<![0-9])(?<![0-9][ -])([0-9]{1,2})[/⁄]\Z", before(match))
    return bool(fraction and match["number"].isdecimal() and int(fraction[1]) < int(match["number"]))


def _is_unit(match: Match, language: Language) -> bool:
    symbol, is_attached = match["symbol"], not match["space"]
    if len(symbol) == 1 and preceded(match, _LABELS):
        return False
    if symbol in ("W", "V", "L") and not (is_attached or match["slash"]) and followed(match, r"\.? ?[A-Z0-9][a-z0-9]+"):
        return False
    if symbol == "г":
        return not re.fullmatch("1[0-9]{2}[1-9]|19[1-9]0|20[0-9]{2}", match["number"]) and not preceded(match, "в|с|до")
    if symbol == "ha":
        return not followed(match, "ha") and language.code not in ("es", "it")
    if not language.is_english:
        # Elsewhere a letter may be a word, as "s" is in Czech.
        return len(symbol) > 1 or not symbol.isalpha() or (bool(language.phrases.about) and match["space"] != "-")
    if symbol == "in":
        return is_attached or match["unit"] == "in." or bool(followed(match, _SIZE) or preceded(match, "[0-9]+ ?ft"))
    if symbol == "m":
        is_length = followed(match, f"{_SIZE}|{_MEASURED}") or match["rate"] or "." in match["number"]
        return bool(is_length) or not (is_attached or counts_something(match))
    if symbol == "s":
        return not (is_decade(match) or preceded(match, "the|all|[A-Z][a-z]*[0-9]|boeing|two|three|four"))
    return not (symbol == "g" and followed(match, "network|phone|signal|coverage|data|connection"))


def _rate(match: Match, language: Language) -> Words:
    """A slash is "per" after an amount, but not in "day/night"."""
    if not re.search(r"[0-9]%?(?: [A-Za-z/-]+){0,4}\Z", before(match)) or preceded(match, "day|a|and"):
        return None
    if match["per"] == "in" or (len(match["per"]) == 1 and match["slash"] != "/" and match["per"] not in "hgLlm"):
        return None
    is_symbol = match["per"] in _units("en")
    return {"slash": " per "} | ({"per": _words(match["per"], 1, language)[1]} if is_symbol else {})


def _degrees(match: Match, _: Language) -> Words:
    """With no sign for them, which may also be a seat or a flat."""
    is_likely = "." in match[0] or re.fullmatch("[1-5][0-9][05] ?F", match[0]) or preceded(match, _TEMPERATURE)
    return {"scale": f"°{match['scale']}"} if is_likely and not preceded(match, _LABELS) else None


def _alone(match: Match, language: Language) -> str:
    return _words(match[0], 2, language)[1]


def _height(match: Match, _: Language) -> str:
    return f"{match[1]} foot {match[2]}"


def _inches(match: Match, _: Language) -> Words:
    """Unless the sign closes a quotation."""
    earlier = match.string[max(match.start() - 300, 0) : match.start()]
    if match["sign"] == "′":
        return {"sign": " ft"}
    is_open = re.search(r"(?:\A|[\s(])[\"“][^\"”]*\Z", earlier)
    if match["sign"] != "″" and (is_open or not (followed(match, f"{_SIZE}|[a-z]+") or is_adjective(match))):
        return None
    return {"sign": " inch" if match["number"] == "1" or is_adjective(match) or _is_singular(match) else " inches"}
