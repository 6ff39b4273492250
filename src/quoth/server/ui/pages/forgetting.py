"""Forgetting one memory or many: first all that would go, and then how much went."""

from starlette.responses import Response

from quoth.errors import NotFoundError
from quoth.records import Erasure, Memory
from quoth.records.tokens import WRITE
from quoth.server.ui import links
from quoth.server.ui.pages.changing import find
from quoth.server.ui.visit import Visit


def to_preview(visit: Visit) -> Response:
    if not visit.chosen_ids:
        return links.redirect(visit.back(done="none chosen"))
    return links.redirect(visit.url("forget", id=",".join(visit.chosen_ids), back=visit.param("back")))


def preview(visit: Visit) -> Response:
    if not (chosen := _still_there(visit)):
        return links.redirect(visit.back(done="gone"))
    if not visit.may_write:
        return visit.show("forget", chosen=chosen, going=None, shown="")
    going = _erase(visit, chosen, dry_run=True)
    unlisted = going.messages - len({(cited.session, cited.message_id) for cited in going.quotes})
    return visit.show("forget", chosen=chosen, going=going, shown=_mark(going), unlisted=unlisted)


def forget(visit: Visit) -> Response:
    """It erases no more than was shown. Asked twice, as by a double click, it says that the work is done."""
    visit.grant.require(WRITE)
    chosen, shown = _still_there(visit), visit.form.get("shown")
    try:
        if chosen and shown and shown != _mark(_erase(visit, chosen, dry_run=True)):
            return links.redirect(visit.again(done="look again"))
        erased = _erase(visit, chosen, dry_run=False) if chosen else None
    except NotFoundError:
        erased = None
    if erased is None:
        return links.redirect(visit.back(done="gone"))
    return links.redirect(visit.back(done="forgotten", count=erased.memories, messages=erased.messages))


def _still_there(visit: Visit) -> list[Memory]:
    return [memory for memory_id in visit.chosen_ids if (memory := find(visit, memory_id))]


def _erase(visit: Visit, chosen: list[Memory], *, dry_run: bool) -> Erasure:
    return visit.space.forget(ids=[memory.id for memory in chosen], dry_run=dry_run, audience=visit.audience)


def _mark(going: Erasure) -> str:
    return f"{going.memories}-{going.messages}-{sum(cited.end - cited.start for cited in going.quotes)}"
