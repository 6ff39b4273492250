"""Turns that come twice: live from a hook, which cannot know their ids, and again in the host's transcript.

The live copy is a stand-in. Copies with the same role and words pair off one to one, in either order, and only the
first of a pair is stored. This goes by digests, so a transcript cannot bring back a stand-in that was forgotten.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from quoth.intake.shapes import Draft
from quoth.storage import sessions
from quoth.storage.database import Transaction

STAND_IN = "quoth-live-"  # opens the id of a stand-in

_ALL = 2**31 - 1


class Arrival(NamedTuple):
    draft: Draft
    versions: list[str]  # of its words, today's first
    turns: list[bytes]  # a digest of each, with the speaker
    digest: bytes


def admit(tx: Transaction, session: str, thread: bytes, arrivals: Sequence[Arrival]) -> list[Draft]:
    """Mark the arrivals as seen, and return those that are not the second of a pair."""
    live_thread = tx.space.digest("stand-ins", session)
    live = _counts(tx, live_thread) if any(each.draft.id for each in arrivals) else Counter[bytes]()
    pairing = bool(live) or any(_stands_in(each.draft) for each in arrivals)
    recorded = _counts(tx, thread) if pairing else Counter[bytes]()
    admitted, rows = [], []
    for draft, versions, turns, digest in arrivals:
        # A later import may name the speaker differently, so a stand-in is known by its role.
        words = [tx.space.digest(live_thread, draft.role, text) for text in versions if pairing]
        live_copies, recorded_copies = sum(live[each] for each in words), sum(recorded[turn] for turn in turns)
        if _stands_in(draft):
            is_first = live_copies >= recorded_copies
            live[words[0]] += 1
            rows.append((live_thread, words[0], digest))
        else:
            is_first = recorded_copies >= live_copies
            recorded[turns[0]] += 1
            # System prompts stay at the head of a sliding history, so they are kept out of the thread's order.
            rows.append((b"" if draft.kind == "system" else thread, turns[0], digest))
        if is_first:
            admitted.append(draft)
    sessions.mark_seen(tx, rows)
    return admitted


def _stands_in(draft: Draft) -> bool:
    return draft.id is not None and draft.id.startswith(STAND_IN)


def _counts(tx: Transaction, thread: bytes) -> Counter[bytes]:
    return Counter(turn for _, turn in sessions.turns_seen(tx, thread, _ALL))
