"""Keeping forgotten words from coming back with a later message. Only keyed digests of them are stored."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, partial

from quoth.language.sentences import sentence_spans
from quoth.reconcile.forget.echoes import LONGEST_SENTENCE
from quoth.reconcile.forget.facts import Fact, marks_in
from quoth.reconcile.forget.metadata_copies import Copies, without
from quoth.reconcile.forget.phrases import (
    NOBODY,
    SOMEONE,
    Key,
    Phrase,
    Span,
    Voices,
    by_id,
    by_name,
    phrases_in,
    terms_in,
    widened,
    words_in,
)
from quoth.records.clean import blank
from quoth.records.gate import Gate
from quoth.records.stored import StoredMessage
from quoth.storage import messages, tombstones
from quoth.storage.database import Transaction

WATCHED = 2000  # the latest digests, so that an `add` costs the same however much has been forgotten
MOST_AT_ONCE = 500  # so that one large erasure does not push out all the others
TURNS_BACK = 4
_MOST_TERMS = 255  # their count is kept in one byte


def bury_facts(tx: Transaction, facts: Iterable[Fact], names: Collection[str], gate: Gate) -> None:
    """`names` are the rare words that went from the space with them."""
    everywhere: list[Key] = []
    for fact in facts:
        source = fact.said.passage.message
        keys = [*sorted(fact.keys), *((NOBODY, (name,)) for name in fact.rare.intersection(names))]
        # A listener's guess must not strike a word from conversations that they have no part in.
        keys = [key for key in keys if gate.is_owner or key[0] == by_id(source.speaker_id)]
        if source.role == "user" and len(everywhere) < MOST_AT_ONCE:
            tombstones.add(tx, _of_session(tx, source.session_no), {_stone(tx, key) for key in keys})
            everywhere += keys
    tombstones.add(tx, _of_facts(tx), {_stone(tx, key) for key in everywhere})


def bury_words(tx: Transaction, message_no: int, erased: Iterable[str]) -> None:
    """So that they are known in an edit of their message, whatever their punctuation, case and small words."""
    sentences = (words_in(text, span) for text in erased for span in sentence_spans(text))
    runs = ([word.term for word in words if word.term][:_MOST_TERMS] for words in sentences)
    tombstones.add(tx, _of_message(tx, message_no), {_run_stone(tx, message_no, run) for run in runs if run})


def buried_words(tx: Transaction, message_no: int, content: str) -> Iterator[Span]:
    """Where a new version of the message says again what was erased from it."""
    stones = tombstones.latest(tx, _of_message(tx, message_no), WATCHED)
    lengths = {stone[0] for stone in stones}
    words = words_in(content) if stones else []
    telling, sentences = [word for word in words if word.term], sentence_spans(content)
    # An edit may have moved the full stops, so a run is looked for across sentences.
    for length in lengths:
        for at in range(len(telling) - length + 1):
            run = telling[at : at + length]
            if _run_stone(tx, message_no, [word.term for word in run]) in stones:
                touched = [span for span in sentences if span[0] < run[-1].end and run[0].start < span[1]]
                around = (touched[0][0], touched[-1][1])
                yield widened(around, words_in(content, around), (run[0].start, run[-1].end))


class Watch:
    """Looks for forgotten facts in the messages of one call, which come in their order.

    An assistant may still have a fact in its own context, and its repeats are blanked. A person who says it afresh
    ends that.
    """

    def __init__(self, tx: Transaction, session_no: int) -> None:
        self.tx, self.session_no = tx, session_no
        self._last_person: str | None = None

    @cached_property
    def _anywhere(self) -> set[bytes]:
        return tombstones.latest(self.tx, _of_facts(self.tx), WATCHED)

    @cached_property
    def _here(self) -> set[bytes]:
        """A person's words are held only against these, or writing would be a way to guess at what others forgot."""
        return tombstones.latest(self.tx, _of_session(self.tx, self.session_no), WATCHED)

    def clean(self, message: StoredMessage, *, afresh: bool) -> None:
        """An edit of a message that lost words is not said `afresh`."""
        if not self._anywhere:
            return
        speaker = by_id(message.speaker_id)
        if message.role == "user":
            voices, stones = Voices(speaker, by_id("")), self._here
            self._last_person = message.speaker_id
        else:
            voices, stones = Voices(speaker, self._addressee(message)), self._anywhere
        if message.role == "user" and afresh:
            self._lift(message, voices)
        elif spans := self._repeats(message.content, voices, stones):
            message.metadata = without(message.metadata, Copies(message.content[a:b] for a, b in spans).spans)
            message.content = blank(message.content, spans)
        if message.metadata and stones:
            message.metadata = without(message.metadata, partial(self._quoted, stones, terms_in(message.content)))

    def _repeats(self, text: str, voices: Voices, stones: set[bytes]) -> list[Span]:
        return [found.span for found in self._find(text, voices, stones) if _is_sure(text, found)]

    def _find(self, text: str, voices: Voices, stones: set[bytes]) -> Iterator[Phrase]:
        most_terms = max((stone[0] for stone in stones), default=0)
        for sentence in sentence_spans(text):
            words = words_in(text, sentence)
            is_long = sentence[1] - sentence[0] > LONGEST_SENTENCE
            for word in words:
                if word.term and _stone(self.tx, name := (NOBODY, (word.term,))) in stones:
                    yield Phrase(name, (word.start, word.end) if is_long else sentence, ends_clause=True)
            for phrase in phrases_in(text, words, voices, most_terms):
                if _stone(self.tx, phrase.key) in stones:
                    yield phrase._replace(span=widened(sentence, words, phrase.span))

    def _quoted(self, stones: set[bytes], own: set[str], text: str) -> Iterator[Span]:
        """A reply may carry the forgotten message. An id or a tag is no copy, and nor are the message's own words."""
        for (_, terms), span, ends_clause in self._find(text, Voices(), stones) if " " in text else ():
            if ends_clause and not own.issuperset(terms):
                yield from ((word.start, word.end) for word in words_in(text, span) if word.term in terms)

    def _lift(self, message: StoredMessage, voices: Voices) -> None:
        keys = {found.key for found in self._find(message.content, voices, self._anywhere)}
        also_known_as = [SOMEONE, *map(by_name, terms_in(message.speaker))]
        keys |= {(other, terms) for who, terms in keys if who == voices.speaker for other in also_known_as}
        lifted = {_stone(self.tx, key) for key in keys}
        tombstones.remove(self.tx, _of_facts(self.tx), lifted)
        tombstones.remove(self.tx, _of_session(self.tx, self.session_no), lifted)
        self._anywhere.difference_update(lifted)
        self._here.difference_update(lifted)

    def _addressee(self, message: StoredMessage) -> str:
        if self._last_person is None:
            earlier = messages.before(self.tx.conn, self.tx.space.id, message, TURNS_BACK)
            self._last_person = next((each.speaker_id for each in reversed(earlier) if each.role == "user"), None)
        return SOMEONE if self._last_person is None else by_id(self._last_person)


def _is_sure(text: str, found: Phrase) -> bool:
    """Plain words that go on may be on their way to another fact."""
    return found.ends_clause or bool(marks_in(text[slice(*found.span)]))


def _of_facts(tx: Transaction) -> bytes:
    return tx.space.digest("forgotten facts")


def _of_session(tx: Transaction, session_no: int) -> bytes:
    return tx.space.digest("forgotten in", session_no)


def _of_message(tx: Transaction, message_no: int) -> bytes:
    return tx.space.digest("erased from", message_no)


def _stone(tx: Transaction, key: Key) -> bytes:
    return bytes([min(len(key[1]), _MOST_TERMS)]) + tx.space.digest("forgotten", key)


def _run_stone(tx: Transaction, message_no: int, run: list[str]) -> bytes:
    return bytes([len(run)]) + tx.space.digest("erased", message_no, sorted(run))
