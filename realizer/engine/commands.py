"""The table of commands: what a program can ask of a world, in Python or through the service."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import wait
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from numpy.typing import ArrayLike
from pydantic import Base64Bytes, Field, InstanceOf, SkipValidation, StrictBool

from realizer.body.frame import SAMPLE_RATE
from realizer.body.quaternion import Array
from realizer.engine.command import Command, command, in_json
from realizer.engine.results import Receipt
from realizer.listening.anticipators import make_anticipator
from realizer.live.input import HOLD, LiveInput
from realizer.motion.style import Backchannels
from realizer.say.piece import Piece, timed_words
from realizer.speech.raw_audio import RawFormat
from realizer.timing.anticipators import Anticipator

if TYPE_CHECKING:  # A client has no world, and starts three times as fast without the engine.
    from realizer.engine.world import World

Number = Annotated[float, Field(strict=True)]
"""Strict, or JSON's `true` would be read as 1."""
Vector = Annotated[Sequence[float] | Array, in_json(Annotated[list[float], Field(min_length=3, max_length=3)])]
Quaternion = Annotated[Sequence[float] | Array, in_json(list[float])]
LiveAudio = Annotated[bytes | ArrayLike, in_json(Base64Bytes | list[int] | list[float])]
"""In JSON: little-endian samples of 16 bits in Base64, or a list of samples."""

_Class = TypeVar("_Class", bound=type)


