"""Entities and vocabulary, counted only from words that the audience may hear."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any, cast

from quoth.api.views.reader import Reader
from quoth.records import TEAM, Entity, EntityKind, Word
from quoth.records.gate import Gate
from quoth.records.stored import overlaps
from quoth.storage import entities
from quoth.storage.entities import ID_PREFIX, EntityRow, name_lookup


def _is_audible(use: Any, gate: Gate) -> bool:
    as_message = use.start == use.end or overlaps(use.start, use.end, use.private_spans)
    return gate.admits(use.visibility if as_message else use.base_visibility, use.circle)


def audible_names(reader: Reader, nos: Collection[int]) -> dict[int, set[str]]:
    """The look-up keys of the names under which the audience has heard of these entities."""
    names: dict[int, set[str]] = {no: set() for no in nos}
    for mention in entities.all_mentions(reader.conn, reader.space.id, nos):
        if _is_audible(mention, reader.gate):
            names[mention.entity_no].add(name_lookup(mention.name))
    return names


def listed_entities(reader: Reader, nos: Collection[int] | None = None) -> list[Entity]:
    """The most mentioned first."""
    conn, space_id = reader.conn, reader.space.id
    heard: dict[int, list[Any]] = defaultdict(list)
    for mention in entities.all_mentions(conn, space_id, nos):
        if _is_audible(mention, reader.gate):
            heard[mention.entity_no].append(mention)
    speaker_ids: dict[int, list[str]] = defaultdict(list)
    for lookup, no in entities.aliases_of(conn, space_id, heard):
        if lookup.startswith(ID_PREFIX) and any(mention.start == mention.end for mention in heard[no]):
            speaker_ids[no].append(lookup.removeprefix(ID_PREFIX))
    rows = (row for row in entities.load(conn, space_id, heard).values() if row.kind != TEAM)
    found = [_entity(row, heard[row.no], speaker_ids[row.no]) for row in rows]
    return sorted(found, key=lambda entity: (-entity.mentions, entity.name))


def _entity(row: EntityRow, heard: list[Any], speaker_ids: list[str]) -> Entity:
    names = {name_lookup(mention.name): mention.name for mention in heard}
    name = row.name if row.named_by_owner or name_lookup(row.name) in names else next(iter(names.values()))
    return Entity(
        id=str(row.no),
        name=name,
        kind=cast(EntityKind, row.kind),
        aliases=[alias for lookup, alias in names.items() if lookup != name_lookup(name)],
        speaker_ids=speaker_ids,
        mentions=len({mention.message_no for mention in heard}),
    )


def vocabulary(reader: Reader) -> list[Word]:
    """The most used first, each in its commonest spelling. A word known to be a mishearing is left out."""
    uses: dict[str, list[Any]] = defaultdict(list)
    for use in entities.all_word_uses(reader.conn, reader.space.id):
        if _is_audible(use, reader.gate):
            uses[use.word.casefold()].append(use)
    words = [
        Word(
            word=Counter(use.word for use in found).most_common(1)[0][0],
            kind=Counter(use.kind for use in found).most_common(1)[0][0],
            count=len(found),
            misheard_as=list(dict.fromkeys(wrong for use in found for wrong in use.misheard_as)),
        )
        for found in uses.values()
    ]
    misheard = {wrong.casefold() for word in words for wrong in word.misheard_as}
    kept = (word for word in words if word.misheard_as or word.word.casefold() not in misheard)
    return sorted(kept, key=lambda word: (-word.count, word.word))
