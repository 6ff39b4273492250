"""Telling whether a pooler in front of PostgreSQL keeps each client on one connection of the server's."""

import psycopg

from quoth.errors import StoreError


def require_own_session(connection: psycopg.Connection, conninfo: str) -> None:
    """Lane locks, the search path and prepared statements belong to a session, and are unsafe in a shared one.

    No pooler says what mode it is in. So a second client is given the chance to take this one's session.
    """
    own = _session_of(connection)
    if own == connection.info.backend_pid:  # a pooler gives its clients made-up ids
        return
    with psycopg.connect(conninfo, autocommit=True) as other, other.transaction():
        is_shared = _session_of(other) == own or _session_of(connection) != own
    if is_shared:
        raise StoreError("this PostgreSQL address pools by transaction; use one in session mode, or the server's own")


def _session_of(connection: psycopg.Connection) -> object:
    return connection.execute("SELECT pg_backend_pid()").fetchall()[0][0]
