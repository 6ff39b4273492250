"""Finding where a space repeats the facts that are being forgotten.

Erasing cannot be undone, so sharing a few words is not enough. A person's words are an echo only if they state the same
fact of the same subject. An assistant or a tool has no facts of its own, so its words are also an echo if they use a
name that it can only have had from the forgotten ones.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from quoth.language.negation import opposes
from quoth.language.sentences import sentence_spans
from quoth.reconcile.forget.facts import Fact
from quoth.reconcile.forget.phrases import (
    FIRST_PERSON,
    SECOND_PERSON,
    SOMEONE,
    Key,
    Span,
    Voices,
    Word,
    by_id,
    phrases_in,
    terms_in,
    widened,
    words_in,
)
from quoth.records.clean import blank
from quoth.records.stored import Passage, StoredMessage, overlaps

FEW_WORDS = 3  # a remark with no more telling words of its own than this is about nothing else
LONGEST_SENTENCE = 300  # characters; a longer one is a log or a line of JSON, and loses only the words themselves

Erased = Mapping[int, Sequence[Span]]


class Echo(NamedTuple):
    passage: Passage
    fact: Fact


class _Turn(NamedTuple):
    said_at: int
    no: int
    speaker_id: str


@dataclass(frozen=True)
class _Sentence:
    message: StoredMessage
    span: Span
    words: list[Word]
    terms: set[str]

    def has(self, small_words: Collection[str]) -> bool:
        return any(word.plain in small_words for word in self.words)


class Search:
    """Reads the messages once, and keeps the sentences that share a telling word with any of the facts."""

    def __init__(self, facts: Collection[Fact], messages: Iterable[StoredMessage]) -> None:
        self._facts = facts
        self._with_key: dict[Key, list[Fact]] = defaultdict(list)
        self._with_term: dict[str, list[Fact]] = defaultdict(list)
        for fact in facts:
            for key in fact.keys:
                self._with_key[key].append(fact)
            for term in fact.terms.union(*(terms for _, terms in fact.keys)):
                self._with_term[term].append(fact)
        self._sentences: list[_Sentence] = []
        self._people: dict[int, list[_Turn]] = defaultdict(list)
        for message in messages if facts else ():
            self._read(message)
        for turns in self._people.values():
            turns.sort()

    def _read(self, message: StoredMessage) -> None:
        if message.role == "user" and message.kind == "speech":
            self._people[message.session_no].append(_Turn(message.said_at, message.no, message.speaker_id))
        for span in sentence_spans(message.content):
            words = words_in(message.content, span)
            terms = {word.term for word in words if word.term}
            if not self._with_term.keys().isdisjoint(terms):
                self._sentences.append(_Sentence(message, span, words, terms))

    def restatements(self) -> Iterator[Echo]:
        """Anyone's words that state the same fact of the same subject."""
        most_terms = max((len(terms) for _, terms in self._with_key), default=0)
        for sentence in self._sentences:
            message = sentence.message
            for phrase in phrases_in(message.content, sentence.words, self._voices(message), most_terms):
                for fact in self._with_key.get(phrase.key, ()):
                    # Plain words that go on may be on their way to another fact: "My two kids are at university".
                    if not (phrase.ends_clause or fact.marks):
                        continue
                    if not opposes(message.content[slice(*sentence.span)], fact.said.claim.content):
                        yield Echo(Passage(message, *widened(sentence.span, sentence.words, phrase.span)), fact)

    def questions(self) -> Iterator[Echo]:
        """Where a memory was made of "Yes", the fact stands in the words that it answered."""
        for fact in self._facts:
            for cited in fact.said.support:
                words = words_in(cited.quote)
                shared = fact.terms.intersection(word.term for word in words)
                is_anothers = cited.message.speaker_id != fact.said.passage.message.speaker_id
                if is_anothers and fact.said.origin == "turn" and any(word.plain in FIRST_PERSON for word in words):
                    continue  # "I have two kids", answered with "Me too"
                if shared and fact.marks <= shared and 3 * len(shared) >= 2 * len(fact.terms):
                    yield Echo(cited, fact)

    def allusions(self, erased: Erased) -> Iterator[Echo]:
        """An assistant's or a tool's words that give a fact away. `erased` is what people's messages lose."""
        left: dict[int, set[str]] = defaultdict(set)
        for sentence in self._sentences:
            if sentence.message.role == "user":
                left[sentence.message.no] |= _terms_left(sentence, erased)
        known = set[str]().union(*left.values()) | self._known_before()
        for sentence in self._sentences:
            for fact in self._facts_near(sentence) if sentence.message.role != "user" else ():
                before, after = self._around(sentence.message)
                if before and (before.no in erased or before.no == fact.said.passage.message.no):
                    alludes = _takes_up(sentence, fact, fact.terms - left[before.no])
                elif _is_later(sentence.message, fact):
                    alludes = _recalls(sentence, fact, fact.terms - known, before)
                else:
                    alludes = _asks_for(sentence, fact, after)
                if alludes:
                    yield from (Echo(Passage(sentence.message, *span), fact) for span in _extent(sentence, fact))

    def doubtful(self, erased: Erased) -> list[Passage]:
        """The sentences that stay, although they may tell of a fact."""
        found = []
        for sentence in self._sentences:
            terms = _terms_left(sentence, erased)
            if any(_resembles(terms, fact) or _lent(sentence, terms, fact) for fact in self._facts_near(sentence)):
                found.append(Passage(sentence.message, *sentence.span))
        return found

    def unique_names(self, erased: Erased) -> set[str]:
        """The facts' rare words that no message will hold any more."""
        rare = {term for fact in self._facts for term in fact.rare}
        return rare.difference(*(_terms_left(sentence, erased) for sentence in self._sentences))

    def _facts_near(self, sentence: _Sentence) -> list[Fact]:
        return list(dict.fromkeys(fact for term in sorted(sentence.terms) for fact in self._with_term.get(term, ())))

    def _known_before(self) -> set[str]:
        """The words that an assistant or a tool had used before any of the facts gave them."""
        known = set()
        for sentence in self._sentences:
            if sentence.message.role == "user":
                continue
            _, after = self._around(sentence.message)
            for term in sentence.terms & self._with_term.keys():
                facts = self._with_term[term]
                if not any(_is_later(sentence.message, fact) or _asks_for(sentence, fact, after) for fact in facts):
                    known.add(term)
        return known

    def _around(self, message: StoredMessage) -> tuple[_Turn | None, _Turn | None]:
        """The nearest turns of other people, before and after it in its session."""
        turns = self._people[message.session_no]
        place = bisect_left(turns, (message.said_at, message.no))
        before = (turns[at] for at in range(place - 1, -1, -1) if turns[at].speaker_id != message.speaker_id)
        after = (turns[at] for at in range(place, len(turns)) if turns[at].speaker_id != message.speaker_id)
        return next(before, None), next(after, None)

    def _voices(self, message: StoredMessage) -> Voices:
        before, after = self._around(message)
        other = before or after
        if message.role == "user":
            return Voices(by_id(message.speaker_id), by_id(other.speaker_id if other else ""))
        speaker = by_id(message.speaker_id) if message.role == "assistant" else SOMEONE
        return Voices(speaker, by_id(other.speaker_id) if other else SOMEONE)


