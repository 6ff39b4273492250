"""Telling a new message from a redelivered one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from quoth.intake import stand_ins
from quoth.intake.shapes import REUSED, Draft
from quoth.intake.versions import record_cuts, versions_of
from quoth.records.times import micros
from quoth.storage import sessions
from quoth.storage.database import Transaction

MAX_GAP = 4  # turns of an abandoned branch that a resent history may step over
MAX_STARTS = 50
SLACK = 50
WORDY_PAIR = 40  # characters


@dataclass(frozen=True)
class _Print:
    """A draft's versions, and two digests of each. The first version is the one that is recorded."""

    draft: Draft
    versions: list[str]
    turns: list[bytes]  # the speaker and the words
    digests: list[bytes]  # those, with the id or the time

    @property
    def identifies(self) -> bool:
        """Whether a digest alone tells it from the same words said again."""
        return self.digests[0] != self.turns[0] or self.draft.kind == "system"


def unseen(tx: Transaction, session: str, drafts: Sequence[Draft], listed: bool) -> list[Draft]:
    """The drafts that the session has never taken in. They count as taken in from here on."""
    thread = tx.space.digest("session", session)
    prints = _prints(tx, session, drafts)
    spoken = [each for each in prints if each.draft.kind != "system"]
    to_align = listed and not all(each.identifies for each in spoken)
    opening = spoken[0].digests if to_align else []
    wanted = {digest for each in prints if each.identifies for digest in each.digests}
    first_seen = sessions.first_seen(tx, wanted.union(opening))

    resent: set[int] = set()
    if positions := [first_seen[digest] for digest in opening if digest in first_seen]:
        wordy = sum(len(each.draft.content) for each in spoken[:2]) >= WORDY_PAIR
        count = _resent(tx, thread, [each.turns for each in spoken], min(positions), wordy)
        resent = {id(each) for each in spoken[:count]}
    new, taken = [], set()
    for each in prints:
        copy = (each.digests[0], each.turns[0])
        if each.identifies:
            is_known = copy in taken or any(digest in first_seen for digest in each.digests)
        else:
            is_known = id(each) in resent
        if not is_known:
            new.append(each)
            taken.add(copy)
    record_cuts(tx, session, [each.draft for each in new])
    arrivals = [stand_ins.Arrival(each.draft, each.versions, each.turns, each.digests[0]) for each in new]
    return stand_ins.admit(tx, session, thread, arrivals)


def was_seen(tx: Transaction, session: str, draft: Draft) -> bool:
    """Whether the session took it in with just this content."""
    (only,) = _prints(tx, session, [draft])
    return bool(sessions.first_seen(tx, only.digests[:1]))


def _prints(tx: Transaction, session: str, drafts: Sequence[Draft]) -> list[_Print]:
    prints, occurrences = [], Counter[object]()
    for draft, versions in zip(drafts, versions_of(tx, session, drafts), strict=True):
        turns = digests = [tx.space.digest(session, draft.role, draft.speaker_id, text) for text in versions]
        if draft.id is not None:
            # The first release took each use of a file's id in under that id.
            ids = dict.fromkeys((draft.id, draft.id.partition(REUSED)[0]))
            digests = [tx.space.digest(session, each, text) for each in ids for text in versions]
        elif draft.at is not None and draft.time_identifies:
            occurrences.update((turn, draft.at) for turn in turns)
            digests = [tx.space.digest(turn, micros(draft.at), occurrences[turn, draft.at]) for turn in turns]
        prints.append(_Print(draft, versions, turns, digests))
    return prints


def _resent(tx: Transaction, thread: bytes, turns: Sequence[list[bytes]], first_position: int, wordy: bool) -> int:
    """How many leading turns the session already has.

    Any overlap with its end counts. One elsewhere is an older copy of the history only if it is too long to be
    chance: three turns, or two that are `wordy` or open the session.
    """
    reach = 2 * len(turns) + SLACK
    tail = sessions.turns_seen(tx, thread, reach)
    if not tail:
        return 0
    ((opening, _),) = sessions.turns_seen(tx, thread, 1, start=0)
    runs = [tail[n:] for n in [n for n, (_, turn) in enumerate(tail) if turn in turns[0]][:MAX_STARTS]]
    if first_position < tail[0][0]:
        runs.append(sessions.turns_seen(tx, thread, reach, start=first_position))
    best = 0
    for run in runs:
        count, last_position, gaps = _follow(run, turns)
        if (last_position == tail[-1][0] and not gaps) or count >= (2 if wordy or run[0][0] == opening else 3):
            best = max(best, count)
    return best


def _follow(run: Sequence[tuple[int, bytes]], turns: Sequence[list[bytes]]) -> tuple[int, int, bool]:
    """How many turns stand in the run in order, where the last of them is, and whether any were stepped over."""
    count = last_position = gap = 0
    stepped_over = False
    for position, turn in run:
        if count == len(turns) or gap > MAX_GAP:
            break
        if turn in turns[count]:
            count, last_position, stepped_over, gap = count + 1, position, stepped_over or gap > 0, 0
        else:
            gap += 1
    return count, last_position, stepped_over
