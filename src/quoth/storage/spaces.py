"""Spaces, and the gate that an audience meets in one."""

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, insert, select, update

from quoth.records.clean import clean
from quoth.records.gate import OWNER, Gate
from quoth.storage import circles
from quoth.storage.queries import first, run
from quoth.storage.schema.log import spaces

_NAMED = select(spaces).where(spaces.c.org == bindparam("org"), spaces.c.name == bindparam("name"))
_BY_ID = select(spaces).where(spaces.c.id == bindparam("space"))
_LOCK_NAMED, _LOCK_BY_ID = _NAMED.with_for_update(), _BY_ID.with_for_update()
_UPDATE = update(spaces).where(spaces.c.id == bindparam("space"))

# The versions of the code that makes search terms and look-up handles. Raise one, and every space's are made again.
DERIVED_BY = {"terms": 1, "handles": 3}
MADE_BY = "made_by"  # where a space's config records the versions that made its own; the first release recorded none


@dataclass(slots=True)
class SpaceRow:
    id: int
    org: str
    name: str
    secret: bytes
    counter: int
    epoch: int
    config: dict[str, Any]
    trusted: list[str]
    defaults: dict[str, list[list[int]]]
    renamed: dict[str, str]

    def stale_parts(self) -> set[str]:
        made_by = self.config.get(MADE_BY, {})
        return {part for part, version in DERIVED_BY.items() if self.id and made_by.get(part, 1) != version}

    def digest(self, *parts: object) -> bytes:
        """A digest that only this space can reproduce."""
        return hashlib.blake2b(ascii(parts).encode(), key=self.secret, digest_size=16).digest()


def find(conn: Connection, org: str, name: str, *, lock: bool = False) -> SpaceRow | None:
    row = first(conn, _LOCK_NAMED if lock else _NAMED, {"org": org, "name": name})
    return SpaceRow(*row) if row else None


def find_or_blank(conn: Connection, org: str, name: str) -> SpaceRow:
    """A space that was never written to reads as an empty one. No row has its id of 0."""
    return find(conn, org, name) or SpaceRow(0, org, name, b"", 0, 0, {}, [], {}, {})


def get(conn: Connection, space_id: int, *, lock: bool = False) -> SpaceRow:
    return SpaceRow(*first(conn, _LOCK_BY_ID if lock else _BY_ID, {"space": space_id}))


def listed(conn: Connection, org: str | None = None) -> list[SpaceRow]:
    query = select(spaces).order_by(spaces.c.org, spaces.c.name)
    return [SpaceRow(*row) for row in conn.execute(query if org is None else query.where(spaces.c.org == clean(org)))]


def create(conn: Connection, org: str, name: str) -> None:
    empty = {"counter": 0, "epoch": 0, "config": {MADE_BY: DERIVED_BY}, "trusted": [], "defaults": {}, "renamed": {}}
    conn.execute(insert(spaces), {"org": org, "name": name, "secret": secrets.token_bytes(32), **empty})


def save(conn: Connection, space: SpaceRow, *columns: str) -> None:
    run(conn, _UPDATE, {"space": space.id, **{column: getattr(space, column) for column in columns}})


def gate_for(conn: Connection, space: SpaceRow, audience: Collection[str] | None) -> Gate:
    if audience is None:
        return OWNER
    return Gate.for_audience(audience, space.trusted, circles.joined_by(conn, space.id, audience))
