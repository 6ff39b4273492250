"""Taking what a job verified into the space, inside the job's last transaction."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from quoth.reconcile.changes import MemoryChanges, new_id
from quoth.reconcile.directory import Directory, prune
from quoth.reconcile.lookup import closeness
from quoth.reconcile.placing import LEAST_CLOSENESS, Placer, Tally
from quoth.reconcile.private import secrecy
from quoth.reconcile.verdicts import Verdicts
from quoth.records import TEAM
from quoth.records.extraction import Finding, Span, Verified
from quoth.records.stored import Cause, Passage, Statement, StoredMessage
from quoth.storage import entities, sessions
from quoth.storage.database import Transaction
from quoth.storage.entities import EntityRow, WordRow


@dataclass(frozen=True)
class Reading:
    """What an extractor made of some messages, as they stand in the store now.

    It replaces all that the same `origin` made of the `settled` ones before. A message that has changed since it
    was read is None, and whatever cites it is left out.
    """

    origin: str
    turns: Sequence[StoredMessage | None]
    context: Sequence[StoredMessage | None]
    settled: Collection[int]
    speaker_ids: Sequence[str]
    verified: Verified

    def passage(self, span: Span) -> Passage | None:
        message = (self.context if span.turn_index < 0 else self.turns)[span.turn_index]
        return Passage(message, span.start, span.end) if message else None


def merge(tx: Transaction, reading: Reading, verdicts: Verdicts) -> Tally:
    return _Merger(tx, reading, verdicts).run()


class _Merger:
    def __init__(self, tx: Transaction, reading: Reading, verdicts: Verdicts) -> None:
        self.tx, self.reading, self.verdicts = tx, reading, verdicts
        self.changes = MemoryChanges(tx)
        self.directory = Directory(tx, reading.speaker_ids)
        self.messages = [message for message in reading.turns if message and message.no in reading.settled]
        self.speakers: dict[int, EntityRow] = {}

    def run(self) -> Tally:
        self._meet_everyone()
        found = [(finding, said) for finding in self.reading.verified.findings if (said := self._statement(finding))]
        nearby = {message.no: message for message in (*self.reading.context, *self.reading.turns) if message}
        standing, secret = self.changes.citing(nearby.keys()), secrecy.secret_terms(nearby.values())
        fresh = self._without_repetitions([said for _, said in found], standing)
        fresh = self._replace_earlier_reading(fresh, standing)

        hints = {said.id: finding.replaces for finding, said in found if finding.replaces}
        speaker_nos = {message.speaker_id: self.speakers[message.no].no for message in self.messages}
        placer = Placer(self.changes, self.verdicts, speaker_nos=speaker_nos, hints=hints)
        placed = placer.place(fresh)
        secrecy.seal_all(self.changes, [said.passage for finding, said in found if finding.private])
        borrowers = [said.passage for _, said in found if secret and secrecy.borrowed_terms(said) & secret]
        secrecy.seal_all(self.changes, borrowers, Cause.ECHO)
        secrecy.seal_other_sayings(self.changes, {said.memory_id for said in placed if said.memory_id != said.id})
        self.changes.flush()
        self._record_names()
        return placer.tally

    def _meet_everyone(self) -> None:
        verified = self.reading.verified
        names = [mention.name for mention, _ in verified.entities] + [f.claim.subject for f in verified.findings]
        self.directory.prefetch(names + [m.speaker for m in self.messages], [m.speaker_id for m in self.messages])
        self.speakers = {message.no: self.directory.speaker(message) for message in self.messages}
        for mention, span in verified.entities:
            if where := self._settled(span):
                self.directory.mentioned(mention, where)

    def _settled(self, span: Span) -> Passage | None:
        where = self.reading.passage(span)
        return where if where and where.message.no in self.reading.settled else None

    def _statement(self, finding: Finding) -> Statement | None:
        passage = self._settled(finding.span)
        support = list(filter(None, map(self.reading.passage, finding.support)))
        if passage is None or len(support) < len(finding.support):
            return None
        speaker = self.speakers[passage.message.no]
        subject = speaker if finding.about_speaker else self.directory.named(finding.claim.subject, passage)
        cited = [passage, *support]
        origin = self.reading.origin
        return Statement(
            id=new_id(),
            memory_id="",
            claim=replace(finding.claim, said_at=passage.message.at),
            passage=passage,
            support=support,
            subject_no=subject.no,
            visibility=max(words.message.visibility_at(words.start, words.end) for words in cited),
            circle=sessions.common_circle(self.tx, {words.message.circle for words in cited}),
            origin=origin,
            vote=passage.message.role != "assistant"
            or origin == "minutes"
            or subject is speaker
            or subject.kind == TEAM,
        )

    def _without_repetitions(self, fresh: list[Statement], standing: list[Statement]) -> list[Statement]:
        """An assistant that says back what it was just told has said nothing new."""
        told = [said for said in (*standing, *fresh) if said.passage.message.role != "assistant"]
        return [
            said
            for said in fresh
            if said.passage.message.role != "assistant"
            or said.origin != "turn"
            or not self._repeats(said, [own for own in told if own.order < said.order])
        ]

    def _repeats(self, said: Statement, told: list[Statement]) -> bool:
        closest = max(told, key=lambda own: closeness(own.claim, said.claim), default=None)
        if closest is None or closeness(closest.claim, said.claim) < LEAST_CLOSENESS:
            return False
        return self.verdicts.between(closest, said) == "same"

    def _replace_earlier_reading(self, fresh: list[Statement], standing: list[Statement]) -> list[Statement]:
        """What is found again keeps its place and id, and what a person has adjusted is not touched."""
        here = [said for said in standing if said.passage.message.no in self.reading.settled]
        locked = [said.passage for said in here if said.locked]
        earlier = {_identity(said): said for said in here if said.origin == self.reading.origin and not said.locked}
        new, again = [], []
        for said in fresh:
            if old := earlier.pop(_identity(said), None):
                visibility = max(old.visibility, said.visibility)
                again.append(replace(said, id=old.id, memory_id=old.memory_id, visibility=visibility))
            elif not said.passage.overlaps((p.start, p.end) for p in locked if p.message.no == said.passage.message.no):
                new.append(said)
        self.changes.rewrite(again)
        self.changes.remove([*earlier.values(), *_outranked(here, new)], revive=True)
        return new

    def _record_names(self) -> None:
        nos, named = [message.no for message in self.messages], self.directory.mentions
        used = [
            WordRow(where.message.no, use.word, use.kind, list(use.misheard_as), where.start, where.end)
            for use, span in self.reading.verified.words
            if (where := self._settled(span))
        ]
        self.directory.flush()
        if self.reading.origin == "minutes":
            entities.add_uses(self.tx, nos, named, used)
            return
        before = entities.mentions_in(self.tx.conn, self.tx.space.id, nos)
        entities.replace_uses(self.tx, nos, named, used)
        if lost := {row[:3] for row in before} - {row[:3] for row in named}:
            prune(self.tx, {entity_no for _, entity_no, _ in lost})


def _identity(statement: Statement) -> tuple[int, int, int, int, str]:
    passage = statement.passage
    return passage.message.no, passage.start, passage.end, statement.subject_no, statement.claim.content


def _outranked(standing: list[Statement], new: list[Statement]) -> list[Statement]:
    """The minutes have read the whole exchange, so their view of some words replaces a single turn's."""
    minuted = [said.passage for said in new if said.origin == "minutes"]
    return [
        said
        for said in standing
        if said.origin == "turn"
        and not said.locked
        and said.passage.overlaps((p.start, p.end) for p in minuted if p.message.no == said.passage.message.no)
    ]
