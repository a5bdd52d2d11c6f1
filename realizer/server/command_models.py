"""The JSON form of each command, as a route's body and as a socket's message, derived from its Python signature.

A command needs a class here only if the service takes other keys than Python does, or must not call it as it is.
"""

import asyncio
import base64
import operator
import time
from concurrent.futures import Future
from functools import partial, reduce
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AliasChoices, Base64Bytes, BaseModel, ConfigDict, Field, TypeAdapter, create_model
from starlette.requests import HTTPConnection

from realizer.base.errors import RealizerError, unknown
from realizer.bml.feedback import camel_case
from realizer.engine.command import Command, json_key
from realizer.engine.commands import COMMANDS, Commands, LiveAudio, Number
from realizer.engine.request import PlanningRequest
from realizer.engine.results import Receipt
from realizer.engine.world import World
from realizer.listening.anticipators import KINDS
from realizer.scene.targets import CAMERA
from realizer.server import faults, metrics
from realizer.server.permissions import check_may_drive
from realizer.server.served_world import ServedWorld
from realizer.speech.synthesizer import shared_synthesizer

Arguments = dict[str, Any]
"""By the names of the Python parameters."""

_LONG_PIECE, _MOST_SURPLUS = 8_192, 0.5
"""Bytes and seconds of sound."""


class Body(BaseModel):
    """JSON from a client."""

    model_config = ConfigDict(alias_generator=camel_case, extra="forbid", allow_inf_nan=False)


class CommandModel(Body):
    """The base of the derived models. The fields of a subclass are added to a signature's, or replace them."""

    command: ClassVar[Command[..., Any]]
    is_slow: ClassVar[bool] = False
    """Whether it may take longer than a frame, and so runs on a thread."""
    has_result: ClassVar[bool] = False
    """Whether it answers with data even though the Python call returns None."""
    sound_field: ClassVar[str] = "audio"
    """Where a binary message goes, if the command streams."""

    async def execute(self, connection: HTTPConnection, served: ServedWorld, **from_path: str) -> Any:
        """Returns None, JSON data, or the future of a receipt."""
        arguments = self.arguments() | from_path
        if not self.is_for_watchers(arguments):
            check_may_drive(connection)
        return await self.apply(served, arguments)

    def arguments(self) -> Arguments:
        values = vars(self)
        return {name: values[key] for name, key in _KEYS[type(self).command].items() if key in values}

    def is_for_watchers(self, arguments: Arguments) -> bool:
        """Whether a `watch` token may send it."""
        return False

    def streaming_after(self, before: "CommandModel | None") -> "CommandModel | None":
        """The command that a socket's binary messages stand for from now on, given the one `before`."""
        return before

    def with_sound(self, data: bytes) -> "CommandModel":
        """The command that a binary message stands for."""
        return self.model_copy(update={self.sound_field: data})

    async def apply(self, served: ServedWorld, arguments: Arguments) -> Any:
        """The part that runs in the event loop."""
        result = await served.run(partial(self.call, arguments), slow=self.is_slow)
        return await served.receipt_data(result) if isinstance(result, Receipt) else result

    def call(self, arguments: Arguments, world: World) -> Any:
        """The part that runs with the world locked."""
        return type(self).command.method(Commands(world), **arguments)


class _Perform(CommandModel):
    bml: str
    characterId: str | None = None
    """For a block that names none."""

    async def apply(self, served: ServedWorld, arguments: Arguments) -> Any:
        return await submit_block(served, self.bml, self.characterId)


class _Say(CommandModel):
    is_slow = True
    sound_field = "audio_data"

    text: str = ""
    audio: str | None = None
    audio_data: Base64Bytes | None = None

    def streaming_after(self, before: CommandModel | None) -> CommandModel | None:
        """A piece of a transcript does not change the format, and the last piece ends the stream."""
        own = self.arguments()
        is_same = isinstance(before, _Say) and before.arguments()["id"] == own["id"]
        has_sound = own["sample_rate"] is not None or self.audio_data is not None
        if own["final"]:
            return None if is_same else before
        if has_sound or not (is_same or self.text or (before and own["transcript"])):
            return self.model_copy(update={"text": "", "transcript": None, "words": None, "audio": None})
        return before

    def call(self, arguments: Arguments, world: World) -> Any:
        if self.audio_data is not None:
            if self.audio is not None:
                raise RealizerError("give audio or audioData, not both")
            arguments["audio"] = self.audio_data
        elif self.audio is not None and arguments["sample_rate"] is not None:  # An asset would have its own rate.
            arguments["audio"] = _from_base64(self.audio)
        return super().call(arguments, world)


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode(text, validate=True)
    except ValueError:
        raise RealizerError("with a sampleRate, audio must be the samples in Base64, and not an asset's name") from None


class _Hear(CommandModel):
    audio: LiveAudio = b""

    def streaming_after(self, before: CommandModel | None) -> CommandModel | None:
        """One with sound of its own leaves them to a stream of `say`."""
        return before if isinstance(before, _Say) and self.audio else self

    async def apply(self, served: ServedWorld, arguments: Arguments) -> Any:
        """The first piece loads libraries. That runs on a thread, as does sound that comes faster than it is spoken."""
        await served.until_free()
        clock, is_long = served.world.hearing.clocks.get(arguments["id"]), len(arguments["audio"]) > _LONG_PIECE
        is_slow = is_long or clock is None or not 0 < clock.surplus < _MOST_SURPLUS
        return await served.run(partial(self.call, arguments), slow=is_slow)


