"""One utterance of `say`. An empty block stands for it, and lasts until the blocks of its clauses have ended.

So it is queued, referred to, paused and interrupted as any block is.
"""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from lxml import etree

from realizer.bml.feedback import BlockProgress, Feedback, SpeechCut, Status
from realizer.bml.problems import BmlError
from realizer.engine.character import Character
from realizer.engine.intake import Handler
from realizer.engine.outbox import ends_block
from realizer.engine.retelling import Retelling, Told
from realizer.engine.run import Run
from realizer.say import blocks
from realizer.say.accompaniment import accompany
from realizer.say.audio_pieces import AudioPieces
from realizer.say.breaks import SENTENCE
from realizer.say.clause import Clause
from realizer.say.reader import Reader
from realizer.say.sentences import first_sentence, joined
from realizer.timing.clock import is_known, micros
from realizer.timing.peg import Peg

if TYPE_CHECKING:
    from realizer.engine.world import World

_AHEAD = micros(20)
"""Clauses are planned until speech reaches this far."""
_TIME_FOR_A_VOICE = micros(3)
"""With more than this left to say, a user's voice is not given a sentence that has come only in part."""


class Saying:
    """Times are on the world's clock [µs]."""

    def __init__(self, world: "World", name: str, character: Character, character_id: str | None, auto: bool) -> None:
        self.id, self.character = name, character
        self.reader = Reader(world.lexicon)
        self.audio = AudioPieces()
        self.retelling = Retelling(name, character_id or character.id, self.reader.source, world.outbox)
        self.last_piece = world.now
        self.ended = False
        self._by_sentence = world.voices.is_user_voice(character.voice)
        self._world, self._character_id, self._auto = world, character_id, auto
        self._open = Peg()
        """It gets a time when the last clause has been planned."""
        self._blocks: set[str] = set()
        """Those of its clauses that have not ended."""
        self._latest: tuple[str, Clause] | None = None
        """The clause that was last submitted, until its fate is known."""
        self._spoken: tuple[str, Peg, float] | None = None
        """The last clause with a speech that was planned: its block, the end of that speech, and its pause [s]."""
        self._end: BlockProgress | None = None
        self._counts: Counter[str] = Counter()

    @property
    def is_closed(self) -> bool:
        """Whether all of it has been planned."""
        return self.ended or is_known(self._open.time)

    def begin(self, after: list[str]) -> None:
        """Submit its block, which waits for these. Raises `BmlError` if that is refused."""
        block = etree.tostring(blocks.empty_block(self.id, self._character_id, after))
        self._world.submit(block, Handler(self._hear, until=[self._open]))

    def go_on(self) -> None:
        """Submit the clauses that are complete and due, each when the one before has been planned."""
        world, clauses = self._world, self.reader.clauses
        run = world.programme.running.get(self.id)
        while run and not self.is_closed and not run.timeline.hold and is_known(run.timeline.start.time):
            if self._latest:
                name, clause = self._latest
                if name in world.intake.waiting:
                    return
                planned, self._latest = world.programme.running.get(name) or world.programme.ended.get(name), None
                if planned and blocks.SPEECH in planned.timeline.slots:
                    self._spoken = name, planned.timeline.slots[blocks.SPEECH].pegs["end"], clause.pause
                elif clause.has_words:
                    self._close(run, failed=True)
                    return
            if run.voice_failed:
                self._close(run, failed=True)
                return
            if not clauses and self.reader.source.complete and not self.reader.is_behind:
                self._close(run, failed=False)
            if not clauses or self._voice_free_at(run) > world.now + _AHEAD:
                return
            if not (count := self._ready_clauses(run)):
                return
            self._submit([clauses.popleft() for _ in range(count)], run)

    def _ready_clauses(self, run: Run) -> int:
        """How many are to be spoken in one go now."""
        if not self._by_sentence:
            return 1
        reader = self.reader
        count, is_whole = first_sentence(reader.clauses)
        if is_whole or (reader.source.complete and not reader.is_behind):
            return count
        has_time = self._voice_free_at(run) > self._world.now + _TIME_FOR_A_VOICE
        return 0 if has_time or reader.waits_at_a_stop else count

    def _voice_free_at(self, run: Run) -> int:
        if self._spoken is None:
            return run.timeline.start.time
        _, end, pause = self._spoken
        return end.time + micros(pause)

    def _submit(self, parts: list[Clause], run: Run) -> None:
        world, name = self._world, self._world.sayings.new_id("clause")
        for part in parts:
            if self._auto and not part.marks:
                part.marks = accompany(part, world.lexicon, first=self._spoken is None and part is parts[0])
        clause = joined(parts)
        names = [self._new_name("auto_" * mark.automatic + blocks.label(mark)) for mark in clause.marks]
        ahead = [other.id for other in world.programme.running.values() if other.timeline.done in run.timeline.after]
        block = blocks.empty_block(name, self._character_id, ahead)
        blocks.fill(block, clause, names, self._start(clause, run))
        told = Told(clause, frozenset(n for n, mark in zip(names, clause.marks, strict=True) if mark.automatic))
        self._blocks.add(name)
        self._latest = name, clause
        try:
            sounds = {clause.sound.name: clause.sound} if clause.sound else {}
            request = world.submit(etree.tostring(block), Handler(partial(self._hear_clause, name, told), sounds))
        except BmlError as error:
            self._blocks.discard(name)
            self.retelling.warn(error.warning, error.message)
            return
        request.receipt.add_done_callback(lambda receipt: self._blocks.discard(name) if receipt.exception() else None)

    def _start(self, clause: Clause, run: Run) -> str | None:
        """Speech waits only for a tag that could otherwise not be met."""
        left = self._voice_free_at(run) - self._world.now
        if left > 0 and self._spoken:
            earlier, _, pause = self._spoken
            return f"{earlier}:{blocks.SPEECH}:end+{pause}"
        return None if blocks.lead(clause) else str(SENTENCE if left > 0 else 0)

    def _new_name(self, label: str) -> str:
        self._counts[label] += 1
        return f"{label}.{self._counts[label]}"

    def _close(self, run: Run, *, failed: bool) -> None:
        programme = self._world.programme
        for name in self._blocks:
            programme.board.make_last(run.timeline, programme.running[name].timeline.end)
        run.voice_failed |= failed
        self._open.move(self._world.now)
        self.retelling.close(failed=failed)
        programme.settle(self._world.now)

    def _hear(self, message: Feedback) -> None:
        if not ends_block(message):
            self.retelling.of_utterance(message)
            return
        assert isinstance(message, BlockProgress)
        if message.status is not Status.DONE:
            self.retelling.stop_predicting(message.status)
            self._world.withdraw(list(self._blocks), micros(message.global_time))
            self.reader.source.text += self.audio.text
            self.retelling.break_off(message)
        self._end = message
        self._finish()

    def _hear_clause(self, name: str, told: Told, message: Feedback) -> None:
        self.retelling.of_clause(told, message)
        running = self._world.programme.running
        if isinstance(message, SpeechCut) and self.id in running and name in running:
            running[self.id].voice_failed |= running[name].voice_failed
        if ends_block(message):
            self._blocks.discard(name)
            self._finish()

    def _finish(self) -> None:
        """The end is told last, though the last clause ends at the same moment."""
        if self._end and not self._blocks:
            self.ended = True
            self.retelling.of_utterance(self._end)
            self._world.sayings.forget(self)
