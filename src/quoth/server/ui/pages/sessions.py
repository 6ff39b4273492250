"""Conversations, with what was remembered from each message and the brief."""

from collections import defaultdict

from starlette.responses import Response

from quoth.errors import NotFoundError
from quoth.server.ui.excerpts import Citation, excerpt
from quoth.server.ui.pages import paging
from quoth.server.ui.visit import Visit

MESSAGES_TO_A_PAGE = 100
REACH = 2000


def listed(visit: Visit) -> Response:
    found = visit.space.sessions(limit=paging.reach(visit), audience=visit.audience)
    return visit.show("sessions", paged=paging.by_offset(visit, found))


def show(visit: Visit) -> Response:
    """With `whole`, it shows one message to a page, however long."""
    name, space, start = visit.required("name"), visit.space, visit.number("from")
    size, reach = (1, None) if visit.param("whole") else (MESSAGES_TO_A_PAGE, REACH)
    if not (found := space.sessions(id=name, audience=visit.audience)):
        raise NotFoundError("there is no session of that name")
    brief = space.brief(name, audience=visit.audience)
    paged = paging.at_offset(visit, space.messages(name, limit=size + 1, offset=start, audience=visit.audience), size)
    citations: dict[str, list[Citation]] = defaultdict(list)
    for memory in space.memories(session=name, status=None, audience=visit.audience):
        for cited in memory.evidence:
            citations[cited.message_id].append((cited, memory))
    conversation = [
        excerpt(message, number, citations[message.id], reach) for number, message in enumerate(paged.items, start)
    ]
    return visit.show("session", session=found[0], brief=brief, paged=paged, conversation=conversation)
