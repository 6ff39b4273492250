"""How a new statement finds the few memories that it could repeat or change, at the same cost in a space of any size.

Each memory is filed under hashed handles: its wording, its key, some of its words, and the directions in which its
vector points most. A handle keeps only its most recent memories. A change here must raise `spaces.DERIVED_BY`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from quoth.language.terms import terms
from quoth.records import TEAM
from quoth.records.extraction import Claim
from quoth.records.stored import Statement
from quoth.storage import entities, memories
from quoth.storage.database import Transaction

POSTINGS_PER_HANDLE = 32
SHORTLIST = 32
WORDS = 5
DIRECTIONS_FILED, DIRECTIONS_SOUGHT = 6, 12
SHARED = 0  # in place of an entity's number: a team's matters, on which anyone may have news


def is_shared(said: Statement) -> bool:
    claim = said.claim
    return claim.item is not None or claim.subject == TEAM or (claim.category, claim.key) == ("decision", "project")


class Lookup:
    """The postings that these statements touch. They change in memory, and `save` writes the difference."""

    def __init__(self, tx: Transaction, statements: Sequence[Statement], speaker_nos: dict[str, int]) -> None:
        """`speaker_nos` has the entities of speakers who are not stored yet, by speaker id."""
        self._tx = tx
        ids = {entities.ID_PREFIX + said.passage.message.speaker_id for said in statements}
        stored = {key.removeprefix(entities.ID_PREFIX): no for key, no in entities.called(tx.conn, tx.space.id, ids)}
        self._speaker_nos = stored | speaker_nos
        self._digest = cache(lambda *parts: int.from_bytes(tx.space.digest(*parts)[:8], signed=True))
        self._sought = {said.id: self._handles(said, DIRECTIONS_SOUGHT, shared=True) for said in statements}
        wanted = {handle for handles in self._sought.values() for handle in handles}
        self._postings = defaultdict(dict, memories.postings(tx.conn, tx.space.id, wanted))
        self._stored = self._posted()

    def shortlist(self, said: Statement) -> set[str]:
        """The ids of the memories that share the most with it."""
        votes: dict[str, float] = defaultdict(float)
        said_at: dict[str, int] = {}
        for handle in self._sought[said.id]:
            posted = self._postings[handle]
            said_at |= posted
            for memory_id in posted:
                votes[memory_id] += len(posted) ** -0.5  # a rare handle says more than a common one
        return set(sorted(votes, key=lambda memory_id: (votes[memory_id], said_at[memory_id]))[-SHORTLIST:])

    def file(self, said: Statement) -> None:
        said_at = said.order.said_at
        shared = is_shared(said) or said.claim.category == "task"  # a meeting may take up a task from a chat
        for handle in self._handles(said, DIRECTIONS_FILED, shared=shared):
            posted = self._postings[handle]
            posted[said.memory_id] = max(said_at, posted.get(said.memory_id, said_at))
            if len(posted) > POSTINGS_PER_HANDLE:
                del posted[min(posted, key=posted.__getitem__)]

    def merge(self, home_id: str, other_id: str) -> None:
        for posted in self._postings.values():
            if other_id in posted:
                posted[home_id] = max(posted.pop(other_id), posted.get(home_id, 0))

    def save(self) -> None:
        posted = self._posted()
        memories.change_postings(self._tx, self._stored - posted, posted - self._stored)

    def _posted(self) -> set[tuple[int, str, int]]:
        return {(handle, memory, at) for handle, posted in self._postings.items() for memory, at in posted.items()}

    def _handles(self, said: Statement, directions: int, *, shared: bool) -> list[int]:
        """It is filed under its speaker too, since "my manager is Anil" may replace a memory about Deborah."""
        speaker_no = self._speaker_nos.get(said.passage.message.speaker_id, said.subject_no)
        scopes = sorted({said.subject_no, speaker_no, *[SHARED] * shared})
        return [self._digest(scope, name) for name in _names(said.claim, directions) for scope in scopes]


def _names(claim: Claim, directions: int) -> Iterable[str]:
    yield from ("recent", f"={claim.content.casefold()}", f"key:{claim.key}")
    words = dict.fromkeys(terms(claim.content.replace(claim.subject, " ")))
    yield from (f"word:{word}" for word in sorted(words, key=len, reverse=True)[:WORDS])
    if claim.vector is not None:
        # Vectors that lie close together tend to have their largest components in the same places.
        largest = np.argsort(-np.abs(claim.vector), kind="stable")[:directions]
        yield from (f"{place}{'+' if claim.vector[place] > 0 else '-'}" for place in largest.tolist())


def closeness(one: Claim, other: Claim) -> float:
    """How likely two claims are to bear on each other, on the scale of a cosine."""
    if one.content.casefold() == other.content.casefold():
        return 2.0
    if one.vector is not None and other.vector is not None and one.vector.shape == other.vector.shape:
        alike = float(one.vector @ other.vector)
    else:
        ours, theirs = set(terms(one.content)), set(terms(other.content))
        alike = 0.3 + 0.7 * len(ours & theirs) / max(1, len(ours | theirs))
    return alike + 0.12 * (one.key == other.key)
