"""One world: a clock, its characters, its targets and its blocks. It does no I/O, and waits for nothing."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from math import hypot
from pathlib import PurePath
from typing import Any

from realizer.base import limits
from realizer.base.errors import NotFoundError, RealizerError, unknown
from realizer.base.xml import read_file
from realizer.bml.feedback import BlockProgress, PredictionFeedback, Status
from realizer.bml.model import Block
from realizer.bml.parser import parse_block
from realizer.bml.problems import BmlError, Problem, Problems, Refusal, WarningType
from realizer.body.joints import EYES
from realizer.body.quaternion import Array
from realizer.engine import pausing
from realizer.engine.anticipators import Anticipators, make_anticipator
from realizer.engine.assets import Assets
from realizer.engine.character import Character
from realizer.engine.company import check_newcomer, place_of
from realizer.engine.config import Config, Role
from realizer.engine.driving import Drivers
from realizer.engine.intake import Handler, Intake, Request
from realizer.engine.outbox import Outbox
from realizer.engine.own_units import own_folders
from realizer.engine.programme import Programme
from realizer.engine.results import Receipt
from realizer.engine.run import Run
from realizer.engine.sayings import Sayings
from realizer.engine.speeches import Speeches
from realizer.formats.avatar import Avatar, default_avatar, load_avatar
from realizer.lexicon.lexicon import Lexicon
from realizer.planners.context import Context
from realizer.planners.posture import resting
from realizer.player.life.life import Life
from realizer.player.player import Player
from realizer.scene.floor import Place
from realizer.scene.targets import Target, Targets, three_numbers
from realizer.timing.anticipation import Anticipator, Points
from realizer.timing.clock import SECOND, is_known, micros
from realizer.timing.schedulers import SCHEDULERS

DEFAULT = "default"


class World:
    """What `Realizer` and the service both drive."""

    def __init__(
        self,
        config: Config,
        fps: float,
        *,
        seed: int = 0,
        idle: bool = True,
        physics: bool = True,
        lexicon: Lexicon | None = None,
    ) -> None:
        self.lexicon = lexicon or own_folders(config).lexicon
        avatar = load_avatar(read_file(config.avatar), str(config.avatar)) if config.avatar else default_avatar()
        self._avatar, self._voice = avatar, config.voice
        self.seed, self._idle = seed, idle and config.idle
        self.voices = config.roster()
        self.starts_early = False
        """Whether a block may start before all its speech is made. Its times then depend on the voice's speed."""
        self._physics = physics and config.physics
        self.fps = fps
        self._unnamed = 1
        self.frame = 0
        self.now = 0
        """The clock [µs]."""
        self.characters: dict[str, Character] = {}
        self.targets = Targets(round(float(avatar.skeleton.centre(EYES[0])[1]), 3), self.characters)
        for name, role in (config.characters or {DEFAULT: Role()}).items():
            check_newcomer(name, self.characters, self.targets)
            looks = load_avatar(read_file(role.avatar), str(role.avatar)) if role.avatar else avatar
            place = place_of(role.position, role.heading, Place())
            self.characters[name] = self._cast(name, looks, role.voice or config.voice, place)
        self.assets = Assets(self.lexicon.library)
        self.outbox = Outbox()
        self.intake = Intake()
        self.anticipators = Anticipators(self._warn_of_anticipator)
        self.programme = Programme(SCHEDULERS[config.scheduler], self.anticipators, self.outbox)
        self.sayings = Sayings(self)
        self.drivers = Drivers(self)
        for name, settings in config.anticipators.items():
            self.add_anticipator(name, make_anticipator(settings.kind, settings.model_extra or {}, config.folder))

    @property
    def time(self) -> float:
        """The clock [s]."""
        return self.now / SECOND

    @property
    def is_idle(self) -> bool:
        """Whether nothing more can happen without new input."""
        still = all(character.player.is_still for character in self.characters.values())
        coming = self.intake.waiting or self.programme.awaiting or self.sayings.is_waiting
        return still and not (is_known(self.programme.next_event) or self.outbox.waiting or coming)

    def character(self, character_id: str | None = None) -> Character:
        """The character with this id. While there is only one, every id means that one."""
        if len(self.characters) == 1:
            return next(iter(self.characters.values()))
        if (character_id or DEFAULT) not in self.characters:
            raise NotFoundError(unknown("character", character_id or DEFAULT, self.characters))
        return self.characters[character_id or DEFAULT]

    @property
    def first_character(self) -> Character:
        """The one that has been here longest. It stands for all where a message concerns none in particular."""
        return next(iter(self.characters.values()))

    def submit(self, bml: str | bytes, handler: Handler | None = None, performer: str | None = None) -> Request:
        """Take a block in. It is planned by the first `admit` after its speech is ready; maybe by this call.

        `performer` is for a block that names no character.
        """
        try:
            block, problems = parse_block(bml, self._unused_id())
            character = self._performer(block, problems, performer)
            self._check_room(block, problems, character)
        except BmlError as error:
            self.outbox.warn(error.problems, self.first_character.id)
            raise
        self._end(block.named.get("interrupt", ()))
        if block.id in self.intake.waiting:
            self._revoke(self.intake.waiting[block.id])
        speeches = Speeches(block, character, self.voices, handler.sounds if handler else self.assets.sounds)
        request = self.intake.waiting[block.id] = Request(block, problems, character, speeches, handler)
        if handler:
            self.outbox.relays[block.id] = handler.relay
        self.admit()
        return request

    def admit(self) -> None:
        """Plan the blocks whose speech is ready."""
        for request in self.intake.ready(self._may_start if self.starts_early else None):
            block, character = request.block, request.character
            try:
                request.receipt.set_result(self.programme.add(request, self._context(request), self.now))
            except BmlError as error:
                request.speeches.give_up()
                self.outbox.warn(error.problems, character.id)
                if request.handler:
                    del self.outbox.relays[block.id]
                request.receipt.set_exception(error)
                continue
            except Exception as error:
                request.speeches.give_up()
                if request.handler:
                    raise
                request.receipt.set_exception(
                    error
                )  # For whoever sent this block, and not for whoever steps the world.
                continue
            for earlier in request.overtaken if block.composition == "REPLACE" else ():
                if earlier.character is character and not earlier.receipt.done():
                    self._revoke(earlier)

    def interrupt(self, block: str | None = None, character: str | None = None, *, preplanned: bool = False) -> None:
        """End one block; or all of a character's, but those that are preplanned only if asked. It ends a pause."""
        waiting, running = self.intake.waiting, self.programme.running
        holder = None if block is None or character else waiting.get(block) or running.get(block)
        whose = holder.character if holder else self.character(character) if character or not block else None
        if block is None:
            assert whose is not None
            names = [run.id for run in self.programme.runs_of(whose) if preplanned or not run.awaits_activation]
            names += [n for n, r in waiting.items() if r.character is whose and (preplanned or not r.block.preplan)]
        elif any(block in known for known in (waiting, running, self.programme.ended, self.intake.revoked)):
            names = [block]
        else:
            raise NotFoundError(unknown("block", block, [*running, *waiting]))
        self._end(names)
        self.resume((whose or self.first_character).id)

    def end_all(self) -> None:
        """End every block of every character."""
        for name in self.characters:
            self.interrupt(character=name, preplanned=True)

    def pause(self, character: str | None = None) -> None:
        """Hold a character's blocks from the next gap between words on. New blocks are not held."""
        pausing.pause(self._mark_paused(self.character(character), True), self.now)
        self.programme.settle(self.now)

    def resume(self, character: str | None = None) -> None:
        """Let the blocks that are held go on."""
        pausing.resume(self._mark_paused(self.character(character), False), self.now)
        self.programme.settle(self.now)

    def anticipate(self, name: str, points: Points) -> None:
        """Create or move points of an anticipator."""
        self.anticipators.set_points(name, points, self.now)
        self.programme.settle(self.now)

    def add_anticipator(self, name: str, anticipator: Anticipator) -> None:
        """Let an object predict under this name."""
        self.anticipators.add(name, anticipator, self.now)
        self.programme.settle(self.now)

    def remove_anticipator(self, name: str) -> None:
        """Forget an anticipator."""
        self.anticipators.remove(name, self.now)
        self.programme.settle(self.now)

    def observe(self, name: str, event: Mapping[str, Any], time: float | None) -> None:
        """Feed an anticipator with something that happened at `time` [s], or now."""
        if time is not None and not abs(time - self.time) <= limits.SECONDS:
            raise RealizerError(f"the time of an observation must lie near the world's, {self.time:.3f} s")
        self.anticipators.observe(name, event, self.now if time is None else micros(time), self.now)
        self.programme.settle(self.now)

    def move_clock(self, frames: int) -> None:
        """The first part of a step; `catch_up` is the last."""
        if self.intake.waiting:
            self.admit()
        if self.programme.awaiting:
            self.programme.take_arrivals(self.now)
        if self.drivers.by_character:
            self.drivers.go_on()
        self.frame += frames
        then, self.now = self.now, round(self.frame * SECOND / self.fps)
        if self.anticipators.by_id and self.anticipators.ask_all(self.now, then):
            self.programme.settle(then)

    def catch_up(self) -> None:
        """The last part of a step, after physics: report what the clock has passed."""
        self.programme.advance(self.now)
        if self.sayings.by_id:
            self.sayings.go_on()

    def push(self, impulse: Sequence[float] | Array, character: str | None) -> None:
        """Shove a character's chest [N s]."""
        whose, vector = self.character(character), three_numbers(impulse, "an impulse", limits.IMPULSE, "N s")
        physique, asked = whose.player.physique, hypot(*vector)
        if not physique.feels_pushes:
            self._warn_of_body(whose, "a push does nothing while physics is off and no controller has the trunk")
        elif (given := physique.push(self.time, whose.gait.place(self.time).feels(vector))) < asked:
            self._warn_of_body(whose, f"a push of {asked:.3g} N s would topple the body; it is given {given:.3g} N s")

    def report_faults(self) -> None:
        """Warn of what has gone wrong in the simulation."""
        for character in self.characters.values():
            while character.player.physique.faults:
                self._warn_of_body(character, character.player.physique.faults.pop(0))

    def set_target(self, name: str, position: Sequence[float] | Array, size: Sequence[float] | Array | None) -> None:
        """Make or move a target. Whoever is looking or pointing at it follows without a jump."""
        with self._moving([self.targets.by_id.get(name)]):
            self.targets.set(name, position, size)

    def add_character(
        self,
        name: str,
        avatar: str | Avatar | None,
        voice: str | None,
        position: Sequence[float] | Array | None = None,
        heading: float | None = None,
    ) -> Character:
        """Add one; or replace the one with this id, whose blocks end, and whose place is then the default."""
        old = self.characters.get(name)
        if old is None:
            check_newcomer(name, self.characters, self.targets)
        looks = self.assets.avatar(avatar) if isinstance(avatar, str) else avatar or self._avatar
        place = place_of(position, heading, old.gait.place(self.time) if old else Place())
        new = self._cast(name, looks, voice or self._voice, place)
        if old:
            self._dismiss(old, new)
        self.characters[name] = new
        return new

    def remove_character(self, name: str) -> None:
        """Its blocks end. What is aimed at it stays aimed at its last place."""
        if name not in self.characters:
            raise NotFoundError(unknown("character", name, self.characters))
        if len(self.characters) == 1:
            raise RealizerError(f"'{name}' is the world's last character; add another before removing it")
        self._dismiss(self.characters[name], None)
        del self.characters[name]

    def use_lexicon(self, lexicon: Lexicon) -> None:
        """Plan new blocks with another lexicon. What is planned goes on as it was."""
        self.lexicon, self.assets.library = lexicon, lexicon.library
        for player in (character.player for character in self.characters.values()):
            with player.changing(self.time):
                player.rest = resting(lexicon, player.rest.skeleton)

    def warn_of_file(self, fault: RealizerError) -> None:
        """Tell clients of a file of the user's that cannot be used. They get its name, and not its folder."""
        problem = Problem(WarningType.PARSING_FAILURE, f"{fault.message}; the last good version stays", fault.line)
        self.outbox.warn(Problems(PurePath(fault.file or "lexicon").name, None, [problem]), DEFAULT)

    def _unused_id(self) -> str:
        known = (self.intake.waiting, self.programme.running, self.programme.ended)
        while any(f"block{self._unnamed}" in blocks for blocks in known):
            self._unnamed += 1
        return f"block{self._unnamed}"

    def _cast(self, name: str, avatar: Avatar, voice: str, place: Place) -> Character:
        life = Life(f"{self.seed} {name}", self.time, idle=self._idle)
        player = Player(resting(self.lexicon, avatar.skeleton), self.time, life, self._physics, place)
        return Character(name, avatar, voice, player, self.targets)

    def _dismiss(self, character: Character, heir: Character | None) -> None:
        self.interrupt(character=character.id, preplanned=True)
        with self._moving(self.targets.on(character)):
            self.targets.hand_on(character, heir, self.time)

    @contextmanager
    def _moving(self, targets: Sequence[Target | None]) -> Iterator[None]:
        """Keeps those who aim at these targets from jumping at what is changed inside."""
        with ExitStack() as changes:
            for player in (character.player for character in self.characters.values()):
                if not player.stack.targets.isdisjoint(targets):
                    changes.enter_context(player.changing(self.time))
            yield

    def _performer(self, block: Block, problems: Problems, performer: str | None) -> Character:
        try:
            return self.character(block.character_id or performer)
        except NotFoundError as error:
            problems.refuse(Problem(WarningType.PARSING_FAILURE, error.message, block.line))

    def _context(self, request: Request) -> Context:
        rest, controls = request.character.player.rest, self.programme.controls
        own = self.assets.units, self.assets.controllers
        return Context(
            request.block,
            self.lexicon,
            rest,
            self.targets,
            *own,
            request.speeches.take_of,
            controls,
            request.character,
            self.time,
        )

    def _may_start(self, request: Request) -> bool:
        return self.programme.may_start(request, self._context(request), self.now)

    def withdraw(self, names: Sequence[str], now: int) -> None:
        """End these blocks at `now` [µs], planned or not. The caller settles the programme."""
        running, waiting = self.programme.running, self.intake.waiting
        self.programme.controls.interrupt([running[name] for name in dict.fromkeys(names) if name in running], now)
        for name in names:
            if name in waiting:
                self._revoke(waiting[name])

    def _end(self, names: Sequence[str]) -> None:
        if names:
            self.withdraw(names, self.now)
            self.programme.settle(self.now)

    def _mark_paused(self, character: Character, paused: bool) -> list[Run]:
        """Returns the character's blocks that have been planned."""
        for request in self.intake.waiting.values():
            request.paused = paused if request.character is character else request.paused
        return self.programme.runs_of(character)

    def _warn_of_anticipator(self, name: str, message: str) -> None:
        self.outbox.warn(Problems(name, None, [Problem(WarningType.IMPOSSIBLE_TO_SCHEDULE, message, None)]), DEFAULT)

    def _warn_of_body(self, character: Character, message: str) -> None:
        problem = Problem(WarningType.CANNOT_CREATE_BEHAVIOR, message, None)
        self.outbox.warn(Problems(character.id, None, [problem]), character.id)

    def _check_room(self, block: Block, problems: Problems, character: Character) -> None:
        holder = self.intake.waiting.get(block.id) or self.programme.running.get(block.id)
        replaces = block.composition == "REPLACE"
        ends_it = (holder and replaces and holder.character is character) or block.id in block.named.get(
            "interrupt", ()
        )
        if holder and not ends_it:
            message = f"duplicate id: the block '{block.id}' has not ended yet; give this one another id"
            problems.refuse(Problem(WarningType.PARSING_FAILURE, message, block.line), Refusal.ID_IN_USE)
        if len(self.intake.waiting) + len(self.programme.running) >= limits.BLOCKS_IN_WORLD and not replaces:
            message = f"a world may have at most {limits.BLOCKS_IN_WORLD} blocks that have not ended"
            problems.refuse(Problem(WarningType.IMPOSSIBLE_TO_SCHEDULE, message, block.line), Refusal.TOO_MANY)
        coming = sum(len(each.behaviors) for each in (block, *(r.block for r in self.intake.waiting.values())))
        if self.programme.behaviors + coming > limits.BEHAVIORS_IN_WORLD and not replaces:
            message = f"a world may have at most {limits.BEHAVIORS_IN_WORLD} behaviors in blocks that have not ended"
            problems.refuse(Problem(WarningType.IMPOSSIBLE_TO_SCHEDULE, message, block.line), Refusal.TOO_MANY)

    def _revoke(self, request: Request) -> None:
        """End a block whose speech is still being made."""
        block = self.intake.waiting.pop(request.block.id).block
        request.speeches.give_up()
        self.intake.revoked.append(block.id)
        self.programme.ended.pop(block.id, None)  # The id now means this block.
        character_id = block.character_id or request.character.id
        warnings = self.outbox.warn(request.problems, character_id)
        prediction = self.outbox.send(PredictionFeedback(character_id=character_id, id=block.id, status=Status.REVOKED))
        self.outbox.send(
            BlockProgress(character_id=character_id, id=f"{block.id}:end", global_time=self.time, status=Status.REVOKED)
        )
        request.receipt.set_result(Receipt(block.id, prediction, warnings))
