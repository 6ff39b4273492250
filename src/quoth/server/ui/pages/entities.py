"""People, organisations and places, and what has been said of each over time."""

from starlette.responses import Response

from quoth.api.views.subjects import AmbiguousNameError
from quoth.server.ui.pages import paging
from quoth.server.ui.visit import Visit


def listed(visit: Visit) -> Response:
    return visit.show("entities", paged=paging.by_offset(visit, visit.space.entities(audience=visit.audience)))


def timeline(visit: Visit) -> Response:
    """A place or a company is seldom a memory's subject, so its timeline is of the memories that name it."""
    name = visit.required("name")
    try:
        is_subject = bool(visit.space.memories(subject=name, status=None, limit=1, audience=visit.audience))
    except AmbiguousNameError:
        is_subject = False
    about = is_subject and not visit.param("named")
    narrowed = {"subject" if about else "contains": name}
    paged = paging.of_memories(visit, newest_first=True, status=None, **narrowed)
    return visit.show("entity", name=name, paged=paged, is_subject=is_subject, about=about)
