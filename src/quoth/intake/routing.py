"""Sessions for messages that name none. People who did not talk to each other must not share one."""

from collections.abc import Sequence

from quoth.intake.shapes import Draft
from quoth.records.stored import DIRECT
from quoth.storage import sessions
from quoth.storage.database import Transaction


def own_session(speaker_id: str) -> str:
    return DIRECT + speaker_id


def route(tx: Transaction, drafts: Sequence[Draft]) -> dict[str, list[Draft]]:
    """Each person gets a session of their own, and a reply goes with the person that it follows."""
    first_person = next((draft for draft in drafts if draft.role == "user"), None)
    current = own_session(first_person.speaker_id) if first_person else _only_direct_session(tx, drafts[0])
    routed: dict[str, list[Draft]] = {}
    for draft in drafts:
        if draft.role == "user":
            current = own_session(draft.speaker_id)
        routed.setdefault(current, []).append(draft)
    return routed


def _only_direct_session(tx: Transaction, reply: Draft) -> str:
    """A lone reply can be placed only where there is just one person whom it could answer."""
    own = own_session(reply.speaker_id)
    others = [session.name for session in sessions.listed(tx.conn, tx.space.id, DIRECT) if session.name != own]
    return others[0] if len(others) == 1 else own
