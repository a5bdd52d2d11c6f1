"""All routes in one application, and those that concern no single world."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.middleware import Middleware

from realizer.base.limits import limits
from realizer.server import metrics
from realizer.server.access import HEALTH, READINESS
from realizer.server.directory import Directory, WorkerData
from realizer.server.problems import HANDLED, RESPONSES, answer_problem
from realizer.server.routes import downloads, gallery, pages, playground, sight, streams
from realizer.server.routes import world as world_routes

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


async def _named_world(world: str) -> None:
    """Declares the path parameter, which `ThisWorld` reads."""


def assemble(directory: Directory, middleware: Sequence[Middleware]) -> FastAPI:
    """The worlds run for as long as its lifespan."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        await directory.start()
        yield
        await directory.stop()

    app = FastAPI(
        title="realizer",
        summary="Send BML, and a virtual human performs it.",
        description="Two sockets are not listed here: `/ws` (BML, commands and feedback) and `/frames`.",
        version=version("bml-realizer"),
        lifespan=lifespan,
        middleware=middleware,
        docs_url=None,
        redoc_url=None,
        responses=RESPONSES,
    )
    app.state.directory = directory
    for error in (*HANDLED, Exception):
        app.add_exception_handler(error, answer_problem)
    app.include_router(_service)
    app.include_router(pages.router)
    app.include_router(playground.router)
    app.include_router(sight.router)
    for router in (world_routes.router, streams.router, gallery.router, downloads.router):
        app.include_router(router, tags=["the default world"])
        app.include_router(router, prefix="/worlds/{world}", tags=["any world"], dependencies=[Depends(_named_world)])
    return app
