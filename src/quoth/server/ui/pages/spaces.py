"""Choosing a space, and the listener as whom to look at it."""

from starlette.responses import Response

from quoth.api.store import DEFAULT_ORG
from quoth.server.ui import links
from quoth.server.ui.pages import paging
from quoth.server.ui.visit import Visit


def choose(visit: Visit) -> Response:
    paged = paging.by_offset(visit, visit.store.spaces())
    # A count would tell a listener how much they are not hearing.
    counts = [visit.store.status(org=space.org, space=space.name) if visit.is_owner else None for space in paged.items]
    return visit.show("spaces", paged=paged, counts=counts, default_org=DEFAULT_ORG)


def listen_as(visit: Visit) -> Response:
    """Stay on the page, but start it again: a place in one view means nothing in another."""
    kept = {name: value for name, value in visit.params.items() if name not in ("after", "before", "from", "quote")}
    if kept.get("to") in ("backlog", "forget", "merge"):
        kept["to"] = "memories"
    listener = visit.form.get("typed", "").strip() or visit.form.get("as", "")
    return links.onward(visit.root, kept | {"as": listener})
