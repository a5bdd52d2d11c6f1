"""From pieces of text to clauses. Where the pieces were cut makes no difference."""

import unicodedata
from collections import deque
from contextlib import suppress
from math import inf

from realizer.base.limits import limits
from realizer.lexicon.lexicon import Lexicon
from realizer.say.clause import COMMA, SENTENCE, Clause, Mark, pause_after
from realizer.say.formatting import find_formula, find_html, find_layout
from realizer.say.markup import find_markup
from realizer.say.source import Source, Undecided
from realizer.say.tags import unknown_tag

_AT_A_TIME = 1000
"""Characters, or about 10 ms: a long text must not hold up the frames."""


class Reader:
    """Reads text as it comes. What it finds gathers in `clauses` and `warnings`, for the caller to take."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.source = Source()
        self.clauses: deque[Clause] = deque()
        self.warnings: list[str] = []
        self.is_behind = False
        """Whether it has left some of the text for `go_on`."""
        self._lexicon = lexicon
        self._at = 0
        self._clause = Clause()
        self._skips: dict[int, int] = {}
        self._verbatim_until = 0
        self._undecided_break: int | None = None
        self._opens_sentence = True
        self._warned = 0

    @property
    def waits_at_a_stop(self) -> bool:
        """Whether a clause would be complete if only a space came next."""
        return self._undecided_break is not None and not self._clause.text[-2:-1].isdigit()

    @property
    def open_clause(self) -> Clause:
        """What has been read of the clause that is not yet complete."""
        return self._clause

    def read(self, piece: str, *, final: bool) -> None:
        """Take the next piece."""
        self.source.text += piece
        self.source.complete = final
        self.go_on()

    def go_on(self) -> None:
        """Read some more of what has come."""
        with suppress(Undecided):
            self._scan(breaks=True, until=self._at + _AT_A_TIME)
        if self.source.complete and not self.is_behind:
            self._close(SENTENCE)
            if self._clause.marks:  # No word has come for them.
                self.clauses.append(Clause(marks=[m._replace(place=0) for m in self._clause.marks], end=self._at))
                self._clause = Clause()

    def read_whole(self, piece: str) -> Clause:
        """Take a piece as one clause of its own, even if it has no words, and with no pause after it."""
        self.flush()
        self.source.text += piece
        self._scan_as_if_complete(breaks=False)
        self._clause.has_words = True
        self._close(0.0)
        return self.clauses[-1]

    def flush(self) -> None:
        """Let a clause end here, whatever may come."""
        self._scan_as_if_complete(breaks=True)
        self._close(COMMA)

    def _scan_as_if_complete(self, *, breaks: bool) -> None:
        complete, self.source.complete = self.source.complete, True
        self._scan(breaks=breaks)
        self.source.complete = complete

    def _scan(self, *, breaks: bool, until: float = inf) -> None:
        self.is_behind = False
        while True:
            if self._undecided_break is not None:
                pause = pause_after(self._clause, self.source, self._undecided_break, self._lexicon.text.abbreviations)
                self._undecided_break = None
                if pause is not None:
                    self._close(pause)
            self._at = self._skips.pop(self._at, self._at)
            if not (character := self.source[self._at]):
                return
            if self._at > until:
                self.is_behind = True
                return
            if self._at < self._verbatim_until or not self._take_markup(breaks):
                self._add(character, self._at)
                self._undecided_break = self._at if breaks else None
                self._at += 1

    def _add(self, character: str, offset: int) -> None:
        self._clause.add(" " if unicodedata.category(character) in ("Cc", "Cs", "Cn") else character, offset)

    def _take_markup(self, breaks: bool) -> bool:
        source, at, clause = self.source, self._at, self._clause
        opens_sentence = self._opens_sentence and not clause.has_words
        markup = find_layout(source, at) or find_formula(source, at) or find_html(source, at)
        markup = markup or find_markup(source, at, self._lexicon, opens_sentence=opens_sentence)
        if markup is None:
            return False
        self._at = markup.end
        if markup.later:
            self._skips[markup.later[0]] = markup.later[1]
            self._verbatim_until = markup.later[0] if markup.verbatim else 0
        for character, offset in markup.reads:
            self._add(character, offset)
        if markup.heads_item:
            self._opens_sentence = False
        if markup.pause is not None and breaks:
            self._close(markup.pause)
        elif markup.pause is not None:
            clause.part()
        if markup.emphasizes:
            clause.emphases.append(len(clause.text))
        if (markup.warning or markup.unknown_tag is not None) and self._warned < limits().warnings_of_block:
            self._warned += 1
            self.warnings.append(markup.warning or unknown_tag(markup.unknown_tag or "", self._lexicon))
        if markup.meanings is not None:
            clause.part()
            marks = [Mark(len(clause.text), meaning) for meaning in markup.meanings]
            clause.marks += [mark for mark in marks if mark not in clause.marks]
            del clause.marks[limits().tags_in_clause :]
        return True

    def _close(self, pause: float) -> None:
        """Marks with no word after them go on to the next clause."""
        clause = self._clause
        last_letter = max((place for place, c in enumerate(clause.text) if c.isalnum()), default=-1)
        self._clause = Clause(marks=[mark._replace(place=0) for mark in clause.marks if mark.place > last_letter])
        if clause.has_words:
            clause.marks = [mark for mark in clause.marks if mark.place <= last_letter]
            clause.text, clause.end, clause.pause = clause.text.rstrip(), self._at, pause
            self.clauses.append(clause)
            self._opens_sentence = pause == SENTENCE
