"""The Python interface."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import wait
from contextlib import suppress
from functools import wraps
from hashlib import sha256
from math import isfinite
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from pydantic import InstanceOf, SkipValidation

from realizer.base.errors import RealizerError
from realizer.base.files import note_inputs, tracking_inputs
from realizer.base.limits import USUAL_LIMITS, Limits, limit_scope, limits
from realizer.body.skeleton import Skeleton
from realizer.body.unit import MotionUnit
from realizer.engine.command import check_arguments
from realizer.engine.commands import Commands, implement_commands
from realizer.engine.config import Config, make_unit, read_config
from realizer.engine.results import Tick
from realizer.engine.stepping import step_worlds
from realizer.engine.world import World
from realizer.lexicon.catalogue import catalogue
from realizer.motion.user_unit import UserUnit
from realizer.say.tags import prompt
from realizer.speech.raw_audio import RawFormat
from realizer.speech.sound import is_sound
from realizer.speech.synthesizer import shared_synthesizer, voices_of
from realizer.speech.user_voice import UserVoice

_Method = TypeVar("_Method", bound=Callable[..., object])


def _public(method: _Method) -> _Method:
    """Have it check the types of its arguments, and work under the limits of its own `Realizer`."""
    checked = check_arguments(method)

    @wraps(method)
    def call(self: "Realizer", /, *args: object, **kwargs: object) -> object:
        with limit_scope(self._world.limits):
            return checked(self, *args, **kwargs)

    return cast(_Method, call)


@implement_commands(lambda command: _public(command.method))
class Realizer(Commands):
    """One world, which begins with one character. Its time moves only when you step it.

    `config` is a `Config` or the path of a `realizer.toml`. With `idle` the character blinks, breathes, glances
    and shifts its weight, as `seed` has it. With `physics` it balances; a controller in BML is simulated anyway.
    Seconds, metres and radians; +Y is up, +Z forward and +X the character's left.
    """

    @check_arguments
    def __init__(
        self,
        config: InstanceOf[Config] | str | InstanceOf[os.PathLike[str]] | None = None,
        *,
        seed: int = 0,
        fps: float = 60,
        idle: bool = True,
        physics: bool = True,
    ) -> None:
        with tracking_inputs() as self._inputs:
            if not isinstance(config, Config):
                config = Config() if config is None else read_config(Path(config))
            with limit_scope(Limits(**config.limits) if config.limits else USUAL_LIMITS):
                if not 1 <= fps <= limits().frames_a_second:
                    raise RealizerError(f"fps must lie from 1 to {limits().frames_a_second}")
                super().__init__(World(config, fps, seed=seed, idle=idle, physics=physics))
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
    def add_asset(self, name: str, data: bytes, *, sample_rate: int | None = None, audio_format: str = "pcm16") -> None:
        """Give the world audio, an avatar (`.glb`, `.vrm`) or a motion unit (`.xml`), for BML and calls to name.

        With a `sample_rate` it is raw audio, as for `say`.
        """
        raw = RawFormat.given(audio_format, sample_rate)
        self._world.assets.add(name, raw.as_wav(data) if raw else data)
        self._handed_over.add((len(data), sha256(data).digest()))

    @_public
    def add_motion_unit(self, name: str, unit: SkipValidation[MotionUnit | str], **options: Any) -> None:
        """Let BML name an object with `durations` and `sample`; or an entry point or `module:Class`, with options."""
        unit = make_unit(name, unit, options) if isinstance(unit, str) else UserUnit(name, unit)
        self._world.assets.add_unit(name, unit)

    @_public
    def add_voice(self, name: str, voice: SkipValidation[UserVoice | str], **options: Any) -> None:
        """Let an object with `speak(text)` be the voice of this name; or name a kind, and give its options.

        The kinds are any voice of the lexicon, `piper:MODEL`, those of installed entry points, and `module:Class`.
        Every voice takes the options `language` and `time_limit` [s].
        """
        self._world.voices.add(name, voice, options)

    @_public
    def skeleton(self, *, character: str | None = None) -> Skeleton:
        """The character's joints: `.names`, `.parents` and `.offsets`."""
        return self._world.character(character).avatar.skeleton

    @_public
    def lexicon(self) -> dict[str, list[dict[str, Any]]]:
        """Every lexeme, posture, motion unit, voice and element, with its parameters and sync points."""
        return catalogue(self._world.lexicon, voices_of(self._world.voices))

    def _after_say(self, audio: str | bytes | None) -> None:
        if audio and isinstance(audio, bytes) and is_sound("", audio):
            self._handed_over.add((len(audio), sha256(audio).digest()))
        _caught_up(self._world)

    def _prepare_voice(self, voice: str) -> None:
        self._world.voices.admit(voice)
        shared_synthesizer().prepare(self._world.voices.find(voice)).result()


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
    for utterance in world.utterances.open:
        if alignments := utterance.alignments:
            wait(alignments)
    while world.due <= world.time and world.blocks.waiting:
        wait([speech for request in world.blocks.waiting for speech in request.speeches.values()])
        with limit_scope(world.limits):
            world.admit()
    return world
