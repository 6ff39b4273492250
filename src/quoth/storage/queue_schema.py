"""Procrastinate's tables. It ships migrations as SQL files, and leaves it to us to note which have run."""

from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import Connection, inspect

from quoth.storage import facts

# The last of Procrastinate 3.10, with which every store that has no note was made.
UNNOTED = "03.04.00_50_post_add_retry_failed_job_procedure.sql"


def migrations() -> list[Path]:
    """In order. They are found without importing Procrastinate, which every opening of a store would pay for."""
    spec = find_spec("procrastinate")
    assert spec and spec.origin
    return sorted((Path(spec.origin).parent / "sql" / "migrations").glob("*.sql"))


def pending(conn: Connection) -> list[Path]:
    last = facts.get(conn, facts.QUEUE_MIGRATION) or UNNOTED
    return [path for path in migrations() if path.name > last]


def create(conn: Connection, schema: str) -> None:
    from procrastinate.schema import SchemaManager

    if not inspect(conn).has_table("procrastinate_jobs", schema):
        _run(conn, SchemaManager.get_schema())
        facts.put(conn, facts.QUEUE_MIGRATION, migrations()[-1].name)


def migrate_once(conn: Connection) -> bool:
    """Whether there was one to run. Each needs a commit of its own, as the next may use an enum value that it adds."""
    if not (left := pending(conn)):
        return False
    _run(conn, left[0].read_text("utf-8"))
    facts.put(conn, facts.QUEUE_MIGRATION, left[0].name)
    return True


def _run(conn: Connection, script: str) -> None:
    conn.exec_driver_sql(script.replace("%", "%%"))
