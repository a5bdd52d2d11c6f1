"""Errors as `application/problem+json` (RFC 9457)."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi.exceptions import RequestValidationError, WebSocketRequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.types import Message, Receive, Send

from realizer.base.errors import NotFoundError, RealizerError, TooLargeError, TooManyError, unknown
from realizer.bml.problems import REFUSAL_STATUSES, BmlError
from realizer.server.faults import InternalError, UnavailableError

_INVALID = (RequestValidationError, WebSocketRequestValidationError, ValidationError)
HANDLED = (RealizerError, HTTPException, *_INVALID)

_MEDIA_TYPE = "application/problem+json"
_FIELDS = {"title": "string", "status": "integer", "detail": "string", "warning": "string", "line": ["integer", "null"]}
_SCHEMA = {"type": "object", "properties": {name: {"type": kind} for name, kind in _FIELDS.items()}}
RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {"description": "Refused; `detail` says why.", "content": {_MEDIA_TYPE: {"schema": _SCHEMA}}}
}
"""For OpenAPI, in place of FastAPI's own errors, which we never send."""

_STATUSES: dict[type[Exception], int] = {
    NotFoundError: 404,
    TooLargeError: 413,
    TooManyError: 429,
    InternalError: 500,
    UnavailableError: 503,
}


def problem_of(error: Exception) -> dict[str, Any]:
    """The problem details of one of the `HANDLED` errors. Any other keeps its details to the log."""
    if not isinstance(error, HANDLED):
        error = InternalError()
    status, detail = _STATUSES.get(type(error), 422), str(error)
    more: dict[str, Any] = {}
    if isinstance(error, BmlError):
        status, detail = REFUSAL_STATUSES[error.refusal], error.message
        others = [
            {"warning": problem.warning, "message": problem.message, "line": problem.line}
            for problem in error.problems.reported[:-1]
        ]
        more = {"warning": error.warning, "line": error.line, "otherWarnings": others}
    elif isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
    elif isinstance(error, _INVALID):
        faults = error.errors()
        status = 400 if faults[0]["type"] == "json_invalid" else 422
        detail = "; ".join(map(_explain, faults[:5]))
    return {"title": HTTPStatus(status).phrase, "status": status, "detail": detail, **more}


async def answer_problem(connection: HTTPConnection, error: Exception) -> JSONResponse:
    """The handler for `HANDLED`. To a socket that is being opened, it is the answer to the handshake."""
    problem = problem_of(error)
    if problem["detail"] == problem["title"]:  # The router's own 404 and 405 give no cause.
        problem["detail"] = (
            f"there is no {connection.scope.get('method')} {connection.url.path}; /docs lists the routes"
        )
    headers = {"Retry-After": "5"} if isinstance(error, UnavailableError) else getattr(error, "headers", None)
    return JSONResponse(problem, problem["status"], headers, media_type=_MEDIA_TYPE)


async def refuse(connection: HTTPConnection, error: Exception, receive: Receive, send: Send) -> None:
    """Send `answer_problem`'s answer, from middleware."""
    await (await answer_problem(connection, error))(connection.scope, receive, send)


class _WithRequestId(BaseModel):
    """As much of a command as is needed to answer it, however wrong the rest is."""

    requestId: str | int | None = None


def request_id_of(text: str) -> str | int | None:
    """That of a message on the socket, if it has one."""
    try:
        return _WithRequestId.model_validate_json(text).requestId
    except ValidationError:
        return None


def socket_error(error: Exception, request_id: str | int | None) -> Message:
    """The ASGI message that answers a command with an error, for middleware."""
    answer = {"type": "error", "requestId": request_id, **problem_of(error)}
    return {"type": "websocket.send", "text": json.dumps(answer, separators=(",", ":"))}


def _explain(fault: Mapping[str, Any]) -> str:
    place = ".".join(map(str, fault["loc"]))
    match fault["type"]:
        case "union_tag_not_found":
            return 'a command needs an "op"'
        case "union_tag_invalid":
            return unknown("op", fault["ctx"]["tag"], fault["ctx"]["expected_tags"].replace("'", "").split(", "))
        case "extra_forbidden":
            return f"{place}: unknown key"
        case _:
            return f"{place}: {fault['msg']}" if place else str(fault["msg"])
