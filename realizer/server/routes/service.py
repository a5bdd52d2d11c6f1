"""The routes that concern no single world, and the application that holds all routes."""

import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import Field
from starlette.middleware import Middleware

from realizer.base.limits import limits
from realizer.engine.commands import Number
from realizer.server import metrics
from realizer.server.access import HEALTH, READINESS
from realizer.server.command_models import Body
from realizer.server.directory import Directory, WorkerData
from realizer.server.problems import HANDLED, RESPONSES, answer_problem
from realizer.server.routes import commands, downloads, gallery, pages, playground, queries, sight, streams
from realizer.server.routes.requests import read_json, takes
from realizer.server.tokens import Grant, Permission, Signer

_service = APIRouter(tags=["the service"])


async def _directory(request: Request) -> Directory:
    directory: Directory = request.app.state.directory
    return directory


_TheDirectory = Annotated[Directory, Depends(_directory)]


@_service.get(HEALTH)
async def health(directory: _TheDirectory) -> dict[str, str]:
    """Answers 200 while worlds are being stepped."""
    if not directory.is_running:
        raise HTTPException(503, "the worlds have stopped; the log says why")
    return {"status": "ok"}


@_service.get(READINESS)
async def readiness(directory: _TheDirectory) -> dict[str, str]:
    """Answers 200 while a new world would be taken, and otherwise 503 with the cause."""
    await health(directory)
    if len(directory.names()) >= limits().worlds:
        raise HTTPException(503, f"the service is full: it may have at most {limits().worlds} worlds")
    directory.check_room()
    return {"status": "ready"}


@_service.get("/metrics", response_class=Response)
async def measurements(directory: _TheDirectory) -> Response:
    """Tick time, lateness, planning time, blocks and warnings, for Prometheus."""
    return Response(metrics.as_text(await directory.measure()), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@_service.get("/workers")
async def list_workers(directory: _TheDirectory) -> list[WorkerData]:
    """The processes that step worlds, each with its load and its worlds."""
    return directory.workers()


@_service.get("/worlds")
async def list_worlds(directory: _TheDirectory) -> list[str]:
    """The names of the worlds."""
    return directory.names()


@_service.put("/worlds/{world}", status_code=201)
async def make_world(world: str, directory: _TheDirectory, response: Response) -> dict[str, str]:
    """Make a world, with its own clock, character, targets and blocks. 200 if it was there already.

    503: the service is full.
    """
    response.status_code = 201 if await directory.make(world) else 200
    return {"id": world}


@_service.delete("/worlds/{world}", status_code=204)
async def end_world(world: str, directory: _TheDirectory) -> None:
    """End a world, its blocks and its streams. The world `default` begins anew."""
    await directory.end(world)


class TokenRequest(Body):
    """How long the token lasts, and what its holder can do."""

    seconds: Annotated[Number, Field(gt=0, le=366 * 86_400)] = 3600
    can: Permission = "watch"


@_service.post("/worlds/{world}/tokens", openapi_extra=takes(TokenRequest))
async def create_token(world: str, request: Request, response: Response, directory: _TheDirectory) -> dict[str, Any]:
    """A `token` that opens this world alone, and when it `expires`, in seconds since 1970. It makes the world.

    Needs the service's token. 403: the service has none. 503: it is full.
    """
    signer: Signer | None = request.app.state.signer
    if not signer:
        raise HTTPException(403, "world tokens are signed with the service's; start it with --token, or REALIZER_TOKEN")
    asked = await read_json(request, TokenRequest)
    await directory.make(world)
    grant = Grant(world, asked.can, round(time.time() + asked.seconds, 3))
    response.headers["Cache-Control"] = "no-store"
    return {"token": signer.sign(grant), "expires": grant.expires}


async def _named_world(world: str) -> None:
    """Declares the path parameter, which `ThisWorld` reads."""


def assemble(directory: Directory, middleware: Sequence[Middleware], signer: Signer | None = None) -> FastAPI:
    """The worlds run for as long as its lifespan. A worker has no `signer`, since it is not told the token."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        await directory.start()
        yield
        await directory.stop()

    app = FastAPI(
        title="realizer",
        summary="Send BML, and a virtual human performs it.",
        description="The sockets are not listed here: `/ws` (BML, commands and feedback), `/frames`, "
        "and `/characters/{id}/picture`.",
        version=version("bml-realizer"),
        lifespan=lifespan,
        middleware=middleware,
        docs_url=None,
        redoc_url=None,
        responses=RESPONSES,
    )
    app.state.directory, app.state.signer = directory, signer
    for error in (*HANDLED, Exception):
        app.add_exception_handler(error, answer_problem)
    app.include_router(_service)
    app.include_router(pages.router)
    app.include_router(playground.router)
    app.include_router(sight.router)
    for router in (commands.router, queries.router, streams.router, gallery.router, downloads.router):
        app.include_router(router, tags=["the default world"])
        app.include_router(router, prefix="/worlds/{world}", tags=["any world"], dependencies=[Depends(_named_world)])
    return app
