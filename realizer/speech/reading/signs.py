"""Mathematical and other signs that espeak-ng leaves out, or reads by their names."""

import re
import unicodedata

from realizer.speech.reading.language import Language
from realizer.speech.reading.rewriting import (
    NUMBER,
    START,
    Match,
    Reading,
    Words,
    after,
    before,
    counts_something,
    followed,
    in_equation,
    preceded,
)

_LEFT = r"(?:[0-9)\]%²³]|\b[^\W\d]|[0-9][a-z])"
_RIGHT = r"(?:[-−+(√]|[0-9]|[^\W\d]\b)"
"""The end and the start of a term: a number, a bracket, or a letter by itself."""
_QUANTITIES = (
    r"\w*met[er]{2}s?|feet|inch(?:es)?|miles?|seconds?|radius|height|width|length|side|base|hypotenuse|speed|velocity"
)
_ENGLISH = {
    r"<=|≤": " less than or equal to ",
    r">=|≥": " greater than or equal to ",
    r"(?<=[\w )])!==?(?=[\w (])": " is not equal to ",
    r"(?<=[\w)] )={2,3}(?= [\w(])|(?<=[\w)])={2,3}(?=[\w(])": " equals ",
    r"(?<=\w) ?(?:-{1,2}>|→) ?(?=\w)": " to ",
    r"(?<=\w) ?(?:={1,2}>|⇒) ?(?=\w)": ", ",
    r"\+/[-−]": " plus or minus ",
    r"√": " the square root of ",
    r"(?<![\w&])#(?=[0-9]{1,9}(?!\w))|№|\b(?<!said )(?<!say )[Nn]o\.(?= ?[0-9])": " number ",
    r"(?<=\bUTC)[-−](?=[0-9])|(?<=\bGMT)[-−](?=[0-9])": " minus ",
    r"(?<=\band)/(?=or\b)": " ",
    r"(?<![\w/])w/o(?![\w/])": "without",
    r"(?<![\w/])w/(?= )": "with",
    r"(?<![\w/])[Nn]/[Aa](?![\w/])": "N-A",
}


def read_signs(reading: Reading) -> None:
    """A sign that is no operator where it stands is left silent."""
    phrases = reading.language.phrases
    if reading.language.is_english:
        # espeak-ng would take it for the article.
        reading.replace(r"(?<![\w'’])[aA](?=\[|[²³^]| ?[-+*/×=<>≤≥≠] | ?[=<>]\w)", _variable_a)
        for pattern, words in _ENGLISH.items():
            reading.replace(pattern, words)
        reading.replace(rf"{START}[0-9](?:\.[0-9]{{1,15}})?(?P<e>[eE]\+?)[-−]?[0-9]{{1,3}}(?![\w-])", _exponent)
        reading.replace(rf"{START}{NUMBER}(?P<sign> ?[x×](?: ?(?=[0-9])|(?!\w)))", _cross)
        reading.replace(r"(?:(?<=meters )|(?<=inches )|(?<=feet ))[x×](?= [0-9])", "by")
        reading.replace(r"(?<=[\w)] )/(?= [\w(])", _spaced_slash)
    elif phrases.less:
        reading.replace("<=", "≤")
        reading.replace(">=", "≥")
    reading.replace(r"<3+(?= you| u\b|[.!]*\Z)", _heart)
    reading.replace(r"(?<![-=<>])[<>](?![<>])", _comparison)
    if phrases.squared:
        reading.replace(r"(?<=[\w)])(?<![²³¹⁰-⁻])⁻?[²³¹⁰⁴-⁹]{1,3}", _superscript)
    if phrases.power:
        reading.replace(r"(?<=[\w)]) ?(?:\^|\*\*) ?(?=[-−(]?[0-9]|[a-z]\b)", _power)
    if phrases.times:
        reading.replace(rf"(?<=[\w)²³])(?: [*×·⋅] |[*×⋅])(?={_RIGHT})", _times)
    if phrases.minus:
        reading.replace(
            rf"−|(?<![^\s(\[=:,はがで、])[-–](?=[0-9])|(?<== )-(?=\w)|(?<=[\w)])(?: - |-)(?={_RIGHT})", _minus
        )
    reading.replace(r"[~〜]+(?![/\w]*/)", _tilde)


def _exponent(*_: object) -> Words:
    return {"e": " times ten to the power of "}


def _variable_a(match: Match, _: Language) -> str | None:
    return None if followed(match, r"- \w\w+") else "eigh"


