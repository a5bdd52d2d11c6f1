"""What routes take from a request."""

from math import inf
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Request
from starlette.requests import ClientDisconnect, HTTPConnection

from realizer.base.errors import TooLargeError
from realizer.base.limits import limits
from realizer.engine.world import DEFAULT
from realizer.server.commands import Body
from realizer.server.served_world import ServedWorld
from realizer.server.worlds import Worlds

_Body = TypeVar("_Body", bound=Body)


async def _worlds(connection: HTTPConnection) -> Worlds:
    worlds: Worlds = connection.app.state.directory.worlds
    return worlds


AllWorlds = Annotated[Worlds, Depends(_worlds)]


async def _hosted(connection: HTTPConnection, worlds: AllWorlds) -> ServedWorld:
    connection.state.served = served = worlds.find(connection.path_params.get("world", DEFAULT))
    await served.idle()
    return served


ThisWorld = Annotated[ServedWorld, Depends(_hosted)]


async def read_body(request: Request, limit: int) -> bytes:
    """The body; of one that is longer than `limit`, only enough to tell that."""
    request.state.body_limit, body = inf, bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                break
    except ClientDisconnect:
        raise HTTPException(400, "the client left before its body was whole") from None
    if served := getattr(request.state, "served", None):
        await served.idle()
    return bytes(body)


async def read_json(request: Request, model: type[_Body]) -> _Body:
    """The body as a `model`, whatever its content type: a plain `curl -d` calls it a form."""
    body = await read_body(request, limits().command_bytes)
    if len(body) > limits().command_bytes:
        raise TooLargeError(f"the body may have at most {limits().command_bytes} bytes")
    return model.model_validate_json(body.strip() or b"{}")


def takes(*models: type[Body]) -> dict[str, Any]:
    """The OpenAPI description of a body that `read_json` reads."""
    schemas = [model.model_json_schema() for model in models]
    return takes_raw("application/json", {"oneOf": schemas} if schemas[1:] else schemas[0])


def takes_raw(media_type: str, schema: dict[str, Any]) -> dict[str, Any]:
    """The OpenAPI description of a body."""
    return {"requestBody": {"content": {media_type: {"schema": schema}}}}
