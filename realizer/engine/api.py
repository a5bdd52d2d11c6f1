"""The Python interface."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import wait
from contextlib import suppress
from functools import wraps
from hashlib import sha256
from math import isfinite
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from numpy.typing import ArrayLike

from realizer.base.errors import RealizerError
from realizer.base.inputs import note_inputs, tracking_inputs
from realizer.base.limits import Limits, limit_scope, limits
from realizer.body.frame import SAMPLE_RATE
from realizer.body.quaternion import Array
from realizer.body.skeleton import Skeleton
from realizer.body.unit import MotionUnit
from realizer.engine.anticipators import make_anticipator
from realizer.engine.arguments import typed
from realizer.engine.config import Config, read_config
from realizer.engine.own_units import make_unit
from realizer.engine.results import Receipt, Tick
from realizer.engine.stepping import step_worlds
from realizer.engine.world import World
from realizer.lexicon.catalogue import catalogue
from realizer.live.input import HOLD, LiveInput
from realizer.motion.user_unit import UserUnit
from realizer.say.prompt import prompt
from realizer.speech.sound import is_sound
from realizer.speech.synthesizer import shared_synthesizer, voices_of
from realizer.speech.user_voice import UserVoice
from realizer.timing.anticipation import Anticipator

_Method = TypeVar("_Method", bound=Callable[..., object])


def _public(method: _Method) -> _Method:
    """Have it check the types of its arguments, and work under the limits of its own `Realizer`."""
    checked = typed(method)

    @wraps(method)
    def call(self: "Realizer", /, *args: object, **kwargs: object) -> object:
        with limit_scope(self._world.limits):
            return checked(self, *args, **kwargs)

    return cast(_Method, call)


class Realizer:
    """One world, which begins with one character. Its time moves only when you step it.

    `config` is a `Config` or the path of a `realizer.toml`. With `idle` the character blinks, breathes, glances
    and shifts its weight, as `seed` has it. With `physics` it balances; a controller in BML is simulated anyway.
    Seconds, metres and radians; +Y is up, +Z forward and +X the character's left.
    """

    @typed
    def __init__(
        self,
        config: Config | str | os.PathLike[str] | None = None,
        *,
        seed: int = 0,
        fps: float = 60,
        idle: bool = True,
        physics: bool = True,
    ) -> None:
        with tracking_inputs() as self._inputs:
            if not isinstance(config, Config):
                config = Config() if config is None else read_config(Path(config))
            with limit_scope(Limits(**config.limits)):
                if not 1 <= fps <= limits().frames_a_second:
                    raise RealizerError(f"fps must lie from 1 to {limits().frames_a_second}")
                self._world = World(config, fps, seed=seed, idle=idle, physics=physics)
        self._handed_over: set[tuple[int, bytes]] = set()
        """The size and SHA-256 of each file that came as bytes."""
        note_inputs(self._inputs)  # They are also inputs of the command that makes the realizer.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @_public
    def close(self) -> None:
        """End every block. The speech workers are shared by all worlds, and end with the process."""
        self._world.end_all()

    @property
    def time(self) -> float:
        """Seconds since the world began."""
        return self._world.time

    @_public
    def perform(self, bml: str | bytes) -> Receipt:
        """Plan a block, speech included. Raises `BmlError` if the whole block is refused."""
        request = self._world.submit(bml)
        wait(request.speeches.finished.values())
        self._world.admit()
        return request.receipt.result()

    @_public
    def say(
        self,
        text: str,
        *,
        id: str | None = None,
        final: bool = True,
        audio: str | bytes | None = None,
        words: Sequence[tuple[str, float, float]] | None = None,
        auto: bool = True,
        character: str | None = None,
    ) -> Receipt:
        """Say plain text with tags such as `[nod]`: a whole utterance, or a piece of the one with this `id`.

        A piece may bring its `audio`, as an asset's name or a file's bytes, and its `words` as (word, start, end) in
        seconds. With `auto`, beats, nods and brows are added where there are no tags.
        """
        saying = self._world.sayings.say(text, id, final, character, auto, audio, words or ())
        if audio and not isinstance(audio, str) and is_sound("", bytes(audio)):
            self._handed_over.add((len(audio), sha256(audio).digest()))
        return _caught_up(self._world).sayings.receipt(saying)

    @_public
    def prompt(self) -> str:
        """A few lines that teach a language model the tags of `say`."""
        return prompt(self._world.lexicon, self._world.targets.by_id)

    def step(self) -> Tick:
        """Advance one frame."""
        return step_all([self])[0]

    @_public
    def run(self, seconds: float | None = None) -> Iterator[Tick]:
        """Step for that long; or, with no `seconds`, until nothing more can happen without new input."""
        if seconds is None:
            while not self._world.is_idle:
                yield self.step()
            return
        if not isfinite(seconds):
            raise RealizerError(f"seconds must be a finite number, not {seconds}")
        for _ in range(round(seconds * self._world.fps)):
            yield self.step()

    @_public
    def interrupt(self, block: str | None = None, *, character: str | None = None) -> None:
        """End a block now, or all but the preplanned ones. Speech stops, and gestures retract from where they are."""
        self._world.interrupt(block, character)

    @_public
    def pause(self, *, character: str | None = None) -> None:
        """Hold the blocks that exist at the next gap between words. The clock and new blocks go on."""
        self._world.pause(character)

    @_public
    def resume(self, *, character: str | None = None) -> None:
        """Go on after a pause, with every stroke still on its word. An interruption does this too."""
        self._world.resume(character)

    @_public
    def anticipate(self, id: str, points: Mapping[str, float | None]) -> None:
        """Create or move these points of an anticipator, on the world's clock. None: expected, but when is unknown."""
        self._world.anticipate(id, points)

    @_public
    def add_anticipator(self, id: str, anticipator: Anticipator | str, **options: Any) -> None:
        """Let an object with `predict(now)` move the points; or name a kind, and give its options.

        The kinds are `metronome`, `tempo-tracker`, `turn-end`, those of installed entry points, and `module:Class`.
        """
        self._world.add_anticipator(
            id, make_anticipator(anticipator, options) if isinstance(anticipator, str) else anticipator
        )

    @_public
    def remove_anticipator(self, id: str) -> None:
        """Forget an anticipator. Its known times hold, and what waits for an unknown one goes ahead."""
        self._world.remove_anticipator(id)

    @_public
    def observe(self, id: str, event: Mapping[str, Any], time: float | None = None) -> None:
        """Tell an anticipator of something that happened at `time`, or now: a tap, a tempo, a voice on or off."""
        self._world.observe(id, event, time)

    @_public
    def push(self, impulse: Sequence[float] | Array, *, character: str | None = None) -> None:
        """Shove the chest with this impulse (x, y, z) [N s]. One that would topple the body is made smaller."""
        self._world.push(impulse, character)

    @_public
    def drive(
        self,
        *,
        joints: Mapping[str, Sequence[float] | Array] | None = None,
        face: Mapping[str, float] | None = None,
        effectors: Mapping[str, Sequence[float] | Array] | None = None,
        audio: bytes | ArrayLike | None = None,
        sample_rate: int = SAMPLE_RATE,
        audible: bool = True,
        anticipator: str | None = None,
        speed: float | None = None,
        turn: float | None = None,
        hold: float = HOLD,
        character: str | None = None,
    ) -> None:
        """Give live input. Each part eases in over the plan, and out again when `hold` seconds bring no more of it.

        `joints` are local rotations, `face` ARKit weights, and `effectors` the places of `head`, `l_wrist` and
        `r_wrist` in the world. `audio` is the next mono samples of a microphone: the lips follow, the frames carry it
        if it is `audible`, and an `anticipator` is told when the voice comes and goes. `speed` [m/s] walks the
        character ahead, and `turn` [rad/s] to its left.
        """
        given = LiveInput(joints, face, effectors, audio, sample_rate, audible, anticipator, speed, turn, hold)
        self._world.drivers.drive(given, character)

    @_public
    def set_target(
        self, id: str, position: Sequence[float] | Array, size: Sequence[float] | Array | None = None
    ) -> None:
        """Make or move a target. With a `size` (x, y, z) it is a box, centred on `position`."""
        self._world.set_target(id, position, size)

    @_public
    def remove_target(self, id: str) -> None:
        """Forget a target. What is aimed at it stays aimed at its last place."""
        self._world.targets.remove(id)

    @_public
    def add_asset(self, name: str, data: bytes) -> None:
        """Give the world audio, an avatar (`.glb`, `.vrm`) or a motion unit (`.xml`), for BML and calls to name."""
        self._world.assets.add(name, data)
        self._handed_over.add((len(data), sha256(data).digest()))

    @_public
    def add_motion_unit(self, name: str, unit: MotionUnit | str, **options: Any) -> None:
        """Let BML name an object with `durations` and `sample`; or an entry point or `module:Class`, with options."""
        self._world.assets.add_unit(
            name, make_unit(name, unit, options) if isinstance(unit, str) else UserUnit(name, unit)
        )

    @_public
    def add_voice(self, name: str, voice: UserVoice | str, **options: Any) -> None:
        """Let an object with `speak(text)` be the voice of this name; or name a kind, and give its options.

        The kinds are any voice of the lexicon, `piper:MODEL`, those of installed entry points, and `module:Class`.
        Every voice takes the options `language` and `time_limit` [s].
        """
        self._world.voices.add(name, voice, options)

    @_public
    def add_character(
        self,
        id: str,
        *,
        avatar: str | None = None,
        voice: str | None = None,
        position: Sequence[float] | Array | None = None,
        heading: float | None = None,
    ) -> None:
        """Add a character with this avatar asset and voice; by default, the configured ones.

        It stands at `position` (x, 0, z), turned by `heading` from +Z toward +X; by default at the origin, facing +Z.
        With an id that is in use it replaces that character, and by default takes its place.
        """
        if voice:
            self._world.voices.admit(voice)
            shared_synthesizer().prepare(self._world.voices.find(voice)).result()
        self._world.add_character(id, avatar, voice, position, heading)

    @_public
    def remove_character(self, id: str) -> None:
        """Take a character out, and end its blocks. The last one cannot be."""
        self._world.remove_character(id)

    @_public
    def skeleton(self, *, character: str | None = None) -> Skeleton:
        """The character's joints: `.names`, `.parents` and `.offsets`."""
        return self._world.character(character).avatar.skeleton

    @_public
    def lexicon(self) -> dict[str, list[dict[str, Any]]]:
        """Every lexeme, posture, motion unit, voice and element, with its parameters and sync points."""
        return catalogue(self._world.lexicon, voices_of(self._world.voices))


