"""The page as an ASGI application. Every request passes the same checks here before a page sees it."""

import logging
from collections.abc import Awaitable, Callable
from datetime import tzinfo
from pathlib import Path

from starlette.applications import Starlette
from starlette.datastructures import ImmutableMultiDict, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route, request_response
from starlette.staticfiles import StaticFiles
from starlette.types import Message, Receive, Scope, Send

from quoth.api.space import Space
from quoth.api.store import Store
from quoth.errors import AccessError, QuothError, StoreError
from quoth.records.wire import KINDS
from quoth.server.threads import in_thread
from quoth.server.ui import guards, links, rendering, searches
from quoth.server.ui.pages import (
    backlog,
    changing,
    entities,
    forgetting,
    listing,
    memory,
    profile,
    prompt,
    searching,
    sessions,
    spaces,
    tasks,
)
from quoth.server.ui.sign_in import SignIn, TokenSignIn
from quoth.server.ui.visit import Visit, root_of, set_cookie
from quoth.settings import zone

ROOT = "/ui"
COOKIE = "quoth_signed_in"
MAX_FIELDS = 1000  # a box for each memory of a long profile
log = logging.getLogger("quoth.server")

Handler = Callable[[Visit], Response]
Endpoint = Callable[[Request], Awaitable[Response]]

VIEWS: dict[str, Handler] = {
    links.HOME: spaces.choose,
    "memories": listing.memories,
    "memory": memory.show,
    "forget": forgetting.preview,
    "profile": profile.show,
    "tasks": tasks.listed,
    "sessions": sessions.listed,
    "session": sessions.show,
    "entities": entities.listed,
    "entity": entities.timeline,
    "merge": entities.confirm_merging,
    "prompt": prompt.show,
    "backlog": backlog.show,
}
ACTIONS: dict[str, Handler] = {
    "listen": spaces.listen_as,
    "search": searching.search,
    "correct": memory.correct,
    "update": changing.update,
    "undo": changing.undo,
    "preview": forgetting.to_preview,
    "forget": forgetting.forget,
    "rename": entities.rename,
    "merge": entities.merge,
    "prompt": prompt.show,
    "replay": backlog.replay,
    "work": backlog.work,
}
_FOREIGN_HOST = "This page does not answer to that host name. For `quoth serve`, list the name in QUOTH_UI_HOSTS.\n"


def mount_page(app: Starlette, store: Store) -> None:
    """Put the page under /ui, behind a login by token."""

    async def to_first_page(request: Request) -> Response:
        return links.redirect(f"{root_of(request)}{ROOT}/")

    app.routes.extend([Route(ROOT, to_first_page), Mount(ROOT, Page(TokenSignIn(store, guards.listed_hosts())))])


class Page:
    def __init__(self, sign_in: SignIn) -> None:
        self._sign_in = sign_in
        routes = [
            *(Route(f"/{page}", self._signed_in(page, view)) for page, view in VIEWS.items()),
            *(Route(f"/{page}", self._signed_in(page, act), methods=["POST"]) for page, act in ACTIONS.items()),
            Route("/leave", self._signed_in("leave", _leave), methods=["POST"]),
            Route("/enter", self._enter, methods=["POST" if sign_in.takes_tokens else "GET"]),
            Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        ]
        self._app = Starlette(
            routes=routes, exception_handlers=dict.fromkeys((QuothError, HTTPException, 500), _failed)
        )
        self._app.router.redirect_slashes = False
        self._app.router.default = request_response(self._signed_in("nowhere", _no_such_page))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(guards.HEADERS)
            await send(message)

        if self._sign_in.answers_to(guards.host_of(Request(scope))):
            await self._app(scope, receive, with_headers)
        else:
            await PlainTextResponse(_FOREIGN_HOST, 400)(scope, receive, with_headers)

    def _signed_in(self, page: str, handle: Handler) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            form, credential = await _posted(request), request.cookies.get(COOKIE, "")
            try:
                store, grant = await in_thread(self._sign_in.admit)(credential)
            except AccessError as error:
                return self._ask_to_sign_in(request, page, str(error) if credential else None)
            request.state.grant = grant  # for the log and the metrics
            request.state.visit = Visit(request, page, store, grant, form, guards.form_key(credential), self._zone_of)
            if request.method == "POST":
                guards.require_form_key(credential, form.get("form_key", ""))
            return await in_thread(handle)(request.state.visit)

        return endpoint

    def _zone_of(self, space: Space) -> tzinfo:
        """A listener's token may not read a space's settings, and must still see the times that the owner sees."""
        return zone(self._sign_in.store.space(space.name, org=space.org).config().timezone)

    async def _enter(self, request: Request) -> Response:
        params, form = request.query_params, await _posted(request)
        secret = form.get("token", "") if self._sign_in.takes_tokens else params.get("key", "")
        try:
            credential, root = await in_thread(self._sign_in.enter)(secret.strip(), root_of(request))
        except AccessError as error:
            return self._ask_to_sign_in(request, params.get("to", links.HOME), str(error))
        response = links.onward(root, params)
        set_cookie(request, response, COOKIE, credential, root)
        return response

    def _ask_to_sign_in(self, request: Request, page: str, problem: str | None) -> Response:
        root = root_of(request)
        action = links.link(root, "enter", {**request.query_params, "to": page}) if self._sign_in.takes_tokens else None
        return rendering.render("sign_in", 401, visit=None, root=root, action=action, problem=problem)


async def _posted(request: Request) -> ImmutableMultiDict[str, str]:
    if request.method != "POST":
        return ImmutableMultiDict()
    guards.require_same_origin(request)
    async with request.form(max_files=0, max_fields=MAX_FIELDS) as form:
        return ImmutableMultiDict([(name, value) for name, value in form.multi_items() if isinstance(value, str)])


def _no_such_page(visit: Visit) -> Response:
    raise HTTPException(404)


def _leave(visit: Visit) -> Response:
    response = links.redirect(links.link(visit.root, links.HOME, {}))
    for name in (COOKIE, searches.COOKIE):
        set_cookie(visit.request, response, name, "", visit.root)
    return response


async def _failed(request: Request, error: Exception) -> Response:
    status, message = 500, "something went wrong on our side; the server's log says where"
    if isinstance(error, HTTPException):
        status, message = error.status_code, "there is no such page" if error.status_code == 404 else error.detail
    elif isinstance(error, QuothError):
        status, message = next(kind.status for kind in KINDS if isinstance(error, kind.error)), str(error)
    if isinstance(error, StoreError):  # its own message names the database's file or host
        log.warning("%s", error)
        message = "the store is busy or cannot be used; the server's log says why"
    visit = getattr(request.state, "visit", None)
    shown = {"visit": visit, "root": root_of(request), "status": status, "message": message}
    return await in_thread(rendering.render)("error", status, **shown)  # "View as" reads the store
