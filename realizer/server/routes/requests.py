"""What routes take from a request."""

from math import inf
from typing import Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Request
from starlette.requests import ClientDisconnect, HTTPConnection

from realizer.base.errors import TooLargeError
from realizer.base.limits import limits
from realizer.engine.world import DEFAULT
from realizer.server.command_models import Body
from realizer.server.local_worlds import LocalWorlds
from realizer.server.served_world import ServedWorld

_Body = TypeVar("_Body", bound=Body)


async def _worlds(connection: HTTPConnection) -> LocalWorlds:
    worlds: LocalWorlds = connection.app.state.directory
    return worlds


AllWorlds = Annotated[LocalWorlds, Depends(_worlds)]


async def _served_world(connection: HTTPConnection, worlds: AllWorlds) -> ServedWorld:
    connection.state.served = served = worlds.find(connection.path_params.get("world", DEFAULT))
    await served.until_free()
    return served


ThisWorld = Annotated[ServedWorld, Depends(_served_world)]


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
        await served.until_free()
    return bytes(body)


async def read_json(request: Request, model: type[_Body]) -> _Body:
    """The body as a `model`, whatever its content type: a plain `curl -d` calls it a form."""
    return model.model_validate_json(await read_json_text(request))


async def read_json_text(request: Request) -> bytes:
    """The body, which is an empty object if there is none."""
    body = await read_body(request, limits().command_bytes)
    if len(body) > limits().command_bytes:
        raise TooLargeError(f"the body may have at most {limits().command_bytes} bytes")
    return body.strip() or b"{}"


def takes(*models: type[Body]) -> dict[str, Any]:
    """The OpenAPI description of a body that `read_json` reads."""
    schemas = [model.model_json_schema() for model in models]
    return takes_raw("application/json", {"oneOf": schemas} if len(schemas) > 1 else schemas[0])


def takes_raw(media_type: str, schema: dict[str, Any]) -> dict[str, Any]:
    """The OpenAPI description of a body."""
    return {"requestBody": {"content": {media_type: {"schema": schema}}}}
