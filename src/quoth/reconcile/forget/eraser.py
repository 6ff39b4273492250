"""Erasing statements and messages, and following their words to wherever else they went."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace

from quoth.language.sentences import sentence_spans
from quoth.language.terms import terms
from quoth.reconcile.changes import MemoryChanges
from quoth.reconcile.corrections import corrected_by
from quoth.reconcile.directory import prune
from quoth.reconcile.forget import tombstones
from quoth.reconcile.forget.blanking import Span, blank_copies, blank_messages, delete_messages, joined, outside
from quoth.reconcile.forget.echoes import Echo, Search, adds_nothing, shown
from quoth.reconcile.forget.facts import fact_of, marks_in
from quoth.reconcile.forget.phrases import terms_in
from quoth.reconcile.private.secrecy import hand_on_marks, wording_of
from quoth.records import Erasure, Evidence
from quoth.records.gate import OWNER, Gate
from quoth.records.stored import Passage, Statement, StoredMessage
from quoth.storage import messages, stored_memories
from quoth.storage.database import Transaction

MOST_LISTED = 200
_WORD = re.compile(r"\w+")


class Eraser:
    """It sees only what the gate admits, so that neither what it does nor what it reports tells a listener more."""

    def __init__(self, tx: Transaction, gate: Gate = OWNER) -> None:
        self.tx, self.gate, self.changes = tx, gate, MemoryChanges(tx)
        self.doomed: dict[str, Statement] = {}
        self.deleted: dict[int, StoredMessage] = {}
        self.spans: dict[int, list[Span]] = defaultdict(list)

    def take_memories(self, ids: Collection[str]) -> None:
        """With a correction goes the wording that it put right, however many corrections back."""
        found = self._heard(said for stored in self.changes.load(ids) for said in stored.statements)
        while found:
            self._doom(found)
            earlier = self._heard(old for said in found for old in corrected_by(self.changes, said))
            found = [old for old in earlier if old.id not in self.doomed]

    def take_messages(self, gone: Iterable[StoredMessage]) -> None:
        self.deleted |= {message.no: message for message in gone}
        self._doom(said for said in self.changes.citing(self.deleted.keys()) if said.passage.message.no in self.deleted)
        hand_on_marks(self.changes, self.doomed.values())

    def take_pending_mentions(self, names: Collection[str]) -> None:
        """Sentences that name someone, in messages whose jobs would otherwise make memories of them."""
        naming = re.compile("|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in names))
        for message in messages.scan(self.tx.conn, self.tx.space.id):
            if message.job_id is not None and names and naming.search(message.content):
                self.spans[message.no] += [
                    span for span in sentence_spans(message.content) if naming.search(message.content, *span)
                ]

    def run(self, *, spare_people: bool = False) -> Erasure:
        """With `spare_people`, what a person said elsewhere is no echo."""
        facts = [fact_of(said) for said in self.doomed.values() if not self._lives_on(said)]
        search = Search(facts, filter(self._in_reach, messages.scan(self.tx.conn, self.tx.space.id)))
        stated = [*search.restatements(), *search.questions()]
        self._take_echoes([echo for echo in stated if not (spare_people and echo.passage.message.role == "user")])
        self._take_echoes(list(search.allusions(self._erased())))
        self._follow_borrowings()
        survivors = [s for s in self.changes.citing(self.spans.keys() | self.deleted.keys()) if s.id not in self.doomed]
        self._spare(survivors)

        erased = self._erased()
        names = search.unique_names(erased)
        touched = messages.load(self.tx.conn, self.tx.space.id, erased.keys()) | self.deleted
        going = [Passage(touched[no], *span) for no in sorted(touched) for span in self._going(touched[no])]
        memory_ids = {said.memory_id for said in self.doomed.values()}
        self.changes.remove(list(self.doomed.values()), revive=False)
        standing = [stored for stored in self.changes.load(memory_ids) if self._heard(stored.statements)]
        quotes = [_listed(passage, passage.quote) for passage in going[:MOST_LISTED]]
        texts = [passage.quote for passage in going]

        blanked = blank_messages(self.tx, erased)
        copied = blank_copies(self.tx, self._in_reach, texts, names)
        self.changes.rewrite(self._after(said, blanked) for said in survivors)
        self.changes.flush()
        delete_messages(self.tx, self.deleted)  # this also starts a new epoch
        prune(self.tx, {said.subject_no for said in self.doomed.values()})
        tombstones.bury_facts(self.tx, facts, names, self.gate)
        return Erasure(
            memories=len(memory_ids) - len(standing),
            messages=len(touched.keys() | copied),
            quotes=quotes,
            contents=self._contents(memory_ids - {stored.id for stored in standing}),
            doubtful=[_listed(each, shown(each, erased)) for each in search.doubtful(erased)[:MOST_LISTED]],
        )

    def _contents(self, memory_ids: Collection[str]) -> list[str]:
        """Each memory as it was first worded."""
        first: dict[str, str] = {}
        for said in sorted(self.doomed.values(), key=lambda said: said.order):
            if said.memory_id in memory_ids:
                first.setdefault(said.memory_id, said.claim.content)
        return list(first.values())[:MOST_LISTED]

    def _heard(self, statements: Iterable[Statement]) -> list[Statement]:
        return [said for said in statements if self.gate.admits(said.visibility, said.circle)]

    def _in_reach(self, message: StoredMessage) -> bool:
        return message.no not in self.deleted and self.gate.admits(message.visibility, message.circle)

    def _erased(self) -> dict[int, list[Span]]:
        return {no: joined(spans) for no, spans in self.spans.items() if spans and no not in self.deleted}

    def _going(self, message: StoredMessage) -> list[Span]:
        return [(0, len(message.content))] if message.no in self.deleted else joined(self.spans[message.no])

    def _lives_on(self, said: Statement) -> bool:
        """A fact that was also said outside the deleted messages stays, and so do its echoes."""
        if not self.deleted:
            return False
        sayings = (other for stored in self.changes.load([said.memory_id]) for other in stored.statements)
        return any(other.vote and other.id not in self.doomed for other in sayings)

    def _doom(self, statements: Iterable[Statement]) -> None:
        for said in statements:
            self.doomed[said.id] = said
            # What `remember` was given as evidence all states the memory. An extractor's support only lent it words.
            for cited in said.passages if said.origin == "note" else [said.passage]:
                self.spans[cited.message.no].append((cited.start, cited.end))

    def _take_echoes(self, echoes: Iterable[Echo]) -> None:
        by_message: dict[int, list[Echo]] = defaultdict(list)
        for echo in echoes:
            if self._in_reach(echo.passage.message):
                by_message[echo.passage.message.no].append(echo)
        kept: dict[int, list[Span]] = defaultdict(list)
        for said in self._heard(self.changes.citing(by_message.keys())):
            if said.id in self.doomed:
                continue
            if any(self._is_only_echo(said, echo) for echo in by_message.get(said.passage.message.no, ())):
                self._doom([said])
            else:
                kept[said.passage.message.no].append((said.passage.start, said.passage.end))
        # Words on which another memory rests are a fact of their own.
        for no, found in by_message.items():
            for passage, fact in found:
                parts = outside((passage.start, passage.end), kept[no])
                self.spans[no] += [part for part in parts if terms_in(passage.message.content, part) & fact.terms]

    def _is_only_echo(self, said: Statement, echo: Echo) -> bool:
        if not said.passage.overlaps([(echo.passage.start, echo.passage.end)]):
            return False
        message, source = said.passage.message, echo.fact.said
        if message.no == source.passage.message.no:
            return False  # one sentence can hold two memories
        in_reply = message.role == "assistant" and message.session_no == source.passage.message.session_no
        if not said.vote or (in_reply and said.origin == "turn"):
            return True
        # A correction may differ by one small word from what it replaced, and is still another fact.
        replaced = stored_memories.ids_retired_by(self.tx.conn, self.tx.space.id, [said.id])
        return source.memory_id not in replaced and adds_nothing(said.claim.content, echo.fact)

    def _follow_borrowings(self) -> None:
        """ "She is strict" may have become "Dr Vane is strict": a name taken from erased words goes with them."""
        conn, space_id = self.tx.conn, self.tx.space.id
        touched = messages.load(conn, space_id, self._erased().keys()) | self.deleted
        erased: dict[int, set[str]] = defaultdict(set)
        for message in touched.values():
            erased[message.session_no].update(*(terms_in(message.content, span) for span in self._going(message)))
        for session_no, gone in erased.items():
            left = list(filter(self._in_reach, messages.in_session(conn, space_id, session_no)))
            for message in left:
                spans = outside((0, len(message.content)), self.spans.get(message.no, ()))
                gone.difference_update(terms_in(message.speaker), *(terms_in(message.content, span) for span in spans))
            for said in self._heard(self.changes.citing({message.no for message in left})) if gone else ():
                if said.id not in self.doomed and _borrowed_names(said) & gone:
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
        """A survivor loses the citations that are gone."""
        passage = replace(said.passage, message=blanked.get(said.passage.message.no, said.passage.message))
        support = [
            cited
            for cited in said.support
            if cited.message.no not in self.deleted and not cited.overlaps(self.spans.get(cited.message.no, ()))
        ]
        lost_words = passage.quote != said.claim.quote
        # Older stores hold the vector of the quote, and not that of the wording.
        claim = replace(said.claim, quote=passage.quote, vector=None if lost_words else said.claim.vector)
        return replace(said, claim=claim, passage=passage, support=support, locked=said.locked or lost_words)


def _borrowed_names(said: Statement) -> set[str]:
    """The names and uncommon words that its wording took from other sentences. A resolved date is not among them."""
    names = {word.term for word in marks_in(wording_of(said))}
    if said.support:
        names &= {term for cited in said.support for term in terms_in(cited.quote)}
    return names - terms_in(f"{said.claim.quote} {said.passage.message.speaker}")


def _listed(passage: Passage, quote: str) -> Evidence:
    """Without the message's metadata, which may hold other words than these."""
    return replace(passage.message.evidence(passage.start, passage.end), quote=quote, metadata={})
