"""One `say`: a block that grows clause by clause. So it is queued, referred to, paused and interrupted as any is."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from realizer.base.errors import NotFoundError, RealizerError, TooLargeError, unknown
from realizer.base.limits import limits
from realizer.bml.feedback import SpeechCut, Status, SyncPointProgress, WarningFeedback
from realizer.bml.model import Block
from realizer.bml.problems import REFUSED, BmlError, Problem, Problems, Refusal, WarningType
from realizer.bml.reference import Reference
from realizer.engine.block_manager import BlockManager
from realizer.engine.character import Character
from realizer.engine.planning import ScheduledUnits
from realizer.engine.request import PlanningRequest
from realizer.engine.results import Receipt
from realizer.engine.scheduled_block import ScheduledBlock
from realizer.lexicon.assets import Assets
from realizer.say.behaviors import PREVIOUS_SPEECH, SPEECH, clause_block
from realizer.say.clause import SENTENCE, Clause
from realizer.say.rules import BehaviorGenerator
from realizer.say.stream import TextPiece, TextStream
from realizer.scene.targets import Targets
from realizer.speech.sound import Sound
from realizer.speech.voice_registry import VoiceRegistry
from realizer.timing.constraint import Constraint, Point
from realizer.timing.pegs import SECOND, UNKNOWN, TimePeg, is_known, micros, seconds
from realizer.timing.unit import TimedUnit

_AHEAD = micros(20)
"""Clauses are planned until speech reaches this far."""
_KEPT_CLAUSES = 30
"""Older ones that have been performed leave the block, and so its prediction."""
_TIME_FOR_A_VOICE = micros(3)
"""With more than this left to say, a user's voice is not given a sentence that has come only in part."""


