"""Every route, socket and socket op, from the application itself, so that a new one is tried too."""

import re
from functools import cache

from fastapi.routing import iter_route_contexts
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from realizer import Config
from realizer.server import command_models
from realizer.server.app import create_app

OPS = set(command_models.OPS)
PROBES = ("/healthz", "/readyz")


@cache
def all_routes():
    """Each as its method, or `WS`, and its path with `{parameters}`. Without the probes, which need no token."""
    routes = iter_route_contexts(create_app(Config()).routes)
    found = {(method, route.path) for route in routes for method in route.methods or ["WS"] if route.path not in PROBES}
    assert {("POST", "/bml"), ("WS", "/worlds/{world}/frames"), ("GET", "/metrics"), ("POST", "/preview")} <= found
    return sorted(found)


def filled(path, world):
    return re.sub("{.*?}", "default", path.replace("{world}", world))


def handshake(remote, path, **headers):
    """The status with which a socket is opened or refused."""
    url = remote.url.replace("http", "ws", 1) + path
    try:
        with connect(url, additional_headers=headers, proxy=None, max_queue=None):
            return 101
    except InvalidStatus as refusal:
        return refusal.response.status_code


def status(remote, method, path, headers):
    if method == "WS":
        return handshake(remote, path, **headers)
    with remote.http.stream(method, path, headers=headers) as answer:
        return answer.status_code
