"""The route that makes world tokens."""

import time
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import Field

from realizer.server.commands import Body, Seconds
from realizer.server.routes.requests import read_json, takes
from realizer.server.tokens import Grant, Permission, Signer

router = APIRouter(tags=["the service"])

_YEAR = 366 * 86_400


class TokenRequest(Body):
    """How long the token lasts, and what its holder can do."""

    seconds: Annotated[Seconds, Field(gt=0, le=_YEAR)] = 3600
    can: Permission = "watch"


@router.post("/worlds/{world}/tokens", openapi_extra=takes(TokenRequest))
async def create_token(world: str, request: Request, response: Response) -> dict[str, Any]:
    """A `token` that opens this world alone, and when it `expires`, in seconds since 1970. It makes the world.

    Needs the service's token. 403: the service has none. 503: it is full.
    """
    signer: Signer | None = request.app.state.signer
    if not signer:
        raise HTTPException(403, "world tokens are signed with the service's; start it with --token, or REALIZER_TOKEN")
    asked = await read_json(request, TokenRequest)
    await request.app.state.directory.make(world)
    grant = Grant(world, asked.can, round(time.time() + asked.seconds, 3))
    response.headers["Cache-Control"] = "no-store"
    return {"token": signer.sign(grant), "expires": grant.expires}
