"""The pages, and the bundle that they load."""

import re
from pathlib import Path
from urllib.parse import urlencode

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, PlainTextResponse

from realizer.base.data import data_folder

router = APIRouter(include_in_schema=False)

BUNDLE = data_folder("viewer") / "dist"

_NOT_BUILT = "The playground is not built. In the checkout, run `make run`, or `pip install --editable .` again.\n"
# Whatever an avatar file names, a page asks no other host. The editor sets its styles inline.
_POLICY = "default-src 'self' blob: data:; script-src 'self'; style-src 'self' 'unsafe-inline'; base-uri 'none'"
# Named here because Windows' registry may call a script plain text, which browsers refuse to run.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_LINK = re.compile(r'\b((?:src|href)="[\w./-]+)"')


@router.get("/")
def playground(request: Request) -> Response:
    """Any page may show the character in a frame, but not the controls."""
    return _page(BUNDLE / "index.html", request, framed="embed" in request.query_params)


@router.get("/docs")
def docs(request: Request) -> Response:
    """Swagger UI."""
    return _page(BUNDLE / "docs.html", request, framed=False)


@router.get("/playground/{name}")
def bundled(name: str) -> Response:
    """A file of the bundle."""
    for path in BUNDLE.glob("*"):
        if path.name == name:
            return FileResponse(path, headers=_headers(False), media_type=_MEDIA_TYPES.get(path.suffix, "text/plain"))
    raise HTTPException(404, "the playground has no such file")


def _page(path: Path, request: Request, *, framed: bool) -> Response:
    """Its links carry the token on. A cookie would go to every port of the host, and not into another site's frame."""
    if not path.is_file():
        return PlainTextResponse(_NOT_BUILT, 503)
    html = path.read_text(encoding="utf-8")
    if token := request.query_params.get("token"):
        html = _LINK.sub(rf'\1?{urlencode({"token": token})}"', html)
    return HTMLResponse(html, headers=_headers(framed))


def _headers(framed: bool) -> dict[str, str]:
    policy = _POLICY if framed else f"{_POLICY}; frame-ancestors 'self'"
    return {"Cache-Control": "no-cache", "Content-Security-Policy": policy}
