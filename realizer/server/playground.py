"""The playground: its page, its bundle, and the examples in its menu."""

import re
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse, PlainTextResponse

from realizer.base.data import data_folder

router = APIRouter(tags=["the playground"])

BUNDLE = data_folder("viewer") / "dist"

_NOT_BUILT = "The playground is not built. In the checkout, run `make run`, or `pip install --editable .` again.\n"
_HEADERS = {
    "Cache-Control": "no-cache",
    # Whatever an avatar file names, the page asks no other host. The editor sets its styles inline.
    "Content-Security-Policy": "default-src 'self' blob: data:; script-src 'self'; style-src 'self' 'unsafe-inline'",
}
# Named here because Windows' registry may call a script plain text, which browsers refuse to run.
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)


@router.get("/", include_in_schema=False)
def page() -> Response:
    """The page, or how to build it."""
    index = BUNDLE / "index.html"
    return _file(index) if index.is_file() else PlainTextResponse(_NOT_BUILT, 503)


@router.get("/playground/{name}", include_in_schema=False)
def bundled(name: str) -> Response:
    """A file of the bundle."""
    for path in BUNDLE.glob("*"):
        if path.name == name:
            return _file(path)
    raise HTTPException(404, "the playground has no such file")


@router.get("/examples")
def examples() -> list[dict[str, str]]:
    """The example blocks: each one's `name`, its first comment as its `title`, and its `bml`."""
    return [_example(path) for path in sorted(data_folder("examples").glob("*.xml"))]


def _example(path: Path) -> dict[str, str]:
    bml = path.read_text(encoding="utf-8")
    comment = _COMMENT.search(bml)
    return {"name": path.stem, "title": " ".join(comment[1].split()) if comment else path.stem, "bml": bml}


def _file(path: Path) -> Response:
    return FileResponse(path, headers=_HEADERS, media_type=_MEDIA_TYPES.get(path.suffix, "text/plain"))
