"""The service as an ASGI application: its middleware, its routes, and its worlds or workers."""

from collections.abc import Callable

from fastapi import FastAPI
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send

from realizer.base.limits import Limits, limit_scope
from realizer.engine.config import Config
from realizer.server.access import guards, signer_of
from realizer.server.client_limits import ClientLimits
from realizer.server.local_worlds import LocalWorlds
from realizer.server.routes.service import assemble
from realizer.server.workers.pool import WorkerPool
from realizer.server.workers.proxy import Proxy


def create_app(config: Config, notify: Callable[[str], None] = lambda line: None) -> FastAPI:
    """The ASGI application. `notify` gets news of the user's files."""
    own_limits = Limits(**config.limits)
    with limit_scope(own_limits):
        signer = signer_of(config)
        access = [Middleware(_WithLimits, own_limits), *guards(config, signer)]
        if config.workers is None and config.ray is None:
            worlds = LocalWorlds(config, notify)
            return assemble(worlds, [*access, Middleware(ClientLimits, worlds.by_name)], signer)
        pool = WorkerPool(config, notify)
        return assemble(pool, [*access, Middleware(Proxy, pool), Middleware(ClientLimits, {})], signer)


class _WithLimits:
    """An ASGI server need not pass its own context on to a request."""

    def __init__(self, app: ASGIApp, own_limits: Limits) -> None:
        self._app, self._limits = app, own_limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with limit_scope(self._limits):
            await self._app(scope, receive, send)
