"""Whether two claims say one thing."""

from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from quoth.reconcile.relation import keys
from quoth.reconcile.relation.clauses import Clause, clauses_of
from quoth.reconcile.relation.content import DATE, NAME, NUMBER, stems
from quoth.reconcile.relation.wording import MAX_CHARACTERS
from quoth.records.extraction import Claim
from quoth.text import lexicon

SYNONYMOUS = 0.93  # a cosine at which one differing word of a short sentence is a synonym
PARAPHRASED = 0.85
MISSPELT = 0.85
SHORT = 4
_VAGUE = stems("big most main regular total complete real true strict proud happy definite certain whole full kind sort type")


class Gist(NamedTuple):
    """What must agree before two wordings are weighed at all, and then the words themselves."""

    stances: frozenset[tuple[bool, str]]
    denied: frozenset[str]
    numbers: tuple[str, ...]
    dates: frozenset[str]
    names: tuple[str, ...]
    slots: frozenset[str]
    words: frozenset[str]
    rivals: frozenset[str]


def same(a: Claim, b: Claim) -> bool:
    if _on_other_days(a, b) or (a.category == "open_question") != (b.category == "open_question"):
        return False
    if a.content.casefold() == b.content.casefold():
        return True
    if max(len(a.content), len(b.content)) > MAX_CHARACTERS:
        return False
    ours, theirs = _gist(a.content, a.subject), _gist(b.content, b.subject)
    if (ours.stances, ours.numbers, ours.dates) != (theirs.stances, theirs.numbers, theirs.dates):
        return False
    if not (keys.is_english(a) and keys.is_english(b)):
        return _same_value(a, b) and _cosine(a, b, unknown=1) >= PARAPHRASED and _differ_little(a, b)
    if not _same_names(ours, theirs) or ours.slots != theirs.slots or _denied_apart(ours, theirs):
        return False
    only_ours, only_theirs = ours.words - theirs.words - _VAGUE, theirs.words - ours.words - _VAGUE
    if not only_ours and not only_theirs:
        return bool(ours.words)
    if not (only_ours and only_theirs) or (only_ours | only_theirs) & (ours.rivals | theirs.rivals):
        return False
    return _are_synonyms(only_ours, only_theirs, a, b, len(ours.words))


def is_repetition(claim: Claim, of: Claim) -> bool:
    """Whether `claim` brings next to nothing that `of` did not say."""
    ours, theirs = _gist(claim.content, claim.subject), _gist(of.content, of.subject)
    known = theirs.words | stems(lexicon.fold(f"{of.subject} {claim.subject}")) | _VAGUE
    fresh = ours.words - known - stems("note remember understand know mention say tell hear glad user")
    if fresh & {*ours.numbers, *ours.names, *ours.dates} or bool(ours.denied) != bool(theirs.denied):
        return False
    is_done = any(mood == "event" for _, mood in ours.stances) and all(mood == "plan" for _, mood in theirs.stances)
    return not is_done and bool(ours.words & theirs.words) and len(fresh) <= len(ours.words) // 4


def _on_other_days(a: Claim, b: Claim) -> bool:
    """The same words about a passing thing, said of different days, are two occasions."""
    if not (a.occurred_at and b.occurred_at) or a.occurred_at.date() == b.occurred_at.date():
        return False
    return not all(clause.slots or clause.stance == "ended" for clause in clauses_of(a.content, a.subject))


def _same_names(ours: Gist, theirs: Gist) -> bool:
    """In the same order, unless they are only listed. A name that opens one sentence may pass there for a word."""
    if not (set(ours.names) <= theirs.words and set(theirs.names) <= ours.words):
        return False
    return set(ours.names) != set(theirs.names) or ours.names == theirs.names or bool(ours.slots)


def _denied_apart(ours: Gist, theirs: Gist) -> bool:
    shared = ours.words & theirs.words
    return ours.denied & shared != theirs.denied & shared


def _are_synonyms(ours: frozenset[str], theirs: frozenset[str], a: Claim, b: Claim, length: int) -> bool:
    if len(ours) > 1 or len(theirs) > 1:
        return False
    (word,), (other,) = ours, theirs
    if any(lexicon.is_ordinary(w) and w in lexicon.group(g) for w in (word, other) for g in ("relative", "pet")):
        return False
    return length <= SHORT and _cosine(a, b, unknown=0) >= SYNONYMOUS and not (word.endswith(other) or other.endswith(word))


def _same_value(a: Claim, b: Claim) -> bool:
    is_same_key = (keys.slot_of(a) or keys.key_of(a)) == (keys.slot_of(b) or keys.key_of(b))
    return is_same_key and bool(a.value) and lexicon.fold(a.value) == lexicon.fold(b.value)


def _differ_little(a: Claim, b: Claim) -> bool:
    """In a language that cannot be parsed, a negation is still likely to show as one of these words."""
    return _negations(a) == _negations(b) and (bool(keys.slot_of(a)) or _likeness(a.content, b.content) >= MISSPELT)


def _negations(claim: Claim) -> set[str]:
    text = lexicon.fold(claim.content)
    words = set(text.replace("'", " ").split())
    return {word for word in lexicon.group("negation") if word in words or (word > "\u2e80" and word in text)}


def _likeness(a: str, b: str) -> float:
    return SequenceMatcher(None, *sorted((a.casefold(), b.casefold()))).ratio()


def _cosine(a: Claim, b: Claim, *, unknown: float) -> float:
    return unknown if a.vector is None or b.vector is None else float(a.vector @ b.vector)


@lru_cache(maxsize=20_000)
def _gist(content: str, subject: str) -> Gist:
    clauses = clauses_of(content, subject)
    own = stems(lexicon.fold(subject).replace("'s", ""))
    order = [word for clause in clauses for word in clause.said.order if word not in own | _incidental(clause)]

    def typed(prefix: str) -> tuple[str, ...]:
        values = frozenset().union(*(clause.said.typed(prefix) for clause in clauses))
        return tuple(word for word in order if word in values)

    return Gist(
        stances=frozenset((c.stance == "affirmed", "state" if c.holds else c.mood) for c in clauses if c.said.words),
        denied=frozenset().union(*(clause.said.words for clause in clauses if clause.stance != "affirmed")),
        numbers=typed(NUMBER),
        dates=frozenset(typed(DATE)),
        names=typed(NAME),
        slots=frozenset(slot for clause in clauses for slot in clause.slots),
        words=frozenset(order),
        rivals=frozenset(typed("")),
    )


def _incidental(clause: Clause) -> frozenset[str]:
    """When a state began is no part of the state."""
    is_start = clause.mood == "onset" and not clause.topic and (clause.slots or clause.stance == "ended")
    return clause.said.typed(DATE) if is_start or (" since #" in clause.text and clause.slots) else frozenset()
