"""Sessions for conversations that their file does not identify, such as a WhatsApp export or a plain transcript.

A file's name and place say nothing: files are moved, and many are called chat.txt. So a session is named after a
conversation's opening words, and a later conversation joins it only if the two agree wherever they overlap.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from quoth.readers.conversation import DERIVED, Conversation, digest
from quoth.records import Message, Session
from quoth.records.clean import BLANK
from quoth.records.times import DAY, micros, parse_time

_NAME_LENGTH = 10
_AGREEMENT = 4  # shared messages that it takes to outweigh one that differs


class SessionFinder:
    """Knows the sessions of one space for the length of one import."""

    def __init__(self, sessions: Iterable[Session], messages: Callable[[str], Sequence[Message]]) -> None:
        self._messages = messages
        self._names: set[str] = set()
        self._unindexed: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self._holders: dict[str, set[str]] = defaultdict(set)
        for session in sessions:
            self._names.add(session.id)
            if session.last_at:
                self._unindexed[session.id.rpartition(":")[0]].append((micros(session.last_at), session.id))
        for waiting in self._unindexed.values():
            waiting.sort()

    def find(self, conversation: Conversation) -> str:
        """The session that the conversation continues, or else a new one, which is then taken."""
        names = list(_names_by_opening(conversation))
        by_opening = (name for name in names if name in self._names and self._continues(conversation, name, 1))
        by_overlap = (name for name in self._overlapping(conversation) if self._continues(conversation, name, 2))
        free = (name for name in names if name not in self._names)
        name = next(by_opening, None) or next(by_overlap, None) or next(free, names[-1])
        self._names.add(name)
        self._index(name, (message["id"] for message in conversation.messages if "at" in message))
        return name

    def _overlapping(self, conversation: Conversation) -> list[str]:
        """A later export can start later. Only sessions that reach into its time need to be looked at."""
        dated = [message for message in conversation.messages if "at" in message]
        if not dated:
            return []
        since = micros(parse_time(dated[0]["at"], "at")) - DAY
        waiting = self._unindexed[conversation.session]
        while waiting and waiting[-1][0] >= since:
            name = waiting.pop()[1]
            self._index(name, (message.id for message in self._messages(name)))
        votes = Counter(name for message in dated for name in self._holders.get(message["id"], ()))
        return [name for name, _ in votes.most_common(3) if name.startswith(f"{conversation.session}:")]

    def _index(self, name: str, ids: Iterable[str]) -> None:
        # A short id, such as a row number, is in many unrelated files and is no clue.
        for identity in ids:
            if len(identity) > _NAME_LENGTH:
                self._holders[identity].add(name)

    def _continues(self, conversation: Conversation, name: str, least: int) -> bool:
        """What only the file has is no disagreement: it is new, or was forgotten, and intake knows which."""
        ours, stored = conversation.messages, self._messages(name)
        places = {message["id"]: place for place, message in enumerate(ours)}
        shared = [
            (places[message.id], place)
            for place, message in enumerate(stored)
            if message.id in places and _same(ours[places[message.id]], message)
        ]
        if not shared:
            return not stored
        # One message can have been sent to two chats, unless the same people are in both.
        if len(shared) < least and {m.name for m in stored} != {m.get("name") for m in ours}:
            return False
        (our_first, first), (our_last, last) = shared[0], shared[-1]
        before, after = min(our_first, first), min(len(ours) - our_last, len(stored) - last) - 1
        between = last - first + 1 - len(shared)
        return (before + between + after) * _AGREEMENT <= len(shared)


def _same(ours: dict[str, Any], stored: Message) -> bool:
    """A derived id stands for its words. Any other can be in two files, so the words must agree too."""
    if stored.id.startswith(DERIVED):
        return True
    kept = stored.content.partition(BLANK)[0].partition("[REDACTED")[0]
    mine, theirs = " ".join(ours["content"].split()), " ".join(kept.split())
    return mine.startswith(theirs) or theirs.startswith(mine)


def _names_by_opening(conversation: Conversation) -> Iterator[str]:
    """A name from the first message, one from the first two, and so on: chats that open alike part somewhere."""
    opening = ""
    for message in conversation.messages:
        opening = digest(opening, message["id"], message["content"])
        yield f"{conversation.session}:{opening[:_NAME_LENGTH]}"
