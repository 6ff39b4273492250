"""The forms that a message may have had when it was taken in before, whatever the redactor found that day.

Only redacted text goes into a digest, or the digest could confirm a guess at the password. So the places that were cut
out are kept as well, and a redelivery is cut in the same places before it is compared. They tell a secret's length.
"""

import json
from collections.abc import Sequence
from dataclasses import replace

from quoth.intake.shapes import Draft
from quoth.language.scanning import cuts_between, redacted
from quoth.privacy.credentials import redact_answer
from quoth.records.times import micros
from quoth.storage import sessions
from quoth.storage.database import Transaction

MOST_TRIED = 50  # sets of cuts, for one message


def versions_of(tx: Transaction, session: str, drafts: Sequence[Draft]) -> list[list[str]]:
    """Each draft's versions, with the one that would be stored today first."""
    drafts = [_trimmed(draft) for draft in drafts]
    keys = [_key(tx, session, draft) for draft in drafts]
    recorded = {key: _recorded(tx, key) for key in sessions.first_seen(tx, set(keys))}
    versions = []
    for draft, key in zip(drafts, keys, strict=True):
        cut_again = [redacted(draft.given, cuts) for cuts in recorded.get(key, ()) if _fits(draft, cuts)]
        versions.append(list(dict.fromkeys([draft.content, draft.given, *draft.also_known_as, *cut_again])))
    return versions


def record_cuts(tx: Transaction, session: str, drafts: Sequence[Draft]) -> None:
    rows = {
        (_key(tx, session, draft), json.dumps(cuts_between(draft.given, draft.content)).encode())
        for draft in map(_trimmed, drafts)
        if draft.content != draft.given
    }
    sessions.mark_seen(tx, [(key, cuts, key) for key, cuts in sorted(rows)])


def _trimmed(draft: Draft) -> Draft:
    """A note is stored without the space around it."""
    if draft.kind != "note":
        return draft
    return replace(draft, given=draft.given.strip(), also_known_as=tuple(map(str.strip, draft.also_known_as)))


def _key(tx: Transaction, session: str, draft: Draft) -> bytes:
    """What is known of a message without reading it."""
    which = draft.id or (draft.speaker_id, draft.at and micros(draft.at))
    return tx.space.digest("cuts", session, which, len(draft.given))


def _recorded(tx: Transaction, key: bytes) -> list[list[tuple[int, int, str]]]:
    distinct = dict.fromkeys(cuts for _, cuts in sessions.turns_seen(tx, key, MOST_TRIED))
    return [json.loads(cuts) for cuts in distinct]


def _fits(draft: Draft, cuts: Sequence[tuple[int, int, str]]) -> bool:
    """With no id, this may be another message of the same length. Ordinary words must not pass for its secret."""
    pieces = (draft.given[start:end] for start, end, _ in cuts)
    return draft.id is not None or all(redact_answer(piece) != piece for piece in pieces)
