"""The list of a space's memories. Nothing here may read the whole space."""

from typing import get_args

from starlette.responses import Response

from quoth.records import CATEGORIES, Status
from quoth.server.ui import links, searches
from quoth.server.ui.pages import paging
from quoth.server.ui.visit import Visit, set_cookie

CHOICES = ("category", "status", "as_of", "order")
FILTERS = ("category", "status", "as_of", "session", "subject")


def search(visit: Visit) -> Response:
    words, handle = " ".join(visit.form.get("words", "").split()), None
    cookie = visit.request.cookies.get(searches.COOKIE, "")
    if words:
        handle, cookie = searches.keep(cookie, words)
    chosen = {name: visit.form.get(name) for name in CHOICES}
    by = visit.form.get("by") if words else None
    response = links.redirect(visit.again("memories", **chosen, search=handle, by=by, after=None, before=None))
    set_cookie(visit.request, response, searches.COOKIE, cookie, visit.root)
    return response


def memories(visit: Visit) -> Response:
    handle = visit.param("search")
    words = searches.find(visit.request.cookies.get(searches.COOKIE, ""), handle) if handle else None
    own_categories = visit.space.config().categories if visit.is_owner else []
    shared = {
        "words": words or "",
        "expired": bool(handle and not words),
        "categories": list(dict.fromkeys(filter(None, (*CATEGORIES, *own_categories, visit.param("category"))))),
        "statuses": get_args(Status),
        "max_length": searches.MAX_LENGTH,
        "filtered": any(map(visit.param, FILTERS)),
    }
    if words and visit.param("by") == "meaning":
        hits = visit.space.recall(words, k=paging.SIZE, as_of=visit.param("as_of"), audience=visit.audience)
        return visit.show("memories", hits=hits, **shared)
    filters = {name: visit.param(name) for name in FILTERS}
    filters["status"] = None if filters["status"] == "any" else filters["status"] or "active"
    paged = paging.of_memories(visit, newest_first=visit.param("order") != "oldest", contains=words, **filters)
    return visit.show("memories", hits=None, paged=paged, **shared)
