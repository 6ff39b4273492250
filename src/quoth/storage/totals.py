"""Counts for `status`."""

from typing import Any, get_args

from sqlalchemy import Connection, Table, func, select

from quoth.records import Status, StoreStatus
from quoth.records.times import moment_at
from quoth.storage.jobs import OPEN_STATES, within
from quoth.storage.schema.ledger import jobs, traces
from quoth.storage.schema.log import messages, spaces
from quoth.storage.schema.memory import memories

SUMMED = ("input_tokens", "output_tokens", "latency_ms", "kept", "dropped")


def status(conn: Connection, org: str | None, space: str | None = None) -> StoreStatus:
    def rows(table: Table, *columns: Any, where: Any = True, by: Any = None) -> list[Any]:
        query = select(*columns).select_from(table).where(where).group_by(by)
        return list(conn.execute(within(query, table.c.id if table is spaces else table.c.space_id, org, space)))

    states = dict(rows(jobs, jobs.c.state, func.count(), by=jobs.c.state))
    statuses = dict(rows(memories, memories.c.status, func.count(), by=memories.c.status))
    ((oldest, paused),) = rows(
        jobs, func.min(jobs.c.created_at), func.max(jobs.c.reason), where=jobs.c.state.in_(OPEN_STATES)
    )
    (calls,) = rows(traces, func.count(), *(func.sum(traces.c[name]) for name in SUMMED))
    return StoreStatus(
        spaces=rows(spaces, func.count())[0][0],
        messages=rows(messages, func.count())[0][0],
        memories={name: statuses.get(name, 0) for name in get_args(Status)},
        jobs={"queued": sum(states.get(state, 0) for state in OPEN_STATES)}
        | {state: states.get(state, 0) for state in ("ok", "skipped", "dead")},
        oldest_queued_at=oldest and moment_at(oldest),
        paused=paused,
        calls={name: int(total or 0) for name, total in zip(("calls", *SUMMED), calls, strict=True)},
    )
