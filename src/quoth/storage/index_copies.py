"""A space's search index as it stood at one revision. A copy can always be dropped, and is never exported."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import IO

from sqlalchemy import Connection, Integer, bindparam, column, delete, insert, select

from quoth.storage.prepared import open_blob
from quoth.storage.queries import first, in_space, run
from quoth.storage.schema.log import index_copies

_OWN = (in_space(index_copies), index_copies.c.layout == bindparam("layout"))
_DATA, _REVISION = select(index_copies.c.data).where(*_OWN), select(index_copies.c.revision).where(*_OWN)
_ROWID = select(column("rowid", Integer)).select_from(index_copies).where(*_OWN)
_DROP = delete(index_copies).where(in_space(index_copies))


@contextmanager
def opened(conn: Connection, space_id: int, layout: int) -> Iterator[IO[bytes] | None]:
    """The copy as a file, if there is one. To select it, SQLite would put all of it in memory twice."""
    own = {"space": space_id, "layout": layout}
    if conn.dialect.name != "sqlite":
        row = first(conn, _DATA, own)
        yield BytesIO(row.data) if row else None
    elif row := first(conn, _ROWID, own):
        with open_blob(conn, index_copies.c.data, row.rowid) as file:
            yield file
    else:
        yield None


def revision(conn: Connection, space_id: int, layout: int) -> int:
    row = first(conn, _REVISION, {"space": space_id, "layout": layout})
    return row.revision if row else 0


def put(conn: Connection, space_id: int, layout: int, revision: int, data: bytes) -> None:
    drop(conn, space_id)
    conn.execute(insert(index_copies), {"space_id": space_id, "layout": layout, "revision": revision, "data": data})


def drop(conn: Connection, space_id: int) -> None:
    """Whatever takes words out of a space must call this, since their terms and vectors are in the copy."""
    run(conn, _DROP, {"space": space_id})
