"""Every way in which a request can fail, in one shape."""

import logging
import re
from collections.abc import Mapping
from dataclasses import asdict
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from quoth.errors import InputError, QuothError, StoreError, StoreUnavailableError
from quoth.records.wire import KINDS, Failure, Problem

RETRY_AFTER_SECONDS = 2
log = logging.getLogger("quoth.server")

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": str(RETRY_AFTER_SECONDS)}}
_HTTP_CODES = {400: "malformed", 404: "not_found", 405: "method_not_allowed", 413: "too_large"}
_FIELD_NAME = re.compile(r"[A-Za-z][A-Za-z_-]{0,23}")
# The facade's messages open with what is at fault: "k must be...", "the content of message 2 is...".
_LEADING_FIELD = re.compile(r"(?:the |an entry of )?`?(?!there|this|that)([a-z_]+)`?(?::| (?:must|is|are|has|of) )")


def failure(status: int, problem: Problem, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse(asdict(Failure(problem)), status, {**_HEADERS.get(status, {}), **(headers or {})})


def response_for(error: QuothError) -> JSONResponse:
    kind, message = next(kind for kind in KINDS if isinstance(error, kind.error)), str(error)
    if isinstance(error, StoreError):  # its own message names the database's file or host
        log.warning("%s", error)
        busy = isinstance(error, StoreUnavailableError)
        message = "the database is down or busy; try again" if busy else "the database failed; see the service's log"
    named = _LEADING_FIELD.match(message) if isinstance(error, InputError) else None
    return failure(kind.status, Problem(code=kind.code, message=message, field=named[1] if named else None))


def _field(location: tuple[Any, ...]) -> str:
    """Only the outermost name: a deeper key may be the caller's own text."""
    where, *path = location
    return path[0] if path and isinstance(path[0], str) and _FIELD_NAME.fullmatch(path[0]) else str(where)


async def _on_quoth_error(_: Request, error: QuothError) -> JSONResponse:
    return response_for(error)


async def _on_invalid(_: Request, error: RequestValidationError) -> JSONResponse:
    first = error.errors()[0]
    field = _field(first["loc"])
    cause = "there is no such field" if first["type"] == "extra_forbidden" else first["msg"]
    if first["loc"] == ("body",):
        cause = "send a JSON object, with `Content-Type: application/json`"
    return failure(422, Problem(code="invalid_input", message=f"{field}: {cause}", field=field))


async def _on_http_error(_: Request, error: HTTPException) -> JSONResponse:
    status = error.status_code
    code = _HTTP_CODES.get(status) or HTTPStatus(status).name.lower()
    field = "body" if status in (400, 413, 415) else None
    return failure(status, Problem(code=code, message=error.detail, field=field), error.headers)


def handle_failures(app: FastAPI) -> None:
    app.exception_handler(QuothError)(_on_quoth_error)
    app.exception_handler(RequestValidationError)(_on_invalid)
    app.exception_handler(HTTPException)(_on_http_error)
