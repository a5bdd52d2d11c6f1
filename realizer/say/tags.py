"""What tags, stage directions, emoji and smileys mean, and the prompt that tells a language model of the tags."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from realizer.base.errors import unknown
from realizer.lexicon.faces import action_units
from realizer.lexicon.lexicon import Lexicon, Meaning
from realizer.lexicon.text import sign_key

_AIMED = re.compile(
    r"(point|look|gaze)(?:s|ing)?[\s:]+(?:(?:at|to|towards?)\s+)?(?:the\s+)?(.+)", re.IGNORECASE | re.DOTALL
)
_HANDS = {"left": "LEFT_HAND", "right": "RIGHT_HAND", "both": "BOTH_HANDS"}
_OWN_BODY = re.compile(r"[a-z]{2,}[^\Wsiu]s (?:his|her|my|their) ", re.IGNORECASE)
_VERB = re.compile(r"[a-z]{2,}[^\Wsiu]s \w")
_NARRATED = re.compile(r"(?:He|She) \w+s\b|[A-Z][a-z]+s (?:an?|the|at|up|down|around|back|over|towards?) ")
_LEADS_TO_A_WORD = re.compile(r"\b(?:the|an?|of|in|as|are|is|he|she|who|only|never|called) \Z", re.IGNORECASE)
"""After these, "*waves*" is a word of the sentence."""
_LEADING_WORDS = 3

_KINDS = {"Head": ("head",), "Gestures": ("gesture",), "Face": ("faceLexeme",), "Postures": ("pose", "stance")}
_ANATOMICAL = ("_left_", "_right_")
"""Lexemes for one side of the face are for authors of BML."""


def of_tag(tag: str, lexicon: Lexicon) -> list[Meaning] | None:
    """The meanings of what stands between brackets; None if it is unknown."""
    parts = [_of_one_tag(part, lexicon) for part in tag.split(",")]
    return None if None in parts else [meaning for part in parts for meaning in part or ()]


def _of_one_tag(tag: str, lexicon: Lexicon) -> list[Meaning] | None:
    name = _name(tag)
    if (meanings := _of_name(name, lexicon)) is not None:
        return meanings
    if aimed := _AIMED.fullmatch(tag.strip()):
        return [Meaning("pointing" if aimed[1].lower() == "point" else "gaze", {"target": aimed[2]})]
    lexeme, _, hand = name.rpartition("_")
    if hand in _HANDS and (gestures := [m for m in lexicon.meanings.get(lexeme, ()) if m.kind == "gesture"]):
        return [Meaning("gesture", gestures[0].attributes | {"mode": _HANDS[hand]})]
    if hand.endswith("ly") and (meanings := _of_name(lexeme, lexicon)):  # As in "smiles warmly".
        return meanings
    if (unit := re.fullmatch("au_?([0-9]{1,2})", name)) and int(unit[1]) in action_units(lexicon.library.face_poses):
        return [Meaning("ext:faceFacs", {"au": unit[1]})]
    full = _unit_names(lexicon).get(name)
    return [Meaning("bmlt:procanimationgesture", {"name": full})] if full else None


@lru_cache(maxsize=8)
def _unit_names(lexicon: Lexicon) -> dict[str, str]:
    """By the tag for each, with its folder or without. Of two with one tag, the first wins."""
    names = reversed(list(lexicon.library.names))
    return {_name(name): full for full in names for name in (full, full.rpartition("/")[2])}


def unknown_tag(tag: str, lexicon: Lexicon) -> str:
    """The warning for a tag that means nothing."""
    return f"{unknown('tag', tag.strip(), ['point TARGET', 'look TARGET', *lexicon.meanings])}; it is left out"


def of_sign(sign: str, lexicon: Lexicon) -> list[Meaning]:
    """The meanings of an emoji or a smiley. A joined emoji that is not listed counts as its first part."""
    signs, key = lexicon.text.signs, sign_key(sign)
    tags = signs.get(key, signs.get(key.partition("\u200d")[0], ()))
    return [meaning for tag in tags for meaning in lexicon.meanings[tag.lower()]]


def of_direction(words: str, lexicon: Lexicon, *, lead: str, opens_sentence: bool, apart: bool) -> list[Meaning] | None:
    """The meanings of what stands between single asterisks, after the text `lead`; None if that is emphasis.

    It is `apart` if the sentence does not go on from it, as it does in "*pip* is a tool".
    """
    name = _name(words)
    names = name.split("_")
    acted = (names[0] in lexicon.text.signs or _OWN_BODY.match(words)) and not _LEADS_TO_A_WORD.search(lead)
    aside = apart and (not words[0].isupper() or name in lexicon.meanings or _NARRATED.match(words))
    if acted or (opens_sentence and (aside or _VERB.match(words))):
        return next(_known(names, lexicon), [])
    return None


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


def prompt(lexicon: Lexicon, targets: Iterable[str]) -> str:
    """A few lines for a system prompt, with this lexicon's tags and these targets."""
    lines = [
        "Your words are spoken aloud by a character with a face and a body. Write plain spoken sentences, with no "
        "lists, headings or stage directions. To move, put a tag in square brackets right before the word that it "
        'goes with, as in "[wave] Hello! That is [nod] right." Use at most one or two in a sentence, and only these:'
    ]
    for title, kinds in _KINDS.items():
        names = (name for name, meanings in lexicon.meanings.items() if any(m.kind in kinds for m in meanings))
        lines.append(f"{title}: {', '.join(name for name in names if not any(a in name for a in _ANATOMICAL))}")
    lines.append(f"[point TARGET] and [look TARGET], where TARGET is one of: {', '.join(targets)}")
    return "\n".join(lines)
