"""Digits that are no amount: telephone numbers, codes and versions."""

import re

from realizer.speech.reading.language import Language
from realizer.speech.reading.rewriting import END, START, Match, Reading, Words, counts_something, followed, preceded

_GROUPS = (
    rf"{START}(?<![$€£¥+])(?<![0-9][-:/])\+?(?:\([0-9]{{1,5}}\)|[0-9]{{1,24}}+)"
    rf"(?:(?:[-. ]|(?<=\)))[0-9]{{1,12}}+| ?\([0-9]{{1,5}}\)){{0,7}}{END}(?![:/][0-9])"
)
_TELEPHONE = r"(?:1[-. ])?[0-9]{3}([-. ])[0-9]{3}\1[0-9]{4}|[0-9]{4}(?: [0-9]{4}){3}|[0-9]{5}-[0-9]{4}"
_CALLING = (
    r"call|dial|ring|text|phone|telephone|tel|fax|mobile|hotline|telefon\w*|téléphone|teléfono"
    r"|телефон\w*|(?:my|our|your) number"
)
_NAMING = (
    r"pin|code|passcode|otp|zip|postcode|ext|extension|id|isbn|cvv|order(?= #)|(?:order|account"
    r"|card|\w+ing|\w+ence|serial) number"
)
_LINK = r"(?: (?:me|us|on|at|is|number|no)){0,3}[.:]?(?: #)?"
_VERSIONED = (
    r"version|release|build|section|chapter|clause|figure|table|python|ios|macos|android|ubuntu|node|java|linux|php"
)


def read_codes(reading: Reading) -> None:
    """Digit by digit, with a pause between groups; a version part by part."""
    if reading.language.is_english:
        reading.replace(rf"{START}(?P<v>[vV])?(?P<parts>[0-9]{{1,4}}(?:\.[0-9]{{1,5}}){{1,3}}){END}", _version)
        reading.replace(rf"{START}1-8[0-9][0-9]-(?=[A-Z]{{3}})", lambda match, _: f"{digit_by_digit(match[0])}, ")
    reading.replace(_GROUPS, _code)


def digit_by_digit(code: str) -> str:
    """`555-0123` as `5 5 5, 0 1 2 3`."""
    return ", ".join(" ".join(group) for group in re.findall(r"\+?\w+", code))


def _version(match: Match, _: Language) -> Words:
    parts = match["parts"].split(".")
    if re.fullmatch(_TELEPHONE, match[0]) or (len(parts) == 2 and not (match["v"] or preceded(match, _VERSIONED))):
        return None
    if len(parts) == 2 and (counts_something(match) or followed(match, "%|[km]m|x")):
        return None
    return {"v": "version ", "parts": (" dot " if len(parts) == 4 else " point ").join(parts)}


def _code(match: Match, language: Language) -> str | None:
    code = match[0]
    if not _is_code(match, language):
        return None
    if language.code == "fr" and re.fullmatch(r"\+?[0-9]{1,2}(?:[-. ][0-9]{1,2})+", code):
        return re.sub("[-. ]", ", ", code)
    return digit_by_digit(code)


def _is_code(match: Match, language: Language) -> bool:
    code, groups = match[0], re.findall("[0-9]+", match[0])
    length = sum(map(len, groups))
    if length < 3 or re.fullmatch(r"\+?[0-9]+\.[0-9]+|\+?[1-9][0-9]{0,2}(?:[. ][0-9]{3})*[. ]000", code):
        return False
    if re.fullmatch(_TELEPHONE, code) or (
        length >= 8 and (code[0] in "+(" or (code[0] == "0" and "." not in code[:2]))
    ):
        return not re.fullmatch(r"\([0-9]{4}\) .*|0[0-9]\.[0-9]{2}-[0-9.]{5}", code)
    if length >= 8 and code.count("-") >= 2:
        return True
    if len(groups) == 2 and re.fullmatch("[0-9]{3}-[0-9]{4}|[0-9]{3} [03-9][0-9]{3}", code) and int(groups[1]) % 50:
        return not preceded(match, "from|in|years|between|circa")
    if language.is_english and (counts_something(match) and not followed(match, "if|is|as")):
        return False
    if length >= 10 and len(groups) == 1:
        return not code.endswith("000")
    if len(groups) > 1 and length < 6:
        return False
    if preceded(match, "(?:error|status|exit) code") or followed(match, "%|of"):
        return False
    in_address = length == 5 and re.search(r", [A-Z]{2} \Z", match.string[max(match.start() - 5, 0) : match.start()])
    return bool(in_address or preceded(match, f"(?:{_CALLING}|{_NAMING}){_LINK}"))
