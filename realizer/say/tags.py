"""What tags, stage directions, emoji and smileys mean, and the prompt that tells a language model of the tags."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from realizer.base.errors import unknown
from realizer.lexicon.faces import action_units
from realizer.lexicon.lexicon import Lexicon, Meaning
from realizer.lexicon.text import sign_key

PAUSE, MOOD = "wait", "realizer:mood"
"""The kinds of the meanings of `[pause]` and `[mood happy]`."""
LABELS = ("gesture", "action", "emotion", "emote", "expression", "face", "head", "animation", "anim", "pose", "mood")
"""What may stand before a tag, as in `[gesture: wave]`."""

_LABELLED = re.compile(rf"(?:{'|'.join(LABELS)})s?\s*[:=\s]\s*(?:(?:name|type)=)?(.+)", re.IGNORECASE)
_AIMED = re.compile(
    r"(point|look|gaze)(?:s|ing)?(?:[\s_-]*(?:at|to|towards?)(?=[\s:=_]))?[\s:=_]+(?:the\s+)?"
    r"(?!taken$|(?:it|this|that|for|into) )(\S+(?: \S+){0,2})",
    re.IGNORECASE,
)
_PLAINLY_AIMED = re.compile(r"(?:point|look|gaze)(?:(?:s|ing)? (?:at|to the|towards?) |:)", re.IGNORECASE)
_SETS_MOOD = re.compile(r"(?:set[ _]?)?mood\s*[:=\s_-]\s*[\"']?([\w-]+)[\"']?", re.IGNORECASE)
_TIME = r"([0-9]{1,9}(?:[.,][0-9]*)?|\.[0-9]+)[ -]?(ms|milliseconds?|s|secs?|seconds?|)"
_PAUSES = re.compile(
    r"(?:(short|brief|long)[ _-])?pauses?"
    rf"|(?:pauses?|break|silence|wait)(?: for)?[\s:=_(]*(?:\w+=)?[\"']?{_TIME}[\"')]?",
    re.IGNORECASE,
)
_PAUSE_LENGTHS = {"": 0.5, "short": 0.3, "brief": 0.3, "long": 1.0}
_FIRST_WORDS = (
    "point points pointing look looks looking gaze gazes pause pauses silence short brief long takes gestures"
)
_MANNER = re.compile(r"_(?:[a-z]+ly|twice|again|a_(?:little|bit)|in_agreement|hello|goodbye)$|^[a-z]+ly_")
_ADJECTIVES = "big small slight gentle warm quick little soft wide friendly firm broad slow nervous light deep shy"
_DESCRIBED = re.compile(rf"(?:{_ADJECTIVES.replace(' ', '|')})_(\w+)")
_TAKES_AN_OBJECT = re.compile(
    r"[a-z]{2,}[^\Wsiu]s (?:an? (?:deep |long )?(?:breath|sip|moment|step|seat)|his|her|their)\b"
)
_AFTER_A_VERB = re.compile(r"\w+ly|at|his|her|my|their|an?|the|with|in|back|head|throat|glasses|eyes|hands?")
_HANDS = {"left": "LEFT_HAND", "right": "RIGHT_HAND", "both": "BOTH_HANDS"}
_OWN_BODY = re.compile(r"[a-z]{2,}[^\Wsiu]s (?:his|her|my|their) ", re.IGNORECASE)
_VERB = re.compile(r"[a-z]{2,}[^\Wsiu]s \w")
_NARRATED = re.compile(r"(?:He|She) \w+s\b|[A-Z][a-z]+s (?:an?|the|at|up|down|around|back|over|towards?) ")
_LEADS_TO_A_WORD = re.compile(r"\b(?:the|an?|of|in|as|are|is|he|she|who|only|never|called) \Z", re.IGNORECASE)
"""After these, "*waves*" is a word of the sentence."""
_LEADS_TO_A_VERB = re.compile(r"\b(?:I|we|you|they|to|not|can|could|will|would|should|must)\s\Z", re.IGNORECASE)
"""And after these, "*laugh*" is."""
_ADDRESSES_THE_LISTENER = re.compile(
    r"(?:always|never|sometimes|perhaps|please|thanks for|note|do not|don['’]t|if|we|it is|this is|you (?:can|must))\s"
)
_LEADING_WORDS = 3

_FORMS = ("point TARGET", "look TARGET", "pause", "mood NAME")
_KINDS = {"Head": ("head",), "Gestures": ("gesture",), "Face": ("faceLexeme",), "Postures": ("pose", "stance")}
_ANATOMICAL = ("_left_", "_right_")
"""Lexemes for one side of the face are for authors of BML."""


def of_tag(tag: str, lexicon: Lexicon) -> list[Meaning] | None:
    """The meanings of what stands between brackets; None if it is unknown."""
    if timed := _of_pause(tag.strip()):
        return timed
    parts = [_of_one_tag(part.strip(" *\"'"), lexicon) for part in re.split(r"[,;+&]| and ", tag)]
    return None if None in parts else [meaning for part in parts for meaning in part or ()]


def _of_one_tag(tag: str, lexicon: Lexicon) -> list[Meaning] | None:
    name = _name(tag)
    if (meanings := _of_name(name, lexicon)) is not None:
        return meanings
    if timed := _of_pause(tag):
        return timed
    if mood := _SETS_MOOD.fullmatch(tag):
        return [Meaning(MOOD, {"name": mood[1]})]
    if (labelled := _LABELLED.fullmatch(tag)) and (meanings := of_tag(labelled[1], lexicon)) is not None:
        return meanings
    if (aimed := _AIMED.fullmatch(tag)) and (tag[0].islower() or " " not in aimed[2]):
        return [Meaning("pointing" if aimed[1].lower() == "point" else "gaze", {"target": aimed[2].strip("\"'")})]
    lexeme, _, hand = name.removesuffix("_hand").removesuffix("_hands").rpartition("_")
    if hand in _HANDS and (gestures := [m for m in _of_name(lexeme, lexicon) or () if m.kind == "gesture"]):
        return [Meaning("gesture", gestures[0].attributes | {"mode": _HANDS[hand]})]
    if (meanings := _of_name(_MANNER.sub("", name), lexicon)) is not None:  # As in "smiles warmly".
        return meanings
    if (described := _DESCRIBED.fullmatch(name)) and is_action(described[1], lexicon):
        return _of_name(described[1], lexicon)
    if (unit := re.fullmatch("au_?([0-9]{1,2})", name)) and int(unit[1]) in action_units(lexicon.library.face_poses):
        return [Meaning("ext:faceFacs", {"au": unit[1]})]
    full = _unit_names(lexicon).get(name)
    return [Meaning("bmlt:procanimationgesture", {"name": full})] if full else None


def pause(seconds: float) -> Meaning:
    """A silence of this length."""
    return Meaning(PAUSE, {"duration": str(seconds)})


def seconds(time: str) -> float | None:
    """A time such as `1.5`, `1.5s` or `500ms`."""
    if not (found := re.fullmatch(_TIME, time.strip().lower())):
        return None
    return float(found[1].replace(",", ".")) / (1000 if found[2].startswith("m") else 1)


def _of_pause(tag: str) -> list[Meaning]:
    if not (found := _PAUSES.fullmatch(re.sub(r"(?i)^([0-9].*) (pause|silence)$", r"\2 \1", tag))):
        return []
    return [pause(seconds(found[2] + found[3]) or 0.0 if found[2] else _PAUSE_LENGTHS[(found[1] or "").lower()])]


def is_action(tag: str, lexicon: Lexicon) -> bool:
    """Whether it could hardly be prose, as "nods", "wave" and "thumbs up" could not, and "small" or "here" could."""
    first = re.split(r"[,;+&]| and ", tag)[0].strip()
    name, signs = _MANNER.sub("", _name(first)), lexicon.text.signs
    name = re.sub(r"_(?:left|right|both)(?:_hands?)?$", "", name)
    is_marked = (
        _of_pause(first) or _PLAINLY_AIMED.match(first) or re.match(rf"(?i)(?:{'|'.join(LABELS)})s? ?[:=]|mood ", tag)
    )
    return bool(is_marked or name in signs or f"{name}s" in signs or ("_" in name and name in lexicon.meanings))


def may_begin_a_tag(word: str, lexicon: Lexicon) -> bool:
    """Whether a tag or a stage direction can begin with this word."""
    name = _name(word).partition("_")[0]
    return name in _first_words(lexicon) or name in _joined_names(lexicon)


@lru_cache(maxsize=8)
def _first_words(lexicon: Lexicon) -> frozenset[str]:
    words = (*_FIRST_WORDS.split(), *LABELS, *_ADJECTIVES.split())
    return frozenset(name.partition("_")[0] for name in (*lexicon.meanings, *lexicon.text.signs, *words))


@lru_cache(maxsize=8)
def _joined_names(lexicon: Lexicon) -> dict[str, str]:
    """Those of several words, by how they are written as one: `thumbsup`."""
    return {name.replace("_", ""): name for name in (*lexicon.text.signs, *lexicon.meanings) if name[0].isalpha()}


@lru_cache(maxsize=8)
def _unit_names(lexicon: Lexicon) -> dict[str, str]:
    """By the tag for each, with its folder or without. Of two with one tag, the first wins."""
    names = reversed(list(lexicon.library.names))
    return {_name(name): full for full in names for name in (full, full.rpartition("/")[2])}


def unknown_tag(tag: str, lexicon: Lexicon) -> str:
    """The warning for a tag that means nothing."""
    return f"{unknown('tag', tag.strip(), [*_FORMS, *lexicon.meanings])}; it is left out"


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
    if _ADDRESSES_THE_LISTENER.match(words) or (_LEADS_TO_A_VERB.search(lead) and not names[0].endswith("s")):
        return None
    acted = (names[0] in lexicon.text.signs or _OWN_BODY.match(words)) and not _LEADS_TO_A_WORD.search(lead)
    aside = apart and (not words[0].isupper() or name in lexicon.meanings or _NARRATED.match(words))
    timed = _of_pause(words)
    if acted or (opens_sentence and (aside or _VERB.match(words))) or (timed and name != "pause"):
        return timed or next(_known(names, lexicon), [])
    return None


def of_aside(words: str, lexicon: Lexicon, *, apart: bool) -> list[Meaning] | None:
    """The meanings of a stage direction of several words in brackets, such as "clears throat"; None if it is prose.

    It is `apart` if it does not stand inside a sentence.
    """
    names = _name(words).split("_")
    is_verb = names[0] in lexicon.text.signs and names[0].endswith(("s", "ing")) and len(names) > 1
    is_noun = is_verb and names[1] in ("of", "are", "is", "were", "was", "that", "can", "may", "will", "have", "such")
    is_noun |= is_verb and words[0].isupper() and not _AFTER_A_VERB.fullmatch(names[1])
    if _TAKES_AN_OBJECT.match(words) or (is_verb and not is_noun and (apart or len(names) == 2)):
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
    if name not in lexicon.meanings and sign_key(name) not in lexicon.text.signs:
        name = _joined_names(lexicon).get(name.replace("_", ""), name)
    if name in lexicon.meanings:
        return lexicon.meanings[name]
    return of_sign(name, lexicon) if sign_key(name) in lexicon.text.signs else None


def _name(words: str) -> str:
    return re.sub(r"[\s_,.!:()-]+", "_", words.lower()).strip("_")


def prompt(lexicon: Lexicon, targets: Iterable[str]) -> str:
    """A few lines for a system prompt, with this lexicon's tags and these targets."""
    lines = [
        "Your words are spoken aloud by a character with a face and a body. Write plain spoken sentences, with no "
        "lists, headings or stage directions. To move, put a tag in square brackets right before the word that it "
        'goes with, as in "[wave] Hello! That is [nod] right." [pause] is a short silence, and [pause 1.5] one of '
        f"that many seconds. [mood NAME] sets how you feel from then on, where NAME is one of: "
        f"{', '.join(lexicon.moods)}. Use at most one or two tags in a sentence, and besides those only these:"
    ]
    for title, kinds in _KINDS.items():
        names = (name for name, meanings in lexicon.meanings.items() if any(m.kind in kinds for m in meanings))
        lines.append(f"{title}: {', '.join(name for name in names if not any(a in name for a in _ANATOMICAL))}")
    lines.append(f"[point TARGET] and [look TARGET], where TARGET is one of: {', '.join(targets)}")
    return "\n".join(lines)
