"""Turns that are the query itself. An agent stores a prompt and then asks what bears on it: the prompt does not."""

import numpy as np
from sqlalchemy import Connection

from quoth.recall.arrays import Array
from quoth.recall.index import QUESTION_MARKS
from quoth.recall.keywords import Keywords
from quoth.recall.question import shortened
from quoth.recall.request import Query
from quoth.recall.row_cache import RowCache
from quoth.recall.view import View

MOST_COMPARED = 12  # the latest turns that have all of the query's terms


def echoes(conn: Connection, row_cache: RowCache, view: View, keywords: Keywords, query: Query) -> Array:
    """Their positions. A search does find a message by its own words, unless it is a question."""
    asked = shortened(query.text)
    if not (query.is_prompt or asked[-1:] in QUESTION_MARKS):
        return np.empty(0, np.intp)
    positions = np.flatnonzero(keywords.counts.all(axis=0))
    # To compare the words of a message that is only partly audible would confirm a guess at them.
    positions = positions[view.heard_whole[positions]]
    positions = positions[np.argsort(view.turns["no"][positions])[-MOST_COMPARED:]]
    nos = view.turns["no"][positions].tolist()
    row_cache.stock(conn, nos, ())
    messages = [row_cache.message(conn, no) for no in nos]
    same = [message is not None and shortened(message.content).split() == asked.split() for message in messages]
    return np.asarray(positions[np.array(same, np.bool_)])


def unanswered(view: View, positions: Array) -> Array:
    """Those that end their sitting. Any other still leads to the reply that it got."""
    sittings = view.sittings[positions]
    return np.asarray(positions[view.sittings.searchsorted(sittings, "right") == positions + 1])
