"""Erasing statements and messages, and following their words to wherever else they went."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from quoth.gate import Gate
from quoth.reconcile.blanking import Span, blank_messages, delete_messages, outside
from quoth.reconcile.directory import prune
from quoth.reconcile.secrecy import Echoes, borrowed_terms, wording_of
from quoth.reconcile.workbench import Workbench
from quoth.records import Erasure
from quoth.records.stored import Dossier, Passage, Statement, StoredMessage
from quoth.storage import dossiers, entities, jobs, messages, sessions, spaces, wholesale
from quoth.storage.database import Transaction
from quoth.storage.entities import ID_PREFIX
from quoth.text.sentences import sentence_spans
from quoth.text.terms import terms

_WORD = re.compile(r"\w+")
SHORTEST_VERBATIM = 12


class _Eraser:
    def __init__(self, tx: Transaction) -> None:
        self.tx, self.bench = tx, Workbench(tx)
        self.doomed: dict[str, Statement] = {}
        self.deleted: dict[int, StoredMessage] = {}
        self.spans: dict[int, list[Span]] = defaultdict(list)

    def take_memories(self, ids: Collection[str], gate: Gate | None = None) -> None:
        for dossier in self.bench.load(ids):
            self._doom(s for s in dossier.statements if gate is None or gate.admits(s.visibility, s.circle))

    def take_messages(self, gone: Iterable[StoredMessage]) -> None:
        self.deleted |= {message.no: message for message in gone}
        self._doom(said for said in self.bench.citing(self.deleted.keys()) if said.passage.message.no in self.deleted)

    def take_pending_mentions(self, names: Collection[str]) -> None:
        """Sentences that name someone, in messages whose jobs would otherwise make memories of them."""
        naming = re.compile("|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in names))
        for message in messages.scan(self.tx.conn, self.tx.space.id):
            if message.job_id is not None and names and naming.search(message.content):
                self.spans[message.no] += [
                    span for span in sentence_spans(message.content) if naming.search(message.content, *span)
                ]

    def _doom(self, statements: Iterable[Statement]) -> None:
        for said in statements:
            self.doomed[said.id] = said
            for cited in said.passages:
                if cited is said.passage or cited.message.kind == "note":
                    self.spans[cited.message.no].append((cited.start, cited.end))

    def run(self, *, keep_restatements: bool) -> Erasure:
        """With `keep_restatements`, a fact that was also said elsewhere lives on, and so do its echoes."""
        lost = [
            said
            for said in self.doomed.values()
            if not keep_restatements
            or not any(
                s.vote and s.id not in self.doomed for d in self.bench.load([said.memory_id]) for s in d.statements
            )
        ]
        self._follow_echoes(lost)
        self._follow_borrowings()
        survivors = [s for s in self.bench.citing(self.spans.keys() | self.deleted.keys()) if s.id not in self.doomed]
        self._spare(survivors)
        memory_ids = {said.memory_id for said in self.doomed.values()}
        self.bench.remove(list(self.doomed.values()), revive=False)
        erased = len(memory_ids) - len(self.bench.load(memory_ids))

        blanked = blank_messages(self.tx, {no: spans for no, spans in self.spans.items() if no not in self.deleted})
        self.bench.rewrite(self._after(said, blanked) for said in survivors)
        self.bench.flush()
        delete_messages(self.tx, self.deleted)  # this also starts a new epoch
        prune(self.tx, {said.subject_no for said in self.doomed.values()})
        return Erasure(memories=erased, messages=len(self.deleted) + len(blanked))

    def _follow_echoes(self, lost: Collection[Statement]) -> None:
        """An echo is in the same session, or an assistant's or tool's later on anywhere, or the very same words.

        Words that are still waiting to be extracted count too, or their job would bring the memory back.
        """
        if not lost:
            return
        sources = [said.passage.message for said in lost]
        names = " ".join({message.speaker for message in sources})
        echoes = Echoes({text for said in lost for text in (said.claim.quote, said.claim.content)}, names)
        verbatim = {said.claim.quote for said in lost if len(said.claim.quote) >= SHORTEST_VERBATIM}
        verbatim = verbatim if not self.deleted else set()
        since, heard_in = (
            min(message.said_at if message.dated else -math.inf for message in sources),
            {message.session_no for message in sources},
        )
        found: dict[int, list[Span]] = {}
        for message in messages.scan(self.tx.conn, self.tx.space.id):
            if message.no in self.deleted:
                continue
            spans = [m.span() for quote in verbatim for m in re.finditer(re.escape(quote), message.content)]
            pending = message.job_id is not None and not self.deleted
            if pending or message.session_no in heard_in or (message.role != "user" and message.said_at >= since):
                spans += echoes.spans(message.content)
            if spans:
                found[message.no] = spans
        standing = [said for said in self.bench.citing(found.keys()) if said.id not in self.doomed]
        for said in standing:
            message = said.passage.message
            is_reply = not said.vote or (
                message.role == "assistant" and message.session_no in heard_in and said.origin == "turn"
            )
            if is_reply and said.passage.overlaps(found.get(message.no, ())):
                self._doom([said])
        # Words on which another memory rests are a fact of their own, not an echo.
        quoted = _quoted_spans(said.passage for said in standing if said.id not in self.doomed)
        for no, spans in found.items():
            self.spans[no] += [part for span in spans for part in outside(span, quoted[no])]

    def _follow_borrowings(self) -> None:
        """ "She is strict" may have become "Dr Vane is strict": a name taken from erased words goes with them."""
        conn, space_id = self.tx.conn, self.tx.space.id
        touched = messages.load(conn, space_id, self.spans.keys() - self.deleted.keys()) | self.deleted
        erased: dict[int, set[str]] = defaultdict(set)
        for message in touched.values():
            spans = [(0, len(message.content))] if message.no in self.deleted else self.spans[message.no]
            erased[message.session_no].update(*(terms(message.content[start:end]) for start, end in spans))
        for session_no, words in erased.items():
            left = [m for m in messages.in_session(conn, space_id, session_no) if m.no not in self.deleted]
            for message in left:
                spans = outside((0, len(message.content)), self.spans.get(message.no, ()))
                words.difference_update(
                    terms(message.speaker), *(terms(message.content[start:end]) for start, end in spans)
                )
            for said in self.bench.citing({message.no for message in left}):
                if said.id not in self.doomed and borrowed_terms(said) & words:
                    self.doomed[said.id] = said

    def _spare(self, survivors: Collection[Statement]) -> None:
        """Where one sentence holds two memories, the survivor's quote loses only the words that were the other's."""
        doomed_in: dict[int, list[Statement]] = defaultdict(list)
        for said in self.doomed.values():
            doomed_in[said.passage.message.no].append(said)
        kept_in: dict[int, list[Statement]] = defaultdict(list)
        for said in survivors:
            if said.passage.overlaps(self.spans.get(said.passage.message.no, ())):
                kept_in[said.passage.message.no].append(said)
        for no, kept in kept_in.items():
            theirs = {term for said in doomed_in[no] for term in terms(said.claim.content)}
            theirs.difference_update(*(terms(wording_of(said)) for said in kept))
            content, quotes = kept[0].passage.message.content, [(s.passage.start, s.passage.end) for s in kept]
            words = [
                m.span() for span in self.spans[no] for m in _WORD.finditer(content, *span) if theirs & set(terms(m[0]))
            ]
            self.spans[no] = [*words, *(part for span in self.spans[no] for part in outside(span, quotes))]

    def _after(self, said: Statement, blanked: dict[int, StoredMessage]) -> Statement:
        """A survivor loses the citations that are gone, and a vector that was taken from erased words."""
        message = blanked.get(said.passage.message.no, said.passage.message)
        passage = replace(said.passage, message=message)
        support = [
            cited
            for cited in said.support
            if cited.message.no not in self.deleted and not cited.overlaps(self.spans.get(cited.message.no, ()))
        ]
        claim = replace(said.claim, quote=passage.quote, vector=None if message.no in blanked else said.claim.vector)
        return replace(
            said, claim=claim, passage=passage, support=support, locked=said.locked or passage.quote != said.claim.quote
        )


def _quoted_spans(passages: Iterable[Passage]) -> dict[int, list[Span]]:
    spans: dict[int, list[Span]] = defaultdict(list)
    for passage in passages:
        spans[passage.message.no].append((passage.start, passage.end))
    return spans


def forget_memory(tx: Transaction, dossier: Dossier, gate: Gate) -> Erasure:
    """A listener erases only the sayings of it that they could hear."""
    eraser = _Eraser(tx)
    eraser.take_memories([part.id for part in dossier.parts or [dossier]], gate)
    return eraser.run(keep_restatements=not gate.is_owner)


def forget_session(tx: Transaction, session_no: int) -> Erasure:
    eraser = _Eraser(tx)
    eraser.take_messages(messages.in_session(tx.conn, tx.space.id, session_no))
    erasure = eraser.run(keep_restatements=True)
    sessions.remove(tx, [session_no])
    jobs.drop_dead(tx, session_no, "forgotten")
    return erasure


def forget_speaker(tx: Transaction, speaker_id: str, own_session: str) -> Erasure | None:
    """All that they said or is remembered about them, and their place on every list. None if they are unknown."""
    conn, space = tx.conn, tx.space
    theirs = [m for m in messages.scan(conn, space.id) if m.speaker_id == speaker_id or m.session == own_session]
    selves = [no for _, no in entities.called(conn, space.id, [ID_PREFIX + speaker_id])]
    if not (theirs or selves or speaker_id in space.trusted or spaces.gate_for(conn, space, [speaker_id]).cleared):
        return None
    eraser = _Eraser(tx)
    eraser.take_messages(theirs)
    eraser.take_memories(dossiers.ids_about(conn, space.id, selves))
    names = {message.speaker for message in theirs if message.speaker_id == speaker_id}
    eraser.take_pending_mentions(names | {row.name for row in entities.mentions_of(conn, space.id, selves)})
    erasure = eraser.run(keep_restatements=True)
    entities.remove(tx, selves)
    sessions.leave_circles(tx, speaker_id)
    for session in sessions.listed(conn, space.id):
        if speaker_id in session.speakers and not messages.places(conn, space.id, session.no):
            sessions.remove(tx, [session.no])
        elif speaker_id in session.speakers:
            others = [other for other in session.speakers if other != speaker_id]
            sessions.save(tx, replace(session, speakers=others, circle=sessions.circle_of(tx, others), confiding=None))
    space.trusted = [other for other in space.trusted if other != speaker_id]
    space.defaults.pop(speaker_id, None)
    space.renamed.pop(speaker_id, None)
    spaces.save(conn, space, "trusted", "defaults", "renamed")
    return erasure


def forget_everything(tx: Transaction) -> Erasure:
    erasure = Erasure(**wholesale.empty_space(tx))
    tx.space.trusted, tx.space.defaults, tx.space.renamed = [], {}, {}
    spaces.save(tx.conn, tx.space, "trusted", "defaults", "renamed")
    return erasure
