"""The pages, and the bundle that they load."""

import re
import time
from pathlib import Path
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, PlainTextResponse, RedirectResponse

from realizer.base.files import data_folder
from realizer.engine.world import DEFAULT
from realizer.server.permissions import check_world
from realizer.server.tokens import Grant, Signer, grant_of

router = APIRouter(include_in_schema=False)

BUNDLE = data_folder("viewer") / "dist"

_NOT_BUILT = "The playground is not built. In the checkout, run `make run`, or `pip install --editable .` again.\n"
# Whatever an avatar file names, a page asks no other host. The editor sets its styles inline.
_POLICY = "default-src 'self' blob: data:; script-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'"
# A worker runs under the policy that came with its script. The webcam's tracker is WebAssembly.
_BUNDLE_POLICY = "default-src 'self' blob: data:; script-src 'self' 'wasm-unsafe-eval'; frame-ancestors 'self'"
# Named here because Windows' registry may call a script plain text, which browsers refuse to run.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm"}
_LINK = re.compile(r'\b((?:src|href)="[\w./-]+)"')
_PLAYGROUND_SECONDS = 86_400
"""The life of the world token that a page gets in exchange for the service's."""


@router.get("/")
def playground(request: Request) -> Response:
    """Any page may show the character in a frame, but not the controls."""
    if grant := grant_of(request):
        world = request.query_params.get("world")
        if not world and grant.world != DEFAULT:
            return _redirect(request, world=grant.world)
        check_world(world or DEFAULT, grant)
    return _page(BUNDLE / "index.html", request, framed="embed" in request.query_params)


@router.get("/docs")
def docs(request: Request) -> Response:
    """Swagger UI."""
    return _page(BUNDLE / "docs.html", request, framed=False)


@router.get("/playground/{name}")
def bundled(name: str, request: Request) -> Response:
    """A file of the bundle. The large ones are stored gzipped, and one that the browser has is not sent again."""
    path = next((path for path in BUNDLE.glob("*") if path.name.removesuffix(".gz") == name), None)
    if not path:
        raise HTTPException(404, "the playground has no such file")
    headers = {"Cache-Control": "no-cache", "Content-Security-Policy": _BUNDLE_POLICY}
    encoding = {"Content-Encoding": "gzip"} if path.suffix == ".gz" else {}
    media_type = _MEDIA_TYPES.get(Path(name).suffix, "text/plain")
    response = FileResponse(path, headers=headers | encoding, media_type=media_type, stat_result=path.stat())
    if request.headers.get("If-None-Match") == response.headers["ETag"]:
        return Response(status_code=304, headers=headers | {"ETag": response.headers["ETag"]})
    return response


def _page(path: Path, request: Request, *, framed: bool) -> Response:
    """Its links carry the token on. A cookie would go to every port of the host, and not into another site's frame."""
    if not path.is_file():
        return PlainTextResponse(_NOT_BUILT, 503)
    signer: Signer | None = request.app.state.signer
    if signer and any(map(signer.is_service_token, request.query_params.getlist("token"))):
        return _exchange_token(request, signer, framed=framed)
    html = path.read_text(encoding="utf-8")
    if token := request.query_params.get("token"):
        html = _LINK.sub(rf'\1?{urlencode({"token": token})}"', html)
    return HTMLResponse(html, headers=_headers(framed))


def _exchange_token(request: Request, signer: Signer, *, framed: bool) -> Response:
    """The page gets a world token in place of the service's. That cannot help a frame, whose address is in a page."""
    if framed:
        how = "embed with a world token, from POST /worlds/{world}/tokens"
        raise HTTPException(403, f"every visitor could read the service's token in this address; {how}")
    world = request.query_params.get("world") or DEFAULT
    return _redirect(request, token=signer.sign(Grant(world, "drive", round(time.time()) + _PLAYGROUND_SECONDS)))


def _redirect(request: Request, **changed: str) -> Response:
    """To the same page with other parameters. The address is relative, so that it keeps a proxy's prefix."""
    return RedirectResponse(f"?{urlencode({**request.query_params, **changed})}", 303, {"Cache-Control": "no-store"})


def _headers(framed: bool) -> dict[str, str]:
    policy = _POLICY if framed else f"{_POLICY}; frame-ancestors 'self'"
    return {"Cache-Control": "no-cache", "Content-Security-Policy": policy}
