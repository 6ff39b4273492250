"""Working memory as a listener gets it: whole documents, or the lines and entries that bear on a query."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING

from sqlalchemy import Connection

from quoth.language.block import defuse
from quoth.language.terms import terms
from quoth.records import Evidence, Hit
from quoth.records.extraction import Vector
from quoth.records.gate import TRUSTED, Gate
from quoth.records.times import moment_at
from quoth.storage import appdata
from quoth.storage.appdata import ItemRow
from quoth.storage.spaces import SpaceRow
from quoth.sync.entries import BUCKET
from quoth.sync.fields import BUCKETS, MAX_ITEMS

if TYPE_CHECKING:
    from quoth.sync.search import Match

HEADING = "[User working memory]"
MAX_SECTION = 2000
MAX_DOCUMENTS = 3
SUMMARY_ITEMS = 2
RELEVANCE_FLOOR = 0.36
NO_CIRCLE = 0  # nobody was present at a sync, so only the trusted list opens it

_KINDS = {"preferences": "preference", "goals": "goal", "constraints": "constraint", "entities": "often named"}
# A query may ask for a whole bucket.
_ASKS_FOR = {
    "preferences": "preferences settings",
    "goals": "goals objectives priorities tasks todo deadlines",
    "constraints": "constraints restrictions availability available schedule",
    "entities": "projects colleagues contacts",
}

Documents = dict[tuple[str, str], list[ItemRow]]


def documents(conn: Connection, space: SpaceRow, gate: Gate) -> dict[str, str]:
    """Five documents for each skill, by key. Every line cites its place in the payload."""
    audible, written = _audible(conn, space, gate), {}
    for skill in sorted(appdata.skills(conn, space.id)) if gate.admits(TRUSTED, NO_CIRCLE) else ():
        for bucket in BUCKETS:
            lines = [_cited(item) for item in audible[skill, bucket]] or ["(none)"]
            written[f"working.user.{skill}.{bucket}"] = "\n".join([f"{bucket.capitalize()} from {skill}:", *lines])
        counts = ", ".join(f"{bucket} {len(audible[skill, bucket])}" for bucket in BUCKETS)
        top = [_cited(item, f"{_KINDS[b]}: ") for b in BUCKETS for item in audible[skill, b][:SUMMARY_ITEMS]]
        written[f"working.user.{skill}.summary"] = "\n".join([f"Summary of {skill} ({counts}):", *top])
    return written


def section(
    conn: Connection, space: SpaceRow, gate: Gate, query: str, query_vector: "Vector | None", now: datetime
) -> str:
    """The entries, and the lines of at most three documents, that bear on a query, best first; or nothing."""
    if not (audible := _audible(conn, space, gate)):
        return ""
    found = _entries(audible, query, query_vector, now)
    scored = [(score, f"{entry.line(now)} ({item.skill}, {item.path})") for score, item, entry in found]
    shown = {(match.item.skill, match.item.path) for match in found}
    scored += [
        (score, f"{item.text} ({item.skill}, {_KINDS[item.bucket]})")
        for score, item in _document_lines(audible, query, query_vector)
        if (item.skill, item.path) not in shown
    ]
    lines, room = [], MAX_SECTION - len(HEADING)
    for _, words in sorted(scored, key=lambda pair: -pair[0]):
        if len(line := f"\n- {defuse(words)}") <= room:
            lines.append(line)
            room -= len(line)
    return HEADING + "".join(lines) if lines else ""


def hits(
    conn: Connection, space: SpaceRow, gate: Gate, query: str, query_vector: "Vector | None", now: datetime
) -> list[Hit]:
    """The entries that bear on a query. Each cites its title, as of the last sync, by its JSON path."""
    audible = _audible(conn, space, gate)
    synced_at, found = appdata.synced_at(conn, space.id), []
    for score, item, entry in _entries(audible, query, query_vector, now):
        cited = Evidence(
            message_id=item.path,
            session="",
            speaker=item.skill,
            at=moment_at(synced_at[item.skill]) if item.skill in synced_at else None,
            quote=entry.title,
            start=0,
            end=len(entry.title),
            metadata={"json_path": item.path, "kind": entry.kind, "start": entry.start, "end": entry.end},
        )
        found.append(
            Hit(text=entry.line(now), score=round(min(score, 1.0), 4), evidence=[cited], memory=None, space=space.name)
        )
    return found


def _entries(audible: Documents, query: str, query_vector: "Vector | None", now: datetime) -> list["Match"]:
    if not (items := [item for (_, bucket), held in audible.items() if bucket == BUCKET for item in held]):
        return []
    from quoth.sync.search import Asked, matches  # the rules for dates are slow to load

    found = matches(items, Asked.of(query, query_vector, now))
    # "What are my goals?" asks for a document, and not for another person's words about theirs.
    if (asked := set(terms(query))) and asked.issubset(terms(" ".join(_ASKS_FOR.values()))):
        return [match for match in found if match.entry.kind != "email" and not match.entry.theirs]
    return found


def _document_lines(audible: Documents, query: str, query_vector: "Vector | None") -> Iterator[tuple[float, ItemRow]]:
    asked = set(terms(query))
    items = (item for (_, bucket), held in audible.items() if bucket != BUCKET for item in held)
    scored = [(_relevance(item, asked, query_vector), item) for item in items]
    used: set[tuple[str, str]] = set()
    for score, item in sorted(scored, key=lambda pair: -pair[0]):
        if score >= RELEVANCE_FLOOR and len(used | {(item.skill, item.bucket)}) <= MAX_DOCUMENTS:
            used.add((item.skill, item.bucket))
            yield score, item


def _audible(conn: Connection, space: SpaceRow, gate: Gate) -> Documents:
    audible: Documents = defaultdict(list)
    for item in appdata.items(conn, space.id):
        if gate.admits(item.visibility, NO_CIRCLE):
            held = audible[item.skill, item.bucket]
            if item.bucket == BUCKET or len(held) < MAX_ITEMS:
                held.append(item)
    return audible


def _cited(item: ItemRow, label: str = "") -> str:
    recurs = f", {item.mentions} mentions" if item.mentions > 1 else ""
    return f"- {label}{item.text} ({item.path}{recurs})"


def _relevance(item: ItemRow, asked: set[str], query_vector: "Vector | None") -> float:
    said = set(terms(item.text))
    overlap = len(asked & said) / max(1, min(len(asked), len(said)))
    floor = RELEVANCE_FLOOR if asked.intersection(terms(_ASKS_FOR[item.bucket])) else 0.0
    if query_vector is None or item.vector is None or item.vector.shape != query_vector.shape:
        return max(floor, overlap * 1.1)
    return max(floor, float(item.vector @ query_vector) + 0.3 * overlap)
