"""The history of app syncs, and the items of working memory."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select

from quoth.records.extraction import Vector
from quoth.records.times import now_micros
from quoth.storage.database import Transaction
from quoth.storage.queries import in_space, run_many
from quoth.storage.schema.appdata import sync_items, sync_payloads, sync_skills


@dataclass(frozen=True, slots=True)
class PayloadRow:
    no: int
    skill: str
    received_at: int
    scalars: list[Any]


@dataclass(frozen=True, slots=True)
class ItemRow:
    skill: str
    bucket: str
    position: int
    text: str
    path: str
    mentions: int
    visibility: int
    vector: "Vector | None"


_PAYLOAD = select(*sync_payloads.c[1:]).where(in_space(sync_payloads), sync_payloads.c.no == bindparam("no"))
_SKILLS = select(sync_skills).where(in_space(sync_skills))
_ITEMS = select(*sync_items.c[1:]).where(in_space(sync_items)).order_by(sync_items.c.position, sync_items.c.skill)


def add_payload(tx: Transaction, skill: str, scalars: list[Any], keep: int) -> int:
    """Store a payload, and drop all but the skill's newest `keep`."""
    no = tx.next_no()
    row = {"space_id": tx.space.id, "no": no, "skill": skill, "received_at": now_micros(), "scalars": scalars}
    tx.conn.execute(insert(sync_payloads), row)
    of_skill = (sync_payloads.c.space_id == tx.space.id, sync_payloads.c.skill == skill)
    newest = select(sync_payloads.c.no).where(*of_skill).order_by(sync_payloads.c.no.desc()).limit(keep)
    tx.conn.execute(delete(sync_payloads).where(*of_skill, sync_payloads.c.no.not_in(newest.correlate(None))))
    return no


def payload(conn: Connection, space_id: int, no: int) -> PayloadRow | None:
    row = conn.execute(_PAYLOAD, {"space": space_id, "no": no}).first()
    return PayloadRow(*row) if row else None


def skills(conn: Connection, space_id: int) -> dict[str, int]:
    """The skills that have documents, each with the number of the payload that they were made from."""
    return {row.skill: row.payload_no for row in conn.execute(_SKILLS, {"space": space_id})}


def synced_at(conn: Connection, space_id: int) -> dict[str, int]:
    return {row.skill: row.synced_at for row in conn.execute(_SKILLS, {"space": space_id})}


def items(conn: Connection, space_id: int) -> list[ItemRow]:
    """Within a bucket, the most useful first."""
    return [ItemRow(*row) for row in conn.execute(_ITEMS, {"space": space_id})]


def replace_items(tx: Transaction, source: PayloadRow, new: Sequence[ItemRow]) -> None:
    for table in (sync_items, sync_skills):
        tx.conn.execute(delete(table).where(table.c.space_id == tx.space.id, table.c.skill == source.skill))
    made = {"skill": source.skill, "payload_no": source.no, "synced_at": source.received_at}
    tx.conn.execute(insert(sync_skills), {"space_id": tx.space.id, **made})
    run_many(tx.conn, insert(sync_items), [{"space_id": tx.space.id, **asdict(item)} for item in new])


def erase(tx: Transaction, skill: str) -> bool:
    """Returns whether the skill had anything stored."""
    commands = (
        delete(table).where(table.c.space_id == tx.space.id, table.c.skill == skill)
        for table in (sync_items, sync_skills, sync_payloads)
    )
    return sum(tx.conn.execute(command).rowcount for command in commands) > 0
