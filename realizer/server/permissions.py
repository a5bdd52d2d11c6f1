"""What a world token may do. A route that is neither a command's nor listed here needs the service's token."""

import re
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.routing import compile_path

from realizer.engine.commands import COMMANDS
from realizer.engine.world import DEFAULT
from realizer.scene.targets import CAMERA
from realizer.server.tokens import Grant, grant_of


def _any_of(*routes: str) -> list[tuple[str, re.Pattern[str]]]:
    return [(method, compile_path(path)[0]) for method, path in map(str.split, routes)]


_PAGES = _any_of("GET /", "GET /playground/{name}", "GET /examples", "GET /docs", "GET /openapi.json")
"""They are the same for every world."""
_WATCH = _any_of(
    "GET /state",
    "GET /clock",
    "GET /lexicon",
    "GET /interaction",
    "GET /blocks/{id:path}",
    "GET /characters/{id}/avatar",
    "GET /characters/{id}/rig",
    "GET /characters/{id}/sight",
    "GET /feedback",
    "WS /frames",
    # These two check each command, with `check_may_drive`.
    "WS /ws",
    f"PUT /targets/{CAMERA}",
)
_DRIVE = _WATCH + _any_of(
    *(command.route for command in COMMANDS if command.route),
    "DELETE /blocks/{id:path}",
    "WS /characters/{id}/picture",
    "PUT /assets/{name:path}",
    "DELETE /assets/{name:path}",
    "GET /gallery",
    "GET /gallery/source",
    "POST /gallery/still",
    "POST /preview",
    "GET /performance.{ending}",
)

_IN_WORLD = re.compile(r"/worlds/([^/]+)(.*)", re.DOTALL)


def check_route(connection: HTTPConnection, grant: Grant) -> None:
    """Raise a 403 unless the grant covers this request or socket."""
    method, path = connection.scope.get("method", "WS"), connection.scope["path"]
    if _matches(_PAGES, method, path):
        return
    named = _IN_WORLD.fullmatch(path)
    world, route = named.groups() if named else (DEFAULT, path)
    makes_world = (method, route) == ("PUT", "")
    if not (makes_world or _matches(_DRIVE, method, route)):
        raise HTTPException(403, f"a world token does not open {method} {path[:80]}")
    check_world(world, grant)
    if grant.can == "watch" and not _matches(_WATCH, method, route):
        raise _only_watches()


def check_world(world: str, grant: Grant) -> None:
    """Raise a 403 unless it is the grant's."""
    if world != grant.world:
        raise HTTPException(403, f"this token opens only the world '{grant.world}', at /worlds/{grant.world}")


def check_may_drive(connection: HTTPConnection) -> None:
    """Raise a 403 if it came with a `watch` token."""
    if (grant := grant_of(connection)) and grant.can == "watch":
        raise _only_watches()


def drop_recording(connection: HTTPConnection) -> None:
    """A watcher gets the frames of `/frames?record=1`, but does not make the world keep them."""
    kept = [(name, value) for name, value in connection.query_params.multi_items() if name != "record"]
    connection.scope["query_string"] = urlencode(kept).encode()


def _matches(routes: list[tuple[str, re.Pattern[str]]], method: str, path: str) -> bool:
    return any(method == listed and pattern.fullmatch(path) for listed, pattern in routes)


def _only_watches() -> HTTPException:
    return HTTPException(403, f"this token may only watch, and move the target '{CAMERA}'")
