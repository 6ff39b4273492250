"""Entities with their aliases and mentions, and the uses of vocabulary words."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, delete, exists, insert, select, update

from quoth.storage.database import Transaction
from quoth.storage.queries import among, in_space, rows_for, run_for, run_many
from quoth.storage.schema.log import messages
from quoth.storage.schema.memory import aliases, entities, mentions, statements, word_uses

NAME_PREFIX, ID_PREFIX = "name:", "id:"


@dataclass(slots=True)
class EntityRow:
    no: int
    name: str
    kind: str
    named_by_owner: bool = False


class MentionRow(NamedTuple):
    message_no: int
    entity_no: int
    name: str
    start: int
    end: int


class WordRow(NamedTuple):
    message_no: int
    word: str
    kind: str
    misheard_as: list[str]
    start: int
    end: int


_ENTITIES = select(*list(entities.c)[1:]).where(in_space(entities))
_NUMBERED = _ENTITIES.where(among(entities.c.no))
_ALIASES = select(aliases.c.lookup, aliases.c.entity_no).where(in_space(aliases))
_CALLED = _ALIASES.where(among(aliases.c.lookup))
_ALIASES_OF = _ALIASES.where(among(aliases.c.entity_no))
_MENTIONS = select(*list(mentions.c)[1:]).where(in_space(mentions))
_MENTIONS_IN = _MENTIONS.where(among(mentions.c.message_no))
_MENTIONS_OF = _MENTIONS.where(among(mentions.c.entity_no))
_WORDS_IN = select(*list(word_uses.c)[1:]).where(in_space(word_uses), among(word_uses.c.message_no))
_INSERTS = {table: insert(table) for table in (entities, aliases, mentions, word_uses)}
_CLEARS = [delete(table).where(in_space(table), among(table.c.message_no)) for table in (mentions, word_uses)]


def name_lookup(name: str) -> str:
    return NAME_PREFIX + " ".join(name.casefold().replace("’", "'").split())


def padded(name: str) -> str:
    """A name as it is looked up, with a space on either side of each word."""
    return f" {name_lookup(name).removeprefix(NAME_PREFIX)} "


def _insert(tx: Transaction, table: Table, rows: Iterable[dict[str, Any]]) -> None:
    run_many(tx.conn, _INSERTS[table], [{"space_id": tx.space.id, **row} for row in rows])


def load(conn: Connection, space_id: int, nos: Collection[int]) -> dict[int, EntityRow]:
    return {row.no: EntityRow(*row) for row in rows_for(conn, _NUMBERED, space_id, nos)}


def called(conn: Connection, space_id: int, lookups: Collection[str]) -> list[tuple[str, int]]:
    return sorted((lookup, no) for lookup, no in rows_for(conn, _CALLED, space_id, lookups))


def with_words(conn: Connection, space_id: int, words: str) -> set[int]:
    """The entities that have these whole words in one of their names."""
    wanted = padded(words)
    query = _ALIASES.where(aliases.c.lookup.contains(wanted.strip(), autoescape=True))
    rows = conn.execute(query, {"space": space_id})
    names = ((lookup.removeprefix(NAME_PREFIX), no) for lookup, no in rows if lookup.startswith(NAME_PREFIX))
    return {no for name, no in names if wanted in padded(name)}


def aliases_of(conn: Connection, space_id: int, nos: Collection[int]) -> list[tuple[str, int]]:
    return sorted((lookup, no) for lookup, no in rows_for(conn, _ALIASES_OF, space_id, nos))


def speakers(conn: Connection, space_id: int) -> dict[str, EntityRow]:
    """The entity of each speaker id."""
    found = conn.execute(_ALIASES.where(aliases.c.lookup.startswith(ID_PREFIX)), {"space": space_id}).all()
    rows = load(conn, space_id, {no for _, no in found})
    return {lookup.removeprefix(ID_PREFIX): rows[no] for lookup, no in found}


def mentions_in(conn: Connection, space_id: int, message_nos: Collection[int]) -> list[MentionRow]:
    return [MentionRow(*row) for row in rows_for(conn, _MENTIONS_IN, space_id, message_nos)]


def mentions_of(conn: Connection, space_id: int, nos: Collection[int]) -> list[MentionRow]:
    """In the order of their messages."""
    return sorted(MentionRow(*row) for row in rows_for(conn, _MENTIONS_OF, space_id, nos))


def words_in(conn: Connection, space_id: int, message_nos: Collection[int]) -> list[WordRow]:
    return [WordRow(*row) for row in rows_for(conn, _WORDS_IN, space_id, message_nos)]


def _with_visibility(conn: Connection, space_id: int, table: Table, *only: Any) -> Sequence[Any]:
    heard = (messages.c[name] for name in ("visibility", "base_visibility", "private_spans", "circle"))
    joined = (messages.c.space_id == table.c.space_id) & (messages.c.no == table.c.message_no)
    query = select(table, *heard).join_from(table, messages, joined).where(table.c.space_id == space_id, *only)
    return conn.execute(query.order_by(messages.c.said_at, messages.c.no)).all()


def all_mentions(conn: Connection, space_id: int, nos: Collection[int] | None = None) -> Sequence[Any]:
    """Oldest first, each with what the gate needs to know of its message."""
    return _with_visibility(conn, space_id, mentions, *([] if nos is None else [mentions.c.entity_no.in_(nos)]))


def all_word_uses(conn: Connection, space_id: int) -> Sequence[Any]:
    return _with_visibility(conn, space_id, word_uses)


def add(tx: Transaction, new: Iterable[EntityRow]) -> None:
    _insert(tx, entities, map(asdict, new))


def save(tx: Transaction, entity: EntityRow) -> None:
    tx.conn.execute(
        update(entities).where(entities.c.space_id == tx.space.id, entities.c.no == entity.no), asdict(entity)
    )


def add_aliases(tx: Transaction, new: Iterable[tuple[str, int]]) -> None:
    _insert(tx, aliases, ({"lookup": lookup, "entity_no": no} for lookup, no in new))


def remove_aliases(tx: Transaction, gone: Iterable[tuple[str, int]]) -> None:
    for lookup, no in gone:
        tx.conn.execute(delete(aliases).filter_by(space_id=tx.space.id, lookup=lookup, entity_no=no))


def replace_uses(
    tx: Transaction, message_nos: Collection[int], named: Iterable[MentionRow], used: Iterable[WordRow]
) -> None:
    """Set all the mentions and word uses of these messages."""
    for clear in _CLEARS:
        run_for(tx.conn, clear, tx.space.id, message_nos)
    _insert(tx, mentions, (row._asdict() for row in {row[:3]: row for row in named}.values()))
    _insert(tx, word_uses, (row._asdict() for row in {row[:2]: row for row in used}.values()))


def add_uses(
    tx: Transaction, message_nos: Collection[int], named: Iterable[MentionRow], used: Iterable[WordRow]
) -> None:
    held = mentions_in(tx.conn, tx.space.id, message_nos), words_in(tx.conn, tx.space.id, message_nos)
    replace_uses(tx, message_nos, [*named, *held[0]], [*used, *held[1]])


def unused(conn: Connection, space_id: int, nos: Collection[int]) -> list[int]:
    """Those that no message mentions and no statement is about."""
    mentioned = exists().where(mentions.c.space_id == entities.c.space_id, mentions.c.entity_no == entities.c.no)
    subject = exists().where(statements.c.space_id == entities.c.space_id, statements.c.subject_no == entities.c.no)
    return [row.no for row in rows_for(conn, _NUMBERED.where(~mentioned, ~subject), space_id, nos)]


def remove(tx: Transaction, nos: Collection[int]) -> None:
    for table, column in ((entities, entities.c.no), (aliases, aliases.c.entity_no), (mentions, mentions.c.entity_no)):
        run_for(tx.conn, delete(table).where(in_space(table), among(column)), tx.space.id, nos)
