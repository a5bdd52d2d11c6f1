"""The service, put together."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.middleware import Middleware

from realizer.base.own_limits import use_limits
from realizer.engine.config import Config
from realizer.server import authoring, downloads, metrics, pages, playground, routes, sight, streams
from realizer.server.access import HEALTH, guards
from realizer.server.problems import HANDLED, RESPONSES, answer_problem
from realizer.server.rationing import Rationing
from realizer.server.reloading import reload_forever
from realizer.server.requests import AllWorlds
from realizer.server.ticking import Ticker
from realizer.server.vmc import Vmc
from realizer.server.worlds import Worlds
from realizer.speech.synthesizer import shared_synthesizer

_service = APIRouter(tags=["the service"])


@_service.get(HEALTH)
async def health(request: Request) -> dict[str, str]:
    """Answers 200 while the worlds are being stepped."""
    if request.app.state.ticker.done():
        raise HTTPException(503, "the worlds have stopped; the log says why")
    return {"status": "ok"}


@_service.get("/metrics", response_class=Response)
async def measurements() -> Response:
    """Tick time, lateness, planning time, blocks and warnings, for Prometheus."""
    return Response(generate_latest(metrics.REGISTRY), media_type=CONTENT_TYPE_PLAIN_0_0_4)


@_service.get("/worlds")
async def list_worlds(worlds: AllWorlds) -> list[str]:
    """The names of the worlds."""
    return list(worlds.by_name)


@_service.put("/worlds/{world}", status_code=201)
async def make_world(world: str, worlds: AllWorlds, response: Response) -> dict[str, str]:
    """Make a world, with its own clock, character, targets and blocks. 200 if it was there already."""
    response.status_code = 201 if await worlds.make(world) else 200
    return {"id": world}


@_service.delete("/worlds/{world}", status_code=204)
async def end_world(world: str, worlds: AllWorlds) -> None:
    """End a world, its blocks and its streams. The world `default` begins anew."""
    await worlds.end(worlds.find(world))


async def _named_world(world: str) -> None:
    """Declares the path parameter, which `ThisWorld` reads."""


def create_app(config: Config, tell: Callable[[str], None] = lambda line: None) -> FastAPI:
    """The ASGI application. Its worlds run for as long as its lifespan. `tell` gets news of the user's files."""
    use_limits(config.limits)
    access, worlds = guards(config), Worlds(config)
    vmc = Vmc(config, worlds, tell)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        # So that the first block finds the worker awake.
        shared_synthesizer().request("Ready.", config.roster().find(config.voice))
        app.state.ticker = asyncio.create_task(Ticker(worlds).run())
        tasks = [app.state.ticker, *vmc.start()]
        if config.motion_units or config.bindings:
            tasks.append(asyncio.create_task(reload_forever(worlds, tell)))
        for task in tasks:
            task.add_done_callback(lambda done: done.cancelled() or done.result())  # The loop logs what this raises.
        yield
        for task in tasks:
            task.cancel()

    app = FastAPI(
        title="realizer",
        summary="Send BML, and a virtual human performs it.",
        description="Two sockets are not listed here: `/ws` (BML, commands and feedback) and `/frames`.",
        version=version("bml-realizer"),
        lifespan=lifespan,
        middleware=[*access, Middleware(Rationing, worlds)],
        docs_url=None,
        redoc_url=None,
        responses=RESPONSES,
    )
    app.state.worlds = worlds
    for error in (*HANDLED, Exception):
        app.add_exception_handler(error, answer_problem)
    app.include_router(_service)
    app.include_router(pages.router)
    app.include_router(playground.router)
    app.include_router(sight.router)
    for router in (routes.router, streams.router, authoring.router, downloads.router):
        app.include_router(router, tags=["the default world"])
        app.include_router(router, prefix="/worlds/{world}", tags=["any world"], dependencies=[Depends(_named_world)])
    return app