def _terms_left(sentence: _Sentence, erased: Erased) -> set[str]:
    gone = erased.get(sentence.message.no, ())
    return {word.term for word in sentence.words if word.term and not overlaps(word.start, word.end, gone)}


def _is_later(message: StoredMessage, fact: Fact) -> bool:
    source = fact.said.passage.message
    if message.dated and source.dated:
        return (message.said_at, message.no) >= (source.said_at, source.no)
    return message.no >= source.no


def _takes_up(reply: _Sentence, fact: Fact, new_to_it: frozenset[str]) -> bool:
    """Whether the reply to a statement is about it, and not about the rest of that message."""
    shared = reply.terms & new_to_it
    if shared & fact.rare:
        return True
    is_remark = reply.has(SECOND_PERSON) or len(reply.terms - fact.terms) <= FEW_WORDS
    return is_remark and bool(shared) and (bool(shared & fact.marks) or 2 * len(shared) >= len(fact.terms))


def _recalls(later: _Sentence, fact: Fact, new_to_it: frozenset[str], addressee: _Turn | None) -> bool:
    shared = later.terms & new_to_it
    if shared & fact.rare:
        return True
    if addressee and addressee.speaker_id != fact.said.passage.message.speaker_id:
        return False
    has_most = 2 * len(later.terms & fact.terms) > len(fact.terms)
    return bool(shared & fact.marks) and (later.has({"your"}) or (has_most and later.has(SECOND_PERSON)))


def _asks_for(earlier: _Sentence, fact: Fact, answer: _Turn | None) -> bool:
    """ "Is your lawyer still Prewitt?" """
    if answer is None or answer.no != fact.said.passage.message.no:
        return False
    has_most = 2 * len(earlier.terms & fact.terms) > len(fact.terms)
    return has_most and bool(earlier.terms & fact.marks) and earlier.has(SECOND_PERSON)


def _extent(sentence: _Sentence, fact: Fact) -> list[Span]:
    start, end = sentence.span
    if end - start <= LONGEST_SENTENCE:
        return [sentence.span]
    return [(word.start, word.end) for word in sentence.words if word.term in (fact.marks or fact.terms)]


def _resembles(terms: set[str], fact: Fact) -> bool:
    shared = terms & fact.terms
    if shared & fact.rare:
        return True
    if shared & fact.marks:
        return 2 * len(shared) >= len(fact.terms)
    return len(shared) >= 2 and 3 * len(shared) >= 2 * len(fact.terms)


def _lent(sentence: _Sentence, terms: set[str], fact: Fact) -> bool:
    """Whether the memory took a word from it."""
    is_cited = any(
        cited.message.no == sentence.message.no and cited.overlaps([sentence.span]) for cited in fact.said.support
    )
    return is_cited and not terms.isdisjoint(fact.terms)


def adds_nothing(wording: str, fact: Fact) -> bool:
    """Whether another memory's wording is just this fact, which the judge had kept apart from it."""
    said = fact.said
    return terms_in(wording) <= terms_in(f"{said.claim.content} {said.passage.message.speaker}")


def shown(passage: Passage, erased: Erased) -> str:
    """Its words, as they will stand."""
    return blank(passage.message.content, erased.get(passage.message.no, ()))[passage.start : passage.end]
