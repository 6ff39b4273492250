"""Messages and their sessions."""

from typing import Annotated

from fastapi import Query

from quoth.access.store import GrantedStore
from quoth.records import Brief, Memory, Message, Receipt, Session
from quoth.server import shapes
from quoth.server.paging import fetched_page, page
from quoth.server.routing import needs, new_router
from quoth.tokens import READ, WRITE
from quoth.wire import Page

router = new_router("messages")


@router.post("/messages", status_code=202, openapi_extra=needs(WRITE))
def add(store: GrantedStore, body: shapes.Add) -> Receipt:
    """Store messages. The answer comes after they and their job are committed."""
    return body.of(store).add(**body.options())


@router.get("/messages", openapi_extra=needs(READ))
def list_messages(store: GrantedStore, asked: Annotated[shapes.ListMessages, Query()]) -> Page[Message]:
    """Oldest first."""

    def fetch(offset: int, limit: int | None) -> list[Message]:
        return asked.of(store).messages(asked.session, offset=offset, limit=limit, audience=asked.audience)

    return fetched_page(fetch, lambda message: (message.session, message.id), asked.cursor, asked.limit, asked.offset)


@router.get("/sessions", openapi_extra=needs(READ))
def list_sessions(store: GrantedStore, asked: Annotated[shapes.HeardPage, Query()]) -> Page[Session]:
    """The latest first."""
    return page(asked.of(store).sessions(audience=asked.audience), lambda each: each.id, asked.cursor, asked.limit)


@router.post("/sessions/end", status_code=202, openapi_extra=needs(WRITE))
def end_session(store: GrantedStore, body: shapes.End) -> Receipt:
    """Complete a session: extract what is pending, and take the minutes of a meeting or team chat."""
    return body.of(store).end(**body.options())


@router.post("/sessions/extract", openapi_extra=needs(WRITE))
def extract_session(store: GrantedStore, body: shapes.ExtractSession) -> Receipt:
    """The batch task: extract a completed session, and answer when it is done."""
    return store.extract_session(**body.options())


@router.get("/sessions/brief", openapi_extra=needs(READ))
def get_brief(store: GrantedStore, asked: Annotated[shapes.OfSession, Query()]) -> Brief:
    """A session's decisions, action items, unresolved topics and next questions."""
    return asked.of(store).brief(**asked.options())


@router.get("/sessions/digest", openapi_extra=needs(READ))
def get_digest(store: GrantedStore, asked: Annotated[shapes.OfSession, Query()]) -> list[Memory]:
    """A session's most important memories."""
    return asked.of(store).digest(**asked.options())
