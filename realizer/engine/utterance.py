"""One `say`: a block that grows clause by clause. So it is queued, referred to, paused and interrupted as any is."""

from collections import deque
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from realizer.behaviors.sound import TimedSoundUnit
from realizer.behaviors.stream import TimedStreamUnit
from realizer.bml.feedback import SpeechCut, Status, SyncPointProgress, WarningFeedback, WordProgress
from realizer.bml.model import Block
from realizer.bml.problems import REFUSED, BmlError, Problem, Problems
from realizer.bml.reference import Reference
from realizer.body.quaternion import Array
from realizer.engine.block_manager import BlockManager
from realizer.engine.character import Character
from realizer.engine.planning import ScheduledUnits
from realizer.engine.request import PlanningRequest
from realizer.engine.results import Receipt
from realizer.engine.scheduled_block import ScheduledBlock
from realizer.engine.stream_player import StreamPlayer
from realizer.say.behaviors import PREVIOUS_SPEECH, SPEECH, clause_block
from realizer.say.clause import SENTENCE, Clause
from realizer.say.sound_clause import SoundClause, marks_block
from realizer.say.utterance_input import UtteranceInput
from realizer.speech.sound import Sound
from realizer.speech.voice_registry import VoiceRegistry
from realizer.timing.constraint import Constraint, Point
from realizer.timing.pegs import SECOND, UNKNOWN, TimePeg, is_known, micros, seconds
from realizer.timing.unit import TimedUnit

_AHEAD = micros(20)
"""Clauses are planned until speech reaches this far."""
_KEPT_CLAUSES = 30
"""Older ones that have been performed leave the block, and so its prediction."""
_TIME_FOR_A_VOICE = micros(1.5)
"""With more than this left to say, a voice that takes sentences is not given one that has come only in part."""


