"""One memory: its words where they were said, its votes and its history, and the ways to fix it."""

from dataclasses import replace
from typing import Any

from starlette.responses import Response

from quoth.errors import InputError
from quoth.records import Evidence, Memory
from quoth.server.ui import links
from quoth.server.ui.excerpts import Excerpt, excerpt, stands_in
from quoth.server.ui.pages import paging
from quoth.server.ui.pages.sessions import MESSAGES_TO_A_PAGE
from quoth.server.ui.visit import Visit

NEIGHBOURS = 2
REACH = 400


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
        new = visit.space.correct(visit.required("id"), content, name=visit.grant.name, audience=visit.audience)
    except InputError as error:
        return _page(replace(visit, page="memory"), 422, str(error))  # with what was typed still in its box
    return links.redirect(visit.url("memory", id=new.id, done="corrected"))


def update(visit: Visit) -> Response:
    changes: dict[str, Any] = {name: visit.form.get(name) for name in ("visibility", "status")}
    if "pinned" in visit.form:
        changes["pinned"] = visit.form["pinned"] == "yes"
    memory = visit.space.update(visit.required("id"), audience=visit.audience, **changes)
    return links.redirect(visit.url("memory", id=memory.id, done="updated"))


def confirm_forgetting(visit: Visit) -> Response:
    memory = visit.space.get(visit.required("id"), audience=visit.audience)
    preview = visit.space.forget(memory.id, dry_run=True, audience=visit.audience) if visit.may_write else None
    return visit.show("forget", memory=memory, preview=preview)


def forget(visit: Visit) -> Response:
    visit.space.forget(visit.required("id"), audience=visit.audience)
    return links.redirect(visit.url("memories", done="forgotten"))
