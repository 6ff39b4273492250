"""Making words private after they were stored, along with all that rests on them or repeats them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from quoth.language.terms import terms
from quoth.privacy.secrecy import read_privacy
from quoth.reconcile.changes import MemoryChanges
from quoth.reconcile.corrections import may_have_corrected
from quoth.reconcile.private.secret_echoes import Echoes as Echoes
from quoth.reconcile.private.secret_echoes import Watch, may_have_recalled
from quoth.records.clean import blank
from quoth.records.gate import OWNER, PRIVATE, Gate
from quoth.records.stored import MARKS, Cause, Passage, Statement, StoredMemory, StoredMessage
from quoth.storage import messages, privacy, stored_memories
from quoth.storage.database import Transaction

SECRETS_WATCHED = 200
SECRETS_WATCHED_FOR_NOTES = 2000  # a note is made of what was recalled, however old
LATER_MESSAGES_SEARCHED = 2000  # with no limit, extracting a large backlog would take quadratic time
BORROWING_REACH = 50  # turns
Span = tuple[int, int]


def wording_of(said: Statement) -> str:
    claim = said.claim
    return " ".join(
        (claim.content, claim.value, claim.subject, *((claim.item.text, claim.item.topic) if claim.item else ()))
    )


def borrowed_terms(said: Statement) -> set[str]:
    """What its wording took from other sentences, as when "She is strict" became "Dr Vane is strict"."""
    return set(terms(wording_of(said))).difference(terms(said.claim.quote), terms(said.passage.message.speaker))


def secret_terms(spoken: Iterable[StoredMessage]) -> set[str]:
    """The terms that these messages hold only in private spans."""
    spoken, secret = list(spoken), set[str]()
    for message in spoken:
        secret.update(*(terms(message.content[start:end]) for start, end, _ in message.seals()))
    for message in spoken if secret else ():
        open_words = blank(message.content, [(start, end) for start, end, _ in message.seals()])
        secret.difference_update(terms(f"{message.speaker} {open_words}"))
    return secret


def watch_for(tx: Transaction, spoken: Collection[StoredMessage], names: Iterable[str] = ()) -> Watch:
    """A watch, as yet empty, that does not take the names of those who speak for secrets."""
    speakers = privacy.recent_speakers(tx.conn, tx.space.id) if spoken else set()
    return Watch({*names, *speakers, *(message.speaker for message in spoken)})


def mark_private(message: StoredMessage, spans: Iterable[Span], cause: Cause = Cause.SAID) -> list[Span]:
    """Returns the spans that were not yet private for this cause, or for good."""
    lasting = (cause,) if cause == Cause.REQUEST else (cause, Cause.SAID, Cause.REQUEST)
    new = [span for span in spans if not _is_sealed(message, span, lasting)]
    if new:
        added = [[start, end] if cause == Cause.SAID else [start, end, int(cause)] for start, end in new]
        message.private_spans = sorted([*message.private_spans, *added])
        message.visibility = PRIVATE
    return new


def _is_sealed(message: StoredMessage, span: Span, causes: Collection[Cause]) -> bool:
    return any(low <= span[0] and span[1] <= high and cause in causes for low, high, cause in message.seals())


def seal(changes: MemoryChanges, message: StoredMessage, spans: Sequence[Span]) -> None:
    seal_all(changes, [Passage(message, start, end) for start, end in spans])


def seal_all(changes: MemoryChanges, passages: Iterable[Passage], cause: Cause = Cause.SAID) -> None:
    """Make these words private, with their echoes and the other sayings of their memories."""
    changed = {words.message.no for words in passages if _tighten(changes, words.message, [words.span], cause)}
    if changed:
        seal_echoes(changes, changed)
        seal_other_sayings(changes, {said.memory_id for said in changes.citing(changed)})


def seal_echoes(changes: MemoryChanges, message_nos: Collection[int]) -> None:
    """Seal what repeats these messages' secrets, among all that was said after them and is already stored."""
    conn, space_id = changes.tx.conn, changes.tx.space.id
    confided = sorted(messages.load(conn, space_id, message_nos).values(), key=StoredMessage.place)
    spoken = {message.no: message for message in confided}
    searched = set[int]()
    for message in confided:
        if message.no not in searched:
            following = privacy.said_since(conn, space_id, message, LATER_MESSAGES_SEARCHED)
            searched.update(following)
            spoken |= following
    watch = watch_for(changes.tx, spoken.values())
    # Times may be no finer than a day, so an agent's words of the same moment count as later.
    for message in sorted(spoken.values(), key=lambda turn: (turn.said_at, turn.role != "user", turn.no)):
        _tighten(changes, message, watch.spans(message), Cause.ECHO)
        if message.no in message_nos:
            watch.add(message)
    near = (turn for message in confided for turn in messages.after(conn, space_id, message, BORROWING_REACH))
    seal_borrowers(changes, {turn.no: turn for turn in (*confided, *near)})


def seal_borrowers(changes: MemoryChanges, spoken: Mapping[int, StoredMessage]) -> None:
    """Seal the statements in these messages whose wording takes a word that only their private spans hold."""
    secret = secret_terms(spoken.values())
    for said in changes.citing(spoken.keys()) if secret else ():
        if said.visibility != PRIVATE and said.passage.message.no in spoken and borrowed_terms(said) & secret:
            _tighten(changes, said.passage.message, [said.passage.span], Cause.ECHO)


