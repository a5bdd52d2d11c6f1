"""What a client can ask of a world. Each is defined once, as the body of a route and as a message on the socket."""

from dataclasses import fields
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, Base64Bytes, BaseModel, ConfigDict, Field, FiniteFloat, TypeAdapter

from realizer.base.errors import RealizerError, unknown
from realizer.bml.feedback import camel_case
from realizer.body.frame import SAMPLE_RATE
from realizer.engine.anticipators import KINDS, make_anticipator
from realizer.engine.results import Receipt
from realizer.engine.world import World
from realizer.live.input import HOLD, LiveInput
from realizer.scene.targets import CAMERA
from realizer.server.history import written
from realizer.server.served_world import ServedWorld

Seconds = Annotated[FiniteFloat, Field(strict=True)]
"""Strict, or `true` would be read as 1."""
Vector = Annotated[list[FiniteFloat], Field(min_length=3, max_length=3)]


class Body(BaseModel):
    """JSON from a client."""

    model_config = ConfigDict(alias_generator=camel_case, extra="forbid")


class AnyObject(Body):
    """A body whose keys decide what it is."""

    model_config = ConfigDict(extra="allow")


class Placement(Body):
    """Where a target is [m]; with a size it is a box."""

    position: Vector
    size: Vector | None = None

    def only_moves_viewer(self, target: str) -> bool:
        """With a size, the camera would be an obstacle."""
        return target == CAMERA and self.size is None


class Casting(Body):
    """A character's avatar, by the name of an asset, and its voice; each defaults to the configured one.

    It stands at `position` [m], turned by `heading` [rad]: by default where the one that it replaces stood.
    """

    avatar: str | None = None
    voice: str | None = None
    position: Vector | None = None
    heading: FiniteFloat | None = None

    async def cast(self, name: str, served: ServedWorld) -> dict[str, Any]:
        return {"warnings": await served.add_character(name, self.avatar, self.voice, self.position, self.heading)}


class Scope(Body):
    """Whose blocks are meant."""

    character_id: str | None = None


class Interruption(Scope):
    """With no block: all of them."""

    block: str | None = None


class Piece(Scope):
    """Plain text with tags: a whole utterance, or a piece of the one with this id."""

    text: str = ""
    id: str | None = None
    final: bool = True
    auto: bool = True
    """Whether beats, nods and brows are added where there are no tags. The first piece decides."""
    audio: str | None = None
    """The name of an asset with the piece's sound."""
    audio_data: Base64Bytes | None = None
    """Or that file itself."""
    words: list[tuple[str, Seconds, Seconds]] = []

    def apply_to(self, world: World) -> Receipt:
        if self.audio is not None and self.audio_data is not None:
            raise RealizerError("give audio or audioData, not both")
        audio = self.audio if self.audio_data is None else self.audio_data
        saying = world.sayings.say(self.text, self.id, self.final, self.character_id, self.auto, audio, self.words)
        return world.sayings.receipt(saying)


class Shove(Scope):
    """An impulse on the chest [N s]."""

    impulse: Vector


class Prediction(Body):
    """Times of an anticipator's points on the world's clock; null for one that is expected, but unknown."""

    points: dict[str, Seconds | None]
    relative: bool = False
    """The times are seconds from now."""

    def apply_to(self, name: str, world: World) -> None:
        now = world.time * self.relative
        world.anticipate(name, {point: None if time is None else now + time for point, time in self.points.items()})


class Kind(Body):
    """A shipped anticipator, with its options. A request can name no other code."""

    kind: str
    bpm: FiniteFloat | None = None
    start: Seconds | None = None
    patience: Seconds | None = None

    def apply_to(self, name: str, world: World) -> None:
        if self.kind not in KINDS:
            raise RealizerError(unknown("kind", self.kind, KINDS))
        options = self.model_dump(include={"bpm", "start", "patience"}, exclude_none=True)
        world.add_anticipator(name, make_anticipator(self.kind, options))


class Observation(Body):
    """Something that happened at `time` on the world's clock, or now. The event's keys may also stand beside it."""

    model_config = ConfigDict(extra="allow")

    event: dict[str, Any] = {}
    time: Seconds | None = None

    def apply_to(self, name: str, world: World) -> None:
        world.observe(name, {**(self.model_extra or {}), **self.event}, self.time)


class Message(Body):
    """A command on the socket."""

    request_id: str | int | None = None
    """It is echoed in the `result` or `error` that answers the command."""

    def is_for_watchers(self) -> bool:
        """Whether a `watch` token may send it."""
        return False

    async def apply(self, served: ServedWorld) -> object:
        """Carry it out. Returns JSON data, or the future of a receipt."""
        return None


