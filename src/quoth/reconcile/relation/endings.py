"""Reversals: a denial or an ending against what was affirmed, and the other way round."""

from functools import cache

from quoth.reconcile.relation.clauses import Clause
from quoth.reconcile.relation.content import DATE, NAME, stems
from quoth.text import lexicon

# These outlast the thing: one can quit tennis and still love it, watch it and have a friend who plays.
_ATTITUDES = stems("like watch miss allergy know afraid prefer from friend remember recommend support")
_SKILLS = stems("play speak ride teach")
_OWNED = ("sold", "lost", "returned", "donated")


def ends(later: Clause, earlier: Clause) -> bool:
    """Whether `later` denies, or says that there is an end to, what `earlier` affirmed."""
    gone = later.said.words - (later.said.typed(DATE) if later.stance == "ended" else frozenset())
    gone -= _containers() if gone - _containers() else frozenset()
    if later.stance == "ended":
        gone -= later.said.implied - gone if gone & later.said.typed("") else frozenset()
        gone = _less_sorts(gone, later)
    if not gone or not _covers(earlier, gone):
        return any(_denies_slot(slot, value, earlier) for slot, value in later.slots.items())
    if earlier.mood == "plan":
        return later.stance == "ended" and not later.verb or later.mood == "plan"
    if not earlier.holds or later.mood == "plan":
        return False
    is_theirs = " @s " in earlier.text
    if earlier.said.words & _ATTITUDES - gone and not (is_theirs and later.stance == "ended"):
        return False
    if later.stance == "denied" and (is_theirs and " @s " not in later.text or _is_have(later) != _is_have(earlier) and _is_have(later)):
        return earlier.said.implied >= gone and not gone <= earlier.said.words
    if " @s " in later.text and earlier.verb in _SKILLS and earlier.verb not in gone and not is_theirs and " the " in earlier.text:
        return False
    if gone <= later.said.typed(NAME) and lexicon.place_rank(" ".join(later.said.order)):
        return bool(earlier.slots)
    last = next(word for word in reversed(later.said.order) if word in gone)
    return last not in earlier.said.modifiers or last == earlier.verb or last in later.said.typed(NAME) | later.said.typed("tool")


def resumes(later: Clause, earlier: Clause) -> bool:
    """Whether `later` affirms what `earlier` denied, or said had ended."""
    gone = earlier.said.words - earlier.said.typed(DATE)
    if not gone or not earlier.holds or not _covers(later, gone):
        return False
    if later.said.words & _ATTITUDES - gone or (" @s " in later.text and " @s " not in earlier.text and not later.news):
        return False
    last = next(word for word in reversed(earlier.said.order) if word in gone)
    if last in later.said.modifiers and last != later.verb:
        return False
    extra = later.said.words - gone - stems(" ".join(lexicon.group("habit"))) - later.said.typed("")
    return later.news or not extra or bool(gone - later.said.words)


def _covers(clause: Clause, words: frozenset[str]) -> bool:
    return words <= clause.said.words | clause.said.implied


def _less_sorts(gone: frozenset[str], clause: Clause) -> frozenset[str]:
    """A name is enough to know the thing by: "their old cat Miso" is Miso."""
    names = clause.said.typed(NAME) | clause.said.typed("brand")
    return gone - stems("old cat dog car beloved") if names & gone else gone - stems("old")


def _is_have(clause: Clause) -> bool:
    return clause.verb == "has"


def _denies_slot(slot: str, value: str, earlier: Clause) -> bool:
    held = earlier.slots.get(slot)
    return held is not None and earlier.holds and slot != "diet" and bool(stems(value)) and stems(value) <= stems(held)


@cache
def _containers() -> frozenset[str]:
    return stems(" ".join(lexicon.group("container")))
