"""A space's search index as it stood at one revision. A copy can always be dropped, and is never exported."""

from sqlalchemy import Connection, bindparam, delete, insert, select

from quoth.storage.queries import first, in_space, run
from quoth.storage.schema.log import index_copies

_OWN = (in_space(index_copies), index_copies.c.layout == bindparam("layout"))
_DATA, _REVISION = select(index_copies.c.data).where(*_OWN), select(index_copies.c.revision).where(*_OWN)
_DROP = delete(index_copies).where(in_space(index_copies))


def data(conn: Connection, space_id: int, layout: int) -> bytes | None:
    row = first(conn, _DATA, {"space": space_id, "layout": layout})
    return row.data if row else None


def revision(conn: Connection, space_id: int, layout: int) -> int:
    row = first(conn, _REVISION, {"space": space_id, "layout": layout})
    return row.revision if row else 0


def put(conn: Connection, space_id: int, layout: int, revision: int, data: bytes) -> None:
    drop(conn, space_id)
    conn.execute(insert(index_copies), {"space_id": space_id, "layout": layout, "revision": revision, "data": data})


def drop(conn: Connection, space_id: int) -> None:
    """Whatever takes words out of a space must call this, since their terms and vectors are in the copy."""
    run(conn, _DROP, {"space": space_id})
