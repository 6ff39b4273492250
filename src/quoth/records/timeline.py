"""Reading a memory off its statements, for an audience and a date.

Nothing here depends on the order in which statements arrived, or on one that the gate keeps back.
"""

import math
from dataclasses import dataclass, replace
from datetime import datetime

from quoth.records import Evidence, Memory, Status, level_of
from quoth.records.gate import VISIBILITIES, Gate
from quoth.records.stored import Retirement, Statement, StoredMemory
from quoth.records.times import DAY, micros, moment_at

DECAY_PER_DAY = {"permanent": 0.0, "long_term": 0.005, "short_term": 0.02, "ephemeral": 0.1}
TRUST = {"firsthand": 1.0, "hearsay": 0.7, "inferred": 0.5}
IMPORTANCE = {"high": 0.8, "medium": 0.5, "low": 0.3}
FADED = 0.1
YOUNGEST_ARCHIVED = 7 * DAY
IDLE_LIMIT = 90 * DAY
CAN_GO_IDLE = ("task", "open_question")


@dataclass(slots=True)
class Standing:
    """Where a memory stands. `head` words it: the first statement since it was last retired.

    `lead` is the last statement that can keep it standing, and `last` is the last that counts as a vote.
    """

    heard: list[Statement]
    head: Statement
    lead: Statement
    last: Statement
    votes: int
    confidence: float  # before decay
    confirmed_at: int  # decay counts from here
    fades_at: int | None
    ending: Retirement | None
    status: Status


def standing(stored: StoredMemory, gate: Gate, as_of: int | None = None) -> Standing | None:
    """None if nothing of the memory had been said within this audience's hearing."""
    horizon = math.inf if as_of is None else as_of
    heard = [s for s in stored.statements if gate.admits(s.visibility, s.circle) and s.order.said_at <= horizon]
    if not heard:
        return None
    heard.sort(key=lambda statement: statement.order)
    votes = [statement for statement in heard if statement.vote] or heard[:1]
    # Neither hearsay nor an assistant's echo brings back what a person has since taken back.
    leads = [statement for statement in votes if statement.claim.basis == "firsthand"] or votes
    endings = [r for r in stored.retirements if gate.admits(r.visibility, r.circle) and r.order.said_at <= horizon]
    endings.sort(key=lambda ending: ending.order)
    set_at = (
        stored.set_at if stored.set_at is not None and leads[-1].order.said_at <= stored.set_at <= horizon else None
    )
    reopened = set_at if stored.set_status == "active" else None

    past = [ending.order for ending in endings if ending.order < leads[-1].order]
    head = next(statement for statement in leads if not past or statement.order > past[-1])
    ending = next((r for r in endings[len(past) :] if reopened is None or r.order.said_at > reopened), None)
    confidence = _confidence(votes)
    occurred_at = head.claim.occurred_at
    confirmed_at = max(
        votes[-1].order.said_at, reopened or -math.inf, micros(occurred_at) if occurred_at else -math.inf
    )
    fades_at = None if stored.pinned else _fades_at(head, leads[-1], confidence, int(confirmed_at), reopened)

    status: Status = "active"
    if set_at is not None and stored.set_status and reopened is None:
        status = stored.set_status
    elif ending:
        status = ending.status
    elif _has_faded(stored, leads[-1], fades_at, as_of):
        status = "archived"
    return Standing(
        heard, head, leads[-1], votes[-1], len(votes), confidence, int(confirmed_at), fades_at, ending, status
    )


def _confidence(votes: list[Statement]) -> float:
    first = max(statement.claim.confidence * TRUST[statement.claim.basis] for statement in votes)
    return min(1.0, first + sum(0.15 / (1 + 0.2 * earlier) for earlier in range(1, min(len(votes), 40))))


def _fades_at(
    head: Statement, last: Statement, confidence: float, confirmed_at: int, reopened: int | None
) -> int | None:
    ends = []
    if rate := DECAY_PER_DAY[head.claim.durability]:
        ends.append(confirmed_at + max(YOUNGEST_ARCHIVED, int(math.log(max(confidence / FADED, 1)) / rate * DAY)))
    if head.claim.category in CAN_GO_IDLE:
        ends.append(confirmed_at + IDLE_LIMIT)
    if last.claim.valid_until and reopened is None:
        ends.append(micros(last.claim.valid_until))
    return min(ends, default=None)


