"""The few words of each language that CLDR does not have. A sign that has none here is left to espeak-ng."""

from typing import NamedTuple


class Phrases(NamedTuple):
    """How one language says them."""

    to: str = ""
    """In a range."""
    per: str = ""
    about: str = ""
    minus: str = ""
    times: str = ""
    less: str = ""
    greater: str = ""
    squared: str = ""
    power: str = ""
    hour: str = ""
    """A whole hour on the clock."""
    clock: str = ""
    """An hour and its minutes."""
    fractions: str = ""
    """1/2, 1/3, 2/3, 1/4 and 3/4, between commas."""
    cents: str = ""
    of: str = ""
    """Between "million" and a currency."""
    feminine: str = ""
    """The units and currencies that are, if "one" has a gender."""


_ROMANCE_FEMININE = "hour minute week mile tonne kilocalorie ounce pound GBP INR TRY"

PHRASES = {
    "en": Phrases("to", "per", "about", "minus", "times", "less than", "greater than", "squared", "to the power of"),
    "de": Phrases(
        *("bis", "pro", "etwa", "minus", "mal", "kleiner als", "größer als", "Quadrat", "hoch"),
        *("{} Uhr", "{} Uhr {}", "ein halb,ein Drittel,zwei Drittel,ein Viertel,drei Viertel", "Cent"),
        feminine="million hour minute second millisecond week mile tonne kilocalorie ounce INR TRY",
    ),
    "nl": Phrases(
        *("tot", "per", "ongeveer", "min", "keer", "kleiner dan", "groter dan", "kwadraat", "tot de macht"),
        *("{} uur", "{} uur {}", "een half,een derde,twee derde,een kwart,drie kwart", "cent"),
    ),
    "fr": Phrases(
        *("à", "par", "environ", "moins", "fois", "inférieur à", "supérieur à", "au carré", "puissance"),
        *("{} heures", "{} heures {}", "un demi,un tiers,deux tiers,un quart,trois quarts", "centimes", "de"),
        feminine=f"{_ROMANCE_FEMININE} second millisecond",
    ),
    "es": Phrases(
        *("a", "por", "aproximadamente", "menos", "por", "menor que", "mayor que", "al cuadrado", "elevado a"),
        *("{}", "{} y {}", "medio,un tercio,dos tercios,un cuarto,tres cuartos", "céntimos", "de"),
        feminine=_ROMANCE_FEMININE.replace("minute ", ""),
    ),
    "it": Phrases(
        *("a", "al", "circa", "meno", "per", "minore di", "maggiore di", "al quadrato", "elevato a"),
        *("{}", "{} e {}", "mezzo,un terzo,due terzi,un quarto,tre quarti", "centesimi", "di"),
        feminine=_ROMANCE_FEMININE.replace("minute ", ""),
    ),
    "pt": Phrases(
        *("a", "por", "cerca de", "menos", "vezes", "menor que", "maior que", "ao quadrado", "elevado a"),
        *("{} horas", "{} e {}", "meio,um terço,dois terços,um quarto,três quartos", "centavos", "de"),
        feminine=_ROMANCE_FEMININE.replace("minute ", ""),
    ),
    "ru": Phrases(
        *("", "в", "примерно", "минус", "умножить на", "меньше", "больше", "в квадрате", "в степени"),
        *("", "", "одна вторая,одна треть,две трети,одна четверть,три четверти"),
        feminine="thousand minute second millisecond week mile tonne kilocalorie ounce INR JPY TRY UAH",
    ),
    "pl": Phrases("do", "na", "około", "minus", "razy", "mniejsze niż", "większe niż", "do kwadratu", "do potęgi"),
    "sv": Phrases("till", "per", "cirka", "minus", "gånger", "mindre än", "större än", "i kvadrat", "upphöjt till"),
    "ja": Phrases("から", "", "約", "マイナス", "かける", "小なり", "大なり", "の二乗", "", "{}時", "{}時{}分"),
    "zh": Phrases("到", "每", "大约", "", "乘", "小于", "大于", "的平方", "", "{}点", "{}点{}分"),
}
