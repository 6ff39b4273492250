"""Finding each new statement its memory, and recording what it retires or is retired by."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from quoth.language.terms import terms
from quoth.reconcile.changes import MemoryChanges
from quoth.reconcile.heads import owners_standing
from quoth.reconcile.lookup import Lookup, closeness, is_shared
from quoth.reconcile.verdicts import Verdicts, is_new_value, status_after
from quoth.records.judging import Verdict
from quoth.records.stored import Statement, StoredMemory
from quoth.storage import entities

JUDGED = 4  # of the shortlist, how many of the closest go before the judge, and how many of those that stand
LEAST_CLOSENESS = 0.45
WORDINGS = 8
# "The offsite is cancelled" is not much like "Priya will book the venue for the offsite". So a few tasks and
# decisions go before the judge on less, if they share a word with the statement.
MATTERS_JUDGED = 2
LEAST_CLOSENESS_OF_MATTER = 0.25


@dataclass
class Tally:
    added: int = 0
    reinforced: int = 0
    superseded: int = 0


class _Finding(NamedTuple):
    """The verdict on a new statement and one of a memory's, whichever of them was said first."""

    memory: StoredMemory
    said: Statement
    verdict: Verdict


class Placer:
    """By statement id, `hints` names the memory that a model says it replaces.

    For a correction, `corrects` gives the last statement of the memory that it corrects.
    """

    def __init__(
        self,
        changes: MemoryChanges,
        verdicts: Verdicts,
        *,
        speaker_nos: dict[str, int] | None = None,
        hints: Mapping[str, str] | None = None,
        corrects: Mapping[str, Statement] | None = None,
    ) -> None:
        self.changes, self.verdicts, self.speaker_nos = changes, verdicts, speaker_nos or {}
        self.hints, self.corrects = hints or {}, corrects or {}
        self.tally = Tally()

    def place(self, statements: Iterable[Statement]) -> list[Statement]:
        """Returns them with the ids of their memories, and without those that their message already said."""
        placed = [self._place(self._under_given_name(statement)) for statement in self._begin(statements)]
        self._finish()
        return list(filter(None, placed))

    def adopt(self, moved: Iterable[StoredMemory]) -> None:
        """Weigh memories that have been given another subject against that subject's own."""
        pending = self._begin([said for stored in moved for said in stored.statements])
        homes = {said.memory_id: said.memory_id for said in pending}
        for said in pending:
            findings = self._findings(said, leaving_out=homes[said.memory_id])
            home = self._home(said, [finding for finding in findings if finding.memory.id not in homes])
            if home and homes[said.memory_id] == said.memory_id:
                self._merge(home.id, said.memory_id)
                homes[said.memory_id] = home.id
            self._settle(replace(said, memory_id=homes[said.memory_id]), findings)
        self._finish()

    def _begin(self, statements: Iterable[Statement]) -> list[Statement]:
        """Returns them in the order in which they were said."""
        pending = sorted(statements, key=lambda said: said.order)
        self._lookup = Lookup(self.changes.tx, pending, self.speaker_nos)
        self.changes.skim({memory_id for said in pending for memory_id in self._lookup.shortlist(said)})
        return pending

    def _finish(self) -> None:
        self.verdicts.require_all()
        self._lookup.save()

    def _under_given_name(self, said: Statement) -> Statement:
        """Minutes that are taken after a rename may give a task to the old name, which is the one that was spoken."""
        if said.claim.item is None:
            return said
        tx = self.changes.tx
        entity = entities.load(tx.conn, tx.space.id, [said.subject_no]).get(said.subject_no)
        if entity is None or not entity.named_by_owner or entity.name == said.claim.subject:
            return said
        return replace(said, claim=replace(said.claim, subject=entity.name), locked=True)

    def _place(self, statement: Statement) -> Statement | None:
        corrected = self.corrects.get(statement.id)
        findings = self._findings(statement, leaving_out=corrected.memory_id if corrected else None)
        home = self._home(statement, findings)
        if home and not statement.vote:
            return None  # an assistant has said back what it recalled
        if home and self._says_already(statement.passage.message.no, home):
            if statement.origin != "note":
                return None
            statement = replace(statement, vote=False)
        statement = replace(statement, memory_id=home.id if home else statement.id)
        self.changes.add(statement)
        self.tally.added += home is None
        self.tally.reinforced += home is not None and statement.vote
        self._settle(statement, findings)
        if corrected and self.changes.load([corrected.memory_id]):
            self.changes.retire(corrected.memory_id, statement, "superseded")
        return statement

    def _says_already(self, message_no: int, memory: StoredMemory) -> bool:
        cited = self.changes.citing([message_no])
        return any(said.memory_id == memory.id and said.passage.message.no == message_no for said in cited)

    def _findings(self, statement: Statement, leaving_out: str | None) -> list[_Finding]:
        hinted = self.hints.get(statement.id)
        ids = (self._lookup.shortlist(statement) | ({hinted} if hinted else set())) - {leaving_out or ""}
        rivals = [
            (_nearness(statement, said) + (memory.id == hinted), memory, said)
            for memory in self.changes.skim(ids)
            for said in _spokesmen(memory, statement)
        ]
        rivals.sort(key=lambda rival: (-rival[0], rival[2].order))
        close = [(memory, said) for nearness, memory, said in rivals if nearness >= LEAST_CLOSENESS]
        judged = _to_judge([memory for memory, _ in close])
        closest = [(memory, said) for memory, said in close if memory.id in judged]
        matters = [
            (memory, said)
            for nearness, memory, said in rivals
            if memory.id not in judged and nearness >= LEAST_CLOSENESS_OF_MATTER and _shares_matter(said, statement)
        ]
        findings = []
        for memory, said in [*closest, *matters[:MATTERS_JUDGED]]:
            earlier, later = _in_order(said, statement)
            verdict = self.verdicts.between(earlier, later, hinted=memory.id == hinted and earlier is said)
            if verdict == "same" and statement.origin == "note" and _adds_words(statement, said):
                verdict = "both"
            findings.append(_Finding(memory, said, verdict))
        return findings

    def _home(self, statement: Statement, findings: Sequence[_Finding]) -> StoredMemory | None:
        """The memory that it repeats. If it repeats several, they were one all along."""
        same = [each for each in findings if each.verdict == "same" and each.said.subject_no == statement.subject_no]
        twins = list({each.memory.id: each.memory for each in same}.values())
        if len(twins) < 2:
            return twins[0] if twins else None
        twins = self.changes.load([twin.id for twin in twins])
        said = {s.id for twin in twins for s in twin.statements}
        if any(ending.statement_id in said for twin in twins for ending in twin.retirements):
            return max(twins, key=lambda twin: max(s.order for s in twin.statements))  # a correction keeps them apart
        home, *others = sorted(twins, key=lambda twin: min(s.order for s in twin.statements))
        # Joining them on the strength of words that their listeners may not hear would give those words away.
        if all(each.said.visibility >= statement.visibility for each in same):
            for other in others:
                self._merge(home.id, other.id)
        return home

    def _merge(self, home_id: str, other_id: str) -> None:
        self.changes.merge(home_id, other_id)
        self._lookup.merge(home_id, other_id)

    def _settle(self, statement: Statement, findings: Sequence[_Finding]) -> None:
        corrected = self.corrects.get(statement.id)
        for rival, said, verdict in findings:
            if rival.id == statement.memory_id or not rival.statements:
                continue
            if said.order > statement.order:
                if status := status_after(verdict, statement.claim):
                    for later in self.changes.load([rival.id])[0].statements:
                        if later.order > statement.order and (later.vote or not statement.vote):
                            self.changes.retire(statement.memory_id, later, status)
            elif corrected and said.order > corrected.order:
                continue  # it bears the same time as the corrected memory, but came after it
            elif (status := status_after(verdict, said.claim)) and (statement.vote or not said.vote):
                was_active = owners_standing(rival).status == "active"
                self.changes.retire(rival.id, statement, status)
                self.tally.superseded += was_active and owners_standing(rival).status != "active"
        self._lookup.file(statement)


