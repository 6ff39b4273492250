"""The routes under /v1. Each checks the token and its scope before it does anything else of any cost."""

import json
from collections.abc import Callable, Coroutine
from functools import wraps
from inspect import signature
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from quoth.api.access.granted_store import GrantedStore
from quoth.errors import InputError
from quoth.records.tokens import Scope
from quoth.records.wire import MAX_DEPTH, PREFIX, Failure
from quoth.server.auth import granted
from quoth.server.threads import in_thread

SECURITY_SCHEME = "token"
SMALL_BODY = 65_536  # up to this size, a body is read before its token is checked, which saves a trip to a thread
_FAILURES = {
    400: "The body is not JSON, or is nested too deeply.",
    401: "There is no token, or it is unknown or revoked.",
    403: "The token does not allow this call.",
    404: "There is no such thing, as far as this token can see.",
    413: "The input is past a stated limit.",
    422: "A field is not valid.",
    503: "The database or the encoder is out of reach. Repeat the call after `Retry-After` seconds.",
}


class _JsonRequest(Request):
    async def json(self) -> Any:
        body = await self.body()
        try:
            value = json.loads(body)
            too_deep = body.count(b"[") + body.count(b"{") > MAX_DEPTH and _is_too_deep(value)
        except RecursionError:
            too_deep = True
        except ValueError:
            raise HTTPException(400, "the body is not valid JSON") from None
        if too_deep:
            raise HTTPException(400, f"the body is nested more than {MAX_DEPTH} deep")
        return value


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        nested = [each for each in level if isinstance(each, dict | list)]
        level = [inner for each in nested for inner in (each.values() if isinstance(each, dict) else each)]
    return bool(nested)


class GuardedRoute(APIRoute):
    """Its endpoint takes `store` first, and runs in a thread. The only store that it can get is the token's."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        # Read from the route's OpenAPI entry, so that what is documented is what is enforced.
        self.scopes = [scope for way in options["openapi_extra"]["security"] for scope in way[SECURITY_SCHEME]]
        # An older FastAPI makes each route again when its router is included, from the guarded endpoint.
        is_guarded = getattr(endpoint, "is_guarded", False)
        super().__init__(path, endpoint if is_guarded else self._guarded(endpoint), **options)

    def _guarded(self, endpoint: Callable[..., Any]) -> Any:
        @wraps(endpoint)
        def call(request: Request, **arguments: Any) -> Any:
            return endpoint(self._admit(request), **arguments)

        own = signature(endpoint)
        store, *others = own.parameters.values()
        awaited: Any = in_thread(call)
        awaited.__signature__ = own.replace(parameters=[store.replace(name="request", annotation=Request), *others])
        awaited.is_guarded = True
        return awaited

    def _admit(self, request: Request) -> GrantedStore:
        store = granted(request.app.state.store, request)
        store.grant.require(*self.scopes)
        if self.body_field and request.scope["query_string"]:  # an audience or a space there would go unheeded
            raise InputError("query: this route takes its fields in the body, and no query string")
        return store

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            if "transfer-encoding" in request.headers or int(request.headers.get("content-length", 0)) > SMALL_BODY:
                await in_thread(self._admit)(request)
            try:
                return await handle(_JsonRequest(request.scope, request.receive))
            except (RequestValidationError, HTTPException):
                await in_thread(self._admit)(request)  # a stranger is told only that they are one
                raise

        return guarded


def new_router() -> APIRouter:
    responses: dict[int | str, dict[str, Any]] = {
        status: {"model": Failure, "description": text} for status, text in _FAILURES.items()
    }
    return APIRouter(
        prefix=PREFIX,
        route_class=GuardedRoute,
        responses=responses,
        generate_unique_id_function=lambda route: route.name,
    )


def needs(*any_of: Scope) -> dict[str, Any]:
    """A route's `openapi_extra`."""
    return {"security": [{SECURITY_SCHEME: [scope]} for scope in any_of]}
