"""The list of a space's memories. Nothing here may read the whole space."""

from dataclasses import replace
from typing import Any, get_args

from starlette.responses import Response

from quoth.records import CATEGORIES, Evidence, Hit, Memory, Status
from quoth.server.ui.pages import paging, searching
from quoth.server.ui.visit import Visit

FILTERS = ("category", "status", "as_of", "session", "subject")
MOST_HITS = 300  # recall knows only the date, so the other filters choose among this many of its hits


def memories(visit: Visit) -> Response:
    words = searching.words_of(visit)
    own_categories = visit.space.config().categories if visit.is_owner else []
    filters: dict[str, Any] = {name: visit.param(name) for name in FILTERS}
    shared = {
        "words": words,
        "categories": list(dict.fromkeys(filter(None, (*CATEGORIES, *own_categories, visit.param("category"))))),
        "statuses": get_args(Status),
        "filtered": any(filters.values()),
    }
    filters["status"] = None if filters["status"] == "any" else filters["status"] or "active"
    if words and visit.param("by") == "meaning":
        return visit.show("memories", by_meaning=True, paged=_by_meaning(visit, words, filters), **shared)
    paged = paging.of_memories(visit, newest_first=visit.param("order") != "oldest", contains=words, **filters)
    is_bare = not (paged.items or paged.previous or words or shared["filtered"])
    others = _other_statuses(visit) if is_bare else []
    return visit.show("memories", by_meaning=False, paged=paged, other_statuses=others, **shared)


def _other_statuses(visit: Visit) -> list[Status]:
    statuses: tuple[Status, ...] = ("archived", "completed", "superseded")
    return [status for status in statuses if visit.space.memories(status=status, limit=1, audience=visit.audience)]


def _by_meaning(visit: Visit, words: str, filters: dict[str, Any]) -> paging.Paged[Hit]:
    hits = visit.space.recall(words, k=MOST_HITS, as_of=filters["as_of"], audience=visit.audience)
    kept = [hit for hit in _with_archived(visit, hits, filters["as_of"]) if _passes(hit, filters)]
    if visit.param("order") == "oldest":
        kept.sort(key=lambda hit: at.timestamp() if (at := hit.evidence[0].at) else 0)
    return paging.by_offset(visit, kept)


def _with_archived(visit: Visit, hits: list[Hit], as_of: str | None) -> list[Hit]:
    """Recall gives only the words of an archived memory. Here the memory is wanted, so that it can be restored."""
    archived: list[Memory] = []
    if visit.space.memories(status="archived", as_of=as_of, limit=1, audience=visit.audience):
        for session in {hit.evidence[0].session for hit in hits if hit.memory is None} - {""}:
            archived += visit.space.memories(session=session, status="archived", as_of=as_of, audience=visit.audience)
    by_place = {_place(cited): memory for memory in archived for cited in memory.evidence}
    return [hit if hit.memory else replace(hit, memory=by_place.get(_place(hit.evidence[0]))) for hit in hits]


def _place(cited: Evidence) -> tuple[str, str, int]:
    return cited.session, cited.message_id, cited.start


def _passes(hit: Hit, filters: dict[str, Any]) -> bool:
    """A message that no memory holds has no category or subject, and is active until it is outdated."""
    memory, subject = hit.memory, filters["subject"]
    status = memory.status if memory else "superseded" if hit.outdated else "active"
    return (
        filters["status"] in (None, status)
        and filters["category"] in (None, memory and memory.category)
        and filters["session"] in (None, *(cited.session for cited in hit.evidence))
        and (subject is None or (memory is not None and memory.subject.casefold() == subject.casefold()))
    )
