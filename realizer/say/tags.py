"""What tags, stage directions, emoji and smileys mean."""

import re
from collections.abc import Iterator

from realizer.base.errors import unknown
from realizer.lexicon.lexicon import Lexicon
from realizer.lexicon.names import Meaning
from realizer.lexicon.text import sign_key

_AIMED = re.compile(
    r"(point|look|gaze)(?:s|ing)?[\s:]+(?:(?:at|to|towards?)\s+)?(?:the\s+)?(.+)", re.IGNORECASE | re.DOTALL
)
_HANDS = {"left": "LEFT_HAND", "right": "RIGHT_HAND", "both": "BOTH_HANDS"}
_VERB = re.compile(r"[a-z]{2,}[^\Wsiu]s \w")
_LEADING_WORDS = 3


def of_tag(tag: str, lexicon: Lexicon) -> list[Meaning] | None:
    """The meanings of what stands between brackets; None if it is unknown."""
    name = _name(tag)
    if (meanings := _of_name(name, lexicon)) is not None:
        return meanings
    if aimed := _AIMED.fullmatch(tag.strip()):
        return [Meaning("pointing" if aimed[1].lower() == "point" else "gaze", {"target": aimed[2]})]
    lexeme, _, hand = name.rpartition("_")
    if hand in _HANDS and (gestures := [m for m in lexicon.meanings.get(lexeme, ()) if m.kind == "gesture"]):
        return [Meaning("gesture", gestures[0].attributes | {"mode": _HANDS[hand]})]
    if (unit := re.fullmatch("au_?([0-9]{1,2})", name)) and int(unit[1]) in lexicon.action_units:
        return [Meaning("ext:faceFacs", {"au": unit[1]})]
    units = (full for full in lexicon.library.names if name in (_name(full), _name(full.rpartition("/")[2])))
    return next(([Meaning("bmlt:procanimationgesture", {"name": full})] for full in units), None)


def unknown_tag(tag: str, lexicon: Lexicon) -> str:
    """What to warn of."""
    return f"{unknown('tag', tag.strip(), ['point TARGET', 'look TARGET', *lexicon.meanings])}; it is left out"


def of_sign(sign: str, lexicon: Lexicon) -> list[Meaning]:
    """Those of an emoji or a smiley. A joined emoji that is not listed counts as its first part."""
    signs, key = lexicon.text.signs, sign_key(sign)
    tags = signs.get(key, signs.get(key.partition("\u200d")[0], ()))
    return [meaning for tag in tags for meaning in lexicon.meanings[tag.lower()]]


def of_direction(words: str, lexicon: Lexicon, *, opens_sentence: bool) -> list[Meaning] | None:
    """Those of what stands between single asterisks; None if that is emphasis, and so to be read.

    It is a stage direction if it begins with a word that is listed as one, or like "scratches his head"; or if it
    stands where a sentence should begin, and is in lower case or names something in the lexicon.
    """
    names = _name(words).split("_")
    known = next(_known(names, lexicon), None)
    listed = names[0] in lexicon.text.signs
    whole = _name(words) in lexicon.meanings
    if not (listed or _VERB.match(words) or (opens_sentence and (words[0].islower() or whole))):
        return None
    return known or []


def _known(names: list[str], lexicon: Lexicon) -> Iterator[list[Meaning]]:
    """The longest run of words that means something, from the front."""
    for first in range(min(len(names), _LEADING_WORDS)):
        for last in range(min(len(names), first + _LEADING_WORDS), first, -1):
            name = "_".join(names[first:last])
            # Further in, a bare lexeme is likely to be just a word: "looks up at you".
            if (not first or name in lexicon.text.signs) and (meanings := _of_name(name, lexicon)):
                yield meanings


def _of_name(name: str, lexicon: Lexicon) -> list[Meaning] | None:
    if name in lexicon.meanings:
        return lexicon.meanings[name]
    return of_sign(name, lexicon) if sign_key(name) in lexicon.text.signs else None


def _name(words: str) -> str:
    return re.sub(r"[\s_,.!-]+", "_", words.lower()).strip("_")
