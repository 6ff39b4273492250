"""The jobs that wait and those that failed."""

from starlette.responses import Response

from quoth.errors import AccessError
from quoth.records import WorkReport
from quoth.server.ui import links
from quoth.server.ui.pages import paging
from quoth.server.ui.visit import Visit


def show(visit: Visit) -> Response:
    if not visit.is_owner:
        raise AccessError("the backlog is the owner's, and no part of what a listener hears")
    space = visit.space
    status = visit.store.status(org=space.org, space=space.name)
    failures = [job for job in visit.store.failures(org=space.org) if job.space == space.name]
    return visit.show("backlog", status=status, paged=paging.by_offset(visit, failures))


def replay(visit: Visit) -> Response:
    job = visit.number("job") if visit.param("job") else None
    return _report(visit, visit.store.replay(job, org=visit.space.org, space=visit.space.name))


def work(visit: Visit) -> Response:
    return _report(visit, visit.store.work())


def _report(visit: Visit, report: WorkReport) -> Response:
    done = "failed" if report.dead else "paused" if report.paused else "ran" if report.ok or report.skipped else "idle"
    return links.redirect(visit.url("backlog", done=done))
