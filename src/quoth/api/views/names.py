"""Entities and vocabulary, counted only from words that the audience may hear."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple, cast

from quoth.api.views.reader import Reader
from quoth.records import TEAM, Entity, EntityKind, Listener, Word
from quoth.records.gate import Gate
from quoth.records.stored import overlaps
from quoth.storage import entities, tallies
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


class _Naming(NamedTuple):
    """Some of the messages in which an entity goes by one name."""

    first_no: int
    name: str
    spoke: bool


def listed_entities(reader: Reader, nos: Collection[int] | None = None, limit: int | None = None) -> list[Entity]:
    """The most mentioned first."""
    conn, space_id = reader.conn, reader.space.id
    namings, counts = _heard_of(reader, nos)
    if limit is not None and len(counts) > limit:
        fewest = sorted(counts.values(), reverse=True)[limit]  # one more than asked for, since the team is left out
        namings = {no: heard for no, heard in namings.items() if counts[no] >= fewest}
    speaker_ids: dict[int, list[str]] = defaultdict(list)
    for lookup, no in entities.aliases_of(conn, space_id, [no for no in namings if _spoke(namings[no])]):
        if lookup.startswith(ID_PREFIX):
            speaker_ids[no].append(lookup.removeprefix(ID_PREFIX))
    rows = (row for row in entities.load(conn, space_id, namings).values() if row.kind != TEAM)
    found = [_entity(row, namings[row.no], speaker_ids[row.no], counts[row.no]) for row in rows]
    return sorted(found, key=lambda entity: (-entity.mentions, entity.name, int(entity.id)))[:limit]


def _heard_of(reader: Reader, nos: Collection[int] | None) -> tuple[dict[int, list[_Naming]], dict[int, int]]:
    """The names under which the audience has heard of each entity, and in how many messages."""
    conn, space_id, gate = reader.conn, reader.space.id, reader.gate
    namings: dict[int, list[_Naming]] = defaultdict(list)
    counts: Counter[int] = Counter()
    for entity_no, name, messages, first_no, spoke in tallies.names(conn, space_id, gate, nos):
        namings[entity_no].append(_Naming(first_no, name, spoke))
        counts[entity_no] = messages

    # One message can hold two names of an entity, and must count once.
    of_several_names = {no for no, heard in namings.items() if len(heard) > 1}
    for entity_no, messages in tallies.mentioning(conn, space_id, gate, of_several_names):
        counts[entity_no] = messages

    single = [use for use in tallies.untallied_mentions(conn, space_id, gate, nos) if _is_audible(use, gate)]
    for use in single:
        namings[use.entity_no].append(_Naming(use.message_no, use.name, use.start == use.end))
    counts.update(entity_no for entity_no, _ in {(use.entity_no, use.message_no) for use in single})
    return {no: heard for no, heard in namings.items() if nos is None or no in nos}, counts


def _spoke(heard: list[_Naming]) -> bool:
    return any(naming.spoke for naming in heard)


def _entity(row: EntityRow, heard: list[_Naming], speaker_ids: list[str], mentions: int) -> Entity:
    names = {name_lookup(naming.name): naming.name for naming in sorted(heard)}
    name, lookup = row.name, name_lookup(row.name)
    if not row.named_by_owner and lookup not in names:
        lookup, name = next(iter(names.items()))
    names.pop(lookup, None)
    return Entity(
        id=str(row.no),
        name=name,
        kind=cast(EntityKind, row.kind),
        aliases=list(names.values()),
        speaker_ids=speaker_ids,
        mentions=mentions,
    )


def listeners(reader: Reader) -> list[Listener]:
    """For the owner only: it names people whatever they said."""
    speakers, trusted = entities.speakers(reader.conn, reader.space.id), set(reader.space.trusted)
    names = {speaker_id: speaker_id for speaker_id in trusted}
    names |= {speaker_id: entity.name for speaker_id, entity in speakers.items() if entity.kind != "ai"}
    found = [Listener(id=speaker_id, name=name, trusted=speaker_id in trusted) for speaker_id, name in names.items()]
    return sorted(found, key=lambda listener: (listener.name.casefold(), listener.id))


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
