"""A text of which more may come."""

from dataclasses import dataclass, field
from functools import lru_cache

import regex

Match = regex.Match[str]

_LONGEST_CLOSER = 120
_QUOTES, _ENDS_DATA = "\"'", "<`"


class Undecided(Exception):
    """The answer depends on text that has yet to come."""


@dataclass
class Source:
    """The text so far. Looking past its end raises `Undecided`, so no result depends on where the pieces were cut.

    Patterns are those of the `regex` library, with no possessive repeats: those hide that they have reached the end.
    """

    text: str = ""
    complete: bool = False
    _searched: dict[tuple[str, int], int] = field(default_factory=dict, init=False)
    _scanned: dict[int, tuple[int, int, str]] = field(default_factory=dict, init=False)
    """Where each search with no bound goes on when more text has come, so that none is read twice."""

    def extend(self, piece: str) -> None:
        text, self.text = self.text, ""  # With only one reference to it, a string grows in place.
        text += piece
        self.text = text

    def __getitem__(self, offset: int) -> str:
        """One character; the empty string before the beginning and after the end."""
        if offset >= len(self.text) and not self.complete:
            raise Undecided
        return self.text[offset : offset + 1] if offset >= 0 else ""

    def has(self, word: str, offset: int) -> bool:
        """Whether `word` stands at `offset`."""
        return all(self[offset + index] == character for index, character in enumerate(word))

    def match(self, pattern: str, offset: int, within: int = 300) -> Match | None:
        """What matches at `offset`, in at most `within` characters."""
        is_open = not self.complete and offset + within > len(self.text)
        if is_open and _reaching_the_end(pattern).match(self.text, offset, partial=True):
            raise Undecided
        return _compiled(pattern).match(self.text, offset, offset + within)

    def follows(self, pattern: str, offset: int, within: int = 40) -> bool:
        """Whether what stands before `offset` ends in a match. `^` is the start of a line."""
        first = max(offset - within, 0)
        before = "\0" * bool(first) + self.text[first:offset]
        return _compiled(f"(?m)(?<={pattern})").match(before, len(before)) is not None

    def find(self, word: str, offset: int, within: int, *, over_lines: bool = False) -> int | None:
        """Where `word` next stands, on this line or `over_lines`, if that is near enough."""
        near = self.text[offset : offset + within]
        line, newline, _ = (near, "", "") if over_lines else near.partition("\n")
        if word in line:
            return offset + line.index(word)
        if not (newline or len(near) == within or self.complete):
            raise Undecided
        return None

    def search(self, closer: str, offset: int) -> Match | None:
        """The next match of a short pattern, however far that is."""
        first = self._searched.get((closer, offset), offset)
        found, tail = _compiled(closer).search(self.text, first), max(first, len(self.text) - _LONGEST_CLOSER)
        self._searched[closer, offset] = min(found.start(), tail) if found else tail
        if self.complete or (found and found.start() < tail):
            return found
        reaching = _reaching_the_end(closer).search(self.text, tail, partial=True)
        if found and found.start() < (reaching.start() if reaching else len(self.text)):
            return found
        raise Undecided

    def after(self, closer: str, offset: int) -> int:
        """The offset after the next match of `closer`; with none, the end."""
        return found.end() if (found := self.search(closer, offset)) else len(self.text)

    def past(self, characters: str, offset: int, within: int = 20) -> int:
        """The offset after a run of these characters."""
        end = offset
        while end < offset + within and self[end] and self[end] in characters:
            end += 1
        return end

    def past_brackets(self, offset: int) -> int:
        """The offset after the bracket that closes the one at `offset`, as in JSON or a call in Python.

        If that is missing, markup or an empty line ends them.
        """
        at, depth, quote = self._scanned.get(offset, (offset, 0, ""))
        try:
            while (depth or at == offset) and (character := self[at]):
                if quote:
                    at += character == "\\" and bool(self[at + 1])
                    quote = "" if character == quote else quote
                elif character in _ENDS_DATA or self.has("\n\n", at):
                    break
                elif character in _QUOTES and not self[at - 1].isalnum():
                    quote = character
                else:
                    depth += (character in "{[(") - (character in "}])")
                at += 1
        finally:
            self._scanned[offset] = at, depth, quote
        return at

    def past_terminal_code(self, offset: int) -> int:
        """The offset after a code for a colour or the cursor, if one stands there. Programs pipe those to us."""
        if not self.has("\x1b[", offset):
            return offset
        end = self.past("0123456789;:?", offset + 2)
        return end + self[end].isalpha()


@lru_cache(maxsize=512)
def _compiled(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern)


@lru_cache(maxsize=512)
def _reaching_the_end(pattern: str) -> regex.Pattern[str]:
    """It never matches in full, and in part only where the end of the text has a say in how `pattern` matches."""
    return regex.compile(f"(?>{pattern})(*FAIL)")
