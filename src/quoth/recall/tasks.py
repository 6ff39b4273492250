"""Tasks across sessions, read off their memories and whatever has replaced them.

The judge only says that a statement replaces a task. If that statement is a task too, it takes the place of the first,
and keeps the owner and the deadline unless it gives new ones. If it is news, such as "the mockups slip to Friday",
the first task goes on with what the news has changed.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import date

from sqlalchemy import Connection

from quoth.language.dates import DateMention, find_dates
from quoth.recall.request import Scope
from quoth.records import TEAM, Status, Task
from quoth.records.stored import Retirement, Statement, StoredMemory
from quoth.records.timeline import Standing, standing
from quoth.storage import candidates, entities, stored_memories

LONGEST_CHAIN = 20  # of tasks that replace each other


def listed(conn: Connection, scope: Scope, as_of: int | None, status: Status | None) -> list[tuple[int, Task]]:
    """Each with the number of its owner's entity. The soonest due come first, and then the oldest."""
    ids = candidates.tasks(conn, scope.space, scope.gate, as_of, only_open=status == "active")
    reading = _Reading(conn, scope, as_of, ids)
    found = (reading.task(memory_id) for memory_id in reversed(ids))
    wanted = [each for each in found if each and status in (None, each[1].status)]
    return sorted(wanted, key=lambda each: each[1].deadline or date.max)


def deadline_of(said: Statement) -> date | None:
    """Minutes give a deadline. In a chat, it is the last day of the time that was named."""
    claim = said.claim
    if claim.item or claim.occurred_at is None:
        return claim.item.deadline if claim.item else None
    day = claim.occurred_at.date()
    return next((named.last for named in _dates(said) if named.first == day), day)


def _dates(said: Statement) -> list[DateMention]:
    return find_dates(said.claim.quote, said.claim.said_at, "future")


def _moved_to(said: Statement) -> date | None:
    """The last date that it names, as in "from Wednesday to Friday", unless that is past."""
    today = said.claim.said_at.date() if said.claim.said_at else date.min
    return next((named.last for named in reversed(_dates(said)) if named.last >= today), None)


def _names_its_subject(said: Statement) -> bool:
    """A statement about nobody has its speaker or the team as its subject, and they take on nothing by it."""
    return said.claim.subject != TEAM and said.claim.content.startswith(f"{said.claim.subject} ")