class Utterance(ScheduledBlock):
    """A scheduled block that takes its behaviors from the pieces of `say`.

    Each clause has a speech unit. To the outside they are one, called `speech`, with the text as it was sent.
    """

    _subsides_at = "end"

    def __init__(
        self,
        block: Block,
        character: Character,
        pieces: UtteranceInput,
        blocks: BlockManager,
        voices: VoiceRegistry,
        visemes: Array,
    ) -> None:
        super().__init__(block, character, blocks.board, blocks.outbox)
        self.input, self._blocks, self._voices = pieces, blocks, voices
        self._lasts_until = UNKNOWN  # Until its last clause has been planned.
        self._clause: Clause | None = None
        self._request: PlanningRequest | None = None
        """The next clause, and its request once that has been made."""
        self._requests_marks = False
        """Whether the request is for the behaviors of a stream instead."""
        self._planned: deque[list[TimedUnit]] = deque()
        self._clauses: dict[TimedUnit, Clause] = {}
        self._last_speech: TimedUnit | None = None
        self._last_heard: TimedUnit | None = None
        self._first_start: TimePeg | None = None
        self._speech = {"start": TimePeg(), "end": TimePeg()}
        self._players: list[StreamPlayer] = []
        self._visemes = visemes
        self._played_before = 0.0
        """The sound of the clauses so far, with the pauses between them [s]."""
        self._warnings: list[WarningFeedback] = []
        self._words = self._heard = 0
        self._speaking = self._cut = self._said = False

    @property
    def is_growing(self) -> bool:
        """Whether more clauses may have to be planned."""
        return not (self.ending or is_known(self._lasts_until))

    def has_more_to_say(self, now: int) -> bool:
        return self.is_growing or super().has_more_to_say(now)

    def may_speak_by(self, time: int) -> bool:
        return (self.is_growing and self.start.time <= time) or super().may_speak_by(time)

    def receipt(self) -> Receipt:
        """How it stands, with the warnings since its last receipt."""
        if not self.prediction.seq:  # It waits for another block's speech, but clients need a `seq`.
            self.prediction = self._outbox.send(self.prediction)
        warnings, self._warnings = self._warnings, []
        return Receipt(self.id, replace(self.prediction, status=self.ending or self.prediction.status), warnings)

    @property
    def will_go_on(self) -> bool:
        """Whether it has more to do even if no more pieces come."""
        is_decoding = (
            not self.ending and self.paused_at is None and any(p.clause.audio.is_behind for p in self._players)
        )
        return is_decoding or (self.input.will_go_on and (self.is_growing or bool(self._players)))

    @property
    def audio_bytes(self) -> int:
        """The size of the sound that waits."""
        return self.input.audio_bytes + sum(player.clause.audio.size for player in self._players)

    @property
    def alignments(self) -> list[Future[Any]]:
        """Those that are under way."""
        return [alignment for player in self._players if (alignment := player.clause.transcript.alignment)]

    def go_on(self, now: int, *, has_piece: bool = False) -> None:
        """Follow its streams, and submit the clauses that are complete and due, each when the one before is planned."""
        if not (has_piece or self._players or self.is_growing):
            return
        if not has_piece:
            self.input.wait(now)
        if self._request and self._request.receipt.done():
            request, self._request = self._request, None
            error = request.receipt.exception()
            if not self._requests_marks:
                self._pass_clause(refused=error is not None)
            if not isinstance(error, BmlError | None):
                raise error
        for player in list(self._players):
            self._follow(player, now, has_piece=has_piece)
        if self.is_growing:
            self.character.motor.expect_speech(now / SECOND, self.id, self.paused_at is None)
        while self.is_growing and self.paused_at is None and is_known(self.start.time) and not self._request:
            if not self._submit_next(now):
                break
        if problems := self.input.take_problems():
            self.warn(*problems)

    def forget_sound(self) -> None:
        """No words can come for it any more."""
        self._players.clear()
        self.input.sound = None

    def _submit_next(self, now: int) -> bool:
        """Returns whether there may be more to do."""
        if isinstance(self._clause, SoundClause) and self._players[-1].is_planned:
            self.input.speak_instead(self._clause)
            self._clause = None
        if self.voice_failed or (self.input.is_exhausted and not self._clause):
            self._close(now)
            return False
        left = self._voice_free_at() - now
        if left <= _AHEAD and not self._clause:
            self._clause = self.input.next_clause(now, has_time=left > _TIME_FOR_A_VOICE)
            if isinstance(self._clause, SoundClause):
                self._players.append(StreamPlayer(self._clause))
                self._follow(self._players[-1], now, has_piece=True)
                return True
        if not self._clause or (isinstance(self._clause, SoundClause) and not self._players[-1].needs_unit):
            return False
        if self._is_voice_taken(max(now, now + left)):
            return False
        self._submit_clause(self._clause, left, now)
        if not self._request:
            self._pass_clause(refused=True)
        return True

    def _submit_clause(self, clause: Clause, left: int, now: int) -> None:
        """It follows the speech before it, of which so much is `left`."""
        last = self._last_speech if left > 0 else None
        pegs: dict[tuple[str, ...], TimePeg] = {PREVIOUS_SPEECH: last.pegs["end"]} if last else {}
        start = Reference((), SENTENCE if left > 0 else 0.0)  # After another's speech, it leaves a pause.
        start = Reference(PREVIOUS_SPEECH, self._clauses[last].pause) if last else start
        if isinstance(clause, SoundClause):
            block, unit = self._players[-1].next_unit(start if left > 0 else None, self._visemes, now)
            self._submit(block, pegs, given={SPEECH: unit})
        else:
            self._submit(clause_block(clause, start), pegs, {clause.sound.name: clause.sound} if clause.sound else {})

    def _follow(self, player: StreamPlayer, now: int, *, has_piece: bool) -> None:
        """Let a stream's unit take the sound that has come, report its words, and plan its behaviors."""
        player.advance(self, now, has_piece=has_piece)
        if not self.ending:
            if not self._request:
                player.follow_accents(self, now)
            if self._board.invalid:
                self._blocks.settle(now)
        self._report_words(player, now)
        if not (self.ending or self._request or self.paused_at is not None) and (due := player.due_marks(now)):
            due = [timed._replace(mark=self.input.named(timed.mark)) for timed in due]
            self._submit(marks_block(due), {(timed.mark.id,): player.peg_for(timed) for timed in due})
            self._requests_marks = True
        if player.is_over and player.clause is not self.input.sound and player.clause is not self._clause:
            self._heard = max(self._heard, player.heard(now))
            self._players.remove(player)

    def _report_words(self, player: StreamPlayer, now: int) -> None:
        for word, time in player.due_words(now) if not self._cut else ():
            written = None if word.written == word.text else word.written
            where = {"index": self._words, "offset": word.offset, **self._at(time)}
            self._send(WordProgress, SPEECH, word=word.text, written=written, **where)
            self._words += 1

    def _voice_free_at(self) -> int:
        if self._last_speech is None:
            return self.start.time
        return self._last_speech.pegs["end"].time + micros(self._clauses[self._last_speech].pause)

    def _is_voice_taken(self, time: int) -> bool:
        """Whether another block will be speaking then. The clause waits for that, or it would be refused."""
        others = self._blocks.units_on(self.character, {self}, time)
        return any("voice" in unit.parts and unit.times[0] <= time and not unit.behavior.automatic for unit in others)

    def _submit(
        self,
        block: Block,
        pegs: Mapping[tuple[str, ...], TimePeg],
        sounds: Mapping[str, Sound] = {},
        given: Mapping[str, TimedUnit] = {},
    ) -> None:
        """There is no request afterwards if the world has no room for it."""
        problems = Problems(self.id)
        try:
            self._blocks.check_room(block, problems, self.character)
        except BmlError:
            self.warn(*problems.found)
            return
        self._request = PlanningRequest(self, block, problems, self._voices, sounds, given)
        self._request.named_pegs, self._requests_marks = pegs, False
        self._blocks.submit(self._request)

    def _pass_clause(self, *, refused: bool) -> None:
        """A stream stays, since it may need further units."""
        is_sound = isinstance(self._clause, SoundClause)
        self.voice_failed |= refused and bool(self._clause and (self._clause.has_words or is_sound))
        self._clause = self._clause if is_sound else None

    def _close(self, now: int) -> None:
        """Every clause has been planned; or one has failed, and the rest is not spoken."""
        self._lasts_until, self._next_prediction = now, 0
        self.character.motor.expect_speech(now / SECOND, self.id, False)
        self._board.changed.add(self)
        self.publish()
        self._blocks.settle(now)
        self._end_speech_if_said()

    def grow(self, plan: ScheduledUnits) -> None:
        """The clause was planned from a start of its own, and after a peg at the end of the speech before it."""
        previous = self._last_speech if self._last_speech and self._last_speech.alive else None
        paused = sum(length for _, length in self._pauses)
        follows = self._request and self._request.named_pegs.get(PREVIOUS_SPEECH)

        def own(point: Point) -> Point:
            if point.peg and point.peg is follows:
                return Point(point.offset, previous, "end") if previous else point
            if point.peg and is_known(point.peg.time):  # So it goes along with a pause.
                return Point(point.offset + point.peg.time - self.start.time - paused)
            return point if point.unit or point.peg else Point(point.offset + plan.start - self.start.time - paused)

        while len(self._planned) >= _KEPT_CLAUSES and all(
            unit.finished or unit is self._last_speech for unit in self._planned[0] + self._planned[1]
        ):
            old = set(self._planned.popleft())
            if self._last_speech in old:
                old.remove(self._last_speech)
                self._planned.append([self._last_speech])
            self._drop(old)
            self._clauses = {unit: clause for unit, clause in self._clauses.items() if unit not in old}
        del self.dropped[:-_KEPT_CLAUSES]
        super().grow(plan._replace(constraints=[Constraint(c.source, [*map(own, c.points)]) for c in plan.constraints]))
        self._planned.append(plan.units)
        self._outline["links"], self._next_prediction = [], 0
        if self._clause and plan.units and plan.units[0].name == SPEECH:
            self._last_speech = plan.units[0]
            if isinstance(self._last_speech, TimedStreamUnit):
                self._players[-1].units.append(self._last_speech)
            self._last_speech.fix_parameters()  # A change would reach only this clause.
            self._first_start = self._first_start or self._last_speech.pegs["start"]
            self._clauses[self._last_speech] = self._clause

    def publish(self) -> None:
        super().publish()
        self.behavior_count = sum(not unit.finished for unit in self.units)
        if self._first_start:
            self._speech["start"].move(self._first_start.time)
        if self._last_speech and not (self.is_growing or self._said):
            self._speech["end"].move(self._last_speech.pegs["end"].time)

    def sync_pegs(self) -> dict[str, Mapping[str, TimePeg]]:
        return super().sync_pegs() | {SPEECH: self._speech}

    def sync_times(self) -> dict[str, tuple[Sequence[str], Sequence[int]]]:
        return super().sync_times() | {SPEECH: (tuple(self._speech), [peg.time for peg in self._speech.values()])}

    def pause(self, at: int) -> None:
        """A clause that waits for its voice is submitted again afterwards, when its time is known."""
        self._withdraw()
        super().pause(at)

    def stop(self, units: Sequence[TimedUnit], now: int, successor: TimedUnit | None = None) -> None:
        """Where the speech of one clause is stopped, that of the whole ends, as it does when the voice fails."""
        speeches, stopped = [unit for unit in self.units if unit.name == SPEECH], set(units)
        first = next((n for n, unit in enumerate(speeches) if unit in stopped and not unit.finished), None)
        if first is None:
            super().stop(units, now, successor)
            return
        self._withdraw()
        self.voice_failed, self._lasts_until = True, now
        super().stop([*units, *(unit for unit in speeches[first:] if unit not in stopped)], now, successor)
        if first and not speeches[first - 1].finished:
            self._last_speech = speeches[first - 1]
        else:
            self._said = True
            self._end_speech(now, is_cut=True)

    def retire(self) -> None:
        """If it never started, the utterance behind it waits for what it waited for."""
        for follower in list(self.done.followers):
            if isinstance(follower, Utterance) and not self.started:
                for peg in self.after:
                    if peg.time > self.end.time:
                        follower.wait_for(peg)
        super().retire()

    def _withdraw(self) -> None:
        if self._request in self._blocks.waiting:
            self._blocks.withdraw(self._request)
            self._request = None

    def warn(self, *problems: Problem) -> list[WarningFeedback]:
        """The loss of a behavior that nobody asked for is no news. A clause is no block, and has no lines."""
        told = []
        for problem in problems:
            if problem.behavior not in self.input.automatic:
                dropped = "behavior" if problem.dropped == "block" else problem.dropped
                told.append(replace(problem, message=problem.message.removesuffix(REFUSED), line=None, dropped=dropped))
        warnings = super().warn(*told)
        self._warnings += warnings
        return warnings

    def _predicted_times(self) -> dict[str, dict[str, float | None]]:
        behaviors = dict(super()._predicted_times())
        if SPEECH in behaviors:
            start = self.start.time
            behaviors[SPEECH] = {
                p: seconds(peg.time - start) if is_known(start) else None for p, peg in self._speech.items()
            }
        return behaviors

    def _report_point(self, unit: TimedUnit, point: str, time: int) -> None:
        self.behavior_count -= point == "end"
        if unit.name == SPEECH and point == "start":
            self._played_before = self._sound_played(time)
            self._last_heard = None
        if unit.name != SPEECH or (point == "start" and not self._speaking):
            self._speaking |= unit.name == SPEECH
            self._send(SyncPointProgress, f"{unit.name}:{point}", **self._at(time))
        elif point == "end" and not self._cut:
            assert isinstance(unit, TimedSoundUnit)
            self._last_heard, self._played_before = unit, self._played_before + unit.sound_played(time)
            if not isinstance(unit, TimedStreamUnit):
                self._heard = self._clauses[unit].end
            for player in self._players:
                self._report_words(player, time)
            self._end_speech_if_said()

    def _report_word(self, unit: TimedUnit, time: int, index: int, offset: int) -> None:
        super()._report_word(unit, time, self._words, self._clauses[unit].offsets[offset])
        self._words += 1

    def _report_cut(self, unit: TimedSoundUnit, now: int) -> None:
        """The one cut of the whole text is reported at the end."""
        self._heard = max([self._heard, *(player.heard(now) for player in self._players)])
        self._played_before += unit.sound_played(now)
        self._cut, (heard, unheard) = True, unit.split_at(now)
        if heard:
            self._heard = self._clauses[unit].offsets[len(heard)] if unheard else self._clauses[unit].end

    def _sound_played(self, now: int) -> float:
        """While no clause is being spoken [s]."""
        if not (last := self._last_heard):
            return self._played_before
        return self._played_before + min(max(now - last.reported[-1], 0) / SECOND, self._clauses[last].pause)

    def _end_speech_if_said(self) -> None:
        last = self._last_speech
        if self.is_growing or self._said or last is not self._last_heard:
            return
        self._said = bool(last) or self.voice_failed
        self._end_speech(last.pegs["end"].time if last else 0, is_cut=self.voice_failed)

    def _end_speech(self, time: int, *, is_cut: bool) -> None:
        if is_cut:
            text, played = self.input.text, round(self._sound_played(time), 6)
            heard = max([self._heard, *(player.heard(time) for player in self._players if not self._cut)])
            self._send(SpeechCut, SPEECH, heard=text[:heard], unheard=text[heard:], played=played)
            self._cut = True
        if self._speaking:
            self._speaking = False
            self._speech["end"].move(time)
            self._send(SyncPointProgress, f"{SPEECH}:end", **self._at(time))

    def _end(self, status: Status, time: int) -> None:
        self._withdraw()
        if status is not Status.DONE:
            self.input.discard()
        for player in self._players:
            player.clause.audio.close()
        self.character.motor.expect_speech(time / SECOND, self.id, False)
        self._end_speech(time, is_cut=status is not Status.DONE and not self._said)
        for peg in self._speech.values():
            peg.move(min(time, peg.time))
        self._clause = self._request = self._last_speech = self._last_heard = None
        self._planned.clear()
        self._clauses.clear()
        super()._end(status, time)
