"""Posting a block to a service, and following it to its end."""

import json
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

import httpx

from realizer.base.errors import RealizerError

_TIMEOUT = httpx.Timeout(120, connect=5)
_LOOPBACK = dict.fromkeys(("all://localhost", "all://127.0.0.1"))
"""Never by way of a proxy."""


def send_block(bml: bytes, url: str, name: str, assets: Mapping[str, bytes]) -> Iterator[dict[str, Any]]:
    """The block's feedback as it happens. `url` is the service's, or a world's; `name` is for errors."""
    url = url if "://" in url else f"http://{url}"
    try:
        with httpx.Client(base_url=url.removesuffix("/bml"), timeout=_TIMEOUT, mounts=_LOOPBACK) as client:
            for asset, data in assets.items():
                answer = client.put(f"/assets/{quote(asset, safe='')}", content=data)
                if answer.headers.get("content-type") == "application/problem+json":
                    raise RealizerError(answer.json()["detail"], file=name)
            receipt = _receipt(client.post("/bml", content=bml), url, name)
            first = min(message["seq"] for message in (receipt["prediction"], *receipt["warnings"]))
            own = {message["seq"] for message in receipt["warnings"]}
            with client.stream("GET", "/feedback", params={"since": first - 1}) as events:
                for line in events.iter_lines():
                    message = json.loads(line.removeprefix("data:")) if line.startswith("data:") else None
                    # Between its warnings and its prediction, a block that it replaces may end under its id.
                    if not message or (message["seq"] < receipt["prediction"]["seq"] and message["seq"] not in own):
                        continue
                    if message["id"].partition(":")[0] == receipt["id"]:
                        yield message
                    if message["type"] == "blockProgress" and message["id"] == f"{receipt['id']}:end":
                        return
    except httpx.ConnectError:
        raise RealizerError(f"no service answers at {url}; start one with `realizer serve`") from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise RealizerError(f"the connection to {url} failed: {error}") from None
    raise RealizerError(f"the service at {url} stopped before the block ended")


def _receipt(response: httpx.Response, url: str, name: str) -> dict[str, Any]:
    if response.headers.get("content-type") == "application/problem+json":
        problem = response.json()
        if "warning" not in problem:
            raise RealizerError(problem["detail"], file=url)
        causes = [*problem["otherWarnings"], {"message": problem["detail"], "line": problem["line"]}]
        raise RealizerError("\n".join(str(RealizerError(c["message"], file=name, line=c["line"])) for c in causes))
    if response.status_code != httpx.codes.ACCEPTED:
        raise RealizerError(f"{url} is not a realizer: it answered {response.status_code} to a block")
    receipt: dict[str, Any] = response.json()
    return receipt
