"""Middleware that decides who may use the service. It wraps the whole application, and so covers every route."""

import asyncio
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import HTTPConnection
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from realizer.base.errors import RealizerError
from realizer.base.limits import limits
from realizer.engine.config import Config
from realizer.server import permissions
from realizer.server.directory import Directory
from realizer.server.problems import refuse
from realizer.server.tokens import Signer, attach_grant, expired, grant_of, unauthorized

HEALTH = "/healthz"
READINESS = "/readyz"
PROBES = (HEALTH, READINESS)
"""They need no token."""

_NEEDS_TOKEN = "needs --token, or REALIZER_TOKEN"
_PROXY_HEADER = re.compile(r"(x-)?(original-)?forwarded(-.*)?|via|.*-(real|client|connecting)-ip")
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/?#@*\s]+|null|\*")
_USUAL_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # A page's address may hold a token.
}


def signer_of(config: Config) -> Signer | None:
    """None for a service with no token."""
    if config.token is None:
        return None
    if not re.fullmatch(r"[!-~]+", config.token):
        raise RealizerError("a token is one word of ASCII letters, digits and signs")
    return Signer(config.token)


def guards(config: Config, signer: Signer | None) -> list[Middleware]:
    """From the outside in. A browser's preflight has no token, so it is answered before one is asked for."""
    origins = list(map(_as_browsers_send_it, config.allow_origins))
    if not signer:
        _check_is_local(config.host, origins)
    return [
        Middleware(_SecurityHeaders),
        Middleware(_HostAndOrigin, origins, _is_loopback(config.host)),
        Middleware(CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"]),
        Middleware(_Token, signer) if signer else Middleware(_NoProxy),
    ]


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
            return await refuse(connection, refusal, receive, send)
        return await self.forward(connection, receive, send)

    def check(self, connection: HTTPConnection) -> None:
        """Raise an `HTTPException` to refuse a request or a socket."""

    async def forward(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        """Pass it on to the application."""
        await self._app(connection.scope, receive, send)


class _SecurityHeaders(Guard):
    async def forward(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        await super().forward(connection, receive, with_headers)


class _HostAndOrigin(Guard):
    """Any page can send to loopback, and can make its own name lead there; hence the check of `Host`."""

    def __init__(self, app: ASGIApp, origins: Sequence[str], on_loopback: bool) -> None:
        super().__init__(app)
        self._origins, self._on_loopback = origins, on_loopback
        self._hosts = {_host_of(origin) for origin in origins if "://" in origin}

    def check(self, connection: HTTPConnection) -> None:
        host = connection.headers.get("host", "localhost").lower()
        name = _without_port(host)
        if self._on_loopback and not (_is_loopback(name) or name in self._hosts):
            raise HTTPException(403, f"the host '{host[:80]}' is foreign; use localhost, or name it in --allow-origin")
        origin = connection.headers.get("origin")
        if origin not in (None, f"http://{host}", f"https://{host}", *self._origins) and "*" not in self._origins:
            raise HTTPException(403, f"the page at '{origin!s:.80}' is foreign; name it in --allow-origin")


class _NoProxy(Guard):
    """With no token, all that keeps others out is that they cannot reach loopback. Through a proxy they can."""

    def check(self, connection: HTTPConnection) -> None:
        signs = [f"the header {name[:80]}" for name in connection.headers if _PROXY_HEADER.fullmatch(name)]
        if connection.scope.get("http_version") == "1.0":  # By default, older versions of nginx give no other sign.
            signs.append("HTTP/1.0")
        if signs and connection.scope["path"] not in PROBES:
            raise HTTPException(403, f"{signs[0]} is the sign of a proxy, and behind one the service {_NEEDS_TOKEN}")


class _Token(Guard):
    """The service's token opens everything. A world token opens what `permissions` lists, until it expires."""

    def __init__(self, app: ASGIApp, signer: Signer) -> None:
        super().__init__(app)
        self._signer = signer

    def check(self, connection: HTTPConnection) -> None:
        if connection.scope["path"] in PROBES:
            return
        scheme, _, bearer = connection.headers.get("authorization", "").partition(" ")
        given = connection.query_params.getlist("token")
        if scheme.lower() == "bearer":
            given.append(bearer.strip())
        if not given:
            how = "send it as `Authorization: Bearer TOKEN`, or add ?token=TOKEN to the address"
            raise unauthorized(f"this service needs a token; {how}")
        if any(map(self._signer.is_service_token, given)):
            return
        grant = self._signer.verify(given[0])
        permissions.check_route(connection, grant)
        if grant.can == "watch":
            permissions.drop_recording(connection)
        attach_grant(connection, grant)

    async def forward(self, connection: HTTPConnection, receive: Receive, send: Send) -> None:
        if not (grant := grant_of(connection)):
            return await super().forward(connection, receive, send)
        directory: Directory = connection.app.state.directory
        try:
            if grant.world not in directory.names():
                await directory.make(grant.world)
        except RealizerError as error:
            return await refuse(connection, error, receive, send)
        return await _serve_until(grant.expires, self._app, connection, receive, send)


async def _serve_until(expires: float, app: ASGIApp, connection: HTTPConnection, receive: Receive, send: Send) -> None:
    """At `expires` [s since 1970] a socket is closed, an event stream ends, and a request that waits is refused."""
    is_answered = False

    async def send_and_track(message: Message) -> None:
        nonlocal is_answered
        if _ends_by_itself(message) and not deadline.expired():
            deadline.reschedule(None)
        is_answered = True
        await send(message)

    try:
        async with asyncio.timeout(expires - time.time()) as deadline:
            await app(connection.scope, receive, send_and_track)
        return
    except TimeoutError:
        if not deadline.expired():
            raise
    # The client may have left meanwhile, or have stopped reading.
    with suppress(OSError, RuntimeError):
        async with asyncio.timeout(limits().seconds_unread):
            if not is_answered:
                await refuse(connection, expired(), receive, send)
            elif connection.scope["type"] == "websocket":
                await send({"type": "websocket.close", "code": WS_1008_POLICY_VIOLATION, "reason": expired().detail})
            else:
                await send({"type": "http.response.body"})


def _ends_by_itself(message: Message) -> bool:
    """Whether it begins an answer that is no stream. Such a one is sent whole, since half a file is of no use."""
    if not message["type"].endswith("response.start"):
        return False
    return not Headers(raw=message["headers"]).get("content-type", "").startswith("text/event-stream")


def _check_is_local(host: str, origins: Sequence[str]) -> None:
    if not _is_loopback(host):
        raise RealizerError(f"others could reach '{host}', so it {_NEEDS_TOKEN}")
    for origin in origins:
        name = _host_of(origin)
        if not (_is_loopback(name) or name.endswith(".localhost")):
            raise RealizerError(f"the origin '{origin}' lets in pages of other machines, so it {_NEEDS_TOKEN}")


def _as_browsers_send_it(origin: str) -> str:
    tidy = origin.strip().lower().removesuffix("/")
    if not _ORIGIN.fullmatch(tidy):
        raise RealizerError(f"'{origin}' is no origin; write one as http://localhost:5173, with no path")
    return _USUAL_PORT.sub(r"\1\2", tidy)


def _host_of(origin: str) -> str:
    return _without_port(origin.partition("://")[2])


def _without_port(host: str) -> str:
    return re.sub(r":\d*$", "", host).strip("[]")


def _is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name.lower() == "localhost"
