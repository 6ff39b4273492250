"""The memories that one transaction is working on. They change in memory, and `flush` writes the difference."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from quoth.reconcile import summaries
from quoth.reconcile.heads import head_row
from quoth.records import Status
from quoth.records.stored import Retirement, Statement, StoredMemory
from quoth.storage import memories, messages, outlines, stored_memories
from quoth.storage.database import Transaction


def new_id() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class _Stored:
    statements: frozenset[Statement]
    retirements: frozenset[Retirement]
    exists: bool = True


class MemoryChanges:
    def __init__(self, tx: Transaction) -> None:
        self.tx = tx
        self._open: dict[str, StoredMemory] = {}
        self._edited: dict[str, _Stored] = {}
        self._outlined: set[str] = set()  # the open ones of which only a part has been read
        self._added: set[str] = set()

    def load(self, ids: Collection[str]) -> list[StoredMemory]:
        """Those of the memories that still have a statement, whole, in the order of their ids."""
        missing = [memory_id for memory_id in ids if memory_id not in self._open or memory_id in self._outlined]
        for whole in stored_memories.load(self.tx.conn, self.tx.space.id, missing).values():
            if whole.id in self._outlined:
                self._fill_in(whole.id, whole.statements, whole.retirements)
                self._outlined.remove(whole.id)
            self._open.setdefault(whole.id, whole)
        return self._with_statements(ids)

    def skim(self, ids: Collection[str]) -> list[StoredMemory]:
        """Like `load`, but a memory that has been said very often may come as an outline: see `storage.outlines`."""
        conn, space_id = self.tx.conn, self.tx.space.id
        missing = set(ids) - self._open.keys()
        long = outlines.long_among(conn, space_id, missing)
        self._open |= outlines.load(conn, space_id, long)
        self._outlined |= long
        self.load(missing - long)
        return self._with_statements(ids)

    def _with_statements(self, ids: Collection[str]) -> list[StoredMemory]:
        found = (self._open.get(memory_id) for memory_id in sorted(ids))
        return [stored for stored in found if stored and stored.statements]

    def _fill_in(self, memory_id: str, statements: Iterable[Statement], retirements: Iterable[Retirement]) -> None:
        """Add stored rows to an outline. Those that it already has may have been changed, and are kept."""
        stored = self._open[memory_id]
        said = {statement.id for statement in stored.statements}
        ended = {ending.statement_id for ending in stored.retirements}
        more_said = [statement for statement in statements if statement.id not in said]
        more_ended = [ending for ending in retirements if ending.statement_id not in ended]
        stored.statements = [*stored.statements, *more_said]
        stored.retirements = [*stored.retirements, *more_ended]
        if was := self._edited.get(memory_id):
            self._edited[memory_id] = _Stored(was.statements.union(more_said), was.retirements.union(more_ended))

    def citing(self, message_nos: Collection[int]) -> list[Statement]:
        """The statements that quote any of these messages."""
        memory_of = stored_memories.citing(self.tx.conn, self.tx.space.id, message_nos)
        found = self.skim({*memory_of.values(), *self._edited})
        unread = {statement_id for statement_id, memory_id in memory_of.items() if memory_id in self._outlined}
        unread.difference_update(statement.id for stored in found for statement in stored.statements)
        by_memory = defaultdict(list)
        for statement in stored_memories.statements_with_ids(self.tx.conn, self.tx.space.id, unread):
            by_memory[statement.memory_id].append(statement)
        for memory_id, statements in by_memory.items():
            self._fill_in(memory_id, statements, ())
        return [
            statement
            for stored in found
            for statement in stored.statements
            if any(cited.message.no in message_nos for cited in statement.passages)
        ]

    def edit(self, memory_id: str) -> StoredMemory:
        """Call this before changing a memory. An id that is not yet a memory's starts a new one."""
        exists = memory_id in self._open
        stored = self._open.setdefault(memory_id, StoredMemory(memory_id))
        if memory_id not in self._edited:
            self._edited[memory_id] = _Stored(frozenset(stored.statements), frozenset(stored.retirements), exists)
        return stored

    def add(self, statement: Statement) -> None:
        self.edit(statement.memory_id).statements.append(statement)
        self._added.add(statement.id)

    def retire(self, memory_id: str, by: Statement, status: Status) -> None:
        if by.id not in self._added:
            self.load([memory_id])  # it may be retired by this statement already
        stored = self.edit(memory_id)
        if all(ending.statement_id != by.id for ending in stored.retirements):
            stored.retirements.append(Retirement(by.id, by.memory_id, status, by.order, by.visibility, by.circle))

    def remove(self, statements: Collection[Statement], *, revive: bool) -> None:
        """With `revive`, what they retired stands again; forgetting leaves it retired."""
        gone = {statement.id for statement in statements}
        for whole in self.load({statement.memory_id for statement in statements}):
            stored = self.edit(whole.id)
            stored.statements = [statement for statement in stored.statements if statement.id not in gone]
        for stored in self._retired_by(gone):
            if revive:
                stored.retirements = [ending for ending in stored.retirements if ending.statement_id not in gone]

    def rewrite(self, statements: Iterable[Statement]) -> None:
        """Put each in the place of the statement with its id."""
        changed = {statement.id: statement for statement in statements}
        for memory_id in {statement.memory_id for statement in changed.values()}:
            stored = self.edit(memory_id)
            stored.statements = [changed.get(statement.id, statement) for statement in stored.statements]
        for stored in self._retired_by(changed.keys()):
            stored.retirements = [
                _following(ending, by) if (by := changed.get(ending.statement_id)) else ending
                for ending in stored.retirements
            ]

    def merge(self, home_id: str, other_id: str) -> None:
        self.load([home_id, other_id])
        home, other = self.edit(home_id), self.edit(other_id)
        home.statements += [replace(statement, memory_id=home_id) for statement in other.statements]
        known = {ending.statement_id for ending in home.retirements}
        home.retirements += [ending for ending in other.retirements if ending.statement_id not in known]
        home.pinned |= other.pinned
        self._retired_by({statement.id for statement in other.statements})  # their successor's id changes
        other.statements = []

    def _retired_by(self, statement_ids: Collection[str]) -> list[StoredMemory]:
        if not statement_ids:
            return []
        retired = self.load(stored_memories.ids_retired_by(self.tx.conn, self.tx.space.id, statement_ids))
        candidates = self._with_statements({*self._edited, *(stored.id for stored in retired)})
        found = (each for each in candidates if any(end.statement_id in statement_ids for end in each.retirements))
        return [self.edit(stored.id) for stored in list(found)]

    def flush(self) -> None:
        tx, edited = self.tx, [(self._open[memory_id], was) for memory_id, was in self._edited.items()]
        gone = [statement for now, was in edited for statement in was.statements.difference(now.statements)]
        new = [statement for now, was in edited for statement in now.statements if statement not in was.statements]
        memories.remove_statements(tx, [statement.id for statement in gone])
        memories.add_statements(tx, new)
        messages.touch(tx, {statement.passage.message.no for statement in (*gone, *new)})

        memories.remove(tx, [now.id for now, was in edited if was.exists and not now.statements])
        alive = [(now, was) for now, was in edited if now.statements]
        memories.change_retirements(
            tx,
            [(now.id, ending) for now, was in alive for ending in was.retirements.difference(now.retirements)],
            [(now.id, ending) for now, was in alive for ending in now.retirements if ending not in was.retirements],
        )
        memories.add_heads(tx, [head_row(now, tx.next_no()) for now, was in alive if not was.exists])
        memories.save_heads(tx, [head_row(self._as_saved(now), tx.next_no()) for now, was in alive if was.exists])

        parts = [(now.summary_id, was.statements.issubset(now.statements)) for now, was in edited if now.summary_id]
        summaries.mend(tx, {summary for summary, _ in parts}, {summary for summary, whole in parts if not whole})
        self._open, self._edited, self._outlined, self._added = {}, {}, set(), set()

    def _as_saved(self, stored: StoredMemory) -> StoredMemory:
        """After a change, other statements may decide where a memory stands, so its outline is drawn again."""
        if stored.id not in self._outlined:
            return stored
        redrawn = replace(stored)
        outlines.fill(self.tx.conn, self.tx.space.id, redrawn)
        return redrawn


def _following(ending: Retirement, by: Statement) -> Retirement:
    """An ending that was moved up to follow a correction stays there."""
    order = ending.order if ending.order.said_at > by.order.said_at else by.order
    return replace(ending, order=order, visibility=by.visibility, circle=by.circle)
