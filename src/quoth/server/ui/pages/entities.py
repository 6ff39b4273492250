"""People, organisations and places: what has been said of each over time, and putting their names right."""

from typing import Any

from starlette.responses import Response

from quoth.errors import NotFoundError
from quoth.records import TEAM, Entity
from quoth.server.ui import links
from quoth.server.ui.pages import paging, searching
from quoth.server.ui.visit import Visit


def listed(visit: Visit) -> Response:
    words = searching.words_of(visit)
    found = visit.space.entities(limit=None if words else paging.reach(visit), audience=visit.audience)
    found = [entity for entity in found if all(word in _spelled(entity) for word in words.casefold().split())]
    return visit.show("entities", words=words, paged=paging.by_offset(visit, found))


def timeline(visit: Visit) -> Response:
    """A place or a company is seldom a memory's subject, so its timeline is of the memories that name it."""
    everyone, words = visit.space.entities(audience=visit.audience), searching.words_of(visit)
    found = (
        [_with_id(everyone, visit.required("id"))] if visit.param("id") else _called(everyone, visit.required("name"))
    )
    if len(found) > 1:
        return visit.show("entities", words="", paged=paging.by_offset(visit, found))
    entity = found[0] if found else None
    name = entity.name if entity else visit.required("name")
    theirs: dict[str, Any] = {"entity": entity.id} if entity else {"subject": TEAM} if name == TEAM else {}
    is_subject = bool(theirs and visit.space.memories(status=None, limit=1, audience=visit.audience, **theirs))
    about = is_subject and not visit.param("named")
    narrowed = theirs if about else {"naming": name}
    return visit.show(
        "entity",
        entity=entity,
        name=name,
        words=words,
        paged=paging.of_memories(visit, newest_first=True, status=None, contains=words, **narrowed),
        is_subject=is_subject,
        about=about,
        others=_likeliest_first(everyone, entity) if entity and visit.may_name else [],
    )


def rename(visit: Visit) -> Response:
    if not _are_there(visit, visit.required("id")):
        return links.redirect(visit.url("entities", done="entity gone"))
    visit.space.rename_entity(visit.required("id"), visit.form.get("name", ""))
    return links.redirect(visit.url("entity", id=visit.required("id"), done="renamed"))


def confirm_merging(visit: Visit) -> Response:
    everyone = visit.space.entities(audience=visit.audience)
    entity, into = (_with_id(everyone, visit.required(name)) for name in ("id", "into"))
    return visit.show("merge", entity=entity, into=into)


def merge(visit: Visit) -> Response:
    entity_id, into = visit.required("id"), visit.required("into")
    if not _are_there(visit, entity_id, into):
        return links.redirect(visit.url("entities", done="entity gone"))
    visit.space.merge_entities(entity_id, into)
    return links.redirect(visit.url("entity", id=into, done="merged"))


def _are_there(visit: Visit, *ids: str) -> bool:
    """Asked first, since a write would take the id of one that is gone for a speaker id or a name."""
    return {entity.id for entity in visit.space.entities(audience=visit.audience)}.issuperset(ids)


def _with_id(everyone: list[Entity], entity_id: str) -> Entity:
    if found := next((entity for entity in everyone if entity.id == entity_id), None):
        return found
    raise NotFoundError("there is no such entity; it may have been merged into another")


def _called(everyone: list[Entity], name: str) -> list[Entity]:
    return [entity for entity in everyone if name.casefold() in map(str.casefold, (entity.name, *entity.aliases))]


def _spelled(entity: Entity) -> str:
    return " ".join((entity.name, *entity.aliases)).casefold()


def _likeliest_first(everyone: list[Entity], entity: Entity) -> list[Entity]:
    """Those that it could be merged into. One person split in two mostly shares a word of the name."""
    own_words = set(_spelled(entity).split())

    def unlikeness(other: Entity) -> tuple[bool, bool, str]:
        return own_words.isdisjoint(_spelled(other).split()), other.kind != entity.kind, other.name.casefold()

    return sorted((other for other in everyone if other.id != entity.id), key=unlikeness)
