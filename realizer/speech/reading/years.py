"""Years and decades, and telling them from amounts with four digits."""

import re

from realizer.speech.reading.dates import MONTH
from realizer.speech.reading.language import Language
from realizer.speech.reading.rewriting import END, START, Match, Reading, counts_something, followed, preceded

_YEAR = rf"{START}(?:1[0-9]|20)[0-9]{{2}}{END}"
_SURE = (
    rf"in|since|during|year|circa|c\.|AD|©|copyright|est\.|Q[1-4]|FY|{MONTH}(?: \w+){{0,2}},?|spring|summer|autumn|fall"
    r"|winter|early|late|mid-?|(?:from|between) [0-9]{2}(?!00)[0-9]{2} (?:to|and)"
)
_LIKELY = (
    r"from|until|till|by|of|before|after|between|around|born|died|founded|built|the|an?|room"
    r"|flight|[0-9]{4}(?:,| to| and| or)"
    r"|.*\("
)
_OF_A_YEAR = r"results|sales|elections|earnings|figures|taxes|prices|rates|rules|guidelines|trends|goals|plans|finals"
_AMOUNT = (
    r"about|than|over|under|only|nearly|almost|approximately|exactly|(?:total|sum|population|score) (?:of|is)|costs?"
    r"|paid|scored|equals|plus|minus|times|.*[-+−×*/=<>~#]"
)
_MEASURES = r"(?:word|year|day|hour|minute|second|step|piece|part|case|way|dollar|euro|pound|mile|meter|metre)s"
_DECADE_AFTER = r"the|my|your|his|her|our|their|early|mid-?|late|and|or|to|low|high|upper"


def read_years(reading: Reading) -> None:
    """In the languages that say them in a way of their own."""
    code = reading.language.code
    if code == "en":
        reading.replace(rf"(?:['’]|{START})([0-9]{{1,3}}0)['’]?s\b", _decade)
        reading.replace(r"\bFY(?=[0-9])", "FY ")
        reading.replace(_YEAR, _english)
        reading.replace(r"(?<=[0-9a-z] )(?<!the )(?<!an )AD\b", "A-D")
    elif code == "de":
        reading.replace(rf"{START}(1[1-9][0-9]{{2}})(?:(er)n?\b|{END})", _german)
    elif code == "zh":
        reading.replace(rf"{_YEAR}(?= ?年)", lambda match, _: " ".join(match[0]))


def is_decade(match: Match) -> bool:
    """Whether digits with an s, such as `30s`, are years of a century or a life, and not seconds."""
    digits = re.sub("[^0-9]", "", match[0])
    if not digits.endswith("0") or " " in match[0] or "." in match[0]:
        return False
    if followed(match, "timeout|timer|delay|interval|limit|mark"):
        return False
    return bool(len(digits) == 4 or preceded(match, _DECADE_AFTER + "|.*['’]") or followed(match, "of|music|and"))


def _decade(match: Match, language: Language) -> str:
    words = language.year(int(match[1])).removeprefix("one " * (match[1] in ("100", "1000")))
    return f"{words[:-1]}ies" if words.endswith("y") else f"{words}s"


def _english(match: Match, language: Language) -> str:
    return language.year(int(match[0])) if _is_year(match) else f"{match[0][0]},{match[0][1:]}"


def _is_year(match: Match) -> bool:
    """An amount that is read as a year is still understood, so from 1900 on the doubt goes to the year."""
    recent = int(match[0]) >= 1900
    if followed(match, r"AD|BCE?|CE|[AB]\.[DC]") or (recent and followed(match, _OF_A_YEAR)):
        return True
    if followed(match, rf"(?:(?:to|and|or) [0-9,]+ )?{_MEASURES}|[-+×*=%] .*|x [0-9]+") or preceded(match, _AMOUNT):
        return bool(preceded(match, "mid-"))
    if preceded(match, _SURE):
        return (recent and match[0] != "2000") or not counts_something(match) or int(match[0]) % 100 > 0
    if counts_something(match) or followed(match, r"(?:to|and|or) [0-9],[0-9]{3} \w+"):
        return recent and bool(preceded(match, "the|our|its|their|your|my|his|her")) and not followed(match, "people")
    # `say` hands over what follows the comma of a date as a clause of its own.
    is_alone = not match.start() and int(match[0]) > 1500 and int(match[0]) % 50 > 0
    return recent or is_alone or bool(preceded(match, _LIKELY) or followed(match, r"(?:to|and) [0-9]{2,4}|was|saw"))


def _german(match: Match, language: Language) -> str | None:
    """Nouns have capitals, so one that follows shows an amount."""
    dated = preceded(match, "|".join(["jahre?s?|seit", *map(language.month, range(1, 13))]))
    if match[2] or dated or not followed(match, r"[A-ZÄÖÜ]\w+"):
        return language.year(int(match[1])) + match[0][4:]
    return None
