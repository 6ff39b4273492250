"""Memories follow an edit of their message."""

from collections.abc import Mapping
from dataclasses import replace

from quoth.reconcile.workbench import Workbench
from quoth.records.stored import Passage, Statement, StoredMessage
from quoth.storage.database import Transaction


def follow_edits(tx: Transaction, edited: Mapping[int, StoredMessage]) -> None:
    """Call it before the new text is saved. A statement moves with its quote, or goes if the quote is gone."""
    bench = Workbench(tx)
    moved = {statement: _moved(statement, edited) for statement in bench.citing(edited.keys())}
    bench.remove([old for old, new in moved.items() if new is None], revive=True)
    bench.rewrite(filter(None, moved.values()))
    bench.flush()


def _moved(statement: Statement, edited: Mapping[int, StoredMessage]) -> Statement | None:
    passages, visibility = [], statement.visibility
    for cited in statement.passages:
        if message := edited.get(cited.message.no):
            start = message.content.find(cited.quote)
            if start < 0:
                return None
            cited = Passage(message, start, start + len(cited.quote))
            visibility = max(visibility, message.visibility_at(cited.start, cited.end))
        passages.append(cited)
    return replace(statement, passage=passages[0], support=passages[1:], visibility=visibility)
