"""The memories that one transaction is working on. They change in memory, and `flush` writes the difference."""

import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from quoth.reconcile import summaries
from quoth.reconcile.heads import head_row
from quoth.records import Status
from quoth.records.stored import Dossier, Retirement, Statement
from quoth.storage import dossiers, memories, messages
from quoth.storage.database import Transaction


def new_id() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class _Stored:
    statements: frozenset[Statement]
    retirements: frozenset[Retirement]
    exists: bool = True


class Workbench:
    def __init__(self, tx: Transaction) -> None:
        self.tx = tx
        self._open: dict[str, Dossier] = {}
        self._edited: dict[str, _Stored] = {}

    def load(self, ids: Collection[str]) -> list[Dossier]:
        """Those of the memories that still have a statement, in the order of their ids."""
        if missing := [memory_id for memory_id in ids if memory_id not in self._open]:
            self._open |= dossiers.load(self.tx.conn, self.tx.space.id, missing)
        found = (self._open.get(memory_id) for memory_id in sorted(ids))
        return [dossier for dossier in found if dossier and dossier.statements]

    def citing(self, message_nos: Collection[int]) -> list[Statement]:
        """The statements that quote any of these messages."""
        stored = dossiers.ids_citing(self.tx.conn, self.tx.space.id, message_nos)
        return [
            statement
            for dossier in self.load(stored | self._edited.keys())
            for statement in dossier.statements
            if any(cited.message.no in message_nos for cited in statement.passages)
        ]

    def edit(self, memory_id: str) -> Dossier:
        """Call this before changing a dossier. An id that is not yet a memory's starts a new one."""
        exists = memory_id in self._open
        dossier = self._open.setdefault(memory_id, Dossier(memory_id))
        if memory_id not in self._edited:
            self._edited[memory_id] = _Stored(frozenset(dossier.statements), frozenset(dossier.retirements), exists)
        return dossier

    def add(self, statement: Statement) -> None:
        self.edit(statement.memory_id).statements.append(statement)

    def retire(self, memory_id: str, by: Statement, status: Status) -> None:
        dossier = self.edit(memory_id)
        if all(ending.statement_id != by.id for ending in dossier.retirements):
            dossier.retirements.append(Retirement(by.id, by.memory_id, status, by.order, by.visibility, by.circle))

    def remove(self, statements: Collection[Statement], *, revive: bool) -> None:
        """With `revive`, what they retired stands again; forgetting leaves it retired."""
        gone = {statement.id for statement in statements}
        for memory_id in {statement.memory_id for statement in statements}:
            dossier = self.edit(memory_id)
            dossier.statements = [statement for statement in dossier.statements if statement.id not in gone]
        for dossier in self._retired_by(gone):
            if revive:
                dossier.retirements = [ending for ending in dossier.retirements if ending.statement_id not in gone]

    def rewrite(self, statements: Iterable[Statement]) -> None:
        """Put each in the place of the statement with its id."""
        changed = {statement.id: statement for statement in statements}
        for memory_id in {statement.memory_id for statement in changed.values()}:
            dossier = self.edit(memory_id)
            dossier.statements = [changed.get(statement.id, statement) for statement in dossier.statements]
        for dossier in self._retired_by(changed.keys()):
            dossier.retirements = [
                replace(ending, order=by.order, visibility=by.visibility, circle=by.circle)
                if (by := changed.get(ending.statement_id))
                else ending
                for ending in dossier.retirements
            ]

    def merge(self, home_id: str, other_id: str) -> None:
        home, other = self.edit(home_id), self.edit(other_id)
        home.statements += [replace(statement, memory_id=home_id) for statement in other.statements]
        known = {ending.statement_id for ending in home.retirements}
        home.retirements += [ending for ending in other.retirements if ending.statement_id not in known]
        home.pinned |= other.pinned
        self._retired_by({statement.id for statement in other.statements})  # their successor's id changes
        other.statements = []

    def _retired_by(self, statement_ids: Collection[str]) -> list[Dossier]:
        if not statement_ids:
            return []
        ids = dossiers.ids_retired_by(self.tx.conn, self.tx.space.id, statement_ids) | self._edited.keys()
        found = (d for d in self.load(ids) if any(ending.statement_id in statement_ids for ending in d.retirements))
        return [self.edit(dossier.id) for dossier in list(found)]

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
        memories.save_heads(tx, [head_row(now, tx.next_no()) for now, was in alive if was.exists])

        parts = [(now.summary_id, was.statements.issubset(now.statements)) for now, was in edited if now.summary_id]
        summaries.mend(tx, {summary for summary, _ in parts}, {summary for summary, whole in parts if not whole})
        self._open, self._edited = {}, {}