class Perform(Message, Scope):
    """`characterId` is for a block that names none."""

    op: Literal["perform"]
    bml: str

    async def apply(self, served: ServedWorld) -> object:
        return await served.perform(self.bml, self.character_id)


class Say(Message, Piece):
    op: Literal["say"]

    async def apply(self, served: ServedWorld) -> object:
        return await receipt_data(await served.do(self.apply_to, slow=True), served)


class Interrupt(Message, Interruption):
    op: Literal["interrupt"]

    async def apply(self, served: ServedWorld) -> None:
        await served.do(lambda world: world.interrupt(self.block, self.character_id))


class Pause(Message, Scope):
    op: Literal["pause", "resume"]

    async def apply(self, served: ServedWorld) -> None:
        await served.do(lambda world: (world.pause if self.op == "pause" else world.resume)(self.character_id))


class Push(Message, Shove):
    op: Literal["push"]

    async def apply(self, served: ServedWorld) -> None:
        await served.do(lambda world: world.push(self.impulse, self.character_id))


class Anticipate(Message, Prediction):
    op: Literal["anticipate"]
    id: str

    async def apply(self, served: ServedWorld) -> None:
        await served.do(partial(self.apply_to, self.id))


class AddAnticipator(Message, Kind):
    op: Literal["addAnticipator"]
    id: str
    kind: str = Field(validation_alias=AliasChoices("kind", "anticipator"))

    async def apply(self, served: ServedWorld) -> None:
        await served.do(partial(self.apply_to, self.id))


class RemoveAnticipator(Message):
    op: Literal["removeAnticipator"]
    id: str

    async def apply(self, served: ServedWorld) -> None:
        await served.do(lambda world: world.remove_anticipator(self.id))


class Observe(Message, Observation):
    model_config = ConfigDict(extra="allow")

    op: Literal["observe"]
    id: str

    async def apply(self, served: ServedWorld) -> None:
        await served.do(partial(self.apply_to, self.id))


class SetTarget(Message, Placement):
    op: Literal["setTarget"]
    id: str

    def is_for_watchers(self) -> bool:
        return self.only_moves_viewer(self.id)

    async def apply(self, served: ServedWorld) -> None:
        await served.do(lambda world: world.set_target(self.id, self.position, self.size))


class RemoveTarget(Message):
    op: Literal["removeTarget"]
    id: str

    async def apply(self, served: ServedWorld) -> None:
        await served.do(lambda world: world.targets.remove(self.id))


class AddCharacter(Message, Casting):
    op: Literal["addCharacter"]
    id: str

    async def apply(self, served: ServedWorld) -> dict[str, Any]:
        return await self.cast(self.id, served)


class RemoveCharacter(Message):
    op: Literal["removeCharacter"]
    id: str

    async def apply(self, served: ServedWorld) -> None:
        await served.do(lambda world: world.remove_character(self.id))


class Drive(Message, Scope):
    """Live input, as in Python. `audio` is little-endian samples of 16 bits in Base64, or a list of samples."""

    op: Literal["drive"]
    joints: dict[str, list[FiniteFloat]] | None = None
    face: dict[str, FiniteFloat] | None = None
    effectors: dict[str, Vector] | None = None
    audio: Base64Bytes | list[int] | list[FiniteFloat] | None = None
    sample_rate: int = SAMPLE_RATE
    audible: bool = True
    anticipator: str | None = None
    speed: FiniteFloat | None = None
    turn: FiniteFloat | None = None
    hold: Seconds = HOLD

    async def apply(self, served: ServedWorld) -> None:
        given = LiveInput(**{field.name: getattr(self, field.name) for field in fields(LiveInput)})
        await served.do(lambda world: world.drivers.drive(given, self.character_id))


class Clock(Message):
    op: Literal["clock"]

    def is_for_watchers(self) -> bool:
        return True

    async def apply(self, served: ServedWorld) -> object:
        return served.clock()


Command = (
    Perform
    | Say
    | Interrupt
    | Pause
    | Push
    | Anticipate
    | AddAnticipator
    | RemoveAnticipator
    | Observe
    | SetTarget
    | RemoveTarget
    | AddCharacter
    | RemoveCharacter
    | Drive
    | Clock
)
COMMANDS: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="op")])


async def receipt_data(receipt: Receipt, served: ServedWorld) -> dict[str, Any]:
    """A receipt as JSON data."""
    prediction = served.stamped(receipt.prediction)

    def write() -> dict[str, Any]:
        warnings = [served.stamped(warning).to_dict() for warning in receipt.warnings]
        return {"id": receipt.id, "prediction": prediction.to_dict(), "warnings": warnings}

    return await written(write, prediction.weight + len(receipt.warnings))
