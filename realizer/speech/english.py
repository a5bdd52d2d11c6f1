"""Amounts, ranges and signs that espeak-ng misreads in English: "$3.50" would be "dollar three point five zero".

Piper has its phonemes from espeak-ng too.
"""

import re
from collections.abc import Iterator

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


def changes(text: str, first: int, last: int) -> list[Change]:
    """Those between two offsets, in order. None reaches over a space."""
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
