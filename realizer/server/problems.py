"""Errors as `application/problem+json` (RFC 9457)."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import ValidationError
from starlette.exceptions import HTTPException

from realizer.base.errors import NotFoundError, RealizerError, TooLargeError, TooManyError
from realizer.bml.problems import BmlError, Refusal

HANDLED = (RealizerError, RequestValidationError, ValidationError, HTTPException)

_REFUSALS = {
    Refusal.UNREADABLE: 400,
    Refusal.ID_IN_USE: 409,
    Refusal.TOO_LARGE: 413,
    Refusal.IMPOSSIBLE: 422,
    Refusal.TOO_MANY: 429,
}
_STATUSES: dict[type[Exception], int] = {NotFoundError: 404, TooLargeError: 413, TooManyError: 429}


def problem_of(error: Exception) -> dict[str, Any]:
    """The problem details of one of the `HANDLED` errors."""
    status, detail = _STATUSES.get(type(error), 422), str(error)
    more: dict[str, Any] = {}
    if isinstance(error, BmlError):
        status, detail = _REFUSALS[error.refusal], error.message
        others = [
            {"warning": problem.warning, "message": problem.message, "line": problem.line}
            for problem in error.problems.found[:-1]
        ]
        more = {"warning": error.warning, "line": error.line, "otherWarnings": others}
    elif isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
    elif isinstance(error, RequestValidationError | ValidationError):
        detail = _explain(error.errors())
    return {"title": HTTPStatus(status).phrase, "status": status, "detail": detail, **more}


async def answer_problem(_: Request, error: Exception) -> JSONResponse:
    """The handler for `HANDLED`."""
    problem = problem_of(error)
    headers = error.headers if isinstance(error, HTTPException) else None
    return JSONResponse(problem, problem["status"], headers, media_type="application/problem+json")


def _explain(faults: Sequence[Mapping[str, Any]]) -> str:
    places = (".".join(map(str, fault["loc"])) for fault in faults)
    return "; ".join(
        f"{place}: {f['msg']}" if place else f["msg"] for place, f in zip(places, faults[:5], strict=False)
    )
