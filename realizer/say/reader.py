"""From pieces of text to clauses. Where the pieces were cut makes no difference."""

import unicodedata
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from math import inf

from realizer.base.limits import limits
from realizer.base.xml import Element
from realizer.bml.delivery import PLAIN, Style
from realizer.bml.speech_text import LONGEST_BREAK, SpeechText
from realizer.lexicon.lexicon import Lexicon, Meaning
from realizer.say.clause import COMMA, SENTENCE, Clause, Mark, pause_after
from realizer.say.finders import find_markup
from realizer.say.markup import Markup
from realizer.say.model_output import UnopenedThought
from realizer.say.source import Source, Undecided
from realizer.say.tags import PAUSE, unknown_tag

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
        self._warned = self._closed = 0
        self._styles: list[tuple[str, Style]] = [("", PLAIN)]
        """The elements of SSML that are open, each with the style of its words."""
        self._unopened: UnopenedThought | None = UnopenedThought()

    @property
    def waits_at_a_stop(self) -> bool:
        """Whether a clause would be complete if only a space came next."""
        clause = self._clause
        return self._undecided_break is not None and not (clause.text[-2:-1].isdigit() or clause.is_quoting)

    @property
    def open_clause(self) -> Clause:
        """What has been read of the clause that is not yet complete."""
        return self._clause

    def read(self, piece: str, *, final: bool) -> None:
        """Take the next piece."""
        self.source.extend(piece)
        self.source.complete = final
        if self._unopened and (end := self._unopened.end(self.source.text)):
            self._start_again(end)
        self.go_on()

    def go_on(self) -> None:
        """Read some more of what has come."""
        with suppress(Undecided):
            self._scan(breaks=True, until=self._at + _AT_A_TIME)
        if self.source.complete and not self.is_behind:
            self._close(SENTENCE)
            left, self._clause = self._clause, Clause()
            if left.marks or left.silence:  # No word has come for them.
                self.clauses.append(Clause(marks=left.marks, silence=left.silence, end=self._at))

    def read_whole(self, piece: str) -> Clause:
        """Take a piece as one clause of its own, even if it has no words, and with no pause after it."""
        self._unopened = None
        with self._as_if_complete():
            self._scan(breaks=True)
            self._close(COMMA)
            self.source.extend(piece)
            self._scan(breaks=False)
        self._clause.has_words = True
        self._close(0.0)
        return self.clauses[-1]

    def flush(self) -> None:
        """Let a clause end here, whatever may come. What may be the beginning of markup is kept for the next."""
        with suppress(Undecided):
            self._scan(breaks=True)
        with self._as_if_complete():
            self._decide_break()
        self._close(COMMA)

    @contextmanager
    def _as_if_complete(self) -> Iterator[None]:
        complete, self.source.complete = self.source.complete, True
        yield
        self.source.complete = complete

    def _start_again(self, at: int) -> None:
        """All before the offset `at` has turned out to be a thought."""
        was_taken = self._closed > len(self.clauses)
        self.clauses.clear()
        self.warnings.clear()
        self._at, self._clause, self._opens_sentence, self._undecided_break = at, Clause(), True, None
        self._skips, self._verbatim_until, self._warned = {}, 0, 0
        del self._styles[1:]
        if was_taken:
            self._warn("a thought was ended that had no <think>, so part of it was spoken; send <think> before it")

    def _decide_break(self) -> None:
        if self._undecided_break is not None:
            pause = pause_after(self._clause, self.source, self._undecided_break, self._lexicon.text.abbreviations)
            self._undecided_break = None
            if pause is not None:
                self._close(pause)

    def _scan(self, *, breaks: bool, until: float = inf) -> None:
        self.is_behind = False
        while True:
            self._decide_break()
            self._at = self._skips.pop(self._at, self._at)
            if not (character := self.source[self._at]):
                return
            if self._at > until:
                self.is_behind = True
                return
            opens_sentence = self._opens_sentence and not self._clause.has_words
            if self._at >= self._verbatim_until and (
                markup := find_markup(self.source, self._at, self._lexicon, opens_sentence=opens_sentence)
            ):
                self._take(markup, breaks)
            else:
                self._add(character, self._at, self._styles[-1][1])
                self._undecided_break = self._at if breaks else None
                self._at += 1

    def _add(self, character: str, offset: int, style: Style) -> None:
        is_printable = unicodedata.category(character) not in ("Cc", "Cs", "Cn", "Co")
        self._clause.add(character if is_printable else " ", offset, style)

    def _take(self, markup: Markup, breaks: bool) -> None:
        self._at = markup.end
        if markup.later:
            self._skips[markup.later[0]] = markup.later[1]
            self._verbatim_until = markup.later[0] if markup.verbatim else 0
        style = self._style_inside(markup.opens) if markup.opens else self._styles[-1][1]
        for character, offset in markup.reads:
            self._add(character, offset, style)
        if markup.opens and not markup.reads:
            self._styles.append((markup.opens.name, style))
        elif markup.closes and markup.closes == self._styles[-1][0]:
            self._styles.pop()
        if markup.heads_item:
            self._opens_sentence = False
        if markup.pause is not None and breaks:
            self._close(markup.pause)
        elif markup.pause is not None:
            self._clause.part()
        if markup.emphasizes:
            self._clause.emphases.append(len(self._clause.text))
        if markup.warning:
            self._warn(markup.warning)
        if markup.unknown_tag is not None and self._warned < limits().warnings_of_block:
            self._warn(unknown_tag(markup.unknown_tag, self._lexicon))
        if markup.meanings is not None:
            self._mark(markup.meanings, breaks)

    def _style_inside(self, element: Element) -> Style:
        reading = SpeechText(lambda kind, message, line: self._warn(message))
        return reading.style_inside(element, self._styles[-1][1])

    def _mark(self, meanings: Sequence[Meaning], breaks: bool) -> None:
        self._clause.part()
        for meaning in meanings:
            clause = self._clause
            if meaning.kind != PAUSE:
                mark = Mark(len(clause.text), meaning)
                if mark not in clause.marks and len(clause.marks) < limits().tags_in_clause:
                    clause.marks.append(mark)
            elif breaks or not clause.has_words:  # A recording has the pauses that it has.
                self._pause(float(meaning.attributes["duration"]))

    def _pause(self, seconds: float) -> None:
        """The clause before it may be playing already, so the silence belongs to the next."""
        if seconds:
            self._close(COMMA)
        if not self._clause.has_words:
            seconds += self._clause.silence or 0.0
            self._clause.silence = min(seconds, LONGEST_BREAK)
        if seconds > LONGEST_BREAK:
            self._warn(f"a pause may last at most {LONGEST_BREAK:g} s, so one of {seconds:g} s is cut short")

    def _warn(self, message: str) -> None:
        if self._warned < limits().warnings_of_block:
            self._warned += 1
            self.warnings.append(message)

    def _close(self, pause: float) -> None:
        """Marks with no word after them go on to the next clause."""
        clause = self._clause
        last_letter = max((place for place, c in enumerate(clause.text) if c.isalnum()), default=-1)
        self._clause = Clause(marks=[mark._replace(place=0) for mark in clause.marks if mark.place > last_letter])
        if not clause.has_words:
            self._clause.silence = clause.silence
        else:
            clause.marks = [mark for mark in clause.marks if mark.place <= last_letter]
            clause.text, clause.end, clause.pause = clause.text.rstrip(), self._at, pause
            clause.spans = [span for span in clause.spans if span.offset < len(clause.text)]
            self.clauses.append(clause)
            self._closed += 1
            self._opens_sentence = pause == SENTENCE
