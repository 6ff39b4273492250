"""Listings, histories and digests."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from quoth.api.views import sessions as session_views
from quoth.api.views import subjects
from quoth.api.views.reader import Reader
from quoth.errors import InputError
from quoth.records import TEAM, Memory
from quoth.records.stored import StoredMemory
from quoth.storage import listing, sessions, stored_memories

DIGEST_OF_CHAT, DIGEST_PER_PARTICIPANT = 6, 8
WEIGHTY = ("decision", "task", "constraint", "identity", "goal")


@dataclass(frozen=True)
class Filter:
    session: str | None = None
    category: str | None = None
    subject: str | None = None
    status: str | None = "active"
    contains: str | None = None
    entity: str | None = None
    naming: str | None = None
    as_of: int | None = None
    after: str | None = None
    newest_first: bool = False


def listed(reader: Reader, wanted: Filter) -> Iterator[Memory]:
    subject_nos = None if wanted.subject is None else subjects_called(reader, wanted.subject)
    if wanted.entity is not None:
        if not re.fullmatch("[0-9]{1,18}", wanted.entity):
            raise InputError("entity must be the id of an entity; `subject` takes a name")
        chosen = {int(wanted.entity)}
        subject_nos = chosen if subject_nos is None else chosen & subject_nos
    return _listed(reader, wanted, subject_nos)


def subjects_called(reader: Reader, subject: str) -> set[int]:
    try:
        return subjects.called(reader, subject)
    except subjects.AmbiguousNameError as doubt:
        # Memories that are about a bare "Carlos" can be asked for by no other name.
        if doubt.exact and any(_listed(reader, Filter(status=None), doubt.exact)):
            return doubt.exact
        raise


def _listed(reader: Reader, wanted: Filter, subject_nos: set[int] | None) -> Iterator[Memory]:
    conn, space_id = reader.conn, reader.space.id
    session = None if wanted.session is None else sessions.find(conn, space_id, wanted.session)
    if wanted.session is not None and session is None:
        return
    stored_view = wanted.status is not None and reader.gate.is_owner and wanted.as_of is None
    narrowing = listing.Narrowing(
        gate=reader.gate,
        statuses=[str(wanted.status)] if stored_view else None,
        status_in_any_view=None if stored_view else wanted.status,
        category=wanted.category,
        subject_nos=subject_nos,
        session_no=session.no if session else None,
        contains=" ".join(filter(None, (wanted.contains, wanted.naming))),
        said_by=wanted.as_of,
    )
    for ids in listing.pages(conn, space_id, narrowing, wanted.after, wanted.newest_first):
        found = stored_memories.load(conn, space_id, ids)
        for stored in (found[memory_id] for memory_id in ids):
            about = subject_nos is None or (stored.parts or [stored])[0].statements[0].subject_no in subject_nos
            if about and (memory := reader.memory(stored, wanted.as_of)) and _fits(memory, wanted):
                yield memory


def _fits(memory: Memory, wanted: Filter) -> bool:
    return (
        wanted.status in (None, memory.status)
        and wanted.category in (None, memory.category)
        and (wanted.session is None or any(cited.session == wanted.session for cited in memory.evidence))
        and all(word in memory.content.casefold() for word in (wanted.contains or "").casefold().split())
        and (wanted.naming is None or _names(memory.content.casefold(), wanted.naming.casefold()))
    )


def _names(content: str, name: str) -> bool:
    if name.upper() == name and not name.isascii():  # a script without case may not part its words either
        return name in content
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", content) is not None


def history(reader: Reader, memory_id: str) -> list[Memory]:
    """The memory with all that it replaced or was replaced by, oldest first. A summary follows its parts."""
    first, shown = reader.require(memory_id)
    if first.parts:
        return [*sorted(filter(None, map(reader.memory, first.parts)), key=_started), shown]
    chain, frontier = {first.id: first}, [first]
    while frontier:
        frontier = [linked for stored in frontier for linked in _linked(reader, stored) if linked.id not in chain]
        chain |= {stored.id: stored for stored in frontier}
        frontier = list({stored.id: stored for stored in frontier}.values())
    return sorted(filter(None, map(reader.memory, chain.values())), key=_started)


def _linked(reader: Reader, stored: StoredMemory) -> list[StoredMemory]:
    conn, space_id, admits = reader.conn, reader.space.id, reader.gate.admits
    later = {r.successor_id for r in stored.retirements if r.successor_id and admits(r.visibility, r.circle)}
    earlier = stored_memories.ids_retired_by(
        conn, space_id, [s.id for s in stored.statements if admits(s.visibility, s.circle)]
    )
    return [
        linked for linked in stored_memories.load(conn, space_id, later | earlier).values() if reader.memory(linked)
    ]


def _started(memory: Memory) -> tuple[float, bool]:
    at = memory.evidence[0].at
    return at.timestamp() if at else 0.0, memory.valid_until is None


def digest(reader: Reader, name: str) -> list[Memory]:
    """The most important few, and never more than there are."""
    session = session_views.require(reader, name)
    current = [m for m in listed(reader, Filter(session=name, status=None)) if m.status in ("active", "consolidated")]
    ranked = sorted(
        (memory for memory in current if memory.key != "summary"),
        key=lambda m: (m.durability != "ephemeral", m.importance, m.category in WEIGHTY, m.confidence),
        reverse=True,
    )
    if session.surface == "chat" and len(session.speakers) <= 2:
        return ranked[:DIGEST_OF_CHAT]
    taken: Counter[str] = Counter()
    kept = []
    for memory in ranked:
        speaker = next(cited.speaker for cited in memory.evidence if cited.session == name)
        whose = memory.subject if memory.subject in (*session.speakers, TEAM) else speaker
        taken[whose] += 1
        if taken[whose] <= DIGEST_PER_PARTICIPANT:
            kept.append(memory)
    return kept
