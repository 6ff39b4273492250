"""What belongs to the token's org as a whole: its spaces, jobs, upkeep and tokens."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from typing import Annotated, Any

from fastapi import Query
from fastapi.responses import StreamingResponse

from quoth.access.store import GrantedStore
from quoth.records import Erasure, Job, StoreStatus, UpkeepReport, WorkReport
from quoth.server import shapes
from quoth.server.paging import page
from quoth.server.routing import needs, new_router
from quoth.tokens import ADMIN, READ, WRITE, Grant, NewToken, Token
from quoth.wire import Page, SpaceName

JSON_LINES = "application/x-ndjson"
LINES_PER_CHUNK = 200
router = new_router("org")


@router.get("/spaces", openapi_extra=needs(READ))
def list_spaces(store: GrantedStore, asked: Annotated[shapes.Paged, Query()]) -> Page[SpaceName]:
    names = [SpaceName(space.org, space.name) for space in store.spaces(org=asked.org)]
    return page(names, lambda each: each.name, asked.cursor, asked.limit)


@router.get("/status", openapi_extra=needs(READ))
def get_status(store: GrantedStore, asked: Annotated[shapes.OrgOrSpace, Query()]) -> StoreStatus:
    return store.status(**dict(asked))


@router.get("/jobs/{id}", openapi_extra=needs(READ, WRITE))
def get_job(store: GrantedStore, id: int, asked: Annotated[shapes.InOrg, Query()]) -> Job:
    """How the job that a receipt names is faring."""
    return store.job(id, org=asked.org)


@router.get("/failures", openapi_extra=needs(READ))
def list_failures(store: GrantedStore, asked: Annotated[shapes.Paged, Query()]) -> Page[Job]:
    """The dead jobs, those with the fewest attempts first."""
    return page(store.failures(org=asked.org), lambda job: job.id, asked.cursor, asked.limit)


@router.post("/replay", openapi_extra=needs(ADMIN))
def replay(store: GrantedStore, body: shapes.Replay) -> WorkReport:
    """Queue dead jobs again."""
    return store.replay(**dict(body))


@router.post("/work", openapi_extra=needs(ADMIN))
def work(store: GrantedStore) -> WorkReport:
    """Run the org's jobs that are due, and answer when they are done."""
    return store.work()


@router.post("/maintain", openapi_extra=needs(ADMIN))
def maintain(store: GrantedStore, body: shapes.Maintain) -> UpkeepReport:
    """Upkeep: decay, archive what has faded, consolidate, and apply the retention period."""
    return store.maintain(**dict(body))


@router.post("/org/forget", openapi_extra=needs(ADMIN))
def forget_speaker(store: GrantedStore, body: shapes.ForgetSpeaker) -> Erasure:
    """Erase a speaker from every space of the org."""
    return store.forget(**dict(body))


@router.get(
    "/org/export",
    response_class=StreamingResponse,
    status_code=200,
    responses={200: {"content": {JSON_LINES: {}}}},
    openapi_extra=needs(ADMIN),
)
def export_org(store: GrantedStore, asked: Annotated[shapes.OrgOrSpace, Query()]) -> StreamingResponse:
    """One snapshot, a JSON record a line, for `quoth import`. The last record counts the others."""
    records = store.export(**dict(asked))
    first = next(records)  # so that an outage shows before the status line is sent
    return StreamingResponse(_chunks(chain([first], records)), media_type=JSON_LINES)


def _chunks(records: Iterator[dict[str, Any]]) -> Iterator[str]:
    while chunk := list(islice(records, LINES_PER_CHUNK)):
        yield "".join(json.dumps(record) + "\n" for record in chunk)


@router.get("/token", openapi_extra=needs(READ, WRITE))
def get_own_token(store: GrantedStore) -> Grant:
    """What the request's own token allows."""
    return store.grant


@router.post("/tokens", status_code=201, openapi_extra=needs(ADMIN))
def create_token(store: GrantedStore, body: shapes.CreateToken) -> NewToken:
    """Another token of the same org. Its secret is shown only this once."""
    return store.create_token(**dict(body))


@router.get("/tokens", openapi_extra=needs(ADMIN))
def list_tokens(store: GrantedStore, asked: Annotated[shapes.Paged, Query()]) -> Page[Token]:
    return page(store.tokens(org=asked.org), lambda token: token.id, asked.cursor, asked.limit)


@router.delete("/tokens/{id}", openapi_extra=needs(ADMIN))
def revoke_token(store: GrantedStore, id: str, asked: Annotated[shapes.InOrg, Query()]) -> Token:
    return store.revoke_token(id, org=asked.org)
