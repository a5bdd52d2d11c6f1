"""A language's words for numbers, units, currencies and months, from Unicode's CLDR by babel and unicode-rbnf."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from realizer.speech.reading.phrases import PHRASES, Phrases

if TYPE_CHECKING:
    from babel import Locale
    from unicode_rbnf import RbnfEngine

_CLDR_CODES = {"cmn": "zh", "no": "nb"}


class Language:
    """Where the libraries lack a language, its methods give an empty string."""

    def __init__(self, tag: str) -> None:
        code, _, rest = tag.lower().replace("_", "-").partition("+")[0].partition("-")
        self.code, self.region = _CLDR_CODES.get(code, code), rest.partition("-")[0]
        self.is_english = self.code == "en"
        self.phrases = PHRASES.get(self.code, Phrases())

    @cached_property
    def locale(self) -> "Locale | None":
        """Its data in babel."""
        from babel import Locale, UnknownLocaleError

        for name in (f"{self.code}_{self.region}", self.code):
            with suppress(UnknownLocaleError, ValueError):
                locale = Locale.parse(name)
                # One with no words of its own has placeholders.
                return None if locale.months["format"]["wide"][1] == "M01" else locale
        return None

    @cached_property
    def _engine(self) -> "RbnfEngine | None":
        from unicode_rbnf import RbnfEngine

        known = self.code in RbnfEngine.get_supported_languages()
        return RbnfEngine.for_language(self.code) if known else None

    def spelled(self, number: int, *rulesets: str) -> str:
        """In words, by the first that it has of these rule sets of CLDR, such as `ordinal` or `cardinal-feminine`."""
        if (self.code, number) == ("fr", 1) and rulesets[0].startswith("ordinal"):
            return "première" if "feminine" in rulesets[0] else "premier"  # CLDR has the "unième" of larger ones.
        for ruleset in (f"spellout-{name}" for name in rulesets):
            if self._engine and ruleset in self._engine.rulesets:
                words = self._engine.format_number(number, ruleset_names=[ruleset]).text
                # espeak-ng would stress "twenty-one" on its first word.
                return words.replace("-", " ") if self.is_english else words
        return ""

    def ordinal(self, number: int) -> str:
        """In its plain or masculine form."""
        return self.spelled(number, "ordinal", "ordinal-masculine")

    def year(self, number: int) -> str:
        """As a year, where that differs from the number."""
        return self.spelled(number, "numbering-year") if self.code in ("en", "de") else str(number)

    def month(self, number: int) -> str:
        """Its name, as it stands in a date."""
        return str(self.locale.months["format"]["wide"][number]) if self.locale else ""

    def value(self, number: str) -> Decimal:
        """Of digits with points and commas. The last of those is the decimal sign, unless it groups thousands."""
        whole, sign, decimals = (
            re.split(r"([.,])(?=[0-9]*\Z)", number) if re.search("[.,]", number) else (number, "", "")
        )
        if len(decimals) == 3 and sign != self.decimal_sign:
            whole, decimals = whole + decimals, ""
        return Decimal(f"{re.sub('[.,]', '', whole)}.{decimals}")

    @cached_property
    def decimal_sign(self) -> str:
        """A point or a comma."""
        return "." if self.is_english or not self.locale else str(self.locale.number_symbols["latn"]["decimal"])

    def counting(self, number: str, noun: str) -> str:
        """`number` before a unit or currency of CLDR: in its gender, and never to be taken for a year."""
        if self.is_english:
            return re.sub(r"\A([1-9])(?=[0-9]{3}\Z)", r"\1,", number)
        if not (self.phrases.feminine and re.fullmatch("[2-9]?[12]", number)):
            return number
        gender = "feminine" if noun.rpartition("-")[2] in self.phrases.feminine.split() else "masculine"
        return self.spelled(int(number), f"cardinal-{gender}") or number

    def unit(self, unit: str, count: Decimal | int) -> tuple[str, str]:
        """The words before and after this many of a unit of CLDR, such as `mass-gram`."""
        from babel.units import format_unit

        if not self.locale:
            return "", ""
        # The format keeps the count's plural form, and puts a mark that is easy to find in its place.
        ahead, mark, behind = format_unit(count, unit, "long", "'\0'0", self.locale).partition("\0")
        behind = behind.lstrip("0123456789")
        in_words = mark and not re.search(r"[^\w\s\u0900-\u0dff-]|_", ahead + behind)
        return (" ".join(ahead.split()), " ".join(behind.split())) if in_words else ("", "")

    def currency(self, code: str, count: Decimal | int) -> str:
        """The full name of this many of a currency, such as "US dollars"."""
        from babel.numbers import get_currency_name

        name = get_currency_name(code, count, self.locale) if self.locale else code
        return "" if name == code else name


language_of = lru_cache(maxsize=32)(Language)
