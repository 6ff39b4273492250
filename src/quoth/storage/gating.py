"""`Gate.admits` as a condition in SQL. A test holds the two to the same answers."""

from typing import Any

from sqlalchemy import ColumnElement, bindparam, or_

from quoth.records.gate import PRIVATE, TRUSTED, Gate


def admits(gate: Gate, visibility: ColumnElement[Any], circle: ColumnElement[Any]) -> ColumnElement[bool]:
    ways = [visibility <= gate.default]
    for rank in (TRUSTED, PRIVATE):
        if nos := [no for no, limit in gate.cleared.items() if limit == rank]:
            # The numbers are written into the statement, since there can be more of them than an engine will bind.
            is_cleared = circle.in_(bindparam(None, nos, expanding=True, literal_execute=True))
            ways.append(is_cleared & (visibility <= rank))
    return or_(*ways)
