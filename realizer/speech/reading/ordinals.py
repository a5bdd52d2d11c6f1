"""Ordinals in the languages whose way of writing them espeak-ng does not know. It reads `21st` by itself."""

from realizer.speech.reading.language import Language
from realizer.speech.reading.rewriting import END, START, Match, Reading, Words, after, followed, preceded

_COUNT = rf"{START}(?P<number>[0-9]{{1,4}})"
_GERMAN_PREPOSITIONS = r"in|an|auf|mit|nach|seit|vo[nr]|zu|bei|aus|ab|bis|unter|während"
_GERMAN_OBLIQUE = (
    rf"am|im|vom|zu[mr]|beim|de[mns]|(?:[msdk]?ein|ihr|unser|jed|dies)e[mn]|(?:{_GERMAN_PREPOSITIONS}) der"
)
_RUSSIAN_FORMS = (
    *("masculine", "feminine", "neuter", "masculine-genitive", "masculine-locative", "masculine-dative"),
    *("feminine-accusative", "plural-genitive", "feminine-genitive", "plural"),
)
_RUSSIAN_CASES = {"": "masculine", "а": "masculine-genitive", "у": "masculine-locative", "е": "masculine-locative"}


def read_ordinals(reading: Reading) -> None:
    """With the gender and case that their ending, or the words around them, show."""
    match reading.language.code:
        case "en":
            reading.replace(rf"{START}[0-9]{{1,3}}(?:,[0-9]{{3}}){{1,3}}(?:st|nd|rd|th)\b", _grouped)
        case "de":
            reading.replace(rf"{START}(?P<number>[0-9]{{1,3}})(?P<point>\.)(?![\w.])", _german)
        case "nl":
            reading.replace(rf"{_COUNT}(?:e|de|ste)\b", lambda match, language: language.ordinal(int(match["number"])))
        case "fr":
            reading.replace(rf"{_COUNT}(?:(?P<feminine>è?re)|e|i?[èe]me)s?\b", _romance)
            reading.replace(rf"{START}1(?= [a-zéû]{{3,9}}\b)", _first_of_month)
        case "es" | "pt" | "it":
            reading.replace(rf"{_COUNT}(?:\.?(?:º|(?P<feminine>ª)|(?P<short>er)\b)|(?P<degree>°)(?= \w))", _romance)
            reading.replace(rf"{START}1(?= [a-z]{{5,9}}\b)", _first_of_month)
        case "ru":
            reading.replace(rf"{_COUNT}-(?P<ending>[а-я]{{1,3}})\b", _russian_ending)
            reading.replace(rf"{_COUNT}{END} ?(?P<noun>г\.|(?:год|век)[ауе]?\b|(?=[а-я]{{3,8}}\b))", _russian_date)


def russian_ordinal(number: int, noun: str, match: Match, language: Language) -> str:
    """In the case of `noun`, a form of the word for year or century."""
    form = "masculine-dative" if preceded(match, "к") else _RUSSIAN_CASES[noun[3:]]
    return language.spelled(number, f"ordinal-{form}").removeprefix("одна ")


def _months(language: Language) -> str:
    return "|".join(map(language.month, range(1, 13)))


def _grouped(match: Match, language: Language) -> str:
    return language.ordinal(int(match[0][:-2].replace(",", "")))


def _german(match: Match, language: Language) -> Words:
    """A point after a number may also end a sentence, so an article or a month must show the ordinal."""
    is_day = followed(match, rf"(?:(?:bis|und|oder|[-–]) ?(?:zum )?[0-9]{{1,2}}\. )?(?:{_months(language)})")
    goes_on = bool(after(match).strip())
    if preceded(match, _GERMAN_OBLIQUE) or (is_day and preceded(match, rf"{_GERMAN_PREPOSITIONS}|und|.*[-–]")):
        ruleset = "ordinal-n"
    elif preceded(match, "der|die|das|(?:[msdk]?ein|ihr|unser|jed|dies)e") and goes_on:
        ruleset = "ordinal"
    elif is_day or (goes_on and preceded(match, "[msd]ein|ihr|unser")):
        ruleset = "ordinal-r"
    else:
        return None
    return {"number": language.spelled(int(match["number"]), ruleset), "point": "" if goes_on else "."}


def _romance(match: Match, language: Language) -> str | None:
    parts = match.groupdict()
    if parts.get("degree") and not (language.code == "it" and preceded(match, "il|al|del|nel|dal|sul")):
        return None
    is_short = language.code == "es" and (parts["short"] or followed(match, r"(?!de\b)[a-zñáéíóú]{3,}"))
    form = "feminine" if parts["feminine"] else "masculine-adjective" if is_short else "masculine"
    return language.spelled(int(match["number"]), f"ordinal-{form}") or None


def _first_of_month(match: Match, language: Language) -> str | None:
    return language.ordinal(1) if followed(match, _months(language)) else None


def _russian_ending(match: Match, language: Language) -> str | None:
    number, ending = int(match["number"]), match["ending"]
    if ending == "х" and number < 10:
        return language.spelled(number, "cardinal-masculine-genitive")
    order = ("plural", *_RUSSIAN_FORMS) if number % 10 == 0 and followed(match, "годы") else _RUSSIAN_FORMS
    forms = (language.spelled(number, f"ordinal-{form}").removeprefix("одна ") for form in order)
    return next((words for words in forms if words.endswith(ending)), None)


def _russian_date(match: Match, language: Language) -> Words:
    number, noun = int(match["number"]), match["noun"]
    if not noun:
        is_day = number <= 31 and followed(match, _months(language))
        form = "neuter" if preceded(match, "сегодня|завтра|на|по") else "masculine-genitive"
        return {"number": language.spelled(number, f"ordinal-{form}")} if is_day else None
    if number < 1000 and noun not in ("веке", "году"):
        return None
    said = ("году" if preceded(match, "в|к") else "года") if noun == "г." else noun
    point = "." if noun == "г." and not after(match).strip() else ""
    return {"number": russian_ordinal(number, said, match, language), "noun": f" {said}{point}"}
