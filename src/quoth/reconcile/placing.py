"""Finding each new statement its memory, and recording what it retires or is retired by."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from quoth.reconcile import relation
from quoth.reconcile.heads import owners_standing
from quoth.reconcile.workbench import Workbench
from quoth.records.stored import Dossier, Statement
from quoth.storage import memories

# Both bounds keep the cost of a statement the same in a space of any size.
POSTINGS_PER_HANDLE = 32
RIVALS = 24
WORDINGS = 8


@dataclass
class Tally:
    added: int = 0
    reinforced: int = 0
    superseded: int = 0


class Placer:
    """By statement id, `hints` names the memory that a model says it replaces, and `orders` the one a person does."""

    def __init__(
        self, bench: Workbench, *, hints: Mapping[str, str] | None = None, orders: Mapping[str, str] | None = None
    ) -> None:
        self.bench, self.hints, self.orders = bench, hints or {}, orders or {}
        self.tally = Tally()
        self._postings: dict[int, dict[str, int]] = {}
        self._handle_ids: dict[tuple[int, str], int] = {}

    def place(self, statements: Iterable[Statement]) -> list[Statement]:
        """Returns them with the ids of their memories, and without those that their message already said."""
        with self._looking_up(statements) as pending:
            return [kept for statement, handles in pending if (kept := self._place(statement, handles))]

    def adopt(self, moved: Iterable[Dossier]) -> None:
        """Weigh memories that have been given another subject against that subject's own."""
        with self._looking_up([said for dossier in moved for said in dossier.statements]) as pending:
            homes = {said.memory_id: said.memory_id for said, _ in pending}
            for said, handles in pending:
                rivals = self.bench.load(self._rival_ids(said, handles) - {homes[said.memory_id]})
                home = self._home(said, [rival for rival in rivals if rival.id not in homes])
                if home and homes[said.memory_id] == said.memory_id:
                    self._merge(home.id, said.memory_id)
                    homes[said.memory_id] = home.id
                self._settle(replace(said, memory_id=homes[said.memory_id]), rivals, handles)

    @contextmanager
    def _looking_up(self, statements: Iterable[Statement]) -> Iterator[list[tuple[Statement, list[int]]]]:
        """The statements in the order in which they were said, with their handles. Postings are saved at the end."""
        tx = self.bench.tx
        pending = [(statement, self._handles(statement)) for statement in sorted(statements, key=lambda s: s.order)]
        keys = {key for _, handles in pending for key in handles}
        self._postings = {key: {} for key in keys} | memories.postings(tx.conn, tx.space.id, keys)
        stored = self._posted()
        self.bench.load({rival for statement, handles in pending for rival in self._rival_ids(statement, handles)})
        yield pending
        posted = self._posted()
        memories.change_postings(tx, stored - posted, posted - stored)

    def _posted(self) -> set[tuple[int, str, int]]:
        return {(key, memory, at) for key, posted in self._postings.items() for memory, at in posted.items()}

    def _handles(self, statement: Statement) -> list[int]:
        """The first is the exact wording."""
        names = ["=" + statement.claim.content.casefold(), *sorted(relation.handles(statement.claim))]
        for key in ((statement.subject_no, name) for name in names):
            if key not in self._handle_ids:
                self._handle_ids[key] = int.from_bytes(self.bench.tx.space.digest(*key)[:8], signed=True)
        return [self._handle_ids[statement.subject_no, name] for name in names]

    def _rival_ids(self, statement: Statement, handles: Sequence[int]) -> set[str]:
        closeness: Counter[str] = Counter()
        for key in handles:
            # A rare handle says more than a common one, and a recent memory matters more than an old one.
            posted = sorted(self._postings[key].items(), key=lambda posting: posting[::-1], reverse=True)
            for rank, (memory_id, _) in enumerate(posted):
                closeness[memory_id] += 1000 // len(posted) + POSTINGS_PER_HANDLE - rank
        named = (self.hints.get(statement.id), self.orders.get(statement.id))
        return {memory_id for memory_id, _ in closeness.most_common(RIVALS)} | set(filter(None, named))

    def _place(self, statement: Statement, handles: Sequence[int]) -> Statement | None:
        ordered = self.orders.get(statement.id)
        found = self.bench.load(self._rival_ids(statement, handles))
        rivals = [dossier for dossier in found if dossier.statements[0].subject_no == statement.subject_no]
        home = self._home(statement, [dossier for dossier in rivals if dossier.id != ordered])
        if home and not statement.vote:
            return None  # an assistant has said back what it recalled
        if home and any(said.passage.message.no == statement.passage.message.no for said in home.statements):
            if statement.origin != "note":
                return None
            statement = replace(statement, vote=False)
        statement = replace(statement, memory_id=home.id if home else statement.id)
        self.bench.add(statement)
        self.tally.added += home is None
        self.tally.reinforced += home is not None and statement.vote
        self._settle(statement, rivals, handles)
        if ordered and any(dossier.id == ordered for dossier in found):
            self.bench.retire(ordered, statement, "superseded")
        return statement

    def _settle(self, statement: Statement, rivals: Sequence[Dossier], handles: Sequence[int]) -> None:
        for rival in rivals:
            if rival.id != statement.memory_id and rival.statements:
                self._weigh(statement, rival)
        self._post(statement, handles)

    def _home(self, statement: Statement, rivals: Sequence[Dossier]) -> Dossier | None:
        """The memory that it repeats. If it repeats several, they were one all along."""
        twins = [d for d in rivals if any(relation.same(statement.claim, s.claim) for s in _wordings(d.statements))]
        if not twins:
            return None
        said = {s.id for twin in twins for s in twin.statements}
        if any(ending.statement_id in said for twin in twins for ending in twin.retirements):
            return max(twins, key=lambda twin: max(s.order for s in twin.statements))  # a correction keeps them apart
        home, *others = sorted(twins, key=lambda twin: min(s.order for s in twin.statements))
        for other in others:
            self._merge(home.id, other.id)
        return home

    def _merge(self, home_id: str, other_id: str) -> None:
        self.bench.merge(home_id, other_id)
        for posted in self._postings.values():
            if other_id in posted:
                posted[home_id] = max(posted.pop(other_id), posted.get(home_id, 0))

    def _weigh(self, statement: Statement, rival: Dossier) -> None:
        order, hinted = statement.order, self.hints.get(statement.id) == rival.id
        earlier = [said for said in rival.statements if said.order < order and (statement.vote or not said.vote)]
        for said in _wordings(earlier):
            if status := relation.retires(statement.claim, said.claim, hinted):
                was_active = owners_standing(rival).status == "active"
                self.bench.retire(rival.id, statement, status)
                self.tally.superseded += was_active and owners_standing(rival).status != "active"
                break
        later = [said for said in rival.statements if said.order > order and (said.vote or not statement.vote)]
        for said in later:
            if status := relation.retires(said.claim, statement.claim):
                self.bench.retire(statement.memory_id, said, status)

    def _post(self, statement: Statement, handles: Sequence[int]) -> None:
        said_at = statement.order.said_at
        for key in handles:
            posted = self._postings[key]
            posted[statement.memory_id] = max(said_at, posted.get(statement.memory_id, said_at))
            if len(posted) > POSTINGS_PER_HANDLE:
                del posted[min(posted, key=lambda memory_id: posted[memory_id])]


def _wordings(statements: Sequence[Statement]) -> Iterable[Statement]:
    """One statement for each of the latest distinct ways in which a memory was put."""
    if len(statements) < 2:
        return statements
    distinct = {(said.claim.content, said.claim.basis): said for said in sorted(statements, key=lambda s: s.order)}
    return list(distinct.values())[-WORDINGS:]
