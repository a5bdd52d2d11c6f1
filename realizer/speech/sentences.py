"""Where a sentence ends, in any script: for `say`, the pieces of a speech, and subtitles."""

from collections.abc import Set

import regex

ABBREVIATIONS = (
    "mr mrs ms messrs dr drs prof st mt jr sr rev gen gov sen capt lt sgt inc ltd co corp dept ave rd blvd "
    "vs etc approx ca cf fig vol pp ft fl oz lb lbs tsp tbsp ext rs jan feb aug sep sept oct nov dec "
    "nr mio mrd std bzw usw vgl hr fr dhr mevr bijv ir mme mlle sra srta dra dott ул проф стр тыс डॉ"
)

SPACED_STOP = r"(?:[.!?…\u037e]|(?<=\p{Script=Greek});|(?<=\p{Script=Armenian}):)"
"""These end a sentence only before a space. Greek has `;` for a question, and Armenian's stop is typed as `:`."""
CLOSE_STOP = r"(?:(?![.!?．])[\p{Sentence_Terminal}།༎׃]|(?<!\p{Nd})．|．(?!\p{Nd}))"
"""These need no space after them."""
COMMA = r"(?![.!?,;:\u037e፡])\p{Terminal_Punctuation}"
"""Those of other scripts, which need no space either. It also matches their stops."""
CLOSERS = "\"'”’“»«›)]）」』】》*_"
OPENERS = "\"'“‘„«‹([¿¡"

_CLOSERS, _OPENERS = (signs.replace("[", r"\[").replace("]", r"\]") for signs in (CLOSERS, OPENERS))
_LISTED = "|".join("".join(f"[{c}{c.upper()}]" for c in word) for word in ABBREVIATIONS.split())
_INITIALS = r"(?:\p{L}{1,2}\.)+\p{L}|(?!I)\p{Cased}"
_ORDINAL = r"(?:[AaIi]m|[Vv]om|[Zz]u[mr]|[Dd](?:e[rnms]|ie|as)|[Ss]eit|[Ss]eine?[mnrs]?|[Aa]b) [0-9]{1,2}"
"""As German writes it."""
_NO_STOP = rf"(?<=(?:^|[\s{_OPENERS}])(?:{_LISTED}|{_INITIALS}|{_ORDINAL})|^[0-9]+)\.|(?<=(?:^|\s)No)\.\n[0-9]"
THAI_SPACE = r"(?<=\p{Script=Thai}{9}[ก-ๅ็-๎])\s(?=[ก-ไ])"
"""Thai has no stop. It has no spaces either, but between sentences, and around names and numbers."""

SENTENCE_END = rf"(?:(?!{_NO_STOP}){SPACED_STOP}|{CLOSE_STOP})[ {_CLOSERS}]*\n|(?=\n){THAI_SPACE}"
"""It is found in a sentence, a line feed and the next word. The playground uses it, so it is valid JavaScript too."""

_SENTENCE_END = regex.compile(SENTENCE_END)
_CONTEXT = 30
"""Characters that have a say."""


def ends_sentence(text: str, following: str = "", abbreviations: Set[str] = frozenset()) -> bool:
    """Whether a sentence ends with `text`, if a space and the word `following` come next.

    `abbreviations` are further ones, in lower case and without their full stop.
    """
    text = text[-_CONTEXT:].replace("\n", " ")
    word = text.rstrip(CLOSERS).rpartition(" ")[2].lstrip(OPENERS)
    is_listed = word.endswith(".") and word[:-1].lower() in abbreviations
    return not is_listed and _SENTENCE_END.search(f"{text}\n{following[:1]}") is not None
