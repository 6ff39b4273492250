"""The /v1 routes. Most follow from the table of operations; those written out here differ from their method.

Names travel in the query string or the body, never in the path, since they may hold any character. Content and
queries travel only in bodies.
"""

import json
from collections.abc import Callable, Iterator
from inspect import Parameter, Signature, signature
from itertools import chain, islice
from operator import attrgetter
from typing import Annotated, Any, TypeVar, get_args

from fastapi import Header, Query
from fastapi.responses import StreamingResponse

from quoth.api.access.granted_store import GrantedStore
from quoth.api.operations import OF_SPACE, OF_STORE, Operation
from quoth.errors import InputError, NotFoundError
from quoth.records import Erasure, Memory, Message, WorkReport
from quoth.records.tokens import Grant
from quoth.records.wire import IDEMPOTENCY_KEY, Failure, Page, PromptBlock, SpaceName
from quoth.server import shapes
from quoth.server.paging import fetched_page, page
from quoth.server.routing import needs, new_router

F = TypeVar("F", bound=Callable[..., Any])

JSON_LINES = "application/x-ndjson"
LINES_PER_CHUNK = 200
router = new_router()
_served: set[str] = set()


def serves(operation: Operation, route: str = "", **options: Any) -> Callable[[F], F]:
    """Makes a function the operation's own route, or with `route`, a further one that needs the same scope."""
    verb, path = (route or operation.route).split()
    if not route:
        _served.add(operation.route)
        options["name"] = operation.route_name or operation.name
    options |= {"status_code": operation.status, "openapi_extra": needs(*operation.scopes)}
    return router.api_route(path, methods=[verb], tags=[path.split("/")[1]], **options)


def _endpoint_for(operation: Operation) -> Callable[..., Any]:
    def endpoint(store: GrantedStore, asked: Any, **in_path: Any) -> Any:
        call = getattr(asked.of(store), operation.name)
        if not operation.paged_by:
            return call(**in_path, **asked.options())
        items = call(**in_path, **asked.options("cursor", "limit"))
        return page(items, attrgetter(operation.paged_by), asked.cursor, asked.limit)

    own, shape = signature(operation.method), shapes.shape_of(operation)
    given = {name: each.annotation for name, each in own.parameters.items() if f"{{{name}}}" in operation.route}
    given["asked"] = Annotated[shape, Query()] if operation.route.startswith(("GET", "DELETE")) else shape
    result = Page[get_args(own.return_annotation)[0]] if operation.paged_by else own.return_annotation  # type: ignore[misc]
    return _described(endpoint, {"store": GrantedStore, **given}, result, operation.method.__doc__)


def _described(endpoint: F, given: dict[str, Any], result: Any, doc: str | None) -> Callable[..., Any]:
    """FastAPI reads what a route takes and gives from its function's signature."""
    parameters = [Parameter(name, Parameter.KEYWORD_ONLY, annotation=kind) for name, kind in given.items()]
    vars(endpoint)["__signature__"] = Signature(parameters, return_annotation=result)
    endpoint.__doc__ = doc
    return endpoint


@serves(OF_SPACE["context"])
def context(store: GrantedStore, body: shapes.shape_of(OF_SPACE["context"])) -> PromptBlock:  # type: ignore[valid-type]
    """A dated, attributed block for a prompt. It is empty when nothing is relevant."""
    asked: shapes.Shape = body
    return PromptBlock(asked.of(store).context(**asked.options()))


@serves(
    OF_SPACE["remember"],
    responses={410: {"model": Failure, "description": "It was delivered before, and has since been forgotten."}},
)
def remember(
    store: GrantedStore, body: shapes.Remember, key: Annotated[str | None, Header(alias=IDEMPOTENCY_KEY)] = None
) -> Memory:
    """Keep one finished memory. With no evidence, it cites its caller. The same key and content change nothing."""
    if not (key or body.id):
        raise InputError(f"id: give the memory an idempotency key, as `id` or in the {IDEMPOTENCY_KEY} header")
    return body.of(store).remember(**body.options("id"), id=body.id or key)


@serves(OF_SPACE["memories"], "GET /memories")
def list_memories(store: GrantedStore, asked: Annotated[shapes.ListMemories, Query()]) -> Page[Memory]:
    """Oldest first."""
    space, limit = asked.of(store), asked.limit
    filters = asked.options("limit", "cursor")
    filters["status"] = None if asked.status == "all" else asked.status
    # A cursor names the memories on both sides of it, so that it outlasts the forgetting of the page before.
    last, _, following = (asked.cursor or "").partition("~")
    try:
        found = space.memories(**filters, after=last or None, limit=limit + 1)
    except NotFoundError:
        if not following or asked.as_of:
            raise
        first = space.get(following, audience=asked.audience)
        found = [first, *space.memories(**filters, after=following, limit=limit)]
    return Page(found[:limit], f"{found[limit - 1].id}~{found[limit].id}" if len(found) > limit else None)


@serves(OF_SPACE["memories"])
def search_memories(store: GrantedStore, body: shapes.SearchMemories) -> Page[Memory]:
    """The listing, with the filters that hold a user's words and so stay out of the URL."""
    return list_memories(store, body)


@serves(OF_SPACE["forget"], "DELETE /memories/{id}")
def forget_memory(store: GrantedStore, id: str, asked: Annotated[shapes.ForgetMemory, Query()]) -> Erasure:
    """Erase a memory and the words that it rests on, for good."""
    return asked.of(store).forget(id, **asked.options())


@serves(OF_SPACE["messages"])
def list_messages(store: GrantedStore, asked: Annotated[shapes.ListMessages, Query()]) -> Page[Message]:
    """Oldest first."""

    def fetch(offset: int, limit: int | None) -> list[Message]:
        return asked.of(store).messages(asked.session, offset=offset, limit=limit, audience=asked.audience)

    return fetched_page(fetch, lambda message: (message.session, message.id), asked.cursor, asked.limit, asked.offset)


@serves(OF_STORE["spaces"])
def list_spaces(store: GrantedStore, asked: Annotated[shapes.Paged, Query()]) -> Page[SpaceName]:
    names = [SpaceName(space.org, space.name) for space in store.spaces(org=asked.org)]
    return page(names, lambda each: each.name, asked.cursor, asked.limit)


@serves(OF_STORE["work"])
def work(store: GrantedStore) -> WorkReport:
    """Run the org's jobs that are due, and answer when they are done."""
    return store.work()


@serves(OF_STORE["export"], response_class=StreamingResponse, responses={200: {"content": {JSON_LINES: {}}}})
def export_org(store: GrantedStore, asked: Annotated[shapes.OrgOrSpace, Query()]) -> StreamingResponse:
    """One snapshot, a JSON record a line, for `quoth import`. The last record counts the others."""
    records = store.export(**dict(asked))
    first = next(records)  # so that an outage shows before the status line is sent
    return StreamingResponse(_chunks(chain([first], records)), media_type=JSON_LINES)


def _chunks(records: Iterator[dict[str, Any]]) -> Iterator[str]:
    while chunk := list(islice(records, LINES_PER_CHUNK)):
        yield "".join(json.dumps(record) + "\n" for record in chunk)


@serves(OF_STORE["ping"])
def get_own_token(store: GrantedStore) -> Grant:
    """What the request's own token allows."""
    return store.grant


for _operation in (*OF_SPACE.values(), *OF_STORE.values()):
    if _operation.route and _operation.route not in _served:
        serves(_operation)(_endpoint_for(_operation))
