"""Posting a block or a text to a service, and following it to its end."""

import json
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import httpx

from realizer.base.errors import RealizerError
from realizer.bml.ending import Ending

_TIMEOUT = httpx.Timeout(120, connect=5)
_LOOPBACK = dict.fromkeys(("all://localhost", "all://127.0.0.1"))
"""Never by way of a proxy."""
_TOKEN = "the token is missing or wrong; give it with --token, or in REALIZER_TOKEN"


def send_block(
    bml: bytes, url: str, token: str | None, name: str, assets: Mapping[str, bytes]
) -> Iterator[dict[str, Any]]:
    """The block's feedback as it happens. `url` is the service's, or a world's; `name` is for errors."""
    with _connected(url, token) as (client, url):
        for asset, data in assets.items():
            answer = client.put(f"/assets/{quote(asset, safe='')}", content=data)
            if answer.headers.get("content-type") == "application/problem+json":
                raise RealizerError(answer.json()["detail"], file=name)
        receipt = _receipt(client.post("/bml", content=bml), url, name)
        own = {message["seq"] for message in (receipt["prediction"], *receipt["warnings"])}
        for message in _feedback(client, url, receipt["id"], since=min(own) - 1, planned=receipt["prediction"]["seq"]):
            # Between its warnings and its prediction, a block that it replaces may end under its id.
            if message["seq"] in own or message["seq"] > receipt["prediction"]["seq"]:
                yield message


def send_text(pieces: Iterable[str], url: str, token: str | None, *, auto: bool) -> Iterator[dict[str, Any]]:
    """Have each piece said as it comes, and then follow the utterance's feedback from its beginning."""
    with _connected(url, token) as (client, url):
        fields = {"id": f"say-{secrets.token_hex(3)}", "auto": auto}
        since = _receipt(client.post("/say", json=fields | {"final": False}), url, "say")["prediction"]["seq"] - 1
        try:
            for piece in pieces:
                _receipt(client.post("/say", json=fields | {"text": piece, "final": False}), url, "say")
        finally:
            client.post("/say", json=fields)
        yield from _feedback(client, url, str(fields["id"]), since=since, planned=since + 1)


@contextmanager
def _connected(url: str, token: str | None) -> Iterator[tuple[httpx.Client, str]]:
    url = url if "://" in url else f"http://{url}"
    url, _, query = url.partition("?")  # The playground's address may hold the token.
    token = httpx.QueryParams(query).get("token", token)
    headers = {b"Authorization": f"Bearer {token.strip()}".encode(errors="replace")} if token else {}
    try:
        with httpx.Client(
            base_url=url.removesuffix("/bml"), headers=headers, timeout=_TIMEOUT, mounts=_LOOPBACK
        ) as client:
            yield client, url
    except httpx.ConnectError:
        raise RealizerError(f"no service answers at {url}; start one with `realizer serve`") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise RealizerError(f"the connection to {url} failed: {error}") from None


def _feedback(client: httpx.Client, url: str, block: str, *, since: int, planned: int) -> Iterator[dict[str, Any]]:
    """`since` and `planned`, the block's first prediction, are `seq` numbers."""
    ending = Ending(block)
    with client.stream("GET", "/feedback", params={"since": since}) as events:
        for line in events.iter_lines():
            message = json.loads(line.removeprefix("data:")) if line.startswith("data:") else None
            if message and message["id"].partition(":")[0] == block:
                yield message
                if message["seq"] >= planned and ending.follow(message):
                    return
    raise RealizerError(f"the service at {url} stopped before the block ended")


def _receipt(response: httpx.Response, url: str, name: str) -> dict[str, Any]:
    if response.headers.get("content-type") == "application/problem+json":
        problem = response.json()
        if "warning" not in problem:
            wants_token = response.status_code == httpx.codes.UNAUTHORIZED
            raise RealizerError(_TOKEN if wants_token else problem["detail"], file=url)
        causes = [*problem["otherWarnings"], {"message": problem["detail"], "line": problem["line"]}]
        raise RealizerError("\n".join(str(RealizerError(c["message"], file=name, line=c["line"])) for c in causes))
    if response.status_code != httpx.codes.ACCEPTED:
        raise RealizerError(f"{url} is not a realizer: it answered {response.status_code} to a block")
    receipt: dict[str, Any] = response.json()
    return receipt
