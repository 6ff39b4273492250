"""The schema's version. Alembic is imported only when there is something to migrate."""

from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, insert, inspect, select

from quoth.errors import StoreError
from quoth.storage.schema import metadata

TABLE = "quoth_version"
REVISIONS = ("0001", "0002", "0003")
SAME_COLUMNS = ("0001", "0002", "0003")  # those that differ from the last only in their indexes

_version = Table(TABLE, MetaData(), Column("version_num", String(32), primary_key=True))


def is_current(conn: Connection) -> bool:
    revision = conn.execute(select(_version)).scalar()
    if revision not in REVISIONS:
        raise StoreError("this store was written by a newer release of Quoth; upgrade Quoth to open it")
    return bool(revision == REVISIONS[-1])


def is_readable(conn: Connection) -> bool:
    """Whether a store that cannot be migrated, being read-only, can be read as it is."""
    return conn.execute(select(_version)).scalar() in SAME_COLUMNS


def bring_up_to_date(conn: Connection) -> None:
    """The caller holds a lock that keeps other processes from doing the same."""
    if not inspect(conn).has_table(TABLE):
        # A test holds this to the same result as running every migration.
        metadata.create_all(conn, checkfirst=False)
        _version.create(conn)
        conn.execute(insert(_version), {"version_num": REVISIONS[-1]})
    elif not is_current(conn):
        migrate(conn)


def migrate(conn: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": conn})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")
