"""One world: a clock, its characters, its targets and its blocks. It does no I/O, and waits for nothing."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import wraps
from math import hypot, inf
from pathlib import Path, PurePath
from typing import Any, Concatenate, ParamSpec, TypeVar

from realizer.animation.motor_planner import MotorPlanner
from realizer.animation.plan import AnimationPlan
from realizer.base.errors import NotFoundError, RealizerError, TooManyError, unknown
from realizer.base.files import read_file
from realizer.base.jit.kernels import load_kernels
from realizer.base.limits import MAX_IMPULSE, MAX_RADIANS, limit_scope, limits
from realizer.bml.feedback import Outbox, Status
from realizer.bml.parser import parse_block
from realizer.bml.problems import BmlError, Problem, Problems, WarningType
from realizer.body.frame import Samples
from realizer.body.joints import EYES
from realizer.body.quaternion import Array
from realizer.engine.audience import Audience
from realizer.engine.block_manager import BlockManager
from realizer.engine.character import Character
from realizer.engine.config import Config, Role, user_folders
from realizer.engine.hearing import Hearing
from realizer.engine.request import PlanningRequest
from realizer.engine.scheduled_block import ScheduledBlock
from realizer.engine.utterance import Utterance
from realizer.engine.utterances import Utterances
from realizer.formats.avatar import Avatar, default_avatar, load_avatar
from realizer.idle.idle import Idle
from realizer.lexicon.assets import Assets
from realizer.lexicon.lexicon import Lexicon
from realizer.lexicon.postures import resting
from realizer.listening.anticipators import make_anticipator
from realizer.live.control import LiveControl
from realizer.live.input import LiveInput, RootInput
from realizer.locomotion.gait.anatomy import Anatomy
from realizer.locomotion.gait.gait import Gait
from realizer.motion.style import MOST_LIVELY, NEUTRAL, Backchannels, Style
from realizer.physics.physical_body import PhysicalBody
from realizer.say.piece import Piece
from realizer.scene.floor import Place, under
from realizer.scene.targets import Target, Targets, metres, three_numbers
from realizer.timing.anticipators import Anticipator, Anticipators, Points
from realizer.timing.pegs import SECOND, is_known, micros
from realizer.timing.scheduler import SCHEDULERS

DEFAULT = "default"
_REMEMBERED_IDS = 10_000

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _change(
    method: Callable[Concatenate["World", _Arguments], _Result],
) -> Callable[Concatenate["World", _Arguments], _Result]:
    """For every method that changes a world between its steps: the next step is then due."""

    @wraps(method)
    def change(self: "World", /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        self.due = -inf
        return method(self, *args, **kwargs)

    return change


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
        load_kernels()
        self.limits = limits()
        """Those in force when it was made. Worlds with different limits may be stepped in one batch."""
        self.assets, self.voices = Assets(lexicon or user_folders(config).lexicon), config.voice_registry()
        self.fps, self.frame = fps, 0
        self.now, self.time = 0, 0.0
        """The clock, in microseconds and in seconds."""
        self.due = -inf
        """Before this time [s] a step has nothing to do, but for physics and frames."""
        self.goes_by_ticks = False
        """Whether a character does, as of the last step that was due."""
        self.characters: dict[str, Character] = {}
        self.driven: list[Character] = []
        """Those that a person drives."""
        self._avatar, self._voice = _read_avatar(config.avatar) or default_avatar(), config.voice
        self._seed, self._idle, self._physics = seed, idle and config.idle, physics and config.physics
        self._removed: deque[str] = deque(maxlen=_REMEMBERED_IDS)
        self.targets = Targets(round(float(self._avatar.skeleton.centre(EYES[0])[1]), 3), self.characters)
        self.outbox = Outbox()
        self.anticipators = Anticipators(self._warn_of_anticipator)
        self.blocks = BlockManager(
            SCHEDULERS[config.scheduler], self.outbox, self.anticipators, self.targets, self.assets
        )
        self.utterances = Utterances(self.blocks, self.assets, self.voices, self.targets)
        self.hearing = Hearing(self.blocks, self.anticipators, self.characters)
        self.audience = Audience(self.blocks, self.hearing, self.characters, self.targets, self.voices)
        for name, role in (config.characters or {DEFAULT: Role()}).items():
            self.add_character(name, _read_avatar(role.avatar), role.voice, role.position, role.heading)
            try:
                self.set_style(role.mood, role.liveliness if self._idle else 0.0, name, role.backchannels, role.yields)
            except RealizerError as error:
                raise config.error(f"characters.{name}.mood: {error.message}", "characters", name, "mood") from None
        for name, settings in config.anticipators.items():
            self.add_anticipator(name, make_anticipator(settings.kind, settings.model_extra or {}, config.folder))

    @property
    def lexicon(self) -> Lexicon:
        return self.assets.lexicon

    @property
    def is_idle(self) -> bool:
        """Whether nothing more can happen without new input."""
        if is_known(self.blocks.next_event) or self.outbox.waiting or self.blocks.waiting or self.blocks.incomplete:
            return False
        if self.listening_due < inf or any(utterance.will_go_on for utterance in self.utterances.open):
            return False
        return all(character.is_still for character in self.characters.values())

    @property
    def listening_due(self) -> float:
        """When a turn or a listener next changes with no new input [s]."""
        return min(self.hearing.due, self.audience.due)

    # The clock.

    def move_clock(self, frames: int) -> None:
        """The first part of a step; `catch_up` is the last. Planning may take long, so it is left to `admit`."""
        self.frame += frames
        now = round(self.frame * SECOND / self.fps)
        if self.due <= self.time and self._takes_input():
            with limit_scope(self.limits):
                self._take_input(now)
        else:
            self.now, self.time = now, now / SECOND

    def catch_up(self) -> None:
        """The last part of a step, if it is `due`: report what the clock has passed, and bring the plans up to it."""
        self.blocks.advance(self.now)
        if self.utterances.open:
            self.utterances.update(self.now)
        if self.hearing.clocks:
            self.hearing.update(self.now)
        if self.hearing.clocks or self.audience.is_needed:
            self.audience.update(self.time)
        is_waiting = self.blocks.waiting or self.utterances.open or self._takes_input()
        self.due = self.time if is_waiting else min(self.blocks.next_event / SECOND, self.listening_due)
        self.goes_by_ticks = False
        for character in self.characters.values():
            self.due = min(self.due, character.advance(self.time))
            self.goes_by_ticks |= character.goes_by_ticks

    def _takes_input(self) -> bool:
        return bool(self.blocks.incomplete or self.driven or (self.anticipators.by_id and self.anticipators.are_polled))

    def _take_input(self, now: int) -> None:
        """From voices, trackers and anticipators, as the clock goes on to `now`."""
        if self.blocks.incomplete:
            self.blocks.take_speech(self.now)
        self._follow_drivers()
        then, self.now, self.time = self.now, now, now / SECOND
        if self.anticipators.by_id and self.anticipators.ask_all(now, then):
            self.blocks.settle(then)

    # Blocks.

    @_change
    def submit(self, bml: str | bytes, performer: str | None = None) -> PlanningRequest:
        """Take a block in, and plan it if its speech is ready. `performer` is for one that names no character."""
        try:
            block, problems = parse_block(bml, self.blocks.unused_id())
            try:
                character = self.character(block.character_id or performer)
            except NotFoundError as error:
                problems.refuse(Problem(WarningType.PARSING_FAILURE, error.message, block.line))
            self.blocks.check_room(block, problems, character)
        except BmlError as error:
            self.outbox.warn(error.problems, self.first_character.id)
            raise
        named = [other for name in block.named["interrupt"] for other in self.blocks.named(name)]
        holder = self.blocks.find(block.id)  # If that is planned, it ends only when this block is accepted.
        self._end([*named, holder] if holder and holder.status is Status.IN_PREP else named)
        target = ScheduledBlock(block, character, self.blocks.board, self.outbox)
        request = PlanningRequest(target, block, problems, self.voices, self.assets.sounds)
        self.blocks.submit(request)
        self.admit()
        return request

    @_change
    def say(self, piece: Piece, name: str | None, character: str | None, auto: bool) -> Utterance:
        """Add a piece to the utterance `name`, or begin one with it."""
        utterance = self.utterances.add(piece, name, self.character(character), character, auto, self.now)
        self.admit()
        return utterance

    @_change
    def admit(self) -> None:
        """Plan the blocks whose speech is ready, and the clauses that then follow."""
        tried: list[PlanningRequest] = []
        while (waiting := list(self.blocks.waiting)) != tried:
            self.blocks.admit(self.now)
            tried = [request for request in waiting if request in self.blocks.waiting]
            if self.utterances.open:
                self.utterances.update(self.now)

    @_change
    def interrupt(self, block: str | None = None, character: str | None = None, *, preplanned: bool = False) -> None:
        """End one block; or all of a character's, but those that are preplanned only if asked. It ends a pause."""
        if block is None:
            whose = self.character(character)
            self._end([each for each in self.blocks.open_blocks(whose) if preplanned or not each.awaits_activation])
            if whose.live:
                whose.live.overlay.audio.cut()
        else:
            found = self.blocks.find(block)
            whose = self.character(character) if character else found.character if found else self.first_character
            if not (found or block in self.blocks.ended or block in self.blocks.revoked):
                raise NotFoundError(unknown("block", block, [each.id for each in self.blocks.open_blocks()]))
            self._end(self.blocks.named(block))
        self.resume(whose.id)

    @_change
    def end_all(self) -> None:
        """End every block of every character."""
        for name in self.characters:
            self.interrupt(character=name, preplanned=True)

    @_change
    def pause(self, character: str | None = None) -> None:
        """Hold a character's blocks from the next gap between words on. New blocks are not held."""
        whose = self.character(character)
        self.hearing.barge_in.held.pop(whose, None)  # The pause is now the caller's to end.
        self.blocks.pause([each for each in self.blocks.open_blocks(whose) if not each.is_automatic], self.now)
        self.blocks.settle(self.now)

    @_change
    def resume(self, character: str | None = None) -> None:
        """Let the blocks that are held go on."""
        whose = self.character(character)
        held = self.hearing.barge_in.held.get(whose, ())
        self.blocks.resume([each for each in self.blocks.open_blocks(whose) if each not in held], self.now)
        self.blocks.settle(self.now)

    def _end(self, blocks: Sequence[ScheduledBlock]) -> None:
        if blocks:
            self.blocks.interrupt(blocks, self.now)
            self.blocks.settle(self.now)

    # Anticipators.

    @_change
    def anticipate(self, name: str, points: Points) -> None:
        """Create or move points of an anticipator."""
        self.anticipators.set_points(name, points, self.now)
        self.blocks.settle(self.now)

    @_change
    def add_anticipator(self, name: str, anticipator: Anticipator) -> None:
        """Let an object predict under this name."""
        self.anticipators.add(name, anticipator, self.now)
        self.blocks.settle(self.now)

    @_change
    def remove_anticipator(self, name: str) -> None:
        """Forget an anticipator."""
        self.anticipators.remove(name, self.now)
        self.blocks.settle(self.now)

    @_change
    def observe(self, name: str, event: Mapping[str, Any], time: float | None) -> None:
        """Feed an anticipator with something that happened at `time` [s], or now."""
        if time is not None and not abs(time - self.time) <= limits().seconds:
            raise RealizerError(f"the time of an observation must lie near the world's, {self.time:.3f} s")
        self.anticipators.observe(name, event, self.now if time is None else micros(time), self.now)
        self.blocks.settle(self.now)

    def hear(self, name: str, samples: Samples, sample_rate: int) -> None:
        """Take a microphone's next samples, which end now. Most change nothing, and make no step due."""
        if self.hearing.hear(name, samples, sample_rate, self.now):
            self.due = -inf

    # Characters and targets.

    def character(self, character_id: str | None = None) -> Character:
        """The character with this id. While there is only one, any id means that one, but for a removed one's."""
        if character_id not in self.characters and character_id in self._removed:
            raise NotFoundError(f"the character '{character_id}' has been removed")
        if len(self.characters) == 1:
            return next(iter(self.characters.values()))
        if (character_id or DEFAULT) not in self.characters:
            raise NotFoundError(unknown("character", character_id or DEFAULT, self.characters))
        return self.characters[character_id or DEFAULT]

    @property
    def first_character(self) -> Character:
        """The one that has been here longest. It stands for all where a message concerns none in particular."""
        return next(iter(self.characters.values()))

    @_change
    def add_character(
        self,
        name: str,
        avatar: str | Avatar | None,
        voice: str | None,
        position: Sequence[float] | Array | None = None,
        heading: float | None = None,
    ) -> Character:
        """Add one; or replace the one with this id, whose blocks end, and whose place and style are kept."""
        looks = self.assets.avatar(avatar) if isinstance(avatar, str) else avatar or self._avatar
        if (old := self.characters.get(name)) is None:
            self._check_newcomer(name)
        place = _place_of(position, heading, old.gait.place(self.time) if old else Place())
        rest, seed = resting(self.lexicon, looks.skeleton), f"{self._seed} {name}"
        gait = Gait(Anatomy.of(rest.skeleton, rest.root, rest.rotations), place)
        motor = MotorPlanner(AnimationPlan(rest, gait, PhysicalBody(rest, self._physics)), Idle(seed), seed, self.time)
        motor.set_style(self.time, old.motor.style if old else Style(self.lexicon.mood(NEUTRAL), float(self._idle)))
        new = Character(name, looks, voice or self._voice, motor, self.targets, seed)
        if old:
            self._take_out(old, new)
        self.characters[name] = new
        return new

    @_change
    def remove_character(self, name: str) -> None:
        """Its blocks end. What is aimed at it stays aimed at its last place."""
        if name not in self.characters:
            raise NotFoundError(unknown("character", name, self.characters))
        if len(self.characters) == 1:
            raise RealizerError(f"'{name}' is the world's last character; add another before removing it")
        self._take_out(self.characters[name], None)
        del self.characters[name]
        if name not in self._removed:
            self._removed.append(name)

    @_change
    def set_style(
        self,
        mood: str | None,
        liveliness: float | None,
        character_id: str | None,
        backchannels: Backchannels | None = None,
        yields: bool | None = None,
    ) -> None:
        """What is None stays as it is."""
        motor = self.character(character_id).motor
        if liveliness is not None and not 0 <= liveliness <= MOST_LIVELY:
            raise RealizerError(f"the liveliness must lie from 0 to {MOST_LIVELY:g}")
        chosen = None if mood is None else self.lexicon.mood(mood)
        given: dict[str, Any] = {
            "mood": chosen,
            "liveliness": liveliness,
            "backchannels": backchannels,
            "yields": yields,
        }
        motor.set_style(self.time, replace(motor.style, **{key: new for key, new in given.items() if new is not None}))

    @_change
    def push(self, impulse: Sequence[float] | Array, character_id: str | None) -> None:
        """Shove a character's chest [N s]."""
        character = self.character(character_id)
        felt = character.gait.place(self.time).vector_to_local(three_numbers(impulse, "an impulse", MAX_IMPULSE, "N s"))
        if not character.physical_body.feels_pushes:
            self.warn_of(character, "a push does nothing while physics is off and no controller has the trunk")
        elif (given := character.physical_body.push(self.time, felt)) < (asked := hypot(*felt)):
            self.warn_of(character, f"a push of {asked:.3g} N s would topple the body; it is given {given:.3g} N s")

    @_change
    def drive(self, given: LiveInput, character_id: str | None, root: RootInput | None = None) -> None:
        """Take live input for a character."""
        character = self.character(character_id)
        motor = character.motor
        if given.anticipator is not None:
            self.anticipators.check_listens(given.anticipator)
        live = character.live or LiveControl(
            character, self.targets, motor.plan.rest, self.lexicon.visemes, self.time, 1 / self.fps
        )
        live.take(given, root, self.time)
        if not character.live:
            character.live, motor.plan = live, replace(motor.plan, live=live.overlay.table)
            self.driven.append(character)

    @_change
    def set_target(self, name: str, position: Sequence[float] | Array, size: Sequence[float] | Array | None) -> None:
        """Make or move a target. Whoever is looking or pointing at it follows without a jump."""
        with self._moving([self.targets.by_id.get(name)]):
            self.targets.set(name, position, size)

    @_change
    def use_lexicon(self, lexicon: Lexicon) -> None:
        """Plan new blocks with another lexicon, and stand as that has it. What is planned goes on as it was."""
        self.assets.lexicon = lexicon
        for character in self.characters.values():
            motor, rest = character.motor, resting(lexicon, character.avatar.skeleton)
            with motor.changing(self.time):
                motor.plan = replace(motor.plan, rest=rest)
            if (mood := motor.style.mood.name) in lexicon.moods:
                self.set_style(mood, None, character.id)

    def _follow_drivers(self) -> None:
        """Steer those who are walked, tell anticipators of voices, and forget those who have been let go."""
        for character in list(self.driven):
            live = character.live
            assert live is not None
            live.steer(self.time)
            audio, has_left = live.overlay.audio, self.characters.get(character.id) is not character
            if has_left:
                audio.end_speech(self.time)
            while audio.changes:
                time, voice = audio.changes.pop(0)
                if live.anticipator:
                    with suppress(RealizerError):  # It has been removed, or takes no voices.
                        self.observe(live.anticipator, {"voice": voice}, min(time, self.time))
            if has_left or live.is_finished:
                self.driven.remove(character)
                character.live, character.motor.plan = None, replace(character.motor.plan, live=None)

    def _check_newcomer(self, name: str) -> None:
        if not name.strip() or len(name) > limits().id_characters or ":" in name:
            raise RealizerError(f"a character needs an id of 1 to {limits().id_characters} characters, with no colon")
        if name in self.targets.by_id:
            raise RealizerError(
                f"'{name}' is the id of a target; a character is a target too, and needs one of its own"
            )
        if len(self.characters) >= limits().characters_in_world:
            raise TooManyError(f"a world may have at most {limits().characters_in_world} characters")

    def _take_out(self, character: Character, successor: Character | None) -> None:
        self.interrupt(character=character.id, preplanned=True)
        with self._moving(self.targets.on(character)):
            self.targets.reattach(character, successor, self.time)

    @contextmanager
    def _moving(self, targets: Sequence[Target | None]) -> Iterator[None]:
        """Keeps those who aim at these targets from jumping at what is changed inside."""
        with ExitStack() as changes:
            for character in self.characters.values():
                if not character.motor.plan.targets.isdisjoint(targets):
                    changes.enter_context(character.motor.changing(self.time))
            yield

    # Warnings that belong to no block.

    @_change
    def warn_of(self, character: Character, message: str) -> None:
        problem = Problem(WarningType.CANNOT_CREATE_BEHAVIOR, message, None)
        self.outbox.warn(Problems(character.id, None, [problem]), character.id)

    @_change
    def warn_of_file(self, fault: RealizerError) -> None:
        """Tell clients of a file of the user's that cannot be used. They get its name, and not its folder."""
        problem = Problem(WarningType.PARSING_FAILURE, f"{fault.message}; the last good version stays", fault.line)
        self.outbox.warn(Problems(PurePath(fault.file or "lexicon").name, None, [problem]), DEFAULT)

    def _warn_of_anticipator(self, name: str, message: str) -> None:
        self.outbox.warn(Problems(name, None, [Problem(WarningType.IMPOSSIBLE_TO_SCHEDULE, message, None)]), DEFAULT)


def _read_avatar(file: Path | None) -> Avatar | None:
    return load_avatar(read_file(file), str(file)) if file else None


def _place_of(position: Sequence[float] | Array | None, heading: float | None, default: Place) -> Place:
    """From a caller's values, checked."""
    point = None if position is None else metres(position, "position")
    if point is not None and abs(point[1]) > 1e-3:
        raise RealizerError("a character stands on the floor, so the y of its position must be 0")
    if heading is not None and not (isinstance(heading, int | float) and abs(heading) <= MAX_RADIANS):
        raise RealizerError(f"a heading is a number of radians, within {MAX_RADIANS:g}")
    return Place(default.spot if point is None else under(point), default.heading if heading is None else heading)
