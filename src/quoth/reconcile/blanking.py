"""Blanking words in stored messages, with everything that was derived from those words."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from quoth.reconcile.directory import prune
from quoth.records.stored import StoredMessage, overlaps
from quoth.storage import entities, messages, sessions
from quoth.storage.database import Transaction
from quoth.text.clean import BLANK, blank

Span = tuple[int, int]
SHORTEST_COPY = 4


def outside(span: Span, kept: Sequence[Span]) -> list[Span]:
    """The parts of a span that none of `kept` covers."""
    start, end = span
    parts = []
    for low, high in sorted(kept):
        if start < min(low, end):
            parts.append((start, min(low, end)))
        start = max(start, high)
    return [*parts, (start, end)] if start < end else parts


def erased_digest(tx: Transaction, message_no: int, words: str) -> bytes:
    return tx.space.digest("erased", message_no, words)


def _without_copies(value: Any, erased: Sequence[str]) -> Any:
    """Metadata often holds the raw event, and so the message's own words."""
    if isinstance(value, dict):
        return {key: _without_copies(item, erased) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_copies(item, erased) for item in value]
    for words in erased if isinstance(value, str) else ():
        value = value.replace(words, BLANK * len(words)) if len(words) >= SHORTEST_COPY else value
    return value


def blank_messages(tx: Transaction, spans: Mapping[int, list[Span]]) -> dict[int, StoredMessage]:
    """Returns the messages as they now are."""
    conn, space_id = tx.conn, tx.space.id
    changed = messages.load(conn, space_id, [no for no in spans if spans[no]])
    for message in changed.values():
        whole = (0, len(message.content))
        erased = [message.content[start:end] for start, end in outside(whole, outside(whole, spans[message.no]))]
        digests = [erased_digest(tx, message.no, words) for words in erased]
        sessions.mark_seen(tx, [(b"", digest, digest) for digest in digests])
        message.content = blank(message.content, spans[message.no])
        message.metadata = _without_copies(message.metadata, [words.strip(" .") for words in erased])
    messages.save(tx, changed.values(), "content", "metadata")
    encoded = messages.encodings(conn, space_id, changed)
    messages.save_encodings(tx, {no: _without(packed, spans[no]) for no, packed in encoded.items()})

    before = entities.mentions_in(conn, space_id, changed)
    named = [row for row in before if not overlaps(row.start, row.end, spans[row.message_no])]
    used = [
        row._replace(
            misheard_as=[w for w in row.misheard_as if w.casefold() in changed[row.message_no].content.casefold()]
        )
        for row in entities.words_in(conn, space_id, changed)
        if not overlaps(row.start, row.end, spans[row.message_no])
    ]
    entities.replace_uses(tx, changed, named, used)
    prune(tx, {row.entity_no for row in set(before).difference(named)})
    return changed


def _without(packed: tuple[bytes, bytes], gone: Sequence[Span]) -> tuple[bytes, bytes]:
    if not packed[0]:
        return packed
    sentences = np.frombuffer(packed[0], dtype="<u4").reshape(-1, 3)
    vectors = np.frombuffer(packed[1], dtype=np.int8).reshape(len(sentences), -1)
    kept = [not overlaps(start, end, gone) for start, end, _ in sentences.tolist()]
    return sentences[kept].tobytes(), vectors[kept].tobytes()


def delete_messages(tx: Transaction, nos: Collection[int]) -> None:
    """No statement may still cite them."""
    mentioned = {row.entity_no for row in entities.mentions_in(tx.conn, tx.space.id, nos)}
    entities.replace_uses(tx, nos, [], [])
    messages.remove(tx, nos)
    prune(tx, mentioned)
