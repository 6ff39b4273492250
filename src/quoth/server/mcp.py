"""The MCP tools at /mcp, behind the service's tokens."""

from typing import Any

from fastapi import FastAPI
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.requests import Request
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from quoth.agents import mcp_tools
from quoth.api.access.granted_store import GrantedStore
from quoth.api.space import Space
from quoth.api.store import Store
from quoth.errors import InputError, QuothError
from quoth.records.wire import MAX_BODY, Problem
from quoth.server.auth import authenticate
from quoth.server.failures import failure, response_for
from quoth.server.ui.guards import is_own_origin, listed_hosts

PATH = "/mcp"
_FOREIGN_ORIGIN = Problem(code="forbidden", message="that origin's host is not listed in QUOTH_UI_HOSTS")


def mount(app: FastAPI) -> None:
    """It keeps no sessions, so each call shows its own token, and any replica can answer it."""
    server = mcp_tools.create_server(_seat_of)
    server.streamable_http_app(
        json_response=True,
        stateless_http=True,
        max_request_body_size=MAX_BODY,
        # The SDK's check needs every host name of the service. `_Endpoint` checks the origin alone.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    app.state.lifespans.append(server.session_manager.run)
    app.router.routes.append(Route(PATH, _Endpoint(app.state.store, server.session_manager), methods=["POST"]))


class _Endpoint:
    def __init__(self, store: Store, sessions: StreamableHTTPSessionManager) -> None:
        self._store, self._sessions = store, sessions
        self._hosts = listed_hosts()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        origin = request.headers.get("origin")  # only a browser sends one
        if origin is not None and not is_own_origin(origin, self._hosts):
            await failure(403, _FOREIGN_ORIGIN)(scope, receive, send)
            return
        try:
            space = _space(await authenticate(self._store, request), request.query_params.get("space"))
            request.state.seat = mcp_tools.Seat(space)
        except QuothError as error:
            await response_for(error)(scope, receive, send)
        else:
            await self._sessions.handle_request(scope, receive, send)


def _space(store: GrantedStore, named: str | None) -> Space:
    """The one in the URL that the client was configured with, or else the token's only one."""
    own = store.grant.spaces or ["default"]
    if named is None and len(own) > 1:
        raise InputError(f"space: this token has several, so name one as {PATH}?space=NAME")
    return store.space(own[0] if named is None else named)


def _seat_of(request: mcp_tools.Request) -> mcp_tools.Seat:
    http: Any = request.request_context.request
    seat: mcp_tools.Seat = http.state.seat
    return seat