def _has_faded(stored: StoredMemory, last: Statement, fades_at: int | None, as_of: int | None) -> bool:
    if fades_at is None:
        return False
    if as_of is not None and last.claim.valid_until and micros(last.claim.valid_until) <= as_of:
        return True
    upkept_at = _upkept_at(stored, as_of)
    return upkept_at is not None and fades_at <= upkept_at


def _upkept_at(stored: StoredMemory, as_of: int | None) -> int | None:
    return stored.upkept_at if stored.upkept_at is None or as_of is None else min(stored.upkept_at, as_of)


def project(stored: StoredMemory, gate: Gate, space: str, as_of: int | None = None) -> Memory | None:
    """The memory as this audience may know it. A look into the past sees a summary's parts, not the summary."""
    if stored.summary is not None:
        return _summary(stored, stored.summary, gate, space) if as_of is None else None
    stands = standing(stored, gate, as_of)
    if stands is None:
        return None
    claim, ending = stands.head.claim, stands.ending
    idle = max(0, (_upkept_at(stored, as_of) or stands.confirmed_at) - stands.confirmed_at)
    confidence = stands.confidence * (1 if stored.pinned else math.exp(-DECAY_PER_DAY[claim.durability] * idle / DAY))
    consolidated = stands.status == "active" and stored.summary_id is not None and as_of is None
    if ending:
        valid_until = moment_at(ending.order.said_at)
    elif stands.status in ("completed", "superseded") and stored.set_at is not None:
        valid_until = moment_at(stored.set_at)
    else:
        valid_until = None
    return Memory(
        id=stored.id,
        space=space,
        content=claim.content,
        subject=claim.subject,
        key=claim.key,
        value=claim.value,
        category=claim.category,
        labels=list(claim.labels),
        durability=claim.durability,
        confidence=round(confidence, 4),
        confidence_level=level_of(confidence),
        importance=IMPORTANCE[level_of(stands.confidence)],
        visibility=VISIBILITIES[max(statement.visibility for statement in stands.heard)],
        status="consolidated" if consolidated else stands.status,
        pinned=stored.pinned,
        extraction_count=stands.votes,
        last_confirmed_at=stands.last.passage.message.at,
        occurred_at=claim.occurred_at,
        valid_from=claim.valid_from or stands.head.passage.message.at,
        valid_until=valid_until or stands.last.claim.valid_until,
        superseded_by=ending.successor_id if ending else None,
        evidence=_evidence(stands),
    )


def has_expired(memory: Memory, now: datetime) -> bool:
    """It was to hold only until a date that has passed, whether or not upkeep has archived it yet."""
    was_ended = memory.status in ("superseded", "completed")
    return not was_ended and memory.valid_until is not None and memory.valid_until <= now


def _evidence(stands: Standing) -> list[Evidence]:
    others = (statement for statement in stands.heard if statement is not stands.head)
    return [cited for statement in (stands.head, *others) for cited in statement.evidence()]


def _summary(stored: StoredMemory, text: str, gate: Gate, space: str) -> Memory | None:
    parts = [memory for part in stored.parts if (memory := project(part, gate, space))]
    if not parts or len(parts) < len(stored.parts):
        return None
    strongest = max(parts, key=lambda part: (part.importance, part.confidence))
    confirmed = [part.last_confirmed_at for part in parts if part.last_confirmed_at]
    return replace(
        strongest,
        id=stored.id,
        content=text,
        key="summary",
        value="",
        importance=min(1.0, round(strongest.importance + 0.1, 4)),
        status=stored.set_status or "active",
        pinned=stored.pinned,
        extraction_count=sum(part.extraction_count for part in parts),
        last_confirmed_at=max(confirmed, default=None),
        occurred_at=None,
        valid_from=min((part.valid_from for part in parts if part.valid_from), default=None),
        valid_until=None,
        evidence=[cited for part in parts for cited in part.evidence],
    )
