"""Amounts of money, with the currency after the number."""

import re
from decimal import Decimal

from realizer.speech.reading.language import Language
from realizer.speech.reading.rewriting import (
    END,
    LETTER,
    NUMBER,
    START,
    Match,
    Reading,
    Words,
    counts_something,
    is_adjective,
    preceded,
)

_SIGNS = {
    **{"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "₪": "ILS"},
    **{"₫": "VND", "฿": "THB", "₴": "UAH", "₦": "NGN", "₱": "PHP", "zł": "PLN", "руб": "RUB", "Rs": "INR"},
}
_QUALIFIED = {"US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "HK$": "HKD"} | {
    **{"S$": "SGD", "R$": "BRL", "MX$": "MXN", "CN¥": "CNY", "RMB": "CNY"}
}
_CODES = "USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|CZK|BRL|MXN|KRW|RUB|ZAR|SGD|HKD|AED"
_NAMESAKES = {"USD": "CAD", "GBP": "EGP", "INR": "PKR", "RUB": "BYN", "KRW": "KPW"}
"""What the names of the two share is the currency's name without its country, which its sign does not tell."""
_CURRENCY = "|".join([*map(re.escape, [*_QUALIFIED, *_SIGNS]), _CODES])

_SHORT_NAMES = {3: "k K тыс", 6: "m M mn MM Mio млн", 9: "b B bn Mrd млрд", 12: "T tn"}
_POWERS = {name: power for power, names in _SHORT_NAMES.items() for name in names.split()}
_SHORT_SCALE = r"(?:[kKmMbBT]|MM| [kM](?=[€$])| ?(?:[mbt]n|(?:Mio|Mrd|тыс|млн|млрд)(?:\.(?= ))?))(?!\w)"
_SCALE = r"(?i:thousand|lakh|crore|(?:m|b|tr)i[lj]{1,2}[iohõóãa]\w{0,4}|mil|тысяч\w?|милли\w{2,5})\b|[万億亿]"
_AMOUNT = rf"(?P<number>{NUMBER})(?P<nothing>[,.][-–](?![0-9]))?(?P<short>{_SHORT_SCALE})?(?: ?(?P<scale>{_SCALE}))?"
_RATE = r"(?P<slash> ?/ ?(?=[^\W\d]))?"
_SIGN_FIRST = (
    rf"(?:(?<!{LETTER})|(?=[$€£¥]))(?P<sign>(?P<currency>{_CURRENCY})(?:(?<=Rs)\.)? ?)(?P<minus>[-−])?"
    rf"(?:(?P<low>{NUMBER}[kKMB]?)(?P<dash>(?:[-–]"
    rf"| [-–] (?=(?P=currency)))(?P=currency)?))?{_AMOUNT}(?P<code> (?:{_CODES})\b)?{END}{_RATE}"
)
_SIGN_LAST = rf"{START}{_AMOUNT}(?P<sign> ?(?P<currency>{_CURRENCY})(?:(?<=руб)\.(?= [а-я]))?)(?!{LETTER}){_RATE}"


def read_money(reading: Reading) -> None:
    """`$3.50` is 3 dollars 50. In English, `2.5M` is millions with no currency too."""
    reading.replace(rf"(?<=llion)[-–](?=(?:{_CURRENCY})[0-9])", _to)
    reading.replace(rf"(?<=[0-9])[-–](?=(?:{_CURRENCY})[0-9]{{1,15}}[.,][0-9]{{2}}(?![0-9]))", _to)
    if "$" in reading.text and reading.language.decimal_sign == ",":
        # Dollars are often written as in English.
        reading.replace(r"\$[0-9]{1,3}(?:,[0-9]{3}){1,4}(?![0-9])", lambda m, _: m[0].replace(",", ""))
    reading.replace(_SIGN_FIRST, _money)
    reading.replace(_SIGN_LAST, _money)
    reading.replace(rf"{START}(?P<number>{NUMBER})(?P<short> ?(?:Mio|Mrd|тыс|млн|млрд)(?:\.(?= ))?)(?!\w)", _scaled)
    if reading.language.is_english:
        reading.replace(rf"{START}(?P<number>{NUMBER})(?P<sign> ?¢)", _cents)
        reading.replace(rf"{START}(?P<number>{NUMBER})(?P<short>[kKmMB]| ?bn)(?!\w)", _large)


def _to(_: Match, language: Language) -> str:
    return f" {language.phrases.to} "


def _money(match: Match, language: Language) -> Words:
    parts, phrases = match.groupdict(default=""), language.phrases
    value, scaled = language.value(match["number"]), bool(match["short"] or match["scale"])
    sign = parts.get("code", "").strip() or match["currency"]
    code = "CNY" if (sign, language.code) == ("¥", "zh") else _SIGNS.get(sign) or _QUALIFIED.get(sign, sign)
    has_cents = (
        not (scaled or parts.get("low")) and value.as_tuple().exponent == -2 and language.code not in ("ja", "zh")
    )
    count = 1_000_000 if scaled else int(value) if has_cents else value
    if not (name := _name(code, 1 if language.is_english and is_adjective(match) else count, sign in _SIGNS, language)):
        return None
    number, cents = match["number"][:-3] if has_cents else match["number"], int(value % 1 * 100) if has_cents else 0
    scale = _scale(match["short"], value, language) if match["short"] else parts["scale"]
    number = (
        number if scaled and language.is_english else language.counting(number, _gender_of(scale) if scaled else code)
    )
    if scaled and phrases.of and scale not in ("mil", "mille", "mila"):
        name = f"d'{name}" if language.code == "fr" and name[0] in "aeiou" else f"{phrases.of} {name}"
    if cents > 1 and not count and phrases.cents and code in ("USD", "EUR"):
        number, name, cents = str(cents), phrases.cents, 0
    elif cents and not count and language.is_english and code in ("USD", "EUR", "GBP", "CAD", "AUD", "NZD"):
        one, several = ("penny", "pence") if code == "GBP" else ("cent", "cents")
        number, name, cents = str(cents), one if cents == 1 else several, 0
    name = f" {name} {cents}" if cents else f" {name}"
    words = {"number": number, "nothing": "", "short": f" {scale}", "sign": name}
    if match.start("sign") < match.start("number"):
        last = next(group for group in ("scale", "short", "number") if match[group])
        words |= {"sign": " " * bool(preceded(match, r"\w+")), "code": "", "dash": f" {phrases.to} "}
        words[last] = words.get(last, match[last]) + name
        if match["sign"].endswith(" ") and not (parts["low"] or parts["minus"]):
            # Each of the two tokens gets something to say.
            words["sign"], words["number"] = f" {number} ", words["number"].removeprefix(number)
        if low := re.fullmatch("(.*)([kKMB])", parts["low"]):
            words["low"] = f"{low[1]} {_scale(low[2], language.value(low[1]), language)}"
    return words | ({"slash": f" {phrases.per} "} if phrases.per else {})


def _name(code: str, count: Decimal | int, is_bare: bool, language: Language) -> str:
    name = language.currency(code, count)
    if not (name and is_bare):
        return name
    if language.is_english:
        return name.split()[-1]
    # Turkish names end in a possessive, which needs the country.
    if language.code == "tr":
        return name
    others = re.split("[ -]", language.currency(_NAMESAKES[code], count)) if code in _NAMESAKES else []
    return next((word for word in re.split("[ -]", name) if word in others), name)


def _scale(short: str, value: Decimal, language: Language) -> str:
    """The word for thousand, million and so on after this number."""
    from babel.numbers import format_compact_decimal

    size = (value if 1 <= value < 1000 else Decimal(5)).scaleb(_POWERS[short.strip(" .")])
    words = format_compact_decimal(size, format_type="long", locale=language.locale, fraction_digits=3)
    # Chinese and Japanese count in ten thousands.
    return short if language.code in ("ja", "zh", "ko", "hi") else re.sub(r"[0-9.,]+\s?", "", words)


def _cents(match: Match, _: Language) -> Words:
    return {"sign": " cent" if match["number"] == "1" else " cents"}


def _large(match: Match, language: Language) -> Words:
    """`4K`, seat `12B` and `100m` are something else, unless they count things."""
    is_sure = "bn" in match["short"] or ("." in match["number"] and match["short"] != "m")
    is_count = counts_something(match) and match[0] not in ("4K", "4k", "8K", "401k")
    is_pay = match["short"] in "kK" and preceded(match, "earns?|makes?|paid|salary of|about|around|over|than")
    if not (is_sure or is_count or is_pay) or preceded(match, "seat|room|gate|row|flat|apartment"):
        return None
    return _scaled(match, language)


def _scaled(match: Match, language: Language) -> Words:
    number = match["number"] if language.is_english else language.counting(match["number"], _gender_of(match["short"]))
    return {"number": number, "short": f" {_scale(match['short'], language.value(match['number']), language)}"}


def _gender_of(scale: str) -> str:
    return "thousand" if "тыс" in scale else "million"
