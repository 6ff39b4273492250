"""Finished memories: what `remember` and `correct` are given is logged as a message, and cited like any other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from quoth.errors import EncoderError, ForgottenError, InputError
from quoth.extract.local import describe
from quoth.intake import log
from quoth.intake.shapes import Draft
from quoth.intake.versions import record_cuts, versions_of
from quoth.jobs.encoding import Packed, StoreEncoder, encode_texts, sentences_of
from quoth.privacy.secrecy import read_privacy
from quoth.reconcile import correcting, corrections
from quoth.reconcile.changes import MemoryChanges, new_id
from quoth.reconcile.directory import Directory
from quoth.reconcile.placing import Placer
from quoth.reconcile.private import secrecy
from quoth.reconcile.verdicts import Verdicts, write_judged
from quoth.records.extraction import Claim, Turn, Verified, Window
from quoth.records.gate import PRIVATE, Gate
from quoth.records.judging import Judge
from quoth.records.stored import Passage, Statement, StoredMessage
from quoth.records.timeline import Standing
from quoth.records.times import moment_at, now_micros
from quoth.storage import entities, forking, jobs, messages, sessions, stored_memories
from quoth.storage.database import Database, Transaction
from quoth.storage.entities import WordRow
from quoth.verify import times, verify
from quoth.verify.quotes import Source

NOTES_SESSION = "notes"
CONFIDENCE = 0.95


@dataclass(frozen=True)
class Note:
    """`fields` override what is read off the content. With `cited` messages, the memory quotes those instead."""

    draft: Draft
    session: str = NOTES_SESSION
    delivery: log.Delivery = field(default_factory=log.Delivery)
    fields: Mapping[str, Any] = field(default_factory=dict)
    cited: Sequence[tuple[str, Draft]] = ()
    pinned: bool = False


@dataclass(frozen=True)
class _Described:
    claim: Claim
    names: Verified
    packed: Sequence[Packed | None]  # the content, then each quote


@forking.postponed()
def remember(db: Database, encoder: StoreEncoder, judge: Judge, space: tuple[str, str], note: Note) -> str:
    """Returns an id of the memory. The same id and content again change nothing."""
    described = _describe(encoder, note.draft, [draft.content for _, draft in note.cited])
    described = replace(described, claim=replace(described.claim, **note.fields))
    verdicts = Verdicts(judge)

    def keep(tx: Transaction) -> str:
        statement_id = new_id()
        if note.draft.id is not None:
            (forms,) = versions_of(tx, note.session, [note.draft])
            digests = [tx.space.digest("note", note.session, note.draft.id, form) for form in forms]
            seen = sessions.first_seen(tx, digests)
            digest = next(iter(seen), digests[0])
            statement_id = digest[:8].hex()
            if seen:
                if stored_memories.resolve(tx.conn, tx.space.id, statement_id) is None:
                    raise ForgottenError("this memory was delivered before, and has since been forgotten or replaced")
                return statement_id
            sessions.mark_seen(tx, [(b"", digest, digest)])
            if note.cited:  # else the log records them
                record_cuts(tx, note.session, [note.draft])
        _keep(tx, note, described, verdicts, statement_id, None)
        return statement_id

    return write_judged(db, space, keep)


@forking.postponed()
def correct(
    db: Database, encoder: StoreEncoder, judge: Judge, space_id: int, memory_id: str, draft: Draft, gate: Gate
) -> str:
    """The correction is heard by those who could hear the old memory, and takes its place in time."""
    with db.read() as conn:
        at = correcting.date_for(correcting.to_correct(conn, space_id, memory_id, gate))
    draft = replace(draft, at=at, metadata={"corrected_at": moment_at(now_micros()).isoformat()})
    described = _describe(encoder, draft)
    verdicts = Verdicts(judge)

    def keep(tx: Transaction) -> str:
        old = correcting.to_correct(tx.conn, space_id, memory_id, gate)
        circles = {said.circle for said in old.heard}
        heard_by = sorted({member for no in circles for member in sessions.members_of(tx.conn, space_id, [no])})
        inherited = max(said.visibility for said in old.heard)
        visibility = PRIVATE if read_privacy(draft.content).spans else inherited
        message_id = corrections.message_id_for(old.lead.memory_id)
        dated = replace(draft, id=message_id, at=correcting.date_for(old), visibility=visibility)
        claim = correcting.corrected_claim(old, described.claim, draft.speaker)
        statement_id = new_id()
        note = Note(dated, delivery=log.Delivery(participants=heard_by))
        _keep(tx, note, replace(described, claim=claim), verdicts, statement_id, old)
        return statement_id

    return write_judged(db, space_id, keep)


def _describe(encoder: StoreEncoder, draft: Draft, quotes: Sequence[str] = ()) -> _Described:
    texts = [(text, "user") for text in (draft.content, *quotes)]
    packed: Sequence[Packed | None]
    try:
        packed, vector = encode_texts(encoder, texts), encoder.encode([draft.content])[0]
    except EncoderError:
        packed, vector = [None] * len(texts), None
    at = draft.at or (moment_at(now_micros()) if draft.dated else None)
    turn = Turn(role="user", speaker=draft.speaker, content=draft.content, at=at, sentences=sentences_of(packed[0]))
    window, whole = Window(turns=[turn]), (0, len(draft.content))
    read, names = describe(turn)
    when = times.resolve(read.when, Source(turn), *whole, is_due=False)
    claim = Claim(
        content=draft.content,
        quote=draft.content,
        subject=read.subject or draft.speaker,
        key=read.key,
        value=read.value,
        category=read.category,
        labels=read.labels,
        durability=read.durability,
        confidence=CONFIDENCE,
        basis="firsthand",
        said_at=at,
        occurred_at=times.start_of(when.first, turn) if when else None,
        vector=vector,
    )
    return _Described(claim, verify(names, window), packed)


def _keep(
    tx: Transaction,
    note: Note,
    described: _Described,
    verdicts: Verdicts,
    statement_id: str,
    corrected: Standing | None,
) -> None:
    if note.cited:
        quotes = zip(note.cited, described.packed[1:], strict=True)
        passages = [_quoted(tx, session, draft, note.delivery, packed) for (session, draft), packed in quotes]
    else:
        passages = [_logged(tx, note.session, note.draft, note.delivery, described.packed[0])]
    claim, message = replace(described.claim, quote=passages[0].quote), passages[0].message
    if note.cited and claim.subject == note.draft.speaker:
        claim = replace(claim, subject=message.speaker)
    subject_no = _record_names(tx, passages[0], claim.subject, Verified() if note.cited else described.names)
    if corrected and claim.subject == corrected.head.claim.subject:
        subject_no = corrected.head.subject_no
    heard = [cited.message.visibility_at(cited.start, cited.end) for cited in passages]
    statement = Statement(
        id=statement_id,
        memory_id="",
        claim=claim,
        passage=passages[0],
        support=passages[1:],
        subject_no=subject_no,
        visibility=max(*heard, note.draft.visibility or 0),
        circle=sessions.common_circle(tx, {cited.message.circle for cited in passages}),
        origin="note",
        locked=True,
    )
    changes = MemoryChanges(tx)
    corrects = {statement_id: corrected.lead} if corrected else None
    (placed,) = Placer(changes, verdicts, corrects=corrects).place([statement])
    for cited in passages if note.draft.visibility == PRIVATE else ():
        secrecy.seal(changes, cited.message, [(cited.start, cited.end)])
    if corrected:
        correcting.take_place(changes, corrected.lead, placed)
    changes.edit(placed.memory_id).pinned |= note.pinned
    changes.flush()
    secrecy.guard_note(tx, placed, corrects=corrected is not None)


def _logged(tx: Transaction, session: str, draft: Draft, delivery: log.Delivery, packed: Packed | None) -> Passage:
    # Notes share a session, but those who write them have not heard each other.
    delivery = replace(delivery, participants=delivery.participants or [draft.speaker_id])
    appended = log.append(tx, session, [replace(draft, id=draft.id or new_id())], delivery)
    if not appended.messages:
        raise ForgottenError("these words were delivered before, and have since been forgotten or replaced")
    (message,) = appended.messages
    _encode(tx, message, packed)
    return Passage(message, 0, len(message.content))


def _encode(tx: Transaction, message: StoredMessage, packed: Packed | None) -> None:
    messages.save_encodings(tx, {message.no: packed or (None, None)})
    if packed is None:
        jobs.enqueue(tx, message.session_no, "encode", [message.no])


def _quoted(tx: Transaction, session_name: str, draft: Draft, delivery: log.Delivery, packed: Packed | None) -> Passage:
    """Where the quote stands in its message. Of a message that the space never had, it keeps just the quotes."""
    session = sessions.find(tx.conn, tx.space.id, session_name)
    known = messages.with_ids(tx.conn, tx.space.id, session.no, [draft.id]) if session and draft.id else {}
    if not known:
        return _logged(tx, session_name, draft, delivery, packed)
    (message,) = known.values()
    if found := Source(Turn(role=message.role, speaker=message.speaker, content=message.content)).find(draft.content):
        return Passage(message, *found)
    if message.kind != "note" or message.speaker_id != draft.speaker_id:
        raise InputError("evidence: the quote is not in the message that it names")
    start = len(message.content) + 1
    message.content += "\n" + draft.content
    message.base_visibility = max(message.base_visibility, draft.visibility or 0)
    message.visibility = max(message.visibility, message.base_visibility)
    messages.save(tx, [message], "content", "visibility", "base_visibility")
    _encode(tx, message, None)
    return Passage(message, start, len(message.content))


def _record_names(tx: Transaction, passage: Passage, subject: str, names: Verified) -> int:
    """Returns the number of the subject's entity."""
    message = passage.message
    directory = Directory(tx, [message.speaker_id])
    for mention, span in names.entities:
        directory.mentioned(mention, Passage(message, span.start, span.end))
    entity = directory.speaker(message) if subject == message.speaker else directory.named(subject, passage)
    directory.flush()
    used = [WordRow(message.no, use.word, use.kind, list(use.misheard_as), at.start, at.end) for use, at in names.words]
    entities.add_uses(tx, [message.no], directory.mentions, used)
    return entity.no
