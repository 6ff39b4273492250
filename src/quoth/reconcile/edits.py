"""Memories, privacy and forgetting follow an edit of their message."""

import re
from collections.abc import Mapping
from dataclasses import replace

from quoth.reconcile.changes import MemoryChanges
from quoth.reconcile.forget.blanking import blank_words, erased_digest
from quoth.reconcile.forget.tombstones import buried_words
from quoth.reconcile.private.secrecy import Span, mark_private
from quoth.records.clean import BLANK
from quoth.records.stored import Passage, Statement, StoredMessage
from quoth.storage import sessions
from quoth.storage.database import Transaction

REACH = 2000  # how far an edit may move forgotten words, and they are still found
_BLANKED = re.compile(f"{BLANK}+")


def keep_forgotten(tx: Transaction, old: StoredMessage, edited: StoredMessage) -> None:
    """Mending a typo sends the whole message again, and must not bring back what was erased from it."""
    if BLANK in old.content:
        blank_words(edited, [*_verbatim(tx, old, edited.content), *buried_words(tx, old.no, edited.content)])


def _verbatim(tx: Transaction, old: StoredMessage, content: str) -> list[Span]:
    """Erased words that stand as they did. Older stores know them in no other way."""
    places: dict[bytes, list[Span]] = {}
    for run in _BLANKED.finditer(old.content):
        for start in range(max(0, run.start() - REACH), min(len(content), run.start() + REACH)):
            end = start + len(run[0])
            places.setdefault(erased_digest(tx, old.no, content[start:end]), []).append((start, end))
    return [span for digest in sessions.first_seen(tx, places) for span in places[digest]]


def keep_private(old: StoredMessage, edited: StoredMessage) -> None:
    """Private words keep their cause, so a mark can still be undone. If they were reworded, all of it is private."""
    for start, end, cause in old.seals():
        moved_to = edited.content.find(old.content[start:end])
        if moved_to < 0:
            mark_private(edited, [(0, len(edited.content))])
        else:
            mark_private(edited, [(moved_to, moved_to + end - start)], cause)


def follow_edits(tx: Transaction, edited: Mapping[int, StoredMessage]) -> list[StoredMessage]:
    """Call it before the new text is saved. A statement moves with its quote, or goes if the quote is gone.

    Returns the other messages that lost a statement by it, such as the answer to a reworded question.
    """
    changes = MemoryChanges(tx)
    moved = {statement: _moved(statement, edited) for statement in changes.citing(edited.keys())}
    lost = [old for old, new in moved.items() if new is None]
    changes.remove(lost, revive=True)
    changes.rewrite(filter(None, moved.values()))
    changes.flush()
    bereft = {said.passage.message.no: said.passage.message for said in lost if said.origin == "turn"}
    return [message for no, message in bereft.items() if no not in edited]


def _moved(statement: Statement, edited: Mapping[int, StoredMessage]) -> Statement | None:
    passages, visibility = [], statement.visibility
    for cited in statement.passages:
        if message := edited.get(cited.message.no):
            # The next character must be the same too: "I live in Ghent" does not stand in "I live in Ghentbrugge".
            found = re.search(rf"(?<!\w){re.escape(cited.quote)}(?=[.!?]|$|{_following(cited)})", message.content)
            if found is None:
                return None
            cited = Passage(message, *found.span())
            visibility = max(visibility, message.visibility_at(cited.start, cited.end))
        passages.append(cited)
    return replace(statement, passage=passages[0], support=passages[1:], visibility=visibility)


def _following(cited: Passage) -> str:
    return r"\s" if cited.quote[-1] in ".!?" else re.escape(cited.message.content[cited.end : cited.end + 1] or "\n")
