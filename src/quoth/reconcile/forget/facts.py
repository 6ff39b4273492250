"""What a statement that is being forgotten can be known by in other words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from quoth.language import lexicon
from quoth.language.sentences import sentence_spans
from quoth.language.words import is_english
from quoth.reconcile.forget.phrases import (
    FIRST_PERSON,
    NOBODY,
    SOMEONE,
    Key,
    Word,
    by_id,
    by_name,
    telling,
    terms_in,
    words_in,
)
from quoth.records.stored import Statement


@dataclass(frozen=True, eq=False)
class Fact:
    said: Statement
    keys: frozenset[Key]  # of the phrases that state it
    terms: frozenset[str]  # the telling words of its wording that were really spoken
    marks: frozenset[str]  # among those: names, long numbers and uncommon words
    rare: frozenset[str]  # among those: the ones that are no English word, known place or given name


def fact_of(said: Statement) -> Fact:
    content, message = said.claim.content, said.passage.message
    words, names = words_in(content), terms_in(message.speaker)
    spoken = {term for cited in said.passages for term in terms_in(cited.quote)} - names
    marks = [word for word in marks_in(content) if word.term in spoken]
    return Fact(
        said=said,
        keys=frozenset(_keys(said, words, spoken)),
        terms=frozenset(word.term for word in words if word.term in spoken),
        marks=frozenset(word.term for word in marks),
        rare=frozenset(word.term for word in marks if _is_rare(word.plain)),
    )


def marks_in(text: str) -> list[Word]:
    """Its names, long numbers and uncommon words."""
    english = is_english(text)  # in another language, every word would seem uncommon
    openings = {start for start, _ in sentence_spans(text)}

    def is_mark(word: Word) -> bool:
        if word.plain.isdigit():
            return len(word.plain) >= 3
        if text[word.start].isupper() and word.start not in openings and text[word.start - 1] not in '"“':
            return True
        return english and len(word.plain) > 2 and not lexicon.is_everyday(word.plain)

    return [word for word in words_in(text) if word.term and is_mark(word)]


def _is_rare(word: str) -> bool:
    if word.isdigit():
        return len(word.rstrip("0")) >= 5
    is_known = lexicon.is_ordinary(word) or lexicon.is_given_name(word) or lexicon.place_rank(word)
    return len(word) > 3 and not is_known


def _keys(said: Statement, words: Sequence[Word], spoken: set[str]) -> Iterator[Key]:
    speaker = said.passage.message
    names, subject = terms_in(speaker.speaker), terms_in(said.claim.subject)
    is_personal = any(word.term in names or word.plain in FIRST_PERSON for word in words)
    about = [by_id(speaker.speaker_id), SOMEONE, *map(by_name, names)] if is_personal else [NOBODY]

    worded = [at for at, word in enumerate(words) if word.term and word.term not in names]
    # A wording may hold a resolved date, or an LLM's own verb, which no repeat would.
    said_too = [at for at in worded if words[at].term in spoken]
    ways = [(words, worded, 1 if is_personal else 2), (words, said_too, 2)]
    if not said.support:  # the quote stands by itself
        sentences = [words_in(said.claim.quote, span) for span in sentence_spans(said.claim.quote)]
        fewest = 2 if len(sentences) == 1 else 4
        ways += [(each, [at for at, word in enumerate(each) if word.term], fewest) for each in sentences]
    for among, chosen, fewest in ways:
        if len(chosen) >= fewest:
            yield from ((who, telling(among, chosen)) for who in about)

    # "Ana's sister Lena lives in Ghent" is also stated by "Lena lives in Ghent".
    named_at = [at for at in worded if words[at].term in subject]
    if named_at and not subject & names and (rest := [at for at in said_too if at > named_at[-1]]):
        yield from ((by_name(name), telling(words, rest)) for name in subject)
