"""Reversals: a denial or an ending against what was affirmed, and the other way round."""

import re

from quoth.reconcile.relation import cues
from quoth.reconcile.relation.clauses import Clause
from quoth.reconcile.relation.content import DATE, NAME, NUMBER, group_stems, stems
from quoth.reconcile.relation.rivals import USING
from quoth.text import lexicon

# These outlast the thing: one can quit tennis and still love it, watch it and have a friend who plays.
_ATTITUDES = stems("like watch miss allergy know afraid prefer from friend remember recommend support")
_HAVING = frozenset({"has", "own", "adopt", "buy", "get", "drive", "keep", "call", "leas"})
_CONSUMING = stems("eat drink take")
_SKILLS = stems("play speak ride teach")
_ONE_SESSION = re.compile(r"\bcancell?ed .*\b(?:lesson|class|session|practice)\b")
_DISPOSAL = re.compile(r"\b(?:cancell?ed|sold|deleted|uninstalled|unsubscribed|switched|us(?:e|es|ing))\b")
_REACH = 3  # a verb's object starts within so many words


def ends(later: Clause, earlier: Clause) -> bool:
    """Whether `later` denies, or says that there is an end to, what `earlier` affirmed."""
    if earlier.holds and later.mood != "plan" and _denies_a_slot(later, earlier):
        return True
    gone = _gone(later)
    if not gone or not _is_about(earlier, gone, later):
        return False
    if later.successor and not _was_in_its_place(earlier, gone, later.successor):
        return False
    if earlier.mood in ("plan", "passing"):
        is_called_off = later.mood == "plan" or bool(later.successor or cues.CALLED_OFF.search(later.worded))
        return is_called_off and not gone <= group_stems("container")
    return earlier.holds and later.mood != "plan" and not _outlasts(earlier, later, gone)


def resumes(later: Clause, earlier: Clause) -> bool:
    """Whether `later` affirms what `earlier` denied, or said had ended."""
    gone = _gone(earlier)
    if earlier.successor and not _was_in_its_place(later, gone, earlier.successor):
        return False
    if not gone or not earlier.holds or not _is_about(later, gone, earlier) or _outlasts(later, earlier, gone):
        return False
    extra = later.said.words - gone - group_stems("habit") - later.said.typed("")
    is_implied = bool(gone - later.said.words)
    return len(extra) <= (2 if later.news else 1 if is_implied else 0)


def _was_in_its_place(earlier: Clause, gone: frozenset[str], successor: Clause) -> bool:
    """Yoga on Wednesdays instead of Mondays ends yoga on Mondays, and nothing else that happens on them."""
    rest = earlier.said.words - gone
    if (
        rest & successor.said.words
        or earlier.verb == successor.verb
        or any(gone <= stems(v) for v in earlier.slots.values())
    ):
        return True
    if successor.topic or not (earlier.verb in USING or earlier.verb in gone):
        return False
    return bool(gone & (earlier.said.products | earlier.said.typed(NAME))) or (len(rest) <= 1 and not earlier.topic)


def _gone(denial: Clause) -> frozenset[str]:
    """The words for what is denied. "Their old cat Miso" is Miso, and "their gym membership" the gym."""
    gone = denial.said.words
    if denial.text.endswith((" it", " them", " that")) and len(gone) == 1:
        return frozenset()
    if denial.stance == "ended" or " since #" in denial.text:
        gone -= denial.said.typed(DATE) | stems("old beloved")
    if gone & (denial.said.typed(NAME) | denial.said.typed("brand")) and denial.stance == "ended":
        gone -= group_stems("pet") | stems("car")
    if gone - group_stems("container") and not _ONE_SESSION.search(denial.worded):
        gone -= group_stems("container")
    return gone


def _is_about(clause: Clause, gone: frozenset[str], denial: Clause) -> bool:
    """Does the clause have these words, and at its heart rather than in passing?"""
    said = clause.said
    if not gone <= said.words | said.implied:
        return False
    if gone & (denial.said.typed(NAME) | denial.said.typed("tool") | denial.said.typed("brand")):
        return True
    last = next(word for word in reversed(denial.said.order) if word in gone)
    if last not in said.words:  # it is only implied, as alcohol is by wine
        return len(said.words) <= _REACH + 1 and not said.modifiers - {clause.verb} - said.typed(NUMBER) - said.typed(
            "brand"
        )
    if last in said.modifiers and last != clause.verb:
        return False
    return len(gone) > 1 or last in said.order[:_REACH]


def _outlasts(affirmed: Clause, denial: Clause, gone: frozenset[str]) -> bool:
    """Whether the two can both be true, for all their shared words."""
    is_theirs = " @s " in affirmed.text
    if affirmed.said.words & _ATTITUDES - gone and not (is_theirs and denial.stance == "ended"):
        return True
    if lexicon.place_rank(denial.text.partition("^")[2].replace("^", "")) and gone <= denial.said.typed(NAME):
        return not affirmed.slots
    if "employer" in affirmed.slots and _DISPOSAL.search(denial.worded):
        return True
    if denial.verb in ("has", "own"):
        return affirmed.verb not in _HAVING
    if denial.stance == "denied":
        is_other_deed = denial.verb in gone and affirmed.verb in affirmed.said.words - gone - _CONSUMING
        return (
            affirmed.topic != denial.topic
            or is_other_deed
            or (is_theirs and " @s " not in denial.text and "like" in gone)
        )
    if (
        affirmed.topic.isdisjoint(gone)
        and affirmed.topic - affirmed.actor
        and not (denial.successor or gone & affirmed.said.products)
    ):
        return not affirmed.slots
    if denial.topic:  # "their bike was stolen" says nothing of cycling, nor of their other two
        return affirmed.verb in gone or bool(affirmed.said.typed(NUMBER) and affirmed.verb == "has")
    return " @s " in denial.text and " the " in affirmed.text and affirmed.verb in _SKILLS - gone


def _denies_a_slot(later: Clause, earlier: Clause) -> bool:
    shared = (later.slots.keys() & earlier.slots.keys()) - {"diet"}
    return any(frozenset() < stems(later.slots[slot]) <= stems(earlier.slots[slot]) for slot in shared)
