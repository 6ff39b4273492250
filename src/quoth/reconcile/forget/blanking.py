"""Blanking words in stored messages, with everything that was derived from those words."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial

import numpy as np

from quoth.language.sentences import sentence_spans
from quoth.reconcile.directory import prune
from quoth.reconcile.forget import tombstones
from quoth.reconcile.forget.facts import marks_in
from quoth.reconcile.forget.metadata_copies import Copies, spelling, without
from quoth.reconcile.forget.phrases import terms_in, words_in
from quoth.records.clean import blank
from quoth.records.stored import StoredMessage, overlaps
from quoth.storage import entities, messages, sessions
from quoth.storage.database import Transaction

Span = tuple[int, int]
SHORTEST_COPY = 4  # characters, in the metadata of the message itself
FEWEST_WORDS = 3  # in that of another message


def outside(span: Span, kept: Sequence[Span]) -> list[Span]:
    """The parts of a span that none of `kept` covers."""
    start, end = span
    parts = []
    for low, high in sorted(kept):
        if start < min(low, end):
            parts.append((start, min(low, end)))
        start = max(start, high)
    return [*parts, (start, end)] if start < end else parts


def joined(spans: Sequence[Span]) -> list[Span]:
    """The same characters, as spans that are in order and apart."""
    whole = (0, max((end for _, end in spans), default=0))
    return outside(whole, outside(whole, spans))


def erased_digest(tx: Transaction, message_no: int, words: str) -> bytes:
    return tx.space.digest("erased", message_no, words)


def blank_words(message: StoredMessage, spans: Sequence[Span]) -> list[str]:
    """Blank the spans, and their copies in the message's own metadata. Returns what stood there."""
    erased = [message.content[start:end] for start, end in joined(spans)]
    message.content = blank(message.content, spans)
    if message.metadata and erased:
        # A name may stand in a field of its own, or in a copy that was cut short.
        names = {word.term for text in erased for word in marks_in(text)}
        names -= terms_in(f"{message.speaker} {message.content}")
        sentences = [sentence for sentence in _sentences(erased) if len(sentence) >= SHORTEST_COPY]
        message.metadata = without(message.metadata, Copies(sentences, names).spans)
    return erased


def blank_copies(
    tx: Transaction, in_reach: Callable[[StoredMessage], bool], erased: Sequence[str], names: Collection[str]
) -> set[int]:
    """Blank erased words where the metadata of other messages quotes them. Returns the numbers of those messages.

    Call it once the words themselves are blanked. `names` are the rare words that no message holds any more.
    """
    copies = Copies(sentence for sentence in _sentences(erased) if len(words_in(sentence)) >= FEWEST_WORDS)
    named = Copies((), names)

    @cache
    def still_said(session_no: int) -> str:
        spoken = filter(in_reach, messages.in_session(tx.conn, tx.space.id, session_no))
        return "|".join(_spelled(message.content) for message in spoken)

    def find(session_no: int, text: str) -> Iterator[Span]:
        for start, end in copies.spans(text):
            if _spelled(text[start:end]) not in still_said(session_no):  # or else it is a copy of that
                yield start, end
        if " " in text:  # an id or a tag is no copy, and filters rely on it
            yield from named.spans(text)

    changed = []
    for message in filter(in_reach, messages.scan(tx.conn, tx.space.id)):
        metadata = without(message.metadata, partial(find, message.session_no))
        if metadata != message.metadata:
            message.metadata = metadata
            changed.append(message)
    messages.save(tx, changed, "metadata")
    return {message.no for message in changed}


def _sentences(texts: Iterable[str]) -> list[str]:
    return [text[start:end] for text in texts for start, end in sentence_spans(text)]


def _spelled(text: str) -> str:
    return f" {' '.join(spelling(words_in(text)))} "


def blank_messages(tx: Transaction, spans: Mapping[int, list[Span]]) -> dict[int, StoredMessage]:
    """Returns the messages as they now are."""
    conn, space_id = tx.conn, tx.space.id
    changed = messages.load(conn, space_id, [no for no in spans if spans[no]])
    for message in changed.values():
        erased = blank_words(message, spans[message.no])
        digests = [erased_digest(tx, message.no, words) for words in erased]
        sessions.mark_seen(tx, [(b"", digest, digest) for digest in digests])
        tombstones.bury_words(tx, message.no, erased)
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
