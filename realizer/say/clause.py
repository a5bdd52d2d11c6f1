"""A clause is what is spoken in one go: where one ends, the pause after it, and joining clauses to sentences."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from realizer.base.limits import limits
from realizer.bml.delivery import PLAIN, Span, Style, TimedWord
from realizer.lexicon.lexicon import Meaning
from realizer.say.source import Source
from realizer.speech import sentences
from realizer.speech.sound import Sound

_CLOSERS = ".,;:!?)。，！？"

COMMA, SENTENCE = 0.16, 0.34

_PAUSES = {",": COMMA, ";": 0.24, ":": 0.24, "—": COMMA}
_SIGNS = regex.compile(
    rf"(?P<stop>{sentences.CLOSE_STOP}|{sentences.THAI_SPACE})|(?P<spaced>{sentences.SPACED_STOP}|[,;:—])"
    rf"|(?P<comma>{sentences.COMMA})"
)
_NEEDS_THE_NEXT = regex.compile(r"(?<=\p{Script=Thai} |\p{Nd}[．：，])")
_IN_A_QUANTITY = regex.compile(
    r"(?<=(?:\d(?:\.\d+| ?\p{L}{1,4})?|\b[IVX]{2,})\.|(?<day>\b\p{Lu}\p{L}+\.? \d\d?(?:st|nd|rd|th)?,))"
)
"""The signs that may be part of `3 in. thick`, `14.03. um`, `XIV. war` or `March 14, 1879`."""
_LEFT_OVER = regex.compile(r"(?![.…])[\p{Terminal_Punctuation})\]”’»」』）】]")
_TRAILING = "\"'”’»)]*_"
_LONG, _LONGEST = 160, 300
"""With no punctuation, a clause ends at the first space past the one, or at the other [characters]."""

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
    silence: float | None = None
    """The silence that a tag asks for before it, in place of the `pause` of the clause before [s]."""
    spans: list[Span] = field(default_factory=list)
    _parted: bool = False

    def add(self, character: str, offset: int, style: Style = PLAIN) -> None:
        """Append a character. White space runs together, and punctuation left from the last clause is dropped."""
        if character.isspace():
            if self.text == ".":
                self.text, self.offsets, self.spans = "", [], []
            if self.text[-1:].strip():
                self._append(" ", offset, style)
            return
        if not self.text and _LEFT_OVER.match(character):
            return
        if self._parted and character in _CLOSERS and self.text.endswith(" "):
            self.text = self.text[:-1]
            self.offsets.pop()
        elif self._parted and character.isalnum() and self.text[-1:].isalnum():
            self._append(" ", offset, style)
        self._append(character, offset, style)
        self._parted = False
        self.has_words |= character.isalnum()

    def part(self) -> None:
        """Note that something unspoken stood here, which parts the words around it."""
        self._parted = True

    @property
    def is_quoting(self) -> bool:
        """Whether a quotation or a bracket is open."""
        count = self.text.count
        return count('"') % 2 == 1 or any(count(opener) > count(closer) for opener, closer in ("“”", "()", "[]"))

    def _append(self, character: str, offset: int, style: Style) -> None:
        if self.spans and self.spans[-1].offset == len(self.text):
            self.spans.pop()
        if style != (self.spans[-1].style if self.spans else PLAIN):
            self.spans.append(Span(len(self.text), style))
        self.text += character
        self.offsets.append(offset)


def pause_after(clause: Clause, source: Source, at: int, abbreviations: Set[str]) -> float | None:
    """The pause [s] if `clause` ends with its latest character, which is at the offset `at`; None if it goes on."""
    character = source[at]
    if len(clause.text) >= (_LONG if character.isspace() else _LONGEST):
        return 0.0
    if not clause.has_words:
        return None
    if character == "\n":
        return SENTENCE
    text = clause.text.rstrip(_TRAILING)
    if character.isalnum():
        return None
    ahead = source[at + 1] if _NEEDS_THE_NEXT.match(text, len(text)) else ""
    if not (sign := _SIGNS.match(text + ahead, len(text) - 1)):
        return None
    if not sign["spaced"]:
        return SENTENCE if sign["stop"] else None if sign[0] == "．" or ahead.isdigit() else COMMA
    quantity = _IN_A_QUANTITY.match(text, len(text))
    if quantity and source[at + 1] == " " and (str.isdigit if quantity["day"] else str.islower)(source[at + 2]):
        return None
    word = text[:-1].rpartition(" ")[2]
    following = source[at + 2] if word == "No" and sign[0] == "." and source[at + 1] == " " else ""
    pause = SENTENCE if sentences.ends_sentence(text, following, abbreviations) else _PAUSES.get(sign[0])
    # Where nothing but a space or a quotation mark can follow, waiting for that would only cost time.
    sure = character in ",!?—" and word[-1:].isalpha() and "/" not in word and not clause.is_quoting
    return pause if pause and (sure or _is_followed_by_space(source, at)) else None


def _is_followed_by_space(source: Source, at: int) -> bool:
    """Markup counts as one."""
    end = source.past_terminal_code(source.past("*_", at + 1))
    after, is_stop = source[end], source[at] in ".!?"
    opens_markup = after in "[<{`¹²³⁴⁵⁶⁷⁸⁹" or after >= "\u2600" or (is_stop and after in "(:&\\")
    return not after.strip() or opens_markup or (is_stop and source[end - 1] == "*" and after.isalpha())


def first_sentence(clauses: Sequence[Clause]) -> tuple[int, bool]:
    """How many of these make up the first sentence, and whether that is all of it. A very long one is parted."""
    characters = marks = 0
    for count, clause in enumerate(clauses):
        characters, marks = characters + len(clause.text) + 1, marks + len(clause.marks)
        stands_apart = not _is_text(clause) or clause.silence is not None
        if count and (stands_apart or characters > _LONGEST_SENTENCE or marks > limits().tags_in_clause):
            return count, True
        if not (_is_text(clause) and _goes_on(clause)):
            return count + 1, True
    return len(clauses), False


def joined(clauses: Sequence[Clause]) -> Clause:
    """One clause with all that these have."""
    if len(clauses) == 1:
        return clauses[0]
    whole = Clause(end=clauses[-1].end, pause=clauses[-1].pause, has_words=True, silence=clauses[0].silence)
    for clause in clauses:
        if whole.text and clause.offsets[0] > whole.offsets[-1] + 1:
            whole.text, whole.offsets = f"{whole.text} ", [*whole.offsets, clause.offsets[0] - 1]
        whole.marks += [mark._replace(place=len(whole.text) + mark.place) for mark in clause.marks]
        whole.emphases += [len(whole.text) + place for place in clause.emphases]
        if clause.spans or whole.spans:
            styles = {0: PLAIN} | dict(clause.spans)
            whole.spans += [Span(len(whole.text) + place, style) for place, style in styles.items()]
        whole.text += clause.text
        whole.offsets += clause.offsets[: len(clause.text)]
    return whole


def _is_text(clause: Clause) -> bool:
    return clause.has_words and clause.sound is None


def _goes_on(clause: Clause) -> bool:
    """Whether the sentence goes on: the clause was only too long, or ends in a comma or the like."""
    ending = clause.text.rstrip(_TRAILING)[-1:]
    return clause.pause == 0 or (clause.pause < SENTENCE and ending not in ".!?" and bool(_SIGNS.match(ending)))
