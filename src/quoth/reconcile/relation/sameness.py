"""Whether two claims say one thing."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from quoth.reconcile.relation.clauses import Clause
from quoth.reconcile.relation.content import DATE, NAME, NUMBER, group_stems, stems
from quoth.reconcile.relation.reading import Reading, read
from quoth.reconcile.relation.wording import MAX_CHARACTERS
from quoth.records.extraction import Claim
from quoth.text import lexicon

# A vector barely moves for one word of a long sentence, so it is asked only about short ones.
SHORT = 4
SYNONYMOUS = 0.93
ONE_SENTENCE = 0.995  # two statements of one sentence share its vector, which then says nothing
SIMILAR_SPELLING = 0.85
_FRAMES = stems("work live")
_NEUTRAL = frozenset({"is", "has", "use", "get", "own", "keep", "attend", "start", "begin", "becom"})
_DIRECTION = re.compile(r"(?:went|gone) (up|down)\b")
_VAGUE = stems("most regular total complete real true strict proud definite certain whole kind sort")
_ACKNOWLEDGING = stems("note remember understand know mention say tell hear glad user")


class Gist(NamedTuple):
    """What must agree before two wordings are weighed at all, and then the words themselves."""

    stances: frozenset[tuple[bool, str]]
    numbers: tuple[str, ...]
    dates: frozenset[str]
    is_object: bool  # something is done to the subject, not by them
    is_another: bool  # "a new dog" may be a second one
    denied: frozenset[str]
    names: tuple[str, ...]
    slots: dict[str, str]
    words: frozenset[str]
    values: frozenset[str]


def same(a: Claim, b: Claim) -> bool:
    if _on_other_days(a, b) or (a.category == "open_question") != (b.category == "open_question"):
        return False
    if a.content.casefold() == b.content.casefold():
        return True
    ours, theirs = _gist(read(a), a.subject), _gist(read(b), b.subject)
    if ours[:5] != theirs[:5] or max(len(a.content), len(b.content)) > MAX_CHARACTERS:
        return False
    if not (read(a).is_english and read(b).is_english):
        return _same_by_key(a, b)
    if ours.slots.keys() != theirs.slots.keys() or not _same_names(ours, theirs):
        return False
    shared = ours.words & theirs.words
    if ours.denied & shared != theirs.denied & shared:
        return False
    unspoken = _VAGUE | _FRAMES if ours.slots else _VAGUE
    only_ours, only_theirs = ours.words - shared - unspoken, theirs.words - shared - unspoken
    if not only_ours and not only_theirs:
        return bool(shared)
    is_one_word_apart = len(only_ours) == len(only_theirs) == 1 and len(ours.words) <= SHORT
    is_of_values = (only_ours | only_theirs) & (
        ours.values | theirs.values | group_stems("relative") | group_stems("opposed")
    )
    return is_one_word_apart and not is_of_values and _are_synonyms(min(only_ours), min(only_theirs), a, b)


def is_repetition(claim: Claim, of: Claim) -> bool:
    """Whether `claim` brings next to nothing that `of` did not say."""
    ours, theirs = _gist(read(claim), claim.subject), _gist(read(of), of.subject)
    fresh = ours.words - theirs.words - stems(lexicon.fold(of.subject)) - _VAGUE - _ACKNOWLEDGING
    if fresh & ours.values or bool(ours.denied) != bool(theirs.denied):
        return False
    is_done = any(mood == "event" for _, mood in ours.stances) and all(mood == "plan" for _, mood in theirs.stances)
    return not is_done and bool(ours.words & theirs.words) and len(fresh) <= len(ours.words) // 4


def _on_other_days(a: Claim, b: Claim) -> bool:
    """The same words about a passing thing, said of different days, are two occasions."""
    if not (a.occurred_at and b.occurred_at) or a.occurred_at.date() == b.occurred_at.date():
        return False
    return not all(clause.slots or clause.stance == "ended" for claim in (a, b) for clause in read(claim).clauses)


def _same_names(ours: Gist, theirs: Gist) -> bool:
    """Who owes whom matters, so order does. A name that opens a sentence may pass there for a word."""
    if not (set(ours.names) <= theirs.words and set(theirs.names) <= ours.words):
        return False
    return set(ours.names) != set(theirs.names) or ours.names == theirs.names or bool(ours.slots)


def _are_synonyms(word: str, other: str, a: Claim, b: Claim) -> bool:
    is_prefixed = word[:-1] in other or other[:-1] in word  # "happy" and "unhappy"
    if is_prefixed or a.vector is None or b.vector is None:
        return False
    return SYNONYMOUS <= float(a.vector @ b.vector) < ONE_SENTENCE


def _same_by_key(a: Claim, b: Claim) -> bool:
    """For a language that the judge cannot parse."""
    ours, theirs = read(a), read(b)
    if (ours.slot or ours.key) != (theirs.slot or theirs.key) or not ours.value or _negations(a) != _negations(b):
        return False
    if ours.value.replace("^", "") != theirs.value.replace("^", ""):
        return False
    spellings = sorted((a.content.casefold(), b.content.casefold()))
    return bool(ours.slot) or SequenceMatcher(None, spellings[0], spellings[1]).ratio() >= SIMILAR_SPELLING


def _negations(claim: Claim) -> set[str]:
    text = lexicon.fold(claim.content)
    words = set(text.replace("'", " ").strip(".!").split())
    return {word for word in lexicon.group("negation") if word in words or (word > "\u2e80" and word in text)}


@lru_cache(maxsize=8192)
def _gist(reading: Reading, subject: str) -> Gist:
    clauses = reading.clauses
    own = stems(lexicon.fold(subject).replace("'s", ""))
    order = [word for clause in clauses for word in clause.said.order if word not in own | _incidental(clause)]

    def typed(prefix: str) -> tuple[str, ...]:
        values = frozenset().union(*(clause.said.typed(prefix) for clause in clauses))
        return tuple(word for word in order if word in values)

    return Gist(
        stances=frozenset((c.stance == "affirmed", "state" if c.holds else c.mood) for c in clauses if c.said.words),
        numbers=typed(NUMBER),
        dates=frozenset(typed(DATE)),
        is_object=any(" @ " in f"{clause.text} " and clause.topic for clause in clauses),
        is_another=any(" a new " in clause.worded and not clause.slots for clause in clauses),
        denied=frozenset().union(*(clause.said.words for clause in clauses if clause.stance != "affirmed")),
        names=typed(NAME),
        slots={slot: value for clause in clauses for slot, value in clause.slots.items()},
        words=frozenset(order).union(*map(_deed, clauses)),
        values=frozenset(typed("")),
    )


def _deed(clause: Clause) -> set[str]:
    """A verb too light to make a frame still tells building a thing from using it, unless it leads to a new value."""
    if (
        clause.verb in _NEUTRAL
        or (clause.switch and " to " in clause.text)
        or (clause.topic and clause.mood == "state")
    ):
        return set()
    return {clause.verb, *_DIRECTION.findall(clause.text)} - {"", "go", "to"}


def _incidental(clause: Clause) -> frozenset[str]:
    """When a state began is no part of the state."""
    is_start = clause.mood == "onset" and not clause.topic and (clause.slots or clause.stance == "ended")
    return clause.said.typed(DATE) if is_start or (" since #" in clause.text and clause.slots) else frozenset()
