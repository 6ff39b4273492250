"""Facts about the store as a whole, such as which encoder made its vectors."""

from importlib import import_module

from sqlalchemy import Connection, delete, select

from quoth.records.times import now_micros
from quoth.storage.schema.log import store_facts

ENCODER = "encoder"
QUEUE_MIGRATION = "queue_migration"
SCRUB_DUE = "scrub_due"
UPKEPT_AT = "upkept_at"


def get(conn: Connection, name: str) -> str | None:
    return conn.execute(select(store_facts.c.value).where(store_facts.c.name == name)).scalar()


def put(conn: Connection, name: str, value: str) -> None:
    command = import_module(f"sqlalchemy.dialects.{conn.dialect.name}").insert(store_facts)
    conn.execute(
        command.values(name=name, value=value).on_conflict_do_update(index_elements=["name"], set_={"value": value})
    )


def owe_scrub(conn: Connection) -> None:
    """Recorded with an erasure, so that the next upkeep finishes the scrub if this process cannot."""
    put(conn, SCRUB_DUE, str(now_micros()))


def clear(conn: Connection, name: str, value: str | None = None) -> None:
    """With `value`, only if no one has put another since."""
    command = delete(store_facts).where(store_facts.c.name == name)
    conn.execute(command if value is None else command.where(store_facts.c.value == value))
