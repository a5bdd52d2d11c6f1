"""Roman numerals. espeak-ng would say "roman eight", and that for the IV of a drip too."""

import re
from itertools import pairwise

from realizer.speech.reading.language import Language
from realizer.speech.reading.ordinals import russian_ordinal
from realizer.speech.reading.rewriting import Match, Reading, before, followed, preceded

_VALUES = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100, "D": 500, "M": 1000}
_NUMERAL = (
    r"(?<![\w'’.])(?<![^IVX][-/])(?=[IVXLCDM])(M{0,3}(?:C[MD]|D?C{0,3})(?:X[CL]"
    r"|L?X{0,3})(?:I[XV]|V?I{0,3}))(?<=[IVXLCDM])"
)
_TITLES = r"king|queen|pope|emperor|empress|tsar|czar|kaiser|sultan|pharaoh|könig|königin|papst|koning|paus"
_RULERS = (
    r"henry|edward|george|william|charles|james|richard|john|elizabeth|mary|louis|philip|frederick|peter|catherine"
    r"|alexander|nicholas|ivan|napoleon|paul|pius|leo|benedict|gregory|clement|innocent|urban|francis|ferdinand|felipe"
    r"|ramses|ramesses|constantine|darius|mehmed|wilhelm|gustav|harald|margrethe|isabella|cleopatra|ptolemy|otto|robert"
    r"|heinrich|friedrich|ludwig|karl|elisabeth|benedikt|johannes|willem|karel|hendrik|lodewijk|filips"
    r"|п[её]тр|иван|николай|александр|павел|людовик|карл|генрих"
)
_LABELS = (
    r"chapter|part|volume|vol\.|book|act|scene|section|article|title|appendix|phase|stage|type|class|grade|level|tier"
    r"|war|bowl|episode|mark|mk\.?|figure|table|division|schedule|category|fantasy|apollo|saturn|vatican|round|series"
    r"|kapitel|teil|band|hoofdstuk|deel|chapitre|tome|acte|глава|том|часть"
)
_LABELLED = rf"(?:{_LABELS})s?(?: [IVX]+(?:/|,| to| and| or))?"
_INFUSED = r"fluids?|drips?|lines?|bags?|antibiotics|therapy|access|infusions?|injections?|drugs?|medications?"
_AFTER_ONE = r"[.,;:)?!].*|$|of|and|is|has|ended|began|started|broke|covers|describes|trials?|diabetes|errors?|cancer"


def read_romans(reading: Reading) -> None:
    """Spanish, Italian and Portuguese are left to espeak-ng, which reads them."""
    code = reading.language.code
    if code == "en":
        reading.replace(r"\bWW(II?)\b", lambda match, _: f"World War {len(match[1])}")
        reading.replace(r"(?<=[IVX])[-–](?=[IVX]{2,4}\b|V\b)", _range)
        reading.replace(rf"{_NUMERAL}(?![\w&]|[-/](?![IVX]{{2}})\w|['’](?!s\b)|\.\w)", _english)
    elif code in ("de", "nl", "fr", "ru"):
        reading.replace(rf"{_NUMERAL}(?P<ending>e|ème|er|\.(?= [a-zäöü]))?(?![\w'’-])", _other)


def _range(match: Match, _: Language) -> str | None:
    return " to " if preceded(match, "[IVX]+") else None


def _value(numeral: str) -> int:
    return sum(-a if a < b else a for a, b in pairwise([*map(_VALUES.__getitem__, numeral), 0]))


def _is_ruler(match: Match) -> bool:
    is_name = re.search(r"\b[A-ZА-Я]\w+ \Z", before(match))
    return bool(is_name and preceded(match, rf"(?:{_TITLES}) \w+(?: \w+)?|{_RULERS}")) and _value(match[1]) < 40


def _english(match: Match, language: Language) -> str | None:
    numeral, number, is_labelled = match[1], _value(match[1]), preceded(match, _LABELLED)
    if numeral == "I" and not _is_one(match):
        return None
    if len(numeral) == 1 and (number > 10 or followed(match, r"\. [A-Z]\w+(?<!The)(?<!He)(?<!She)(?<!It)")):
        return None
    if _is_ruler(match) or (
        number in (2, 3, 4) and preceded(match, rf"(?:{_RULERS}|martin|thomas|david)(?: (?-i:[A-Z])[\w.]+){{1,2}}")
    ):
        return f"the {language.ordinal(number)}"
    if followed(match, "[Cc]entury|[Dd]ynasty") and number < 40:
        return language.ordinal(number)
    if is_labelled and (number < 100 or len(numeral) > 3) and (numeral != "XL" or preceded(match, "bowl|chapter")):
        return str(number)
    if len(numeral) > 4 and number > 1000:
        return language.year(number)
    if len(numeral) == 1 or (number >= 40 and len(numeral) < 4):
        return None
    is_named = re.search(r"\w [A-Z]\w+ \Z|\b(?!An |The |Your )[A-Z]\w+ \Z", before(match))
    if numeral in ("IV", "XX", "XXX") and (not is_named or followed(match, _INFUSED)):
        return "-".join(numeral)
    return str(number)


def _is_one(match: Match) -> bool:
    """Whether "I" is a numeral: not in "the part I like" or "I told Henry I was late"."""
    if preceded(match, rf"world war|(?:{_TITLES}) \w+") and not preceded(match, r"(?:told|tell|asked) \w+ \w+"):
        return True
    if re.search(r"\b[A-Z]\w+\.? \Z", before(match)) and preceded(match, _LABELS) and not preceded(match, "mark"):
        return not followed(match, r"am|have|think|will|would|can|did|do|like|love|want|need|read|wrote")
    if preceded(match, rf"(?:\A|[.!?] |under |of |by )(?:{_RULERS})"):
        return bool(followed(match, rf"{_AFTER_ONE}|was|ruled|reigned|died|became|had"))
    return bool(
        preceded(match, _LABELLED)
        and followed(match, rf"{_AFTER_ONE}|(?:/|to |or )[IVX]+")
        and not preceded(match, "mark")
    )


def _other(match: Match, language: Language) -> str | None:
    numeral, number, ending = match[1], _value(match[1]), match["ending"] or ""
    if number >= 40:
        return None
    if language.code == "fr":
        if ending.isalpha():
            return language.ordinal(number) if (ending == "er") == (number == 1) and match[0] != "Ver" else None
    elif ending.isalpha():
        return None
    elif language.code == "ru" and (noun := followed(match, "век[ауе]?")):
        return russian_ordinal(number, noun[0].strip(), match, language)
    elif _is_ruler(match):
        return f"{ {'de': 'der ', 'nl': 'de '}.get(language.code, '') }{language.ordinal(number)}"
    return str(number) + ending if len(numeral) > 1 or preceded(match, _LABELS) or _is_ruler(match) else None
