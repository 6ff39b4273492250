"""Whether a later claim takes the place of an earlier one. When unsure, both are kept."""

from datetime import timedelta
from itertools import product
from typing import Literal

from quoth.reconcile.relation import cues
from quoth.reconcile.relation.clauses import Clause
from quoth.reconcile.relation.completion import answers, completes
from quoth.reconcile.relation.content import DATE, NAME, stems
from quoth.reconcile.relation.endings import ends, resumes
from quoth.reconcile.relation.keys import says_so
from quoth.reconcile.relation.reading import read
from quoth.reconcile.relation.rivals import displaces
from quoth.reconcile.relation.sameness import same
from quoth.reconcile.relation.slots import clash
from quoth.records.extraction import Claim
from quoth.text import lexicon

# A change that is dated this long before the other claim was made is that claim's past, not its future.
LONG_BEFORE = timedelta(days=366)
_EXCLUSIVE = ("age", "partner", "diet")  # "also" cannot add a second of these
_INTERCHANGEABLE = stems("friend colleague neighbour cousin client student roommate")


def retires(later: Claim, earlier: Claim, hinted: bool = False) -> Literal["superseded", "completed"] | None:
    """`hinted` says that a model named `earlier` as replaced. That lowers the bar, and lifts no veto."""
    if later.category == "open_question" or (later.basis != "firsthand" and earlier.basis == "firsthand"):
        return None
    if earlier.category == "open_question":
        return "completed" if _closes(later, earlier, hinted) else None
    pairs = [pair for pair in product(read(later).clauses, read(earlier).clauses) if _share_an_actor(*pair, later)]
    if any(completes(new, old) for new, old in pairs) or (hinted and _reports_a_deed(later, earlier)):
        return None if _is_history(later, earlier) else "completed"
    if not any(_supersedes(new, old, later, earlier, hinted) for new, old in pairs):
        return None
    return None if _is_history(later, earlier) or _restates(later, earlier) else "superseded"


def _closes(later: Claim, question: Claim, hinted: bool) -> bool:
    if later.category in ("position", "task"):
        return False
    clauses, is_decision = read(later).clauses, later.category == "decision"
    if hinted:
        return any(clause.mood != "unreal" for clause in clauses)
    return any(answers(clause, read(question).clauses, is_decision=is_decision) for clause in clauses)


def _reports_a_deed(later: Claim, earlier: Claim) -> bool:
    reading = read(later)
    is_deed = any(clause.is_done and clause.stance == "affirmed" for clause in reading.clauses)
    return earlier.category == "task" and (is_deed or (later.category == "event" and not reading.is_english))


def _supersedes(new: Clause, old: Clause, later: Claim, earlier: Claim, hinted: bool) -> bool:
    if new.stance == old.stance == "affirmed":
        is_addition = new.addition or _is_spoken_addition(later)
        is_ruling = later.category == earlier.category == "decision"
        if _changes_a_value(new, old, is_addition, is_ruling):
            return True
        return not is_addition and says_so(new, old, read(later), read(earlier), hinted)
    if old.stance == "affirmed":
        is_meant = new.mood not in ("unreal", "passing", "event") and (new.mood != "history" or not new.verb)
        return is_meant and (ends(new, old) or (hinted and _could_reverse(new, old)))
    return new.stance == "affirmed" and new.holds and (resumes(new, old) or (hinted and _could_reverse(new, old)))


def _could_reverse(new: Clause, old: Clause) -> bool:
    return new.holds and old.mood != "history" and bool(new.said.words & old.said.words - {new.verb, old.verb})


def _changes_a_value(new: Clause, old: Clause, is_addition: bool, is_ruling: bool) -> bool:
    if shared := new.slots.keys() & old.slots.keys():
        open_slots = [
            slot for slot in shared if not is_addition or slot in _EXCLUSIVE or (slot == "home" and new.switch)
        ]
        is_news = new.news or new.mood == "onset"
        clashes = any(clash(slot, new.slots[slot], old.slots[slot], is_news=is_news) for slot in open_slots)
        return clashes and new.holds and old.holds
    is_tally = all(map(_is_tally, (new, old))) and new.said.typed(DATE) == old.said.typed(DATE)
    if is_addition or not (is_tally or (_stands(new, new, is_ruling) and _stands(old, new, is_ruling))):
        return False
    return displaces(new, old, is_ruling=is_ruling)


def _stands(clause: Clause, later: Clause, is_ruling: bool) -> bool:
    """A decision and a thing's schedule stand until they are changed, though they are worded as past or future."""
    if clause.holds or (is_ruling and clause.mood in ("event", "plan", "passing")):
        return True
    return clause.mood in ("plan", "passing") and not clause.actor and (bool(clause.topic) or later.switch)


def _is_tally(clause: Clause) -> bool:
    """As in "has read twelve books this year"."""
    return clause.mood == "passing" and clause.text.startswith("@ has ") and not clause.text.startswith("@ has a ")


def _is_spoken_addition(claim: Claim) -> bool:
    """An extractor may leave out an "also". A long quote holds other statements, so its "also" may be theirs."""
    return len(claim.quote) < 2 * len(claim.content) and bool(cues.SPOKEN_ADDITION.search(claim.quote))


def _share_an_actor(new: Clause, old: Clause, later: Claim) -> bool:
    """Are both about one person? "Their sister" may be "their sister Lena", but one friend is not another."""
    if new.actor == old.actor:
        return new.news or not (new.actor and new.actor <= _INTERCHANGEABLE)
    if new.stance == "ended" and new.actor and new.said.words == new.actor:
        return True  # whoever it is has gone
    own = stems(lexicon.fold(later.subject).replace("'s", ""))
    ours, theirs = new.actor - own, old.actor - own
    is_one_named = (ours <= theirs or theirs <= ours) and ours ^ theirs <= new.said.typed(NAME) | old.said.typed(NAME)
    return is_one_named and (bool(new.actor and old.actor) or ours == theirs)


def _is_history(later: Claim, earlier: Claim) -> bool:
    """ "I moved to Paris in 2009" is no news about where someone lives."""
    if not all(clause.mood in ("onset", "event") and not clause.topic for clause in read(later).clauses):
        return False
    if later.occurred_at and (since := earlier.said_at or earlier.valid_from):
        return later.occurred_at < since - LONG_BEFORE
    return bool(cues.LONG_AGO.search(later.quote))


def _restates(later: Claim, earlier: Claim) -> bool:
    """ "Tea, not coffee" said twice: each denies what the other also denies."""
    ours, theirs = ({(c.stance == "affirmed", c.said.words) for c in read(claim).clauses} for claim in (later, earlier))
    return (theirs <= ours and read(later).is_english) or same(later, earlier)