class _Anticipate(CommandModel):
    relative: bool = False
    """Whether the times are seconds from now."""

    def call(self, arguments: Arguments, world: World) -> Any:
        if self.relative:
            points = arguments["points"]
            arguments["points"] = {name: None if at is None else world.time + at for name, at in points.items()}
        return super().call(arguments, world)


class _AddAnticipator(CommandModel):
    anticipator: str = Field(validation_alias=AliasChoices("kind", "anticipator"))
    bpm: float | None = None
    start: Number | None = None
    patience: Number | None = None

    def call(self, arguments: Arguments, world: World) -> Any:
        if self.anticipator not in KINDS:  # A request must not name other code.
            raise RealizerError(unknown("kind", self.anticipator, KINDS))
        options = self.model_dump(include={"bpm", "start", "patience"}, exclude_none=True)
        return super().call(arguments | options, world)


class _Observe(CommandModel):
    model_config = ConfigDict(extra="allow")

    event: dict[str, Any] = {}
    """Its keys may also stand beside it."""

    def arguments(self) -> Arguments:
        return super().arguments() | {"event": (self.model_extra or {}) | self.event}


class _SetTarget(CommandModel):
    def is_for_watchers(self, arguments: Arguments) -> bool:
        return arguments["id"] == CAMERA and arguments["size"] is None  # With a size, it would be an obstacle.


class _AddCharacter(CommandModel):
    is_slow = True
    has_result = True

    async def apply(self, served: ServedWorld, arguments: Arguments) -> Any:
        if voice := arguments["voice"]:  # So that one which cannot speak is refused now.
            await asyncio.wrap_future(shared_synthesizer().prepare(served.world.voices.find(voice)))
        return await super().apply(served, arguments)

    def call(self, arguments: Arguments, world: World) -> Any:
        super().call(arguments, world)
        return {"warnings": world.characters[arguments["id"]].avatar.warnings}


class Clock(Body):
    """Asks for the world's time. It is the one op that is no command, and is answered even with no `requestId`."""

    op: Literal["clock"]
    requestId: str | int | None = None

    async def execute(self, connection: HTTPConnection, served: ServedWorld) -> Any:
        return served.clock()


_BASES: dict[Command[..., Any], type[CommandModel]] = {
    Commands.perform: _Perform,
    Commands.say: _Say,
    Commands.hear: _Hear,
    Commands.anticipate: _Anticipate,
    Commands.add_anticipator: _AddAnticipator,
    Commands.observe: _Observe,
    Commands.set_target: _SetTarget,
    Commands.add_character: _AddCharacter,
}
_KEYS = {command: {name: json_key(name) for name in command.signature.parameters} for command in COMMANDS}


def body_model(command: Command[..., Any]) -> type[CommandModel]:
    """The body of a command's route: all that its path does not name."""
    return _model(command, without=[name for name in _KEYS[command] if f"{{{name}}}" in (command.route or "")])


def _model(command: Command[..., Any], without: list[str], **fields: Any) -> type[CommandModel]:
    base = _BASES.get(command, CommandModel)
    for name, parameter in command.signature.parameters.items():
        key = json_key(name)
        if name in ("self", *without) or key in base.model_fields or parameter.kind is parameter.VAR_KEYWORD:
            continue
        fields[key] = parameter.annotation, ... if parameter.default is parameter.empty else parameter.default
    model = create_model(command.name.title().replace("_", ""), __base__=base, **fields)
    model.command = command
    return model


OPS: dict[str, type[Body]] = {
    command.op: _model(command, [], op=(Literal[command.op], ...), requestId=(str | int | None, None))
    for command in COMMANDS
}
"""The model of each message on the socket."""
OPS["clock"] = Clock
_ANY_OP: Any = reduce(operator.or_, OPS.values())
SOCKET_MESSAGE: TypeAdapter[Any] = TypeAdapter(Annotated[_ANY_OP, Field(discriminator="op")])


async def submit_block(
    served: ServedWorld, bml: str | bytes, character: str | None = None
) -> "asyncio.Future[Receipt]":
    """Hand a block to a world. It is planned now, or when enough of its speech is ready."""
    answer: Future[Receipt] = Future()
    answer.set_running_or_notify_cancel()  # So that a client which leaves cannot cancel it.

    def submit(world: World) -> PlanningRequest:
        began = time.perf_counter()
        request = world.submit(bml, performer=character)
        if request.receipt.done():
            metrics.PLANNING.observe(time.perf_counter() - began)
        request.receipt.add_done_callback(partial(resolve, request.block.id, world))
        return request

    def resolve(block: str, world: World, receipt: Future[Receipt]) -> None:
        error = receipt.exception()
        if error is None:
            answer.set_result(receipt.result())
        elif isinstance(error, RealizerError):
            answer.set_exception(error)
        else:
            faults.report(served.name, world, error, block)
            answer.set_exception(faults.InternalError())

    request = await served.run(submit, slow=True)
    if not request.receipt.done():
        served.plan_when_made(request)
    return asyncio.wrap_future(answer)