class Commands:
    """Each command's signature, description, route and implementation.

    `Realizer` and the clients inherit the signatures, and get their methods from `implement_commands`. The service
    derives its routes and ops in `server/command_models.py`. A command returns None, a receipt, or a dict of JSON data.
    """

    def __init__(self, world: "World") -> None:
        self._world = world

    @command("POST /bml")
    def perform(self, bml: str | bytes) -> Receipt:
        """Plan a block, speech included. Raises `BmlError` if the whole block is refused."""
        request = self._world.submit(bml)
        if waiting := self._world.blocks.waiting:
            wait([speech for each in waiting for speech in each.speeches.values()])
            self._world.admit()
        return request.receipt.result()

    @command("POST /say")
    def say(
        self,
        text: str = "",
        *,
        id: str | None = None,
        final: bool = True,
        audio: str | bytes | None = None,
        sample_rate: int | None = None,
        audio_format: str = "pcm16",
        transcript: str | None = None,
        words: InstanceOf[Sequence[tuple[str, Number, Number]]] | None = None,
        auto: bool = True,
        character: str | None = None,
    ) -> Receipt:
        """Say plain text with tags such as `[nod]`, or sound: a whole utterance, or a piece of the one with this `id`.

        `audio` is an asset's name, or bytes that are cut anywhere: those of a file, or with a `sample_rate` raw mono
        samples in the `audio_format` pcm16, float32, mulaw or alaw. Its `text` may be timed by `words`, as (word,
        start, end) in seconds. A `transcript` has the next words of the utterance's sound, and is never synthesized.
        With `auto`, gestures, nods and brows are added that go with the words and the accents.
        """
        sound, raw = self._world.utterances.sound_of(audio), RawFormat.given(audio_format, sample_rate)
        piece = Piece(text, sound, raw, timed_words(words or ()), transcript or "", final)
        utterance = self._world.say(piece, id, character, auto)
        self._after_say(audio)
        return utterance.receipt()

    @command("POST /interrupt")
    def interrupt(self, block: str | None = None, *, character: str | None = None) -> None:
        """End a block now, or all but the preplanned ones. Speech stops, and gestures retract from where they are."""
        self._world.interrupt(block, character)

    @command("POST /pause")
    def pause(self, *, character: str | None = None) -> None:
        """Hold the blocks that exist at the next gap between words. The clock and new blocks go on."""
        self._world.pause(character)

    @command("POST /resume")
    def resume(self, *, character: str | None = None) -> None:
        """Go on after a pause, with every stroke still on its word. An interruption does this too."""
        self._world.resume(character)

    @command("POST /push")
    def push(self, impulse: Vector, *, character: str | None = None) -> None:
        """Shove the chest with this impulse (x, y, z) [N s]. One that would topple the body is made smaller."""
        self._world.push(impulse, character)

    @command("PUT /anticipators/{id}", idempotent=True)
    def anticipate(self, id: str, points: InstanceOf[Mapping[str, Number | None]]) -> None:
        """Create or move these points of an anticipator, on the world's clock. None: expected, but when is unknown."""
        self._world.anticipate(id, points)

    @command("PUT /anticipators/{id}")
    def add_anticipator(self, /, id: str, anticipator: SkipValidation[Anticipator | str], **options: Any) -> None:
        """Let an object with `predict(now)` move the points; or name a kind, and give its options.

        The kinds are `metronome`, `tempo-tracker`, `music` and `turn-end`. Only a `Realizer` also takes an object, the
        name of an installed entry point, or `module:Class`.
        """
        if isinstance(anticipator, str):
            anticipator = make_anticipator(anticipator, options)
        self._world.add_anticipator(id, anticipator)

    @command("DELETE /anticipators/{id}")
    def remove_anticipator(self, id: str) -> None:
        """Forget an anticipator. Its known times hold, and what waits for an unknown one goes ahead."""
        self._world.remove_anticipator(id)

    @command("POST /anticipators/{id}/observations")
    def observe(self, id: str, event: InstanceOf[Mapping[str, Any]], time: Number | None = None) -> None:
        """Tell an anticipator of something that happened at `time`, or now.

        The event `{}` is a tap, `{"bpm": 120}` a tempo, and `{"voice": true}` a voice that has begun.
        """
        self._world.observe(id, event, time)

    @command("PUT /targets/{id}", idempotent=True)
    def set_target(self, id: str, position: Vector, size: Vector | None = None) -> None:
        """Make or move a target [m], which gaze and pointing follow. With a `size` it is a box around `position`."""
        self._world.set_target(id, position, size)

    @command("DELETE /targets/{id}")
    def remove_target(self, id: str) -> None:
        """Forget a target. What is aimed at it stays aimed at its last place."""
        self._world.targets.remove(id)

    @command("PUT /characters/{id}")
    def add_character(
        self,
        id: str,
        *,
        avatar: str | None = None,
        voice: str | None = None,
        position: Vector | None = None,
        heading: float | None = None,
    ) -> None:
        """Add a character with this avatar asset and voice; by default, the configured ones.

        It stands at `position` (x, 0, z), turned by `heading` from +Z toward +X; by default at the origin, facing +Z.
        With an id that is in use it replaces that character, and by default takes its place.
        """
        if voice:
            self._prepare_voice(voice)
        self._world.add_character(id, avatar, voice, position, heading)

    @command("DELETE /characters/{id}")
    def remove_character(self, id: str) -> None:
        """Take a character out, and end its blocks. The last one cannot be."""
        self._world.remove_character(id)

    @command("POST /style", idempotent=True)
    def set_style(
        self,
        *,
        mood: str | None = None,
        liveliness: Number | None = None,
        backchannels: Backchannels | None = None,
        yields: StrictBool | None = None,
        character: str | None = None,
    ) -> None:
        """Set how a character carries itself from now on. What is left out stays.

        The moods are `neutral`, `happy`, `sad`, `angry`, `afraid`, `tired` and those of your own bindings.
        `liveliness`, from 0 to 2, scales all motion that is added to what was asked for.
        A listener's `backchannels` are `none`, `nods` or `voice`. One that `yields` stops when a person talks over it.
        """
        self._world.set_style(mood, liveliness, character, backchannels, yields)

    @command("POST /hear")
    def hear(self, audio: LiveAudio, sample_rate: int, *, id: str = "user") -> None:
        """Give the next mono samples of a person's microphone, which end now. Characters listen, and give way.

        What the person does is reported as `userActivity`, and the anticipator `id` has the `start` and `end` of the
        turn. If `id` is an anticipator of the kind `music`, only that gets the sound.
        """
        self._world.hear(id, LiveInput(audio=audio, sample_rate=sample_rate).samples(), sample_rate)

    @command()
    def drive(
        self,
        *,
        joints: InstanceOf[Mapping[str, Quaternion]] | None = None,
        face: InstanceOf[Mapping[str, float]] | None = None,
        effectors: InstanceOf[Mapping[str, Vector]] | None = None,
        audio: LiveAudio | None = None,
        sample_rate: int = SAMPLE_RATE,
        audible: bool = True,
        anticipator: str | None = None,
        speed: float | None = None,
        turn: float | None = None,
        hold: Number = HOLD,
        character: str | None = None,
    ) -> None:
        """Give live input. Each part eases in over the plan, and out again when `hold` seconds bring no more of it.

        `joints` are local rotations, `face` ARKit weights, and `effectors` the places of `head`, `l_wrist` and
        `r_wrist` in the world. `audio` is the next mono samples of a microphone: the lips follow, the frames carry it
        if it is `audible`, and an `anticipator` is told when the voice comes and goes. `speed` [m/s] walks the
        character ahead, and `turn` [rad/s] to its left.
        """
        given = LiveInput(joints, face, effectors, audio, sample_rate, audible, anticipator, speed, turn, hold)
        self._world.drive(given, character)

    def _after_say(self, audio: str | bytes | None) -> None:
        """A `Realizer` waits for the speech here. The service never waits while it holds a world."""

    def _prepare_voice(self, voice: str) -> None:
        """A `Realizer` loads the voice here. The service has done so before it takes the world."""


COMMANDS: list[Command[..., Any]] = [member for member in vars(Commands).values() if isinstance(member, Command)]


def implement_commands(make_method: Callable[[Command[..., Any]], object]) -> Callable[[_Class], _Class]:
    """A decorator that gives a subclass of `Commands` its own method for each command."""

    def decorate(subclass: _Class) -> _Class:
        for each in COMMANDS:
            setattr(subclass, each.name, make_method(each))
        return subclass

    return decorate
