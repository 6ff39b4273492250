"""The tasks of every session, the soonest due first."""

from datetime import datetime
from typing import Any

from starlette.responses import Response

from quoth.server.ui.pages import paging
from quoth.server.ui.visit import Visit


def listed(visit: Visit) -> Response:
    status: Any = visit.param("status") or "active"  # `tasks` checks it
    found = visit.space.tasks(status=None if status == "any" else status, audience=visit.audience)
    owner = visit.param("owner")
    return visit.show(
        "tasks",
        paged=paging.by_offset(visit, [task for task in found if owner in (None, task.owner)]),
        owners=sorted({task.owner for task in found} | ({owner} if owner else set())),
        today=datetime.now(visit.zone).date(),
    )