class _Reading:
    """The tasks of one view. Each memory is loaded once."""

    def __init__(self, conn: Connection, scope: Scope, as_of: int | None, ids: Collection[str]) -> None:
        self._conn, self._space_id, self._gate, self._as_of = conn, scope.space.id, scope.gate, as_of
        self._stored: dict[str, StoredMemory] = {}
        self._replaced: dict[str, list[StoredMemory]] = {}  # by the id of the statement that replaced them
        for _ in range(LONGEST_CHAIN):
            said = [statement.id for stored in self._load(ids) for statement in stored.statements]
            if not (ids := stored_memories.ids_retired_by(conn, self._space_id, said) - self._stored.keys()):
                break
        self._load({ending.successor_id or "" for stored in self._stored.values() for ending in stored.retirements})

    def _load(self, ids: Collection[str]) -> list[StoredMemory]:
        found = stored_memories.load(self._conn, self._space_id, set(ids) - self._stored.keys())
        new = [self._gate.veil(stored) for stored in found.values()]
        for stored in new:
            self._stored[stored.id] = stored
            for ending in filter(self._is_heard, stored.retirements):
                self._replaced.setdefault(ending.statement_id, []).append(stored)
        return new

    def _is_heard(self, ending: Retirement) -> bool:
        is_past = self._as_of is None or ending.order.said_at <= self._as_of
        return is_past and self._gate.admits(ending.visibility, ending.circle)

    def _standing(self, memory_id: str | None) -> Standing | None:
        stored = self._stored.get(memory_id or "")
        return standing(stored, self._gate, self._as_of) if stored else None

    def task(self, memory_id: str, depth: int = 0) -> tuple[int, Task] | None:
        stands = self._standing(memory_id)
        if stands is None or stands.head.claim.category != "task":
            return None
        head = stands.head
        sayings = [said for said in stands.heard if said.order >= head.order]
        task = Task(
            id=memory_id,
            text=head.claim.item.text if head.claim.item else head.claim.content,
            owner=head.claim.subject,
            deadline=next(filter(None, map(deadline_of, reversed(sayings))), None),
            status=stands.status,
            evidence=[cited for said in sayings for cited in said.evidence()],
        )
        owner_no = head.subject_no
        if depth < LONGEST_CHAIN and (earlier := self._predecessor(head, depth)):
            owner_no, task = _taking_over(head, task, *earlier)
        if stands.status == "superseded":
            return self._amended(stands, owner_no, task)
        return owner_no, task

    def _predecessor(self, head: Statement, depth: int) -> tuple[int, Task] | None:
        """The last task that this statement replaced."""
        replaced = [
            stands.head
            for stored in self._replaced.get(head.id, ())
            if any(end.statement_id == head.id and end.status == "superseded" for end in stored.retirements)
            if (stands := self._standing(stored.id)) and stands.head.claim.category == "task"
            if stands.head.order < head.order
        ]
        return self.task(max(replaced, key=lambda said: said.order).memory_id, depth + 1) if replaced else None

    def _amended(self, stands: Standing, owner_no: int, task: Task) -> tuple[int, Task]:
        """The task after each piece of news in turn. News that gives no new date or owner drops it."""
        for ending in self._endings(stands):
            news = self._standing(ending.successor_id)
            said = next((each for each in news.heard if each.id == ending.statement_id), None) if news else None
            if ending.status == "completed":
                return owner_no, replace(task, status="completed")
            if news is None or said is None or said.claim.category == "task":
                return owner_no, replace(task, status="superseded")
            deadline = _moved_to(said)
            new_owner = self._new_owner(said, owner_no, is_moved=deadline is not None)
            if deadline is None and new_owner is None:
                return owner_no, replace(task, status="superseded")
            owner_no, owner = new_owner or (owner_no, task.owner)
            task = replace(
                task,
                owner=owner,
                deadline=deadline or task.deadline,
                status=news.status if news.status in ("completed", "archived") else "active",
                evidence=[*task.evidence, *said.evidence()],
            )
        return owner_no, task

    def _endings(self, stands: Standing) -> Iterator[Retirement]:
        """From the one that ended the task's memory on."""
        endings = filter(self._is_heard, self._stored[stands.head.memory_id].retirements)
        for ending in sorted(endings, key=lambda ending: ending.order):
            if stands.ending and ending.order >= stands.ending.order:
                yield ending

    def _new_owner(self, said: Statement, owner_no: int, *, is_moved: bool) -> tuple[int, str] | None:
        """Whoever moves a task does not take it on by that."""
        claim, message = said.claim, said.passage.message
        is_of_speaker = claim.subject == message.speaker
        is_named = _names_its_subject(said) and said.subject_no != owner_no
        if is_moved and is_of_speaker:
            return None
        # "Yuki gave the mockups to Bea" is about Yuki, and Bea is the one other person in it.
        mentions = entities.mentions_in(self._conn, self._space_id, [message.no])
        quoted = {row.entity_no: row.name for row in mentions if said.passage.overlaps([(row.start, row.end)])}
        people = {no for no, row in entities.load(self._conn, self._space_id, quoted).items() if row.kind == "person"}
        others = people - {owner_no, said.subject_no}
        if len(others) == 1 and not is_moved:
            return min(others), quoted[min(others)]
        is_person = is_of_speaker or said.subject_no in people
        return (said.subject_no, claim.subject) if is_named and is_person else None


def _taking_over(head: Statement, task: Task, earlier_owner_no: int, earlier: Task) -> tuple[int, Task]:
    """A task that replaces another keeps what it does not speak of, and then cites it too."""
    owner_no, owner = head.subject_no, task.owner
    if not _names_its_subject(head):
        owner_no, owner = earlier_owner_no, earlier.owner
    own_deadline = task.deadline if head.claim.item and task.deadline else _moved_to(head) or task.deadline
    deadline = own_deadline or earlier.deadline
    has_kept = (owner, deadline) != (task.owner, own_deadline)
    evidence = [*task.evidence, *earlier.evidence] if has_kept else task.evidence
    return owner_no, replace(task, owner=owner, deadline=deadline, evidence=evidence)
