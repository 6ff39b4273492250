"""What a request for secrecy covers when it holds no secret of its own. That goes by position, and errs on hiding."""

from collections.abc import Collection, Sequence

from quoth.privacy.secrecy.requests import Direction, direction_of, has_matter
from quoth.reconcile.changes import MemoryChanges
from quoth.reconcile.private import secrecy
from quoth.records.extraction import PrivateWords
from quoth.records.gate import PRIVATE
from quoth.records.stored import Cause, Passage, StoredMessage
from quoth.records.times import SECOND
from quoth.storage import messages, privacy
from quoth.storage.database import Transaction

LONGEST_PAUSE = 30 * 60 * SECOND  # a longer one ends the sitting
REACH = 100  # turns on each side of a request
POINTED_AT = 6  # how many things that people said a request covers, if it points one way
NEARBY = 20  # turns


def seal_found(tx: Transaction, read: Sequence[StoredMessage], found: Sequence[PrivateWords]) -> None:
    """Seal what the note taker found in the turns that it `read`, unless they have changed since."""
    now = messages.load(tx.conn, tx.space.id, [message.no for message in read])
    secrets: list[Passage] = []
    requests: list[Passage] = []
    for words in found:
        was = read[words.turn_index]
        if was.no in now and now[was.no].content == was.content:
            (requests if words.is_bare_request else secrets).append(Passage(now[was.no], words.start, words.end))
    changes = MemoryChanges(tx)
    secrecy.seal_all(changes, secrets)
    secrecy.seal_all(changes, requests, Cause.REQUEST)
    if requests:
        seal_requested(changes, [request.message for request in requests])
    changes.flush()


def seal_requested(changes: MemoryChanges, new: Collection[StoredMessage]) -> None:
    """Apply the requests that stand among or near these messages of one session, whichever arrived first."""
    first, last = min(new, key=StoredMessage.place), max(new, key=StoredMessage.place)
    turns = privacy.speech_around(changes.tx.conn, changes.tx.space.id, first, last, REACH)
    covered: dict[int, StoredMessage] = {}
    for place, turn in enumerate(turns):
        if direction := requested_by(turn):
            earlier, later = turns[max(0, place - REACH) : place][::-1], turns[place + 1 : place + 1 + REACH]
            covered |= {message.no: message for message in _scope(turn, direction, earlier, later)}
    unsealed = [message for message in covered.values() if [0, len(message.content)] not in message.private_spans]
    secrecy.seal_all(changes, [Passage(message, 0, len(message.content)) for message in unsealed])


def requested_by(turn: StoredMessage) -> Direction | None:
    """Which of the turns around it this one asks to keep secret, if any."""
    if turn.visibility != PRIVATE or turn.role != "user":
        return None
    if found := direction_of(turn.content):
        return found
    return "both" if any(cause == Cause.REQUEST for _, _, cause in turn.seals()) else None


def _scope(
    request: StoredMessage, direction: Direction, earlier: Sequence[StoredMessage], later: Sequence[StoredMessage]
) -> list[StoredMessage]:
    """`earlier` and `later` have the nearest turn first."""
    most = REACH if direction == "both" else POINTED_AT
    behind, ahead = _sitting(request, earlier, most), _sitting(request, later, most)
    covered = []
    if direction != "ahead":
        covered += [*behind, *_nearest(request, earlier)]
    if direction == "ahead" or not any(map(_tells, behind)):
        covered += [*ahead, *_nearest(request, later)]  # with nothing before it, the secret is yet to come
    elif direction == "both":
        covered += ahead
    return covered


def _sitting(request: StoredMessage, turns: Sequence[StoredMessage], most: int) -> list[StoredMessage]:
    """The turns up to a long pause, or until people have said `most` things. Filler does not count."""
    taken, told = [request], 0
    for turn in turns:
        if told == most or abs(turn.said_at - taken[-1].said_at) > LONGEST_PAUSE:
            break
        taken.append(turn)
        told += _tells(turn)
    return taken[1:]


def _nearest(request: StoredMessage, turns: Sequence[StoredMessage]) -> list[StoredMessage]:
    """After however long a pause: the nearest thing that anyone said, and the nearest that the asker did."""
    telling = list(filter(_tells, turns[:NEARBY]))
    own = [turn for turn in telling if turn.speaker_id == request.speaker_id]
    return [*telling[:1], *own[:1]] or list(turns[:1])


def _tells(turn: StoredMessage) -> bool:
    return turn.role == "user" and has_matter(turn.content)
