"""What else a space has: app data, names, trust and settings."""

from typing import Annotated, Any

from fastapi import Query

from quoth.access.store import GrantedStore
from quoth.records import Entity, Receipt, SpaceConfig, SyncReport, Word
from quoth.server import shapes
from quoth.server.paging import page
from quoth.server.routing import needs, new_router
from quoth.tokens import ADMIN, READ, WRITE
from quoth.wire import Page

router = new_router("spaces")


@router.post("/syncs", status_code=202, openapi_extra=needs(WRITE))
def sync(store: GrantedStore, body: shapes.Sync) -> SyncReport:
    """Turn an app's data into its working memory."""
    return body.of(store).sync(**body.options())


@router.get("/working-memory", openapi_extra=needs(READ))
def get_working_memory(store: GrantedStore, asked: Annotated[shapes.Heard, Query()]) -> dict[str, str]:
    """The documents made from app syncs, by key."""
    return asked.of(store).working_memory(**asked.options())


@router.get("/entities", openapi_extra=needs(READ))
def list_entities(store: GrantedStore, asked: Annotated[shapes.HeardPage, Query()]) -> Page[Entity]:
    return page(asked.of(store).entities(audience=asked.audience), lambda each: each.id, asked.cursor, asked.limit)


@router.post("/entities/rename", status_code=204, openapi_extra=needs(WRITE))
def rename_entity(store: GrantedStore, body: shapes.RenameEntity) -> None:
    body.of(store).rename_entity(**body.options())


@router.post("/entities/merge", status_code=204, openapi_extra=needs(WRITE))
def merge_entities(store: GrantedStore, body: shapes.MergeEntities) -> None:
    body.of(store).merge_entities(**body.options())


@router.get("/vocabulary", openapi_extra=needs(READ))
def list_vocabulary(store: GrantedStore, asked: Annotated[shapes.HeardPage, Query()]) -> Page[Word]:
    return page(asked.of(store).vocabulary(audience=asked.audience), lambda each: each.word, asked.cursor, asked.limit)


@router.post("/trust", status_code=204, openapi_extra=needs(WRITE))
def trust(store: GrantedStore, body: shapes.Trust) -> None:
    """Let a listener hear `trusted` memories from conversations that they were not part of."""
    body.of(store).trust(**body.options())


@router.post("/untrust", status_code=204, openapi_extra=needs(WRITE))
def untrust(store: GrantedStore, body: shapes.Trust) -> None:
    body.of(store).untrust(**body.options())


@router.get("/config", openapi_extra=needs(READ))
def get_config(store: GrantedStore, asked: Annotated[shapes.InSpace, Query()]) -> SpaceConfig:
    return asked.of(store).config()


@router.patch("/config", openapi_extra=needs(ADMIN))
def configure(store: GrantedStore, body: shapes.Configure) -> SpaceConfig:
    return body.of(store).configure(**body.options())


@router.post("/reextract", status_code=202, openapi_extra=needs(ADMIN))
def reextract(store: GrantedStore, body: shapes.Reextract) -> Receipt:
    """Derive the memories again with the service's extractor."""
    return body.of(store).reextract(**body.options())


@router.get("/export", openapi_extra=needs(READ))
def export_space(store: GrantedStore, asked: Annotated[shapes.Heard, Query()]) -> list[dict[str, Any]]:
    """What an audience may hear. With no audience, and `admin`, the records that rebuild the space."""
    return asked.of(store).export(**asked.options())
