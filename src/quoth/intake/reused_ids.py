"""Only its speaker can edit a message. Someone else's words under the same id are another message."""

from collections.abc import Sequence
from dataclasses import replace

from quoth.intake.limits import MAX_NAME
from quoth.intake.shapes import Draft
from quoth.records.stored import StoredMessage
from quoth.storage import messages
from quoth.storage.database import Transaction


def with_own_ids(
    tx: Transaction, session_no: int | None, drafts: Sequence[Draft]
) -> tuple[list[Draft], dict[str, StoredMessage]]:
    """The drafts, under ids that no other speaker holds, and the stored messages that they edit."""
    spares = {n: _spare_id(tx, draft.id, draft) for n, draft in enumerate(drafts) if draft.id is not None}
    ids = {*spares.values(), *(draft.id for draft in drafts if draft.id is not None)}
    stored = {} if session_no is None else messages.with_ids(tx.conn, tx.space.id, session_no, ids)
    holders = {id: (message.role, message.speaker_id) for id, message in stored.items()}
    settled = list(drafts)
    for n, draft in enumerate(drafts):
        speaker = (draft.role, draft.speaker_id)
        if draft.id is not None and (spares[n] in holders or holders.setdefault(draft.id, speaker) != speaker):
            settled[n] = replace(draft, id=spares[n])
    return settled, {draft.id: stored[draft.id] for draft in settled if draft.id in stored}


def _spare_id(tx: Transaction, id: str, draft: Draft) -> str:
    """The same each time, so that this speaker's own edits find the message."""
    suffix = "~" + tx.space.digest("spare id", id, draft.role, draft.speaker_id)[:4].hex()
    return id[: MAX_NAME - len(suffix)] + suffix
