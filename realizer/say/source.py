"""A text of which more may come."""

from dataclasses import dataclass


class Undecided(Exception):
    """The answer depends on text that has yet to come."""


@dataclass
class Source:
    """The text so far. Looking past its end raises `Undecided`, so no result depends on where the pieces were cut."""

    text: str = ""
    complete: bool = False

    def __getitem__(self, offset: int) -> str:
        """One character; the empty string before the beginning and after the end."""
        if offset >= len(self.text) and not self.complete:
            raise Undecided
        return self.text[offset : offset + 1] if offset >= 0 else ""

    def has(self, word: str, offset: int) -> bool:
        """Whether `word` stands at `offset`."""
        return all(self[offset + index] == character for index, character in enumerate(word))

    def find(self, word: str, offset: int, within: int, *, over_lines: bool = False) -> int | None:
        """Where `word` next stands, on this line or `over_lines`, if that is near enough."""
        near = self.text[offset : offset + within]
        line, newline, _ = (near, "", "") if over_lines else near.partition("\n")
        if word in line:
            return offset + line.index(word)
        if not (newline or len(near) == within or self.complete):
            raise Undecided
        return None

    def after(self, word: str, offset: int) -> int:
        """The offset after the next `word`, however far that is; with none, the end."""
        if (found := self.text.find(word, offset)) >= 0:
            return found + len(word)
        if not self.complete:
            raise Undecided
        return len(self.text)

    def past(self, characters: str, offset: int, within: int = 20) -> int:
        """The offset after a run of these characters."""
        end = offset
        while end < offset + within and self[end] and self[end] in characters:
            end += 1
        return end

    def past_terminal_code(self, offset: int) -> int:
        """The offset after a code for a colour or the cursor, if one stands there. Programs pipe those to us."""
        if not self.has("\x1b[", offset):
            return offset
        end = self.past("0123456789;:?", offset + 2)
        return end + self[end].isalpha()
