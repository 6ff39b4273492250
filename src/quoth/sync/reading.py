"""Working memory as a listener gets it: whole documents, or the lines that bear on a query."""

from collections import defaultdict

from sqlalchemy import Connection

from quoth.language.block import defuse
from quoth.language.terms import terms
from quoth.records.extraction import Vector
from quoth.records.gate import TRUSTED, Gate
from quoth.storage import appdata
from quoth.storage.appdata import ItemRow
from quoth.storage.spaces import SpaceRow
from quoth.sync.fields import BUCKETS, MAX_ITEMS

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


def section(conn: Connection, space: SpaceRow, gate: Gate, query: str, query_vector: "Vector | None") -> str:
    """The lines of at most three documents that bear on a query, best first; or nothing."""
    audible = _audible(conn, space, gate)
    asked = set(terms(query)) if audible else set()
    scored = [(_relevance(item, asked, query_vector), item) for items in audible.values() for item in items]
    lines, room = [], MAX_SECTION - len(HEADING)
    used: set[tuple[str, str]] = set()
    for score, item in sorted(scored, key=lambda pair: -pair[0]):
        line = f"\n- {defuse(item.text)} ({item.skill}, {_KINDS[item.bucket]})"
        if score >= RELEVANCE_FLOOR and len(line) <= room and len(used | {(item.skill, item.bucket)}) <= MAX_DOCUMENTS:
            used.add((item.skill, item.bucket))
            lines.append(line)
            room -= len(line)
    return HEADING + "".join(lines) if lines else ""


def _audible(conn: Connection, space: SpaceRow, gate: Gate) -> Documents:
    audible: Documents = defaultdict(list)
    for item in appdata.items(conn, space.id):
        if gate.admits(item.visibility, NO_CIRCLE) and len(audible[item.skill, item.bucket]) < MAX_ITEMS:
            audible[item.skill, item.bucket].append(item)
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
