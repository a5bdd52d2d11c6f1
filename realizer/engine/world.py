"""One world: a clock, its characters, its targets and its blocks. It does no I/O, and waits for nothing."""

from collections.abc import Sequence
from contextlib import ExitStack

from realizer.base import limits
from realizer.base.errors import NotFoundError, RealizerError, unknown
from realizer.base.xml import read_file
from realizer.bml.feedback import BlockProgress, PredictionFeedback, Status
from realizer.bml.model import Block
from realizer.bml.parser import parse_block
from realizer.bml.problems import BmlError, Problem, Problems, Refusal, WarningType
from realizer.body.joints import EYES
from realizer.body.quaternion import Array
from realizer.engine.assets import Assets
from realizer.engine.character import Character
from realizer.engine.config import Config
from realizer.engine.intake import Intake, Request
from realizer.engine.outbox import Outbox
from realizer.engine.programme import Programme
from realizer.engine.results import Receipt, Tick
from realizer.formats.avatar import default_avatar, load_avatar
from realizer.lexicon.lexicon import Lexicon, shipped_lexicon
from realizer.planners.planner import Context
from realizer.player.player import play
from realizer.scene.targets import Targets
from realizer.timing.clock import SECOND, is_known
from realizer.timing.schedulers import SCHEDULERS

DEFAULT = "default"


