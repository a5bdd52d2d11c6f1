"""The service, put together."""

from collections.abc import Callable

from fastapi import FastAPI
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Receive, Scope, Send

from realizer.base.limits import Limits, limit_scope
from realizer.engine.config import Config
from realizer.server import token_route
from realizer.server.access import guards, signer_of
from realizer.server.client_limits import ClientLimits
from realizer.server.routes.service import assemble
from realizer.server.stage import Stage
from realizer.server.workers.pool import WorkerPool
from realizer.server.workers.proxy import Proxy


def create_app(config: Config, tell: Callable[[str], None] = lambda line: None) -> FastAPI:
    """The ASGI application. `tell` gets news of the user's files."""
    own_limits = Limits(**config.limits)
    with limit_scope(own_limits):
        return _assembled(config, tell, Middleware(_WithLimits, own_limits))


class _WithLimits:
    """An ASGI server need not pass its own context on to a request."""

    def __init__(self, app: ASGIApp, own_limits: Limits) -> None:
        self._app, self._limits = app, own_limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with limit_scope(self._limits):
            await self._app(scope, receive, send)


def _assembled(config: Config, tell: Callable[[str], None], outermost: Middleware) -> FastAPI:
    signer = signer_of(config)
    access = [outermost, *guards(config, signer)]
    if config.workers is None and config.ray is None:
        stage = Stage(config, tell)
        app = assemble(stage, [*access, Middleware(ClientLimits, stage.worlds.by_name)])
    else:
        pool = WorkerPool(config, tell)
        app = assemble(pool, [*access, Middleware(Proxy, pool), Middleware(ClientLimits, {})])
    # Only the front can sign: a worker is not told the service's token.
    app.state.signer = signer
    app.include_router(token_route.router)
    return app
