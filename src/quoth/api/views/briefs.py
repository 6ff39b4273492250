"""A session's brief. It is read off the session's statements, so the gate and forgetting reach it unaided."""

from collections import defaultdict
from collections.abc import Iterator

from quoth.api.views import sessions as session_views
from quoth.api.views.reader import Reader
from quoth.reconcile.correcting import to_correct
from quoth.records import ActionItem, Brief, Decision, NextQuestion, Position, Status, UnresolvedTopic, level_of
from quoth.records.extraction import BriefItem, BriefPart
from quoth.records.stored import Statement
from quoth.records.timeline import standing
from quoth.storage import listing, sessions, stored_memories

PART_OF_CATEGORY: dict[str, BriefPart] = {"decision": "decision", "task": "action", "open_question": "question"}


def brief(reader: Reader, name: str) -> Brief:
    session = session_views.require(reader, name)
    parts: dict[BriefPart, list[tuple[BriefItem, Statement]]] = defaultdict(list)
    statuses = {reader.gate.veil_statement(said): status for said, status in _standing_statements(reader, name)}
    for said in sorted(statuses, key=lambda s: (-s.claim.confidence, s.order)):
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
            Decision(
                id=said.memory_id,
                text=item.text,
                confidence=level_of(said.claim.confidence),
                status=statuses[said],
                evidence=said.evidence(),
            )
            for item, said in parts["decision"]
        ],
        action_items=[
            ActionItem(
                id=said.memory_id,
                owner=said.claim.subject,
                task=item.text,
                deadline=item.deadline,
                status=statuses[said],
                evidence=said.evidence(),
            )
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
    from quoth.recall.tasks import deadline_of

    claim, part = said.claim, PART_OF_CATEGORY.get(said.claim.category)
    due = deadline_of(said) if part == "action" else None
    return BriefItem(part=part, text=claim.content, deadline=due) if part else None


def _standing_statements(reader: Reader, name: str) -> Iterator[tuple[Statement, Status]]:
    """One for each memory that the session itself left standing, with the status that the memory has now."""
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
            now = to_correct(conn, space_id, stored.id, reader.gate) if by else stands
            if now.head.memory_id != stored.id:
                yield now.head, now.status  # the latest correction takes the item's place
            elif not by or by[0].passage.message.session != name:
                yield max(here, key=lambda said: (said.claim.item is not None, said.claim.confidence)), stands.status