class World:
    """What `Realizer` and the service both drive."""

    def __init__(self, config: Config, fps: float) -> None:
        own_files = config.motion_units or config.bindings
        self.lexicon = Lexicon(config.motion_units, config.bindings) if own_files else shipped_lexicon()
        avatar = load_avatar(read_file(config.avatar), str(config.avatar)) if config.avatar else default_avatar()
        self._avatar, self._voice = avatar, config.voice
        self.fps = fps
        self.frame = 0
        self.now = 0
        """The clock [µs]."""
        self.characters = {DEFAULT: Character(DEFAULT, avatar, config.voice, self.lexicon, 0.0)}
        self.targets = Targets(eye_height=round(float(avatar.skeleton.centre(EYES[0])[1]), 3))
        self.assets = Assets(self.lexicon.library)
        self.outbox = Outbox()
        self.intake = Intake()
        self.programme = Programme(SCHEDULERS[config.scheduler], self.outbox)

    @property
    def time(self) -> float:
        """The clock [s]."""
        return self.now / SECOND

    @property
    def is_idle(self) -> bool:
        """Whether nothing more can happen without new input."""
        still = all(character.player.is_still for character in self.characters.values())
        return still and not (is_known(self.programme.next_event) or self.outbox.waiting or self.intake.waiting)

    def character(self, character_id: str | None = None) -> Character:
        """The character with this id. While there is only one, every id means that one."""
        if len(self.characters) == 1:
            return next(iter(self.characters.values()))
        if (character_id or DEFAULT) not in self.characters:
            raise NotFoundError(unknown("character", character_id or DEFAULT, self.characters))
        return self.characters[character_id or DEFAULT]

    def submit(self, bml: str | bytes) -> Request:
        """Take a block in. It is planned by the first `admit` after its speech is ready; maybe by this call."""
        try:
            block, problems = parse_block(bml)
            character = self.character(block.character_id)
            self._check_room(block, problems, character)
        except BmlError as error:
            self.outbox.warn(error.problems, self.character().id)
            raise
        if block.id in self.intake.waiting:
            self._revoke(self.intake.waiting[block.id])
        request = self.intake.waiting[block.id] = Request(block, problems, character)
        if block.composition == "REPLACE":
            for earlier in [r for r in self.intake.waiting.values() if r.character is character][:-1]:
                self._revoke(earlier)
        self.admit()
        return request

    def admit(self) -> None:
        """Plan the blocks whose speech is ready."""
        for request in self.intake.ready():
            character = request.character
            context = Context(self.lexicon, character.player.rest, self.targets, self.assets.units, request.utterances)
            try:
                receipt = self.programme.add(request.block, request.problems, character, context, self.now)
            except BmlError as error:
                self.outbox.warn(error.problems, character.id)
                request.receipt.set_exception(error)
            else:
                request.receipt.set_result(receipt)

    def interrupt(self, block: str | None = None, character: str | None = None) -> None:
        """End one block, or all of a character's."""
        waiting, running = self.intake.waiting, self.programme.running
        if block is None:
            whose = self.character(character)
            names = [run.id for run in self.programme.runs_of(whose)]
            names += [name for name, request in waiting.items() if request.character is whose]
        elif block in waiting or block in running or block in self.programme.ended:
            names = [block]
        else:
            raise NotFoundError(unknown("block", block, [*running, *waiting]))
        self.programme.interrupt([running[name] for name in dict.fromkeys(names) if name in running], self.now)
        for name in names:
            if name in waiting:
                self._revoke(waiting[name])

    def set_target(self, name: str, position: Sequence[float] | Array, size: Sequence[float] | Array | None) -> None:
        """Make or move a target. Whoever is looking or pointing at it follows without a jump."""
        with ExitStack() as changes:
            for player in (character.player for character in self.characters.values()):
                if self.targets.by_id.get(name) in player.stack.targets:
                    changes.enter_context(player.changing(self.time))
            self.targets.set(name, position, size)

    def add_character(self, name: str, avatar: str | None, voice: str | None) -> Character:
        """Put a new character in the place of the one with this id, whose blocks end."""
        if name not in self.characters:
            raise RealizerError(f"a world has one character; give its id, '{DEFAULT}', to replace it")
        looks = self._avatar if avatar is None else self.assets.avatar(avatar)
        self.interrupt(character=name)
        self.characters[name] = Character(name, looks, voice or self._voice, self.lexicon, self.time)
        return self.characters[name]

    def _check_room(self, block: Block, problems: Problems, character: Character) -> None:
        holder = self.intake.waiting.get(block.id) or self.programme.running.get(block.id)
        replaces = block.composition == "REPLACE"
        if holder and not (replaces and holder.character is character):
            message = f"duplicate id: the block '{block.id}' has not ended yet; give this one another id"
            problems.refuse(Problem(WarningType.PARSING_FAILURE, message, block.line), Refusal.ID_IN_USE)
        if len(self.intake.waiting) + len(self.programme.running) >= limits.BLOCKS_IN_WORLD and not replaces:
            message = f"a world may have at most {limits.BLOCKS_IN_WORLD} blocks that have not ended"
            problems.refuse(Problem(WarningType.IMPOSSIBLE_TO_SCHEDULE, message, block.line), Refusal.TOO_MANY)

    def _revoke(self, request: Request) -> None:
        """End a block whose speech is still being made."""
        block = self.intake.waiting.pop(request.block.id).block
        character_id = block.character_id or request.character.id
        warnings = self.outbox.warn(request.problems, character_id)
        prediction = self.outbox.send(PredictionFeedback(character_id=character_id, id=block.id, status=Status.REVOKED))
        self.outbox.send(
            BlockProgress(character_id=character_id, id=f"{block.id}:end", global_time=self.time, status=Status.REVOKED)
        )
        request.receipt.set_result(Receipt(block.id, prediction, warnings))


def step_worlds(worlds: Sequence[World], frames: int = 1) -> list[Tick]:
    """Advance each world by `frames`, and make the frames of all their characters in one batch."""
    players = []
    for world in worlds:
        if world.intake.waiting:
            world.admit()
        world.frame += frames
        world.now = round(world.frame * SECOND / world.fps)
        world.programme.advance(world.now)
        players += [(character.player, world.time) for character in world.characters.values()]
    played = iter(play(players) if players else ())
    return [Tick(w.time, w.outbox.take(), {name: next(played) for name in w.characters}) for w in worlds]
