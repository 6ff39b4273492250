"""Circles: the sets of people who heard something, each known by a number.

A session gets a new circle whenever someone joins it. So that storage stays linear in its speakers, a large circle
lists only its newcomers, and links to the circle that it grew from. The link is a row of `circle_members` too: its
`member` is the older circle's number, and its `circle` is the newer one's, negated.
"""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from sqlalchemy import BigInteger, Connection, Select, Text, cast, literal_column, select

from quoth.storage.queries import among, in_space, rows_for
from quoth.storage.schema.log import circle_members, circles

LISTED_IN_FULL = 16  # members

_own, _link = circle_members, circle_members.alias("link")
_ZERO = literal_column("0", BigInteger)


def _memberships() -> Select[Any]:
    listed = select(_own.c.circle, _own.c.member).where(in_space(_own), among(_own.c.member), _own.c.circle > _ZERO)
    found = listed.cte("found", recursive=True)
    grown = select(-_link.c.circle, found.c.member).where(
        in_space(_link), _link.c.member == cast(found.c.circle, Text), _link.c.circle < _ZERO
    )
    return select(found.union_all(grown))


def _members() -> Select[Any]:
    asked = select(circles.c.no.label("circle"), circles.c.no.label("part")).where(
        in_space(circles), among(circles.c.no)
    )
    parts = asked.cte("parts", recursive=True)
    older = select(parts.c.circle, cast(_link.c.member, BigInteger)).where(
        in_space(_link), _link.c.circle == -parts.c.part
    )
    parts = parts.union_all(older)
    return select(parts.c.circle, _own.c.member).where(in_space(_own), _own.c.circle == parts.c.part)


_MEMBERSHIPS, _MEMBERS = _memberships(), _members()


def link_row(older: int, newer: int) -> dict[str, Any]:
    return {"member": str(older), "circle": -newer}


def joined_by(conn: Connection, space_id: int, people: Collection[str]) -> dict[int, list[str]]:
    """The circles that hold any of these people, each with those that it holds."""
    present: dict[int, list[str]] = defaultdict(list)
    for circle, member in rows_for(conn, _MEMBERSHIPS, space_id, people):
        present[circle].append(member)
    return present


def members_of(conn: Connection, space_id: int, nos: Collection[int]) -> set[str]:
    """Those who are in every one of these circles."""
    members: dict[int, set[str]] = {no: set() for no in nos}
    for no, member in rows_for(conn, _MEMBERS, space_id, members):
        members[no].add(member)
    return set.intersection(*members.values())
