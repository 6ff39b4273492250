"""Memories: keeping, finding, changing and forgetting them."""

from typing import Annotated

from fastapi import Header, Query

from quoth.access.store import GrantedStore
from quoth.errors import InputError, NotFoundError
from quoth.records import Erasure, Hit, Memory
from quoth.server import shapes
from quoth.server.routing import needs, new_router
from quoth.tokens import READ, WRITE
from quoth.wire import IDEMPOTENCY_KEY, Failure, Page, PromptBlock

router = new_router("memories")


@router.post("/recall", openapi_extra=needs(READ))
def recall(store: GrantedStore, body: shapes.Recall) -> list[Hit]:
    """The best `k` memories and source messages."""
    return body.of(store).recall(**body.options())


@router.post("/context", openapi_extra=needs(READ))
def context(store: GrantedStore, body: shapes.Context) -> PromptBlock:
    """A dated, attributed block for a prompt. It is empty when nothing is relevant."""
    return PromptBlock(body.of(store).context(**body.options()))


@router.post(
    "/memories",
    status_code=201,
    openapi_extra=needs(WRITE),
    responses={410: {"model": Failure, "description": "It was delivered before, and has since been forgotten."}},
)
def remember(
    store: GrantedStore, body: shapes.Remember, key: Annotated[str | None, Header(alias=IDEMPOTENCY_KEY)] = None
) -> Memory:
    """Keep one finished memory. With no evidence, it cites its caller. The same key and content change nothing."""
    if not (key or body.id):
        raise InputError(f"id: give the memory an idempotency key, as `id` or in the {IDEMPOTENCY_KEY} header")
    return body.of(store).remember(**body.options("id"), id=body.id or key)


@router.get("/memories", openapi_extra=needs(READ))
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


@router.post("/memories/search", openapi_extra=needs(READ))
def search_memories(store: GrantedStore, body: shapes.SearchMemories) -> Page[Memory]:
    """The listing, with the filters that hold a user's words and so stay out of the URL."""
    return list_memories(store, body)


@router.get("/memories/{id}", openapi_extra=needs(READ))
def get_memory(store: GrantedStore, id: str, asked: Annotated[shapes.Heard, Query()]) -> Memory:
    return asked.of(store).get(id, **asked.options())


@router.get("/memories/{id}/history", openapi_extra=needs(READ))
def get_history(store: GrantedStore, id: str, asked: Annotated[shapes.Heard, Query()]) -> list[Memory]:
    """The memory with what it replaced and what replaced it, oldest first."""
    return asked.of(store).history(id, **asked.options())


@router.post("/memories/{id}/correct", openapi_extra=needs(WRITE))
def correct_memory(store: GrantedStore, id: str, body: shapes.Correct) -> Memory:
    """Supersede a memory with the right wording, which is returned."""
    return body.of(store).correct(id, **body.options())


@router.patch("/memories/{id}", openapi_extra=needs(WRITE))
def update_memory(store: GrantedStore, id: str, body: shapes.Update) -> Memory:
    """Change who may hear a memory, pin it, or set its status."""
    return body.of(store).update(id, **body.options())


@router.delete("/memories/{id}", openapi_extra=needs(WRITE))
def forget_memory(store: GrantedStore, id: str, asked: Annotated[shapes.ForgetMemory, Query()]) -> Erasure:
    """Erase a memory and the words that it rests on, for good."""
    return asked.of(store).forget(id, **asked.options())


@router.post("/forget", openapi_extra=needs(WRITE))
def forget(store: GrantedStore, body: shapes.Forget) -> Erasure:
    """Erase a memory, a session, a speaker, an app's syncs, or with `admin` the whole space, for good."""
    return body.of(store).forget(**body.options())
