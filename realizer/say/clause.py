"""A clause is what is spoken in one go: where one ends, the pause after it, and joining clauses to sentences."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from realizer.base.limits import limits
from realizer.bml.delivery import TimedWord
from realizer.lexicon.lexicon import Meaning
from realizer.say.source import Source
from realizer.speech.sound import Sound

_CLOSERS = ".,;:!?)"

COMMA, SENTENCE = 0.16, 0.34

_WIDE = dict.fromkeys("，、；：،؛", COMMA) | dict.fromkeys("。！？؟।", SENTENCE)
_PAUSES = {",": COMMA, ";": 0.24, ":": 0.24, "—": COMMA} | dict.fromkeys(".!?…", SENTENCE)
_TRAILING = "\"'”’»)*_"
_LONG, _LONGEST = 160, 300
"""With no punctuation, a clause ends at the first space past the one, or at the other [characters]."""
_ORDINAL = re.compile(r"(?i)\b(?:am|im|vom|zum|zur|de[rnms]) [0-9]{1,2}\.\Z")
"""As German writes it."""
_INITIALS = re.compile(r"(\w{1,2}\.)+\w|[^\W\dI]")

_LONGEST_SENTENCE = 400
"""Characters."""


class Mark(NamedTuple):
    """A behavior that belongs on the word at `place` in a clause's text."""

    place: int
    meaning: Meaning
    amount: float = 0.8
    automatic: bool = False
    id: str = ""

    @property
    def label(self) -> str:
        """What to call its behavior: `nod`, `wave` or `pointing`."""
        kind, attributes = self.meaning
        name = attributes.get("lexeme") or attributes.get("type") or kind.rpartition(":")[2]
        return re.sub(r"\W", "_", name.lower())


@dataclass
class Clause:
    """Words that are spoken in one go. Places are indices in `text`; offsets are in the text as it was sent."""

    text: str = ""
    offsets: list[int] = field(default_factory=list)
    """For each character."""
    marks: list[Mark] = field(default_factory=list)
    emphases: list[int] = field(default_factory=list)
    """The places at which emphasis begins."""
    end: int = 0
    """The offset at which it was closed."""
    pause: float = 0.0
    """The silence that follows it [s]."""
    has_words: bool = False
    sound: Sound | None = None
    """Its recording, if it has one; `words` may time that."""
    words: tuple[TimedWord, ...] = ()
    _parted: bool = False

    def add(self, character: str, offset: int) -> None:
        """Append a character. White space runs together, and punctuation left from the last clause is dropped."""
        if character.isspace():
            if self.text[-1:].strip():
                self._append(" ", offset)
            return
        if not self.text and character in ",;:!?)”’»」』）":
            return
        if self._parted and character in _CLOSERS and self.text.endswith(" "):
            self.text = self.text[:-1]
            self.offsets.pop()
        elif self._parted and character.isalnum() and self.text[-1:].isalnum():
            self._append(" ", offset)
        self._append(character, offset)
        self._parted = False
        self.has_words |= character.isalnum()

    def part(self) -> None:
        """Note that something unspoken stood here, which parts the words around it."""
        self._parted = True

    @property
    def last_word(self) -> str:
        """The last word with its punctuation. It is empty after a space."""
        return self.text.rpartition(" ")[2]

    def _append(self, character: str, offset: int) -> None:
        self.text += character
        self.offsets.append(offset)


def pause_after(clause: Clause, source: Source, at: int, abbreviations: Set[str]) -> float | None:
    """The pause [s] if `clause` ends with its latest character, which is at the offset `at`; None if it goes on."""
    character = source[at]
    if len(clause.text) >= (_LONG if character.isspace() else _LONGEST):
        return 0.0
    if not clause.has_words:
        return None
    if character == "\n" or character in _WIDE:
        return _WIDE.get(character, SENTENCE)
    stem = clause.last_word.rstrip(_TRAILING)
    if not stem or stem[-1] not in _PAUSES or character.isspace():
        return None
    word, sign = stem[:-1].lstrip("\"'“‘«("), stem[-1]
    if sign == "." and (word.lower() in abbreviations or _INITIALS.fullmatch(word) or _numbers_an_item(clause)):
        return None
    if sign == "." and (_ORDINAL.search(clause.text) or (word == "No" and _is_before_a_number(source, at))):
        return None
    # Where nothing but a space or a quotation mark can follow, waiting for that would only cost time.
    sure = character in ",!?—" and word[-1:].isalpha() and "/" not in word and not _is_quoting(clause)
    return _PAUSES[sign] if sure or _is_followed_by_space(source, at) else None


def _is_followed_by_space(source: Source, at: int) -> bool:
    after = source[source.past_terminal_code(source.past("*_", at + 1))]
    return not after.strip() or after == "[" or after >= "\u2600"


def _is_before_a_number(source: Source, at: int) -> bool:
    return source[at + 1] == " " and source[at + 2].isdigit()


def _numbers_an_item(clause: Clause) -> bool:
    return clause.text[:-1].isdecimal()


def _is_quoting(clause: Clause) -> bool:
    return clause.text.count('"') % 2 == 1 or any(clause.text.count(a) > clause.text.count(b) for a, b in ("“”", "()"))


def first_sentence(clauses: Sequence[Clause]) -> tuple[int, bool]:
    """How many of these make up the first sentence, and whether that is all of it. A very long one is parted."""
    characters = marks = 0
    for count, clause in enumerate(clauses):
        characters, marks = characters + len(clause.text) + 1, marks + len(clause.marks)
        if count and (not _is_text(clause) or characters > _LONGEST_SENTENCE or marks > limits().tags_in_clause):
            return count, True
        if not (_is_text(clause) and _goes_on(clause)):
            return count + 1, True
    return len(clauses), False


def joined(clauses: Sequence[Clause]) -> Clause:
    """One clause with all that these have."""
    if len(clauses) == 1:
        return clauses[0]
    whole = Clause(end=clauses[-1].end, pause=clauses[-1].pause, has_words=True)
    for clause in clauses:
        if whole.text and clause.offsets[0] > whole.offsets[-1] + 1:
            whole.add(" ", clause.offsets[0] - 1)
        whole.marks += [mark._replace(place=len(whole.text) + mark.place) for mark in clause.marks]
        whole.text += clause.text
        whole.offsets += clause.offsets[: len(clause.text)]
    return whole


def _is_text(clause: Clause) -> bool:
    return clause.has_words and clause.sound is None


def _goes_on(clause: Clause) -> bool:
    """Whether the sentence goes on: the clause was only too long, or ends in a comma or the like."""
    ending = clause.text.rstrip("\"'”’»)")
    return clause.pause == 0 or (clause.pause < SENTENCE and ending.endswith(tuple(",;:—，、；：،؛")))
