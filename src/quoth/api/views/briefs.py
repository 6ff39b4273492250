"""A session's brief. It is read off the session's statements, so the gate and forgetting reach it unaided."""

from collections import defaultdict
from collections.abc import Iterator

from quoth.api.views import sessions as session_views
from quoth.api.views.reader import Reader
from quoth.reconcile.correcting import to_correct
from quoth.records import ActionItem, Brief, Decision, NextQuestion, Position, UnresolvedTopic, level_of
from quoth.records.extraction import BriefItem, BriefPart
from quoth.records.stored import Statement
from quoth.records.timeline import standing
from quoth.storage import listing, sessions, stored_memories

PART_OF_CATEGORY: dict[str, BriefPart] = {"decision": "decision", "task": "action", "open_question": "question"}


def brief(reader: Reader, name: str) -> Brief:
    session = session_views.require(reader, name)
    parts: dict[BriefPart, list[tuple[BriefItem, Statement]]] = defaultdict(list)
    heard = map(reader.gate.veil_statement, _standing_statements(reader, name))
    for said in sorted(heard, key=lambda s: (-s.claim.confidence, s.order)):
        if item := said.claim.item or (
            _plain_item(said) if session.surface == "chat" or said.origin == "note" else None
        ):
            parts[item.part].append((item, said))
    topics: dict[str, list[Position]] = defaultdict(list)
    for item, said in parts["position"]:
        topics[item.topic].append(Position(speaker=said.claim.subject, text=item.text, evidence=said.evidence()))
    return Brief(
        session=name,
        ended=session.ended,
        decisions=[
            Decision(text=item.text, confidence=level_of(said.claim.confidence), evidence=said.evidence())
            for item, said in parts["decision"]
        ],
        action_items=[
            ActionItem(owner=said.claim.subject, task=item.text, deadline=item.deadline, evidence=said.evidence())
            for item, said in parts["action"]
        ],
        unresolved=[
            UnresolvedTopic(topic=topic, positions=held, evidence=[cited for each in held for cited in each.evidence])
            for topic, held in topics.items()
        ],
        next_questions=[NextQuestion(text=item.text, evidence=said.evidence()) for item, said in parts["question"]],
    )


def _plain_item(said: Statement) -> BriefItem | None:
    """A chat has no minutes, so its memories stand in for them."""
    claim, part = said.claim, PART_OF_CATEGORY.get(said.claim.category)
    due = claim.occurred_at.date() if part == "action" and claim.occurred_at else None
    return BriefItem(part=part, text=claim.content, deadline=due) if part else None


def _standing_statements(reader: Reader, name: str) -> Iterator[Statement]:
    """One for each memory that the session itself left standing. What came of it later is not the brief's concern."""
    conn, space_id = reader.conn, reader.space.id
    row = sessions.find(conn, space_id, name)
    narrowing = listing.Narrowing(gate=reader.gate, session_no=row.no if row else 0)
    for ids in listing.pages(conn, space_id, narrowing, None, newest_first=False):
        for stored in stored_memories.load(conn, space_id, ids).values():
            stands = standing(stored, reader.gate)
            here = [said for said in (stands.heard if stands else ()) if said.passage.message.session == name]
            if not stands or not here:
                continue
            ending = stands.ending
            successors = stored_memories.load(
                conn, space_id, [ending.successor_id] if ending and ending.successor_id else []
            )
            by = [s for d in successors.values() for s in d.statements if ending and s.id == ending.statement_id]
            now = to_correct(conn, space_id, stored.id, reader.gate).head if by else stands.head
            if now.memory_id != stored.id:
                yield now  # the latest correction takes the item's place
            elif not by or by[0].passage.message.session != name:
                yield max(here, key=lambda said: (said.claim.item is not None, said.claim.confidence))
