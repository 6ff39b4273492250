"""Telling a new message from a redelivered one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from quoth.intake import stand_ins
from quoth.intake.shapes import Draft
from quoth.records.times import micros
from quoth.storage import sessions
from quoth.storage.database import Transaction

MAX_GAP = 4  # turns of an abandoned branch that a resent history may step over
MAX_STARTS = 50
SLACK = 50
WORDY_PAIR = 40  # characters


@dataclass(frozen=True)
class _Print:
    draft: Draft
    turn: bytes
    digest: bytes

    @property
    def identifies(self) -> bool:
        """Whether the digest alone tells it from the same words said again."""
        return self.digest != self.turn or self.draft.kind == "system"


def unseen(tx: Transaction, session: str, drafts: Sequence[Draft], listed: bool) -> list[Draft]:
    """The drafts that the session has never taken in. They count as taken in from here on."""
    thread = tx.space.digest("session", session)
    prints = _prints(tx, session, drafts)
    spoken = [each for each in prints if each.draft.kind != "system"]
    to_align = listed and not all(each.identifies for each in spoken)
    wanted = {each.digest for each in prints if each.identifies} | ({spoken[0].digest} if to_align else set())
    first_seen = sessions.first_seen(tx, wanted)

    resent: set[int] = set()
    if to_align and spoken[0].digest in first_seen:
        wordy = sum(len(each.draft.content) for each in spoken[:2]) >= WORDY_PAIR
        count = _resent(tx, thread, [each.turn for each in spoken], first_seen[spoken[0].digest], wordy)
        resent = {id(each) for each in spoken[:count]}
    new = []
    for each in prints:
        if not (each.digest in first_seen if each.identifies else id(each) in resent):
            new.append(each)
            first_seen[each.digest] = 0
    return stand_ins.admit(tx, session, thread, [(each.draft, each.turn, each.digest) for each in new])


def was_seen(tx: Transaction, session: str, draft: Draft) -> bool:
    return bool(sessions.first_seen(tx, [each.digest for each in _prints(tx, session, [draft])]))


def _prints(tx: Transaction, session: str, drafts: Sequence[Draft]) -> list[_Print]:
    prints, occurrences = [], Counter[object]()
    for draft in drafts:
        turn = digest = tx.space.digest(session, draft.role, draft.speaker_id, draft.content)
        if draft.id is not None:
            digest = tx.space.digest(session, draft.id, draft.content)
        elif draft.at is not None:
            occurrences[turn, draft.at] += 1
            digest = tx.space.digest(turn, micros(draft.at), occurrences[turn, draft.at])
        prints.append(_Print(draft, turn, digest))
    return prints


def _resent(tx: Transaction, thread: bytes, turns: Sequence[bytes], first_position: int, wordy: bool) -> int:
    """How many leading turns the session already has.

    Any overlap with its end counts. One elsewhere is an older copy of the history only if it is too long to be
    chance: three turns, or two that are `wordy` or open the session.
    """
    reach = 2 * len(turns) + SLACK
    tail = sessions.turns_seen(tx, thread, reach)
    if not tail:
        return 0
    ((opening, _),) = sessions.turns_seen(tx, thread, 1, start=0)
    runs = [tail[n:] for n in [n for n, (_, turn) in enumerate(tail) if turn == turns[0]][:MAX_STARTS]]
    if first_position < tail[0][0]:
        runs.append(sessions.turns_seen(tx, thread, reach, start=first_position))
    best = 0
    for run in runs:
        count, last_position, gaps = _follow(run, turns)
        if (last_position == tail[-1][0] and not gaps) or count >= (2 if wordy or run[0][0] == opening else 3):
            best = max(best, count)
    return best


def _follow(run: Sequence[tuple[int, bytes]], turns: Sequence[bytes]) -> tuple[int, int, bool]:
    """How many turns stand in the run in order, where the last of them is, and whether any were stepped over."""
    count = last_position = gap = 0
    stepped_over = False
    for position, turn in run:
        if count == len(turns) or gap > MAX_GAP:
            break
        if turn == turns[count]:
            count, last_position, stepped_over, gap = count + 1, position, stepped_over or gap > 0, 0
        else:
            gap += 1
    return count, last_position, stepped_over
