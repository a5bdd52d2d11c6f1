"""Brackets: a tag, a stage direction, a link, or prose."""

from string import digits

import regex

from realizer.lexicon.lexicon import Lexicon
from realizer.say import tags
from realizer.say.citations import is_index
from realizer.say.markup import LONGEST_ADDRESS, Markup
from realizer.say.source import Source

_SQUARE = {"[[": "]]", "[": "]", "\\[": "\\]", "【": "】", "［": "］", "〔": "〕", "⟦": "⟧"}
_OTHERS = {"((": "))", "(": ")", "（": "）", "{{": "}}", "{": "}", "<<": ">>", "<": ">"}
"""Prose has these far more often, so only what is plainly a tag counts."""
_FIRST_CHARACTERS = frozenset(opener[0] for opener in _SQUARE | _OTHERS)
_LONGEST_TAG, _LONGEST_ASIDE = 200, 80
_WORD_ALONE = regex.compile(rf"(?:(?i:{'|'.join(tags.LABELS)}) ?[:=] ?[\w-]+|[a-z][a-z_-]*[a-z][0-9]?)")
_ADDRESS = r"""\]\((?:<[^<>\n]*>|(?:\([^\s()]*\)|[^\s)])*)(?: +(?:"[^"\n]*"|'[^'\n]*'))?\)"""
"""That of a link, with its title."""
_NAMES_A_KEY = (
    r"\b(?i:press|presses|pressing|click|clicking|tap|hit|select|choose|push|hold|type)(?: on)?(?: the)? "
    r"|\p{Lu}\w*\] or "
)


def find_bracket(source: Source, at: int, lexicon: Lexicon, *, opens_sentence: bool) -> Markup | None:
    """What begins at the offset `at`, if that is a bracket that holds more than prose."""
    if source[at] not in _FIRST_CHARACTERS:
        return None
    for opener in _SQUARE:
        if source.has(opener, at):
            return (opener == "[" and _link(source, at)) or _square(source, at, opener, lexicon, opens_sentence)
    opener = next((opener for opener in _OTHERS if source.has(opener, at)), "")
    return _other(source, at, opener, lexicon, opens_sentence) if opener else None


def _link(source: Source, at: int) -> Markup | None:
    close = source.find("]", at, _LONGEST_TAG)
    address = None if close is None else source.match(_ADDRESS, close, LONGEST_ADDRESS)
    return Markup(at + 1, later=address.span()) if address else None


def _square(source: Source, at: int, opener: str, lexicon: Lexicon, opens_sentence: bool) -> Markup | None:
    first = at + len(opener)
    if (close := source.find(_SQUARE[opener], first, _LONGEST_TAG)) is None or is_index(source, at):
        return None
    tag, end = source.text[first:close].strip(), close + len(_SQUARE[opener])
    if regex.fullmatch(r"/[A-Za-z_]+", tag):
        return Markup(end, ())
    if not tag.islower() and (source.follows(_NAMES_A_KEY, at) or source.match(r" (?:key|button)\b", end)):
        return None
    if (meanings := tags.of_tag(tag, lexicon)) is not None:
        return Markup(end, meanings)
    if opener == "\\[":
        return None
    if (meanings := tags.of_aside(tag, lexicon, apart=True)) is not None:
        return Markup(end, meanings)
    if opener == source[end] == "[" and not tag.isdecimal() and source[last := source.past(digits, end + 1)] == "]":
        return Markup(first, later=(close, last + 1))  # A link whose address is in a footer.
    is_attached = source.follows(r"[A-Za-z0-9]", at) and not source[end].isalpha()
    parts = [part.strip() for part in tag.split(",")]
    has_a_tag = len(parts) == 1 or any(tags.is_action(part, lexicon) for part in parts)
    if is_attached or not (has_a_tag and all(map(_WORD_ALONE.fullmatch, parts))):
        return None
    known = {part: tags.of_tag(part, lexicon) for part in parts}
    unknown = next(part for part in parts if known[part] is None)
    return Markup(end, [meaning for meanings in known.values() for meaning in meanings or ()], unknown)


def _other(source: Source, at: int, opener: str, lexicon: Lexicon, opens_sentence: bool) -> Markup | None:
    # The first word decides whether to wait for the rest, so that prose is not held up.
    word = source.match(r"[ *_]{0,3}([A-Za-z]+)", at + len(opener), 30)
    if not word or not tags.may_begin_a_tag(word[1], lexicon):
        return None
    rest = source.match(
        rf"""(?:[\w *:="'/-]|, ?(?=[a-z])|\.(?=[\d)]))*{regex.escape(_OTHERS[opener])}""", word.end(), _LONGEST_ASIDE
    )
    if not rest:
        return None
    tag, end = source.text[word.start() : rest.end() - len(opener)].strip(" *_/"), rest.end()
    if source.follows(r"[A-Za-z0-9]", at) and (opener[0] == "(" or is_index(source, at) or not tag.islower()):
        return None
    apart = opens_sentence and not source.match(r" ?[\p{Ll},:]", end)
    meanings = tags.of_tag(tag, lexicon)
    if meanings is None:
        meanings = tags.of_aside(tag, lexicon, apart=apart)
    elif not tags.is_action(tag, lexicon):
        is_round = opener in "((（"
        is_expression = not is_round and all(meaning.kind != "gesture" for meaning in meanings)
        is_aimed = any("target" in meaning.attributes for meaning in meanings)
        is_remark = is_aimed or (
            not tag.islower() and all(meaning.kind == "gesture" for meaning in meanings)
        )  # As "(Thanks)" is.
        meanings = meanings if (apart or is_expression) and not (is_remark and is_round) else None
    return None if meanings is None else Markup(end, meanings)
