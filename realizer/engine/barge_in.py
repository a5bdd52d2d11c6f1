"""Characters give way to a person who talks over them. Times are the world's [µs]."""

from collections.abc import Collection, Container, Iterable

from realizer.engine.block_manager import BlockManager
from realizer.engine.character import Character
from realizer.engine.composition import downstream
from realizer.engine.scheduled_block import ScheduledBlock
from realizer.engine.speaking_turn import SAME_TURN
from realizer.timing.pegs import is_known


class BargeIn:
    """It pauses and interrupts only blocks that have something to say. A walk or a gaze of another block goes on."""

    def __init__(self, blocks: BlockManager, anticipators: Container[str]) -> None:
        self.held: dict[Character, list[ScheduledBlock]] = {}
        """The blocks that it has paused."""
        self._blocks, self._anticipators = blocks, anticipators

    def speaks(self, character: Character, now: int) -> bool:
        """Whether it has begun a turn, and has more of that to say."""
        turn = character.turn
        if character in self.held:
            return any(block.has_more_to_say(now) for block in self.held[character])
        if not is_known(turn.end) and turn.speech and self._blocks.running[turn.speech.block_id].paused_at is not None:
            return False
        if now < turn.end:
            return True
        return now < turn.end + SAME_TURN and any(
            block.may_speak_by(turn.end + SAME_TURN) for block in self._speaking_blocks(character, now)
        )

    def hold(self, characters: Iterable[Character], now: int) -> None:
        """Pause these at the next gap between words, and let the others go on."""
        before, self.held = self.held, {character: self.held.get(character, []) for character in characters}
        for character, held in self.held.items():
            if new := [block for block in self._speaking_blocks(character, now) if block not in held]:
                held += new
                self._blocks.pause(new, now)
        for character in before.keys() - self.held.keys():
            self._blocks.resume(before[character], now)
        self._blocks.settle(now)

    def stop(self, characters: Collection[Character], now: int) -> None:
        """Of these, end what those say who speak, what they were going to say next, and the others' answers to that."""
        own = {each: self._speaking_blocks(each, now) for each in characters}
        cut = downstream([block for each in characters if self.speaks(each, now) for block in own[each]])
        self._blocks.interrupt([block for blocks in own.values() for block in blocks if block in cut], now)
        self._blocks.settle(now)

    def _speaking_blocks(self, character: Character, now: int) -> list[ScheduledBlock]:
        held = self.held.get(character, ())
        return [
            block
            for block in self._blocks.open_blocks(character)
            if block.has_more_to_say(now)
            and not (block.is_automatic or block.awaits_activation or self._waits_for_its_turn(block))
            and (block.paused_at is None or block in held)
        ]

    def _waits_for_its_turn(self, block: ScheduledBlock) -> bool:
        """Whether it has yet to speak, and is tied to an anticipator, as a reply is that has been planned ahead."""
        if any(unit.passed for unit in block.speeches):
            return False
        paths = (point.path for each in block.block.constraints for point in (*each.points, each.anchor) if point)
        return any(path[-2] in self._anticipators for path in paths if path)
