"""Who may use the service. These wrap the whole application, so they hold for every route and socket."""

import re
from collections.abc import Sequence
from hmac import compare_digest
from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from realizer.base.errors import RealizerError
from realizer.engine.config import Config
from realizer.server.problems import answer_problem

HEALTH = "/healthz"

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/?#@*\s]+|null|\*")
_USUAL_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # A page's address may hold the token.
}


def guards(config: Config) -> list[Middleware]:
    """From the outside in. A browser's preflight has no token, so it is answered before one is asked for."""
    if config.token is None and not _is_loopback(config.host):
        raise RealizerError(f"others could reach '{config.host}', so it needs --token, or REALIZER_TOKEN")
    if config.token is not None and not re.fullmatch(r"[!-~]+", config.token):
        raise RealizerError("a token is one word of ASCII letters, digits and signs")
    origins = list(map(_as_browsers_send_it, config.allow_origins))
    cors = Middleware(CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"])
    token = [Middleware(_Token, config.token)] if config.token else []
    return [Middleware(_Headers), Middleware(_Place, origins, _is_loopback(config.host)), cors, *token]


class Guard:
    """Middleware that answers with a problem where `check` raises."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        try:
            self.check(connection)
        except HTTPException as refusal:
            return await (await answer_problem(connection, refusal))(scope, receive, send)
        return await self.let_in(connection, receive, send)

    def check(self, connection: HTTPConnection) -> None:
        """Raise an `HTTPException` to refuse a request or a socket."""

    async def let_in(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        """Pass it on."""
        await self._app(connection.scope, receive, send)


class _Headers(Guard):
    async def let_in(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            for name, value in _HEADERS.items() if message["type"] == "http.response.start" else ():
                MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        await super().let_in(connection, receive, with_headers)


class _Place(Guard):
    """Any page can send to loopback, and can make its own name lead there; hence the check of `Host`."""

    def __init__(self, app: ASGIApp, origins: Sequence[str], on_loopback: bool) -> None:
        super().__init__(app)
        self._origins, self._on_loopback = origins, on_loopback
        self._hosts = {_without_port(origin.partition("://")[2]) for origin in origins if "://" in origin}

    def check(self, connection: HTTPConnection) -> None:
        host = connection.headers.get("host", "localhost").lower()
        if self._on_loopback and not (_is_loopback(name := _without_port(host)) or name in self._hosts):
            raise HTTPException(403, f"the host '{host[:80]}' is foreign; use localhost, or name it in --allow-origin")
        origin = connection.headers.get("origin")
        if origin not in (None, f"http://{host}", f"https://{host}", *self._origins) and "*" not in self._origins:
            raise HTTPException(403, f"the page at '{origin!s:.80}' is foreign; name it in --allow-origin")


class _Token(Guard):
    def __init__(self, app: ASGIApp, token: str) -> None:
        super().__init__(app)
        self._token = token.encode()

    def check(self, connection: HTTPConnection) -> None:
        scheme, _, bearer = connection.headers.get("authorization", "").partition(" ")
        given = connection.query_params.getlist("token") + [bearer.strip()] * (scheme.lower() == "bearer")
        if connection.scope["path"] != HEALTH and not any(compare_digest(each.encode(), self._token) for each in given):
            cause = "the token is wrong" if given else "this service needs its token"
            how = "send it as `Authorization: Bearer TOKEN`, or add ?token=TOKEN to the address"
            raise HTTPException(401, f"{cause}; {how}", {"WWW-Authenticate": "Bearer"})


def _as_browsers_send_it(origin: str) -> str:
    if not _ORIGIN.fullmatch(tidy := origin.strip().lower().removesuffix("/")):
        raise RealizerError(f"'{origin}' is no origin; write one as http://localhost:5173, with no path")
    return _USUAL_PORT.sub(r"\1\2", tidy)


def _without_port(host: str) -> str:
    return re.sub(r":\d*$", "", host).strip("[]")


def _is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name.lower() == "localhost"
