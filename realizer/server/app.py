"""The service, put together."""

from collections.abc import Callable

from fastapi import FastAPI
from starlette.middleware import Middleware

from realizer.base.own_limits import use_limits
from realizer.engine.config import Config
from realizer.server.access import guards
from realizer.server.assembly import assemble
from realizer.server.rationing import Rationing
from realizer.server.stage import Stage
from realizer.server.workers.crew import Crew
from realizer.server.workers.relay import Relay


def create_app(config: Config, tell: Callable[[str], None] = lambda line: None) -> FastAPI:
    """The ASGI application. `tell` gets news of the user's files."""
    use_limits(config.limits)
    access = guards(config)
    if config.workers is None and config.ray is None:
        stage = Stage(config, tell)
        return assemble(stage, [*access, Middleware(Rationing, stage.worlds.by_name)])
    crew = Crew(config, tell)
    return assemble(crew, [*access, Middleware(Relay, crew), Middleware(Rationing, {})])