def _is_between_terms(match: Match) -> bool:
    ends_term = re.search(rf"(?:{_LEFT}|eigh) ?\Z", before(match))
    return bool(ends_term and re.match(rf" ?(?:{_RIGHT}|eigh\b)", after(match)))


def _heart(match: Match, _: Language) -> str | None:
    return None if re.search(r"(?:\b[a-z]|[0-9]|\b(?:is|are|be|of)) ?\Z", before(match)) else " "


def _comparison(match: Match, language: Language) -> str | None:
    """Not a tag's bracket, a quotation, or the path through a menu."""
    left, right, phrases = before(match), after(match), language.phrases
    words = phrases.less if match[0] == "<" else phrases.greater
    if re.match(r"/?[A-Za-z][^<> ]*>", right) if match[0] == "<" else re.search(r"</?[A-Za-z][^<> ]*\Z", left):
        return None
    if (
        language.is_english
        and match[0] == ">"
        and re.search(r"[A-Za-z]{2} \Z", left)
        and re.match(" [A-Z][A-Za-z]", right)
    ):
        return ","
    is_spaced = re.search(r"[\w)\]%] \Z", left) and re.match(r" [\w(−-]", right)
    if words and (is_spaced or _is_between_terms(match) or re.match(r" ?[-−.]?[0-9]", right)):
        is_bound = language.is_english and match[0] == ">" and not (is_spaced or _is_between_terms(match))
        return " more than " if is_bound else f" {words} "
    return None


def _superscript(match: Match, language: Language) -> str | None:
    """After a word that is no quantity it is a footnote's."""
    power, phrases = unicodedata.normalize("NFKC", match[0]), language.phrases
    is_term = before(match).endswith("eigh") or (power in "23" and preceded(match, _QUANTITIES))
    if re.search(r"[^\W\d]{4}\Z", before(match)) and not is_term:
        return ""
    if power == "2" or (power == "3" and language.is_english):
        return f" {phrases.squared if power == '2' else 'cubed'} "
    return f" {phrases.power} {power} " if phrases.power else None


def _power(match: Match, language: Language) -> str:
    return f" {language.phrases.power} "


def _times(match: Match, language: Language) -> str | None:
    return f" {language.phrases.times} " if _is_between_terms(match) or "×" in match[0] else None


def _cross(match: Match, _: Language) -> Words:
    """`3x4` is a size, `3 x 4 = 12` a product, `2x faster` a factor, and `2x + 1` has a variable."""
    if followed(match, r"[0-9]\w*"):
        is_length = followed(match, r"[0-9.,]+(?: ?[x×] ?[0-9.,]+)? (?:\w*met[er]{2}|inch|f[eo]{2}t|pixel)\w*")
        is_dose = followed(match, r"[0-9.,]+ \w*(?:gram|lit[er]{2}|byte)s?")
        is_size = is_length or not (in_equation(match) or is_dose or match["sign"] == " × ")
        return None if match[0] == "0x" else {"sign": " by " if is_size else " times "}
    is_factor = followed(match, r"\w+er|more|less|as|the|a|per|daily|speed|zoom") or counts_something(match)
    return {"sign": " times"} if is_factor and not in_equation(match) else None


def _spaced_slash(match: Match, _: Language) -> str | None:
    is_labelled = re.search(r"\b[A-Z]\w* (?:[0-9]+ )?\Z", before(match))
    return "divided by" if _is_between_terms(match) and (in_equation(match) or not is_labelled) else None


def _minus(match: Match, language: Language) -> str | None:
    """A hyphen between terms is one only in a sum, or where it has spaces and a letter beside it."""
    is_sign = match[0] == "−" or not re.search(r"[^\s(\[=:,はがで、]\Z", before(match))
    if match[0] == "–" and re.search(r"[0-9] \Z", before(match)):
        return None
    has_variable = re.search(r"\b(?:[0-9]*[a-z]|eigh)\Z", before(match)) or re.match(r"[b-z]\b", after(match))
    is_apart = match[0] == " - " or (preceded(match, "(?-i:[ijknx])") and followed(match, "[0-9]"))
    is_operator = _is_between_terms(match) and (in_equation(match) or (is_apart and has_variable))
    return f" {language.phrases.minus} " if is_sign or (is_operator and not preceded(match, r"\w+['’]\w")) else None


def _tilde(match: Match, language: Language) -> str:
    about = language.phrases.about
    is_about = re.match(" ?[0-9]", after(match)) and not preceded(match, f"{about}|around|approximately")
    return f" {about} " if about and is_about else " "