def _nearness(one: Statement, other: Statement) -> float:
    """Two homes or two employers are rivals, however unlike their sentences are."""
    close = closeness(one.claim, other.claim)
    return max(close, LEAST_CLOSENESS) if is_new_value(one.claim, other.claim) else close


def _to_judge(closest_first: Sequence[StoredMemory]) -> set[str]:
    """A value that has often changed leaves many retired memories, which must not crowd out the one that stands."""
    distinct = list({memory.id: memory for memory in closest_first}.values())
    standing = (memory for memory in distinct if owners_standing(memory).status == "active")
    return {memory.id for memory in (*distinct[:JUDGED], *islice(standing, JUDGED))}


def _in_order(one: Statement, other: Statement) -> tuple[Statement, Statement]:
    return (one, other) if one.order < other.order else (other, one)


def _shares_matter(one: Statement, other: Statement) -> bool:
    """The earlier is a task or a decision, and the later has one of its words, other than its owner's name."""
    earlier, later = (said.claim for said in _in_order(one, other))
    if earlier.category not in ("task", "decision"):
        return False
    matter = set(terms(earlier.item.text if earlier.item else earlier.content)).difference(terms(earlier.subject))
    return not matter.isdisjoint(terms(later.content))


def _adds_words(note: Statement, said: Statement) -> bool:
    """A note is kept as it is given. One other word may be a new value, however alike the judge finds the two."""
    remaining = iter(_words(said))
    return not all(word in remaining for word in _words(note))


def _words(said: Statement) -> list[str]:
    return [word.rstrip(".,;:!?") for word in said.claim.content.casefold().split()]


def _spokesmen(memory: StoredMemory, statement: Statement) -> Iterator[Statement]:
    """Of a memory's statements, the one to compare among those said earlier, and the one among those said later.

    It is the least private, so that no verdict on private words changes what a listener sees.
    """
    related = sorted((said for said in memory.statements if _may_bear(said, statement)), key=lambda said: said.order)
    earlier = [said for said in related if said.order < statement.order]
    for side in (earlier[-WORDINGS:], related[len(earlier) :][:WORDINGS]):
        if len(side) == 1:
            yield side[0]
        elif side:
            yield min(side, key=lambda said: _unfitness(said, statement))


def _unfitness(said: Statement, statement: Statement) -> tuple[bool, int, bool, float]:
    close = closeness(said.claim, statement.claim)
    is_verbatim = said.claim.content == statement.claim.content
    return not is_verbatim, said.visibility, said.claim.basis != "firsthand", -close


def _may_bear(one: Statement, other: Statement) -> bool:
    """They are about one subject, or by one speaker, or the earlier is a team's matter."""
    if one.subject_no == other.subject_no or one.passage.message.speaker_id == other.passage.message.speaker_id:
        return True
    earlier, later = _in_order(one, other)
    # Minutes that name someone may also take up that person's own task.
    is_taken_up = earlier.claim.category == "task" and later.claim.item is not None
    return is_shared(earlier) or (is_taken_up and earlier.claim.subject in later.claim.content)
