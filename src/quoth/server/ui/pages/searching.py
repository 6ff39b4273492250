"""The search boxes, of the memories, of the entities and of one entity."""

from starlette.responses import Response

from quoth.server.ui import links, searches
from quoth.server.ui.visit import Visit, set_cookie

CHOICES = ("category", "status", "as_of", "order", "by")
SEARCHED = ("memories", "entities", "entity")


def search(visit: Visit) -> Response:
    words, handle = " ".join(visit.form.get("words", "").split()), None
    cookie = visit.request.cookies.get(searches.COOKIE, "")
    if words:
        handle, cookie = searches.keep(cookie, words)
    page = visit.required("to") if visit.param("to") in SEARCHED else "memories"
    chosen = {name: visit.form.get(name) for name in CHOICES}
    from_the_start = dict.fromkeys(("to", "after", "before", "from"))
    response = links.redirect(visit.again(page, **chosen, **from_the_start, search=handle))
    set_cookie(visit.request, response, searches.COOKIE, cookie, visit.root)
    return response


def words_of(visit: Visit) -> str:
    """Empty if there is no search, or if it is no longer in this browser."""
    handle = visit.param("search")
    return (handle and searches.find(visit.request.cookies.get(searches.COOKIE, ""), handle)) or ""
