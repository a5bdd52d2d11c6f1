"""A world's URL and token: its HTTP requests, its sockets, and clear errors when those fail."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import httpx
from websockets import InvalidStatus, WebSocketException
from websockets.asyncio.client import ClientConnection, connect

from realizer.base.errors import RealizerError
from realizer.client.answers import error_from

USUAL_URL = "http://127.0.0.1:8000"
SECONDS_FOR_ANSWER = 120

_SECONDS_TO_CONNECT = 5
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PROBLEM = "application/problem+json"
_TOKEN = "the token is missing, wrong or expired; give it with --token or token=, or in REALIZER_TOKEN"


class DisconnectedError(RealizerError, ConnectionError):
    """The service cannot be reached, or no longer."""


class Address:
    """`url` is the service's, or a world's. It may hold the world and the token, as the playground's address does."""

    def __init__(self, url: str, token: str | None) -> None:
        url, _, query = url.strip().partition("?")
        self.url = (url if "://" in url else f"http://{url}").rstrip("/").removesuffix("/bml")
        options = httpx.QueryParams(query)
        if world := options.get("world"):
            self.url += f"/worlds/{quote(world, safe='')}"
        try:
            place = httpx.URL(self.url)
        except httpx.InvalidURL as error:
            raise RealizerError(f"'{url}' is no address: {error}") from None
        if place.scheme not in ("http", "https") or not place.host or (place.port or 0) > 0xFFFF:
            raise RealizerError(f"'{url}' is no address of a service; write one as {USUAL_URL}")
        token = (options.get("token", token) or "").strip()
        if not (token.isascii() and token.isprintable()):
            raise RealizerError(_TOKEN, file=self.url)
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._sockets = str(place).replace("http", "ws", 1)
        self._is_loopback = place.host in _LOOPBACK  # Then no proxy of the environment is asked for the way.
        self._http = httpx.AsyncClient(
            base_url=place,
            headers=self._headers,
            timeout=httpx.Timeout(SECONDS_FOR_ANSWER, connect=_SECONDS_TO_CONNECT),
            limits=httpx.Limits(max_keepalive_connections=0),  # One that was kept may have been cut since.
            mounts={"all://": None, "http://": None, "https://": None} if self._is_loopback else None,
            verify=place.scheme == "https",  # Loading certificates takes longer than all else.
        )

    async def request(self, method: str, path: str, body: bytes | None = None) -> httpx.Response:
        """The answer, if it is a success."""
        with self._explained():
            answer = await self._http.request(method, path, content=body)
        if not answer.is_success:
            raise self._refusal(answer.status_code, answer.headers.get("content-type"), answer.content)
        return answer

    def of_world(self, world: str | None) -> str:
        """The URL of a world of the same service; by default, of this one."""
        service = re.sub(r"/worlds/[^/]+$", "", self.url)
        if world is None and service != self.url:
            return self.url
        return f"{service}/worlds/{'default' if world is None else quote(world, safe='')}"

    async def instance(self) -> tuple[str, int]:
        """What tells the world from an earlier one of its name, and the `seq` of its latest message."""
        try:
            state = (await self.request("GET", "/state")).json()
            return state["instance"], state["seq"]
        except (ValueError, LookupError, TypeError):
            raise RealizerError(f"{self.url} is not a realizer") from None

    async def socket(self, path: str, **query: Any) -> ClientConnection:
        """An open socket. It pings, so that a connection that has died in silence is noticed."""
        given = httpx.QueryParams({key: value for key, value in query.items() if value is not None})
        with self._explained():
            return await connect(
                f"{self._sockets}{path}?{given}",
                additional_headers=self._headers,
                proxy=None if self._is_loopback else True,
                open_timeout=_SECONDS_TO_CONNECT,
                ping_interval=5,
                ping_timeout=10,
                close_timeout=1,
                max_size=None,
            )

    async def close(self) -> None:
        """Make no more requests."""
        await self._http.aclose()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except InvalidStatus as error:
            answer = error.response
            kind = next(iter(answer.headers.get_all("content-type")), None)
            raise self._refusal(answer.status_code, kind, bytes(answer.body)) from None
        except (httpx.HTTPError, WebSocketException, OSError) as error:
            if isinstance(error, httpx.ConnectError | ConnectionRefusedError) and "SSL" not in str(error):
                raise DisconnectedError(f"no service answers at {self.url}; start one with `realizer serve`") from None
            raise DisconnectedError(
                f"the connection to {self.url} failed: {str(error) or type(error).__name__}"
            ) from None

    def _refusal(self, status: int, content_type: str | None, body: bytes) -> RealizerError:
        if status == httpx.codes.UNAUTHORIZED:
            return RealizerError(_TOKEN, file=self.url)
        if content_type == _PROBLEM and "detail" in (problem := json.loads(body)):
            return error_from(problem)
        return DisconnectedError(f"{self.url} is not a realizer, or is down: it answered {status}")
