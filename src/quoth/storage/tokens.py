"""The service's tokens, by the digests of their secrets."""

from typing import Any

from sqlalchemy import Connection, Row, bindparam, insert, select, update

from quoth.records.times import micros, moment_at, now_micros
from quoth.records.tokens import Token
from quoth.storage.queries import first
from quoth.storage.schema.service import tokens

_GRANTED = ("id", "name", "org", "scopes", "spaces", "listener")
_BY_ID = select(tokens).where(tokens.c.id == bindparam("token"))


def _token(row: Row[Any]) -> Token:
    return Token(
        **{name: getattr(row, name) for name in _GRANTED},
        created_at=moment_at(row.created_at),
        revoked_at=None if row.revoked_at is None else moment_at(row.revoked_at),
    )


def add(conn: Connection, token: Token, digest: bytes) -> None:
    row = {name: getattr(token, name) for name in _GRANTED}
    conn.execute(insert(tokens), row | {"digest": digest, "created_at": micros(token.created_at)})


def find(conn: Connection, token_id: str) -> tuple[Token, bytes] | None:
    """The token with its digest."""
    row = first(conn, _BY_ID, {"token": token_id})
    return (_token(row), row.digest) if row else None


def listed(conn: Connection, org: str | None) -> list[Token]:
    query = select(tokens).order_by(tokens.c.created_at, tokens.c.id)
    return [_token(row) for row in conn.execute(query if org is None else query.where(tokens.c.org == org))]


def revoke(conn: Connection, token_id: str) -> None:
    live = update(tokens).where(tokens.c.id == token_id, tokens.c.revoked_at.is_(None))
    conn.execute(live.values(revoked_at=now_micros()))