def seal_recalled(changes: MemoryChanges, passages: Collection[Passage]) -> None:
    """Seal repeats of these words from any time and session: an agent's, and their speaker's that await extraction."""
    tx = changes.tx
    marked = messages.load(tx.conn, tx.space.id, {words.message.no for words in passages}).values()
    watch = watch_for(tx, marked)
    for message in marked:
        watch.add(message)
    own, speakers = {message.no for message in marked}, {message.speaker_id for message in marked}
    repeats = []
    for message in messages.scan(tx.conn, tx.space.id):
        is_unread = message.job_id is not None and message.speaker_id in speakers
        if message.no not in own and (is_unread or may_have_recalled(message)) and (spans := watch.spans(message)):
            repeats.append((message, spans))
    for message, spans in repeats:
        _tighten(changes, message, spans, Cause.ECHO)


def seal_other_sayings(changes: MemoryChanges, memory_ids: Collection[str]) -> None:
    """What was confided or marked private stays so, whenever else it is said."""
    changed = set()
    # An outline has some sayings of each visibility, which spares reading all of a memory that was said very often.
    mixed = [stored.id for stored in changes.skim(memory_ids) if _is_partly_private(stored)]
    for stored in changes.load(mixed):
        private = [said for said in stored.statements if said.visibility == PRIVATE]
        open_ones = [said for said in stored.statements if said.visibility != PRIVATE]
        sources = messages.load(changes.tx.conn, changes.tx.space.id, {said.passage.message.no for said in private})
        causes = {said: _causes(said, sources[said.passage.message.no]) for said in private}
        for other in open_ones:
            if not any(_covers(said, causes[said], other) for said in private):
                continue
            if _tighten(changes, other.passage.message, [other.passage.span], Cause.ECHO):
                changed.add(other.passage.message.no)
    if changed:
        seal_echoes(changes, changed)


def _is_partly_private(stored: StoredMemory) -> bool:
    return {said.visibility == PRIVATE for said in stored.statements} == {True, False}


def hand_on_marks(changes: MemoryChanges, leaving: Collection[Statement]) -> None:
    """A mark outlives the sayings that it was put on: the other private sayings of their memories take it over."""
    gone = {said.id for said in leaving}
    marks = {
        (said.memory_id, cause)
        for said in leaving
        for start, end, cause in said.passage.message.seals()
        if cause in MARKS and (start, end) == said.passage.span
    }
    for memory_id, cause in sorted(marks):
        (stored,) = changes.load([memory_id])
        for heir in [said for said in stored.statements if said.id not in gone and said.visibility == PRIVATE]:
            _tighten(changes, heir.passage.message, [heir.passage.span], cause)


def _causes(said: Statement, source: StoredMessage) -> set[Cause]:
    """Why these very words are private. An echo or a standing default says nothing about the fact itself."""
    if source.base_visibility == PRIVATE and not said.passage.overlaps(read_privacy(source.content).requested):
        return set()
    return {cause for *span, cause in source.seals() if said.passage.overlaps([span])} - {Cause.ECHO}


def _covers(private: Statement, causes: set[Cause], other: Statement) -> bool:
    ours, theirs = private.passage.message, other.passage.message
    if not causes or ours.speaker_id == theirs.speaker_id:
        return bool(causes)
    # A guess about another person must give no hold on what others have said of them.
    is_own_affair = private.claim.basis == "firsthand" or private.claim.subject.startswith(f"{ours.speaker}'s ")
    return is_own_affair and (may_have_recalled(theirs) or not causes.isdisjoint(MARKS))


def corrected_by(changes: MemoryChanges, statements: Sequence[Statement], gate: Gate) -> list[Statement]:
    """The wordings that these corrected, however many corrections back."""
    found: dict[str, list[Statement]] = {said.memory_id: [] for said in statements}
    pending = list(statements)
    while pending:
        note = pending.pop()
        if note.origin != "note":
            continue
        retired = stored_memories.ids_retired_by(changes.tx.conn, changes.tx.space.id, [note.id]) - found.keys()
        for old in changes.load(retired):
            if may_have_corrected(note, old):
                found[old.id] = [said for said in old.statements if gate.admits(said.visibility, said.circle)]
                pending += found[old.id]
    return [said for wordings in found.values() for said in wordings]


def guard_note(tx: Transaction, note: Statement, *, corrects: bool) -> None:
    """What intake cannot see of a stored note: wording that is not its quote, what it corrects, and its memory."""
    changes, content = MemoryChanges(tx), note.claim.content
    is_private = bool(read_privacy(content).spans)
    if content != note.claim.quote and (is_private or _repeats_a_secret(tx, note)):
        changes.load([note.memory_id])
        changes.rewrite([replace(note, visibility=PRIVATE)])
    if corrects and is_private:
        seal_all(changes, [said.passage for said in corrected_by(changes, [note], OWNER)])
    seal_other_sayings(changes, [note.memory_id])
    changes.flush()


def _repeats_a_secret(tx: Transaction, note: Statement) -> bool:
    session_no = note.passage.message.session_no
    confided = privacy.lately_confided(tx.conn, tx.space.id, session_no, SECRETS_WATCHED_FOR_NOTES)
    watch = watch_for(tx, confided)
    for message in confided:
        watch.add(message)
    return bool(watch.anywhere.spans(note.claim.content))


def _tighten(changes: MemoryChanges, message: StoredMessage, spans: Sequence[Span], cause: Cause) -> bool:
    if not spans:
        return False
    tx = changes.tx
    # Read again, because the caller's copy may have missed an earlier tightening in this transaction.
    message.private_spans = messages.load(tx.conn, tx.space.id, [message.no])[message.no].private_spans
    were_open = [span for span in spans if not _is_sealed(message, span, tuple(Cause))]
    if not mark_private(message, spans, cause):
        return False
    messages.save(tx, [message], "visibility", "private_spans")
    changes.rewrite(
        replace(statement, visibility=PRIVATE)
        for statement in changes.citing([message.no])
        if statement.visibility != PRIVATE
        and any(cited.message.no == message.no and cited.overlaps(were_open) for cited in statement.passages)
    )
    return True
