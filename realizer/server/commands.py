"""What a client can ask of a world. Each is defined once, as the body of a route and as a message on the socket."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, TypeAdapter

from realizer.bml.feedback import camel_case
from realizer.engine.results import Receipt
from realizer.server.hosting import Hosted

Vector = Annotated[list[FiniteFloat], Field(min_length=3, max_length=3)]


class Body(BaseModel):
    """JSON from a client."""

    model_config = ConfigDict(alias_generator=camel_case, extra="forbid")


class Placement(Body):
    """Where a target is [m]; with a size it is a box."""

    position: Vector
    size: Vector | None = None


class Casting(Body):
    """A character's avatar, by the name of an asset, and its voice. Each defaults to the configured one."""

    avatar: str | None = None
    voice: str | None = None


class Scope(Body):
    """Whose blocks are meant."""

    character_id: str | None = None


class Interruption(Scope):
    """With no block: all of them."""

    block: str | None = None


class Message(Body):
    """A command on the socket."""

    request_id: str | int | None = None
    """It is echoed in the `result` or `error` that answers the command."""

    async def apply(self, hosted: Hosted) -> object:
        """Carry it out. Returns JSON data, or the future of a receipt."""
        return None


class Perform(Message):
    op: Literal["perform"]
    bml: str

    async def apply(self, hosted: Hosted) -> object:
        return hosted.perform(self.bml)


class Interrupt(Message, Interruption):
    op: Literal["interrupt"]

    async def apply(self, hosted: Hosted) -> None:
        hosted.world.interrupt(self.block, self.character_id)


class SetTarget(Message, Placement):
    op: Literal["setTarget"]
    id: str

    async def apply(self, hosted: Hosted) -> None:
        hosted.world.set_target(self.id, self.position, self.size)


class RemoveTarget(Message):
    op: Literal["removeTarget"]
    id: str

    async def apply(self, hosted: Hosted) -> None:
        hosted.world.targets.remove(self.id)


class AddCharacter(Message, Casting):
    op: Literal["addCharacter"]
    id: str

    async def apply(self, hosted: Hosted) -> dict[str, Any]:
        return {"warnings": await hosted.add_character(self.id, self.avatar, self.voice)}


class Clock(Message):
    op: Literal["clock"]

    async def apply(self, hosted: Hosted) -> object:
        return hosted.clock()


Command = Perform | Interrupt | SetTarget | RemoveTarget | AddCharacter | Clock
COMMANDS: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="op")])


def receipt_data(receipt: Receipt, hosted: Hosted) -> dict[str, Any]:
    """A receipt as JSON data."""
    warnings = [hosted.stamped(warning).to_dict() for warning in receipt.warnings]
    return {
        "id": receipt.id,
        "prediction": hosted.stamped(receipt.prediction).to_dict(),
        "warnings": warnings,
    }
