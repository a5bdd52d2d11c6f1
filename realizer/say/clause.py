"""What is spoken in one go."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from realizer.bml.delivery import TimedWord
from realizer.lexicon.names import Meaning
from realizer.speech.sound import Sound

_CLOSERS = ".,;:!?)"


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
    """Places are in `text`; offsets are in the text as it was sent."""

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
        """White space runs together, and what is left of the last clause's punctuation is dropped."""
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
        """Something that is not spoken stood here."""
        self._parted = True

    @property
    def last_word(self) -> str:
        """With its punctuation. It is empty after a space."""
        return self.text.rpartition(" ")[2]

    def _append(self, character: str, offset: int) -> None:
        self.text += character
        self.offsets.append(offset)
