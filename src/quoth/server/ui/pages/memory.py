"""One memory: its words where they were said, its votes and its history, and correcting it."""

from dataclasses import replace

from starlette.responses import Response

from quoth.errors import InputError, NotFoundError
from quoth.records import Evidence, Memory
from quoth.server.ui import links, undoing
from quoth.server.ui.excerpts import Excerpt, excerpt, stands_in
from quoth.server.ui.pages import paging
from quoth.server.ui.pages.sessions import MESSAGES_TO_A_PAGE
from quoth.server.ui.visit import Visit

NEIGHBOURS = 2
REACH = 400
_REPLACED_MEANWHILE = "something replaced this memory after the page was opened, so your wording was not saved"


def show(visit: Visit) -> Response:
    return _page(visit)


def _page(visit: Visit, status: int = 200, problem: str | None = None) -> Response:
    memory = visit.space.get(visit.required("id"), audience=visit.audience)
    chosen = min(visit.number("quote"), len(memory.evidence) - 1)
    return visit.show(
        "memory",
        status,
        memory=memory,
        chosen=chosen,
        conversation=_conversation(visit, memory, memory.evidence[chosen]),
        messages_to_a_page=MESSAGES_TO_A_PAGE,
        votes=paging.by_offset(visit, list(enumerate(memory.evidence))),
        history=visit.space.history(memory.id, audience=visit.audience),
        problem=problem,
    )


def _conversation(visit: Visit, memory: Memory, cited: Evidence) -> list[Excerpt]:
    """Empty if the listener may hear the quote but not the rest of its message."""
    messages = visit.space.messages(cited.session, audience=visit.audience)
    place = next((number for number, message in enumerate(messages) if stands_in(cited, message)), None)
    if place is None:
        return []
    citations = [(each, memory) for each in memory.evidence]
    near = range(max(0, place - NEIGHBOURS), min(len(messages), place + NEIGHBOURS + 1))
    return [excerpt(messages[number], number, citations, REACH) for number in near]


def correct(visit: Visit) -> Response:
    content = visit.form.get("content", "").replace("\r\n", "\n").strip()
    try:
        old = visit.space.get(visit.required("id"), audience=visit.audience)
    except NotFoundError:
        return links.redirect(visit.back(done="gone"))
    on_its_page = replace(visit, page="memory")  # where what was typed is still in its box
    if old.superseded_by and old.superseded_by != visit.form.get("successor", old.superseded_by):
        new = visit.space.get(old.superseded_by, audience=visit.audience)
        if new.content != content:  # or else this is a double click
            return _page(on_its_page, 409, _REPLACED_MEANWHILE)
    else:
        try:
            new = visit.space.correct(old.id, content, name=visit.grant.name, audience=visit.audience)
        except InputError as error:
            return _page(on_its_page, 422, str(error))
    undo = undoing.ticket(visit.form_key, [undoing.Step(new.id, undoing.WORDING, old.id, new.id)])
    notice = {"done": "corrected", "undo": undo if new.content != old.content else None}
    return links.redirect(visit.url("memory", id=new.id, back=visit.param("back"), **notice))