class Utterance(ScheduledBlock):
    """A scheduled block that takes its behaviors from a text stream.

    Each clause has a speech unit. To the outside they are one, called `speech`, with the text as it was sent.
    """

    _subsides_at = "end"

    def __init__(
        self, block: Block, character: Character, stream: TextStream, blocks: BlockManager, voices: VoiceRegistry
    ) -> None:
        super().__init__(block, character, blocks.board, blocks.outbox)
        self.stream, self._blocks, self._voices = stream, blocks, voices
        self._lasts_until = UNKNOWN  # Until its last clause has been planned.
        self._clause: Clause | None = None
        self._request: PlanningRequest | None = None
        """The next clause, and its request once that has been made."""
        self._planned: deque[list[TimedUnit]] = deque()
        self._clauses: dict[TimedUnit, Clause] = {}
        self._last_speech: TimedUnit | None = None
        self._last_heard: TimedUnit | None = None
        self._first_start: TimePeg | None = None
        self._speech = {"start": TimePeg(), "end": TimePeg()}
        self._warnings: list[WarningFeedback] = []
        self._words = self._heard = 0
        self._speaking = self._cut = self._said = False

    @property
    def is_growing(self) -> bool:
        """Whether more clauses may have to be planned."""
        return not (self.ending or is_known(self._lasts_until))

    def receipt(self) -> Receipt:
        """How it stands, with the warnings since its last receipt."""
        if not self.prediction.seq:  # It waits for another block's speech, but clients need a `seq`.
            self.prediction = self._outbox.send(self.prediction)
        warnings, self._warnings = self._warnings, []
        return Receipt(self.id, replace(self.prediction, status=self.ending or self.prediction.status), warnings)

    def go_on(self, now: int) -> None:
        """Submit the clauses that are complete and due, each when the one before has been planned."""
        if problems := self.stream.take_problems():
            self.warn(*problems)
        self.character.motor.expect_speech(now / SECOND, self.id, self.is_growing and self.paused_at is None)
        while self.is_growing and self.paused_at is None and is_known(self.start.time):
            if self._request:
                if not self._request.receipt.done():
                    return
                error = self._request.receipt.exception()
                self._pass_clause(refused=error is not None)
                if not isinstance(error, BmlError | None):
                    raise error
            if self.voice_failed or (self.stream.is_exhausted and not self._clause):
                self._close(now)
                return
            left = self._voice_free_at() - now
            if left <= _AHEAD and not self._clause:
                self._clause = self.stream.next_clause(has_time=left > _TIME_FOR_A_VOICE)
            if not self._clause or self._is_voice_taken(max(now, now + left)):
                return
            self._submit(self._clause, left)

    def _voice_free_at(self) -> int:
        if self._last_speech is None:
            return self.start.time
        return self._last_speech.pegs["end"].time + micros(self._clauses[self._last_speech].pause)

    def _is_voice_taken(self, time: int) -> bool:
        """Whether another block will be speaking then. The clause waits for that, or it would be refused."""
        others = self._blocks.units_on(self.character, {self}, time)
        return any("voice" in unit.parts and unit.times[0] <= time for unit in others)

    def _submit(self, clause: Clause, left: int) -> None:
        """Speech follows the clause before it, and waits only for a tag that could otherwise not be met."""
        last = self._last_speech if left > 0 else None
        start = Reference((), SENTENCE if left > 0 else 0.0)  # After another's speech, it leaves a pause.
        block = clause_block(clause, Reference(PREVIOUS_SPEECH, self._clauses[last].pause) if last else start)
        problems = Problems(self.id)
        try:
            self._blocks.check_room(block, problems, self.character)
        except BmlError:
            self.warn(*problems.found)
            self._pass_clause(refused=True)
            return
        self._request = PlanningRequest(
            self, block, problems, self._voices, {clause.sound.name: clause.sound} if clause.sound else {}
        )
        self._request.named_pegs = {PREVIOUS_SPEECH: last.pegs["end"]} if last else {}
        self._blocks.submit(self._request)

    def _pass_clause(self, *, refused: bool) -> None:
        self.voice_failed |= refused and bool(self._clause and self._clause.has_words)
        self._clause = self._request = None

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
        since_start = plan.start - self.start.time - sum(length for _, length in self._pauses)
        previous = self._last_speech if self._last_speech and self._last_speech.alive else None

        def own(point: Point) -> Point:
            if point.peg:
                return Point(point.offset, previous, "end") if previous else point
            return point if point.unit else Point(point.offset + since_start)

        while len(self._planned) >= _KEPT_CLAUSES and all(
            unit.finished for unit in self._planned[0] + self._planned[1]
        ):
            old = set(self._planned.popleft()) - {self._last_speech}
            self._drop(old)
            self._clauses = {unit: clause for unit, clause in self._clauses.items() if unit not in old}
        super().grow(plan._replace(constraints=[Constraint(c.source, [*map(own, c.points)]) for c in plan.constraints]))
        self._planned.append(plan.units)
        self._outline["links"], self._next_prediction = [], 0
        if self._clause and self._clause.has_words:
            self._last_speech = plan.units[0]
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
            if problem.behavior not in self.stream.automatic:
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
        if unit.name != SPEECH or (point == "start" and not self._speaking):
            self._speaking |= unit.name == SPEECH
            self._send(SyncPointProgress, f"{unit.name}:{point}", **self._at(time))
        elif point == "end" and not self._cut:
            self._heard, self._last_heard = self._clauses[unit].end, unit
            self._end_speech_if_said()

    def _report_word(self, unit: TimedUnit, time: int, index: int, offset: int) -> None:
        super()._report_word(unit, time, self._words, self._clauses[unit].offsets[offset])
        self._words += 1

    def _report_cut(self, unit: TimedUnit, heard: str, unheard: str) -> None:
        """The one cut of the whole text is reported at the end."""
        self._cut = True
        if heard:
            self._heard = self._clauses[unit].offsets[len(heard)] if unheard else self._clauses[unit].end

    def _end_speech_if_said(self) -> None:
        last = self._last_speech
        if self.is_growing or self._said or last is not self._last_heard:
            return
        self._said = bool(last) or self.voice_failed
        self._end_speech(last.pegs["end"].time if last else 0, is_cut=self.voice_failed)

    def _end_speech(self, time: int, *, is_cut: bool) -> None:
        if is_cut:
            text = self.stream.text
            self._send(SpeechCut, SPEECH, heard=text[: self._heard], unheard=text[self._heard :])
        if self._speaking:
            self._speaking = False
            self._speech["end"].move(time)
            self._send(SyncPointProgress, f"{SPEECH}:end", **self._at(time))

    def _end(self, status: Status, time: int) -> None:
        self.stream.discard()
        self.character.motor.expect_speech(time / SECOND, self.id, False)
        self._end_speech(time, is_cut=status is not Status.DONE and not self._said)
        for peg in self._speech.values():
            peg.move(min(time, peg.time))
        self._clause = self._request = self._last_speech = self._last_heard = None
        self._planned.clear()
        self._clauses.clear()
        super()._end(status, time)


