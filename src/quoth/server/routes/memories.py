"""Memories: keeping, finding, changing and forgetting them."""

from typing import Annotated

from fastapi import Header, Query

from quoth.errors import InputError
from quoth.records import Erasure, Hit, Memory
from quoth.server import shapes
from quoth.server.routing import Granted, needs, new_router
from quoth.tokens import READ, WRITE
from quoth.wire import IDEMPOTENCY_KEY, Failure, Page, PromptBlock

router = new_router("memories")


@router.post("/recall", openapi_extra=needs(READ))
def recall(store: Granted, body: shapes.Recall) -> list[Hit]:
    """The best `k` memories and source messages."""
    return body.of(store).recall(**body.options())


@router.post("/context", openapi_extra=needs(READ))
def context(store: Granted, body: shapes.Context) -> PromptBlock:
    """A dated, attributed block for a prompt. It is empty when nothing is relevant."""
    return PromptBlock(body.of(store).context(**body.options()))


@router.post(
    "/memories",
    status_code=201,
    openapi_extra=needs(WRITE),
    responses={410: {"model": Failure, "description": "It was delivered before, and has since been forgotten."}},
)
def remember(
    store: Granted, body: shapes.Remember, key: Annotated[str | None, Header(alias=IDEMPOTENCY_KEY)] = None
) -> Memory:
    """Keep one finished memory. With no evidence, it cites its caller. The same key and content change nothing."""
    if not (key or body.id):
        raise InputError(f"id: give the memory an idempotency key, as `id` or in the {IDEMPOTENCY_KEY} header")
    return body.of(store).remember(**body.options("id"), id=body.id or key)


@router.get("/memories", openapi_extra=needs(READ))
def list_memories(store: Granted, asked: Annotated[shapes.ListMemories, Query()]) -> Page[Memory]:
    """Oldest first."""
    filters = asked.options("status", "limit", "cursor")
    status = None if asked.status == "all" else asked.status
    found = asked.of(store).memories(**filters, status=status, after=asked.cursor, limit=asked.limit + 1)
    return Page(found[: asked.limit], found[asked.limit - 1].id if len(found) > asked.limit else None)


@router.post("/memories/search", openapi_extra=needs(READ))
def search_memories(store: Granted, body: shapes.SearchMemories) -> Page[Memory]:
    """The listing, with the filters that hold a user's words and so stay out of the URL."""
    return list_memories(store, body)


@router.get("/memories/{id}", openapi_extra=needs(READ))
def get_memory(store: Granted, id: str, asked: Annotated[shapes.Heard, Query()]) -> Memory:
    return asked.of(store).get(id, **asked.options())


@router.get("/memories/{id}/history", openapi_extra=needs(READ))
def get_history(store: Granted, id: str, asked: Annotated[shapes.Heard, Query()]) -> list[Memory]:
    """The memory with what it replaced and what replaced it, oldest first."""
    return asked.of(store).history(id, **asked.options())


@router.post("/memories/{id}/correct", openapi_extra=needs(WRITE))
def correct_memory(store: Granted, id: str, body: shapes.Correct) -> Memory:
    """Supersede a memory with the right wording, which is returned."""
    return body.of(store).correct(id, **body.options())


@router.patch("/memories/{id}", openapi_extra=needs(WRITE))
def update_memory(store: Granted, id: str, body: shapes.Update) -> Memory:
    """Change who may hear a memory, pin it, or set its status."""
    return body.of(store).update(id, **body.options())


@router.delete("/memories/{id}", openapi_extra=needs(WRITE))
def forget_memory(store: Granted, id: str, asked: Annotated[shapes.Heard, Query()]) -> Erasure:
    """Erase a memory and the words that it rests on, for good."""
    return asked.of(store).forget(id, **asked.options())


@router.post("/forget", openapi_extra=needs(WRITE))
def forget(store: Granted, body: shapes.Forget) -> Erasure:
    """Erase a memory, a session, a speaker, an app's syncs, or with `admin` the whole space, for good."""
    return body.of(store).forget(**body.options())
