"""Procrastinate's queue, which wakes a worker for each lane that has work. The ledger stays the record of the work."""

from functools import cache

import procrastinate
import psycopg
from procrastinate.exceptions import ConnectorException
from sqlalchemy import Connection, bindparam, column, literal_column, select, table
from sqlalchemy.exc import DBAPIError

from quoth.storage.queries import first

RUN_LANE = "quoth.run_lane"

_queue = table("procrastinate_jobs", column("id"), column("queueing_lock"), column("status"))
_TO_DO = select(_queue.c.queueing_lock).where(_queue.c.status == literal_column("'todo'"))
_HOLD = _TO_DO.where(_queue.c.queueing_lock == bindparam("key")).with_for_update()


@cache
def _app() -> procrastinate.App:
    """Never opened: it only writes through the connections that it is handed."""
    return procrastinate.App(connector=procrastinate.SyncPsycopgConnector())


def key_of(space_id: int, lane: int) -> str:
    return f"lane:{space_id}:{lane}"


def announce(conn: Connection, space_id: int, lane: int) -> None:
    """The caller holds the space's lock. A task that already waits for the lane is held until this commits."""
    key = key_of(space_id, lane)
    if first(conn, _HOLD, {"key": key}):
        return
    task = _app().configure_task(RUN_LANE, queueing_lock=key, connection=conn.connection.driver_connection)
    try:
        task.defer(space_id=space_id, lane=lane)
    except ConnectorException as error:
        raise DBAPIError.instance(None, None, error.__cause__ or error, psycopg.Error) from None


def announced(conn: Connection) -> set[str]:
    return set(conn.execute(_TO_DO).scalars())