def world_of(realizer: Realizer) -> World:
    """For the package's own upper floors: what lies behind the public calls."""
    return realizer._world


def inputs_of(realizer: Realizer) -> set[Path]:
    """For the package's own upper floors: the files that it has read."""
    world = realizer._world
    used = world.lexicon.library.used_files.copy()  # Other worlds may share it.
    return realizer._inputs | used | world.voices.model_files()


def was_handed_over(path: Path, realizer: Realizer) -> bool:
    """For the package's own upper floors: whether it got this file as bytes. Only the contents can tell."""
    with suppress(OSError):
        size = path.stat().st_size
        digests = {digest for length, digest in realizer._handed_over if length == size}
        return bool(digests) and path.is_file() and sha256(path.read_bytes()).digest() in digests
    return False


def step_all(realizers: Iterable[Realizer]) -> list[Tick]:
    """Advance each of these worlds by one frame, in one batch. It is much quicker than stepping each."""
    return step_worlds([_caught_up(realizer._world) for realizer in realizers])


def _caught_up(world: World) -> World:
    """With the clauses planned that are due. Here the clock waits for the voice."""
    while world.intake.waiting:
        wait([speech for request in world.intake.waiting.values() for speech in request.speeches.finished.values()])
        with limit_scope(world.limits):
            world.admit()
            world.sayings.go_on()
    return world
