"""What one character does while someone else speaks. Times are the world's [s]."""

from collections.abc import Callable, Iterator
from itertools import chain, takewhile
from math import inf
from random import Random
from typing import NamedTuple

from realizer.animation.layers import ClipLayer, GazeLayer, Layer, Level, LipLayer
from realizer.bml.model import Block
from realizer.bml.problems import Problems
from realizer.engine.block_manager import BlockManager
from realizer.engine.character import Character
from realizer.engine.request import PlanningRequest
from realizer.engine.scheduled_block import ScheduledBlock
from realizer.listening.behaviors import backchannel_block, look_block
from realizer.speech.voice_registry import VoiceRegistry
from realizer.timing.pegs import micros

_REACTION = 0.2
"""From the start of a voice to the look."""
_FORESEEN = 1.0
"""It begins nothing that BML will take over this soon."""
_APART, _TOO_LATE, _MOST_DELAY = 1.5, 0.5, 0.2
"""Of backchannels. The last keeps several listeners from nodding as one."""


class Speaker(NamedTuple):
    """A person or a character who has the turn."""

    name: str
    start: float
    target: str | None
    """What to look at."""
    is_person: bool


class Listener:
    """It sends ordinary blocks, and stops them where BML wants the same part of the body."""

    def __init__(self, character: Character, blocks: BlockManager, voices: VoiceRegistry, names: Iterator[str]) -> None:
        self.speaker: Speaker | None = None
        """Whom it attends to. That lasts until `lets_go_at`, beyond the end of the turn."""
        self.lets_go_at = inf
        self._character, self._blocks, self._voices, self._names = character, blocks, voices, names
        self._random = Random(character.seed)
        self._looks: list[ScheduledBlock] = []
        """A new one replaces the one before only when it starts."""
        self._target: str | None = None
        """Of the latest."""
        self._backchannel: ScheduledBlock | None = None
        self._last_look = self._last_backchannel = -inf

    @property
    def is_done(self) -> bool:
        return not (self.speaker or self._looks or self._backchannel)

    def update(self, now: float) -> None:
        """Begin or end its look, and make way for BML."""
        if now >= self.lets_go_at:
            self.speaker, self.lets_go_at = None, inf
        speaker, target = self.speaker, self.speaker.target if self.speaker else None
        if self._looks and (self._looks[-1].ending or not target or self._is_taken(_has_gaze, now)):
            while self._looks:
                self._stop(self._looks.pop(), "gaze", now)
        if speaker and target and self.lets_go_at == inf and not (self._looks and self._target == target):
            self._look_at(target, speaker.start + _REACTION, now)
        if self._backchannel and self._backchannel.ending:
            self._backchannel = None
        elif self._backchannel:
            for kind, test in (("head", _has_head), ("speech", _has_voice)):
                if self._is_taken(test, now):
                    self._stop(self._backchannel, kind, now)

    def backchannel(self, time: float, now: float, *, is_alone: bool) -> None:
        """Nod at this time, if the head is free."""
        style = self._character.motor.style
        if style.backchannels == "none" or now > time + _TOO_LATE or self._is_taken(_has_head, now + _FORESEEN):
            return
        random = self._random if style.liveliness else None
        start = max(now, time + (random.uniform(0, _MOST_DELAY) if random and not is_alone else 0.0))
        if start >= self._last_backchannel + _APART:
            has_voice = style.backchannels == "voice" and not self._is_taken(_has_voice, now + _FORESEEN)
            block = backchannel_block(next(self._names), start - now, random, has_voice=has_voice)
            self._backchannel, self._last_backchannel = self._send(block), start

    def _look_at(self, target: str, start: float, now: float) -> None:
        if now >= self._last_look + _FORESEEN and not self._is_taken(_has_gaze, now + _FORESEEN):
            block = look_block(next(self._names), target, max(start - now, 0.0))
            self._looks = [*(look for look in self._looks if not look.ending), self._send(block)]
            self._target, self._last_look = target, now

    def _is_taken(self, test: Callable[[Layer], bool], by: float) -> bool:
        motor = self._character.motor
        coming = takewhile(lambda layer: layer.times["start"] <= by, motor.waiting)
        return any(map(test, chain(motor.playing, coming)))

    def _send(self, block: Block) -> ScheduledBlock:
        scheduled = ScheduledBlock(block, self._character, self._blocks.board, self._blocks.outbox)
        self._blocks.submit(PlanningRequest(scheduled, block, Problems(block.id), self._voices, {}))
        return scheduled

    def _stop(self, block: ScheduledBlock, kind: str, now: float) -> None:
        if units := [unit for unit in block.units if unit.behavior.kind == kind and not unit.finished]:
            block.stop(units, micros(now))
        elif any(request.target is block for request in self._blocks.waiting):
            self._blocks.interrupt([block], micros(now))
        self._blocks.settle(micros(now))


def _has_gaze(layer: Layer) -> bool:
    return isinstance(layer, GazeLayer) and not layer.with_idle


def _has_head(layer: Layer) -> bool:
    is_movement = isinstance(layer, ClipLayer) and layer.level > Level.HELD and "skullbase" in layer.clip.names
    return is_movement and not layer.unit.behavior.automatic


def _has_voice(layer: Layer) -> bool:
    return isinstance(layer, LipLayer) and not layer.unit.behavior.automatic