class Utterances:
    """A world's utterances: it finds the one that a piece belongs to, or begins it."""

    def __init__(self, blocks: BlockManager, assets: Assets, voices: VoiceRegistry, targets: Targets) -> None:
        self.open: list[Utterance] = []
        self._cut_short: deque[Utterance] = deque(maxlen=limits().remembered_blocks)
        """Those that ended before their last piece."""
        self._unnamed, self._numbers = dict[str, str](), count(1)
        """By character: the id that was given to its last utterance that came with none."""
        self._blocks, self._assets, self._voices, self._targets = blocks, assets, voices, targets

    def sound_of(self, audio: str | bytes | None) -> Sound | bytes | None:
        """A caller's audio, checked."""
        if isinstance(audio, str):
            if audio not in self._assets.sounds:
                raise NotFoundError(unknown("audio asset", audio, self._assets.sounds))
            return self._assets.sounds[audio]
        if audio and len(audio) + sum(each.stream.audio_bytes for each in self.open) > limits().asset_bytes:
            raise TooLargeError(f"at most {limits().asset_bytes} bytes of audio may wait to be said")
        return None if audio is None else bytes(audio)

    def add(
        self, piece: TextPiece, name: str | None, character: Character, character_id: str | None, auto: bool, now: int
    ) -> Utterance:
        """`character_id` is what the caller called the character."""
        wanted = self._unnamed.get(character.id) if name is None else name
        named = [each for each in (*self.open, *self._cut_short) if each.id == wanted]
        if utterance := next((each for each in named if each.stream.takes_pieces(now)), None):
            piece = utterance.stream.checked(piece)
        else:
            by_sentence = self._voices.is_user_voice(character.voice)
            lexicon, language = self._assets.lexicon, self._language_of(character)
            generator = BehaviorGenerator(lexicon, language, self._targets.by_id) if auto else None
            stream = TextStream(lexicon, generator, by_sentence=by_sentence)
            piece = stream.checked(piece)
            if piece.sound == b"" and piece.final:  # No part of a file, but all that there is: that gets a warning.
                piece = piece._replace(sound=Sound.of("piece", b""))
            block_id = f"say~{next(self._numbers)}" if name is None else name
            utterance = self._begin(block_id, character, character_id, stream)
            self._blocks.admit(now)
            if name is None:
                self._unnamed[character.id] = utterance.id
        utterance.stream.add(piece, now)
        utterance.go_on(now)
        return utterance

    def update(self, now: int) -> None:
        """Time has passed, or blocks have been planned."""
        for utterance in list(self.open):
            if utterance.is_growing:
                utterance.stream.wait(now)
                utterance.go_on(now)
            elif utterance.ending:
                self.open.remove(utterance)
                if utterance.stream.takes_pieces(now):
                    self._cut_short.append(utterance)

    def _language_of(self, character: Character) -> str:
        try:
            return self._voices.find(character.voice).language
        except RealizerError:  # Its first clause will say so.
            return "en"

    def _begin(self, name: str, character: Character, character_id: str | None, stream: TextStream) -> Utterance:
        """It waits for the utterance before it, and for BML's speech; not for a long gaze, say."""
        if not name.isprintable() or "," in name or name.split() != [name]:
            raise RealizerError(f"the id {name[:80]!r} must be one word, with no comma")
        earlier = [each for each in self._blocks.open_blocks(character) if not each.awaits_activation]
        after = [each.id for each in earlier if any(behavior.kind == "speech" for behavior in each.block.behaviors)]
        after += [each.id for each in earlier if isinstance(each, Utterance)][-1:]
        block = Block(name, character_id, "MERGE", (), (), line=1, named={"appendAfter": tuple(after)})
        is_valid = ":" not in name and name != "bml" and len(name) <= limits().id_characters
        problems = Problems(name if is_valid else "", character_id)
        try:
            if not is_valid:
                message = f"an id has no colon, has at most {limits().id_characters} characters, and is not 'bml'"
                problems.refuse(Problem(WarningType.PARSING_FAILURE, message, None), Refusal.UNREADABLE)
            self._blocks.check_room(block, problems, character)
        except BmlError:
            self._blocks.outbox.warn(problems, character.id)
            raise
        self.open.append(utterance := Utterance(block, character, stream, self._blocks, self._voices))
        self._blocks.submit(PlanningRequest(utterance, block, problems, self._voices, {}))
        return utterance
