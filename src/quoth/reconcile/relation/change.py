"""Whether a later claim takes the place of an earlier one. When unsure, both are kept."""

from datetime import timedelta
from itertools import product
from typing import Literal

from quoth.reconcile.relation import cues, keys
from quoth.reconcile.relation.clauses import Clause, clauses_of
from quoth.reconcile.relation.completion import answers, completes
from quoth.reconcile.relation.content import DATE, NAME, stems
from quoth.reconcile.relation.endings import ends, resumes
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
    if later.category == "open_question" or (later.basis != "firsthand" and earlier.basis == "firsthand"):
        return None
    ours, theirs = clauses_of(later.content, later.subject), clauses_of(earlier.content, earlier.subject)
    if earlier.category == "open_question":
        is_decision = later.category == "decision"
        is_answer = any(answers(clause, list(theirs), is_decision=is_decision) for clause in ours)
        return "completed" if (is_answer or hinted) and later.category not in ("position", "task") else None
    pairs = [(new, old) for new, old in product(ours, theirs) if _share_an_actor(new, old, later)]
    if _is_history(later, earlier, ours):
        return None
    if any(completes(new, old) for new, old in pairs):
        return "completed"
    if hinted and earlier.category == "task" and any(new.mood == "event" and new.stance == "affirmed" for new in ours):
        return "completed"
    is_changed = any(_supersedes(new, old, later, earlier) or _by_key(new, old, later, earlier, hinted) for new, old in pairs)
    return "superseded" if is_changed and not _restates(ours, theirs) and not same(later, earlier) else None


def _supersedes(new: Clause, old: Clause, later: Claim, earlier: Claim) -> bool:
    is_ruling = later.category == earlier.category == "decision"
    if new.stance != "affirmed":
        is_meant = new.holds or new.mood == "plan" or (new.mood == "history" and new.stance == "ended" and not new.verb)
        return is_meant and old.stance == "affirmed" and ends(new, old)
    is_scheduled = new.mood in ("plan", "passing") and (bool(new.topic) or new.switch or is_ruling) and not new.actor
    if old.stance != "affirmed":
        return new.holds and resumes(new, old)
    if not (new.holds or is_scheduled or (new.mood == "event" and is_ruling)):
        return False
    is_addition = _is_addition(new, later)
    if shared := new.slots.keys() & old.slots.keys():
        return new.holds and old.holds and any(
            clash(slot, new.slots[slot], old.slots[slot], is_news=new.news or new.mood == "onset")
            for slot in shared
            if not is_addition or slot in _EXCLUSIVE or (slot == "home" and new.switch)
        )
    is_standing = old.holds or is_ruling or (old.mood in ("plan", "passing") and (bool(old.topic) or new.switch))
    return is_standing and not is_addition and displaces(new, old, is_ruling=is_ruling)


def _by_key(new: Clause, old: Clause, later: Claim, earlier: Claim, hinted: bool) -> bool:
    """The extractor's own word for it. It can be wrong, so in English it needs a word of change or a hint beside it."""
    if not (new.holds and old.holds) or _is_addition(new, later) or new.slots.keys() & old.slots.keys() and not hinted:
        return False
    is_foreign = not keys.is_english(later)
    if hinted and (new.stance != "affirmed" or old.stance != "affirmed" or is_foreign and keys.is_many_valued(later)):
        return bool((new.said.words & old.said.words) - {new.verb}) and new.stance != old.stance or is_foreign and later.value == earlier.value
    if new.stance != "affirmed" or old.stance != "affirmed":
        return False
    ours, theirs = _keyed(new, later), _keyed(old, earlier)
    for slot in ours.keys() & theirs.keys():
        are_names = all(value[0] == "^" or value[0].isdigit() for value in (ours[slot], theirs[slot]))
        is_sure = hinted or is_foreign or (are_names and (new.news or slot in new.slots and new.mood == "onset"))
        if is_sure and clash(slot if slot not in _EXCLUSIVE else "", ours[slot], theirs[slot], is_news=new.news or hinted):
            return True
    if not hinted or ours.keys() & theirs.keys() or (ours and theirs):
        return False
    if (keys.is_many_valued(later) or keys.is_many_valued(earlier)) and not new.switch:
        return False
    return bool(old.said.words - new.said.words) and (keys.key_of(later) == keys.key_of(earlier) or new.news)


def _keyed(clause: Clause, claim: Claim) -> dict[str, str]:
    slot, value = keys.slot_of(claim), keys.value_of(claim)
    if clause.slots or not (slot and value):
        return clause.slots
    is_place = any(map(lexicon.place_rank, [value.replace("^", "")]))
    return {} if slot == "employer" and is_place else {slot: value}


def _is_addition(clause: Clause, claim: Claim) -> bool:
    return clause.addition or (len(claim.quote) < 2 * len(claim.content) and bool(cues.SPOKEN_ADDITION.search(claim.quote)))


def _share_an_actor(new: Clause, old: Clause, later: Claim) -> bool:
    """Are both about one person? "Their sister" may be "their sister Lena", but one friend is not another."""
    if new.actor == old.actor:
        return not (new.actor and new.actor <= _INTERCHANGEABLE and not new.news)
    if new.stance == "ended" and new.actor <= new.said.words and new.said.words <= new.topic:
        return bool(new.actor)  # whoever it is has gone
    own = stems(lexicon.fold(later.subject).replace("'s", ""))
    apart = (new.actor ^ old.actor) - own
    is_one_named = new.actor - own <= old.actor or old.actor - own <= new.actor
    return is_one_named and apart <= new.said.typed(NAME) | old.said.typed(NAME) and (bool(new.actor and old.actor) or not apart)


def _is_history(later: Claim, earlier: Claim, clauses: tuple[Clause, ...]) -> bool:
    """ "I moved to Paris in 2009" is no news about where someone lives."""
    if not all(clause.mood in ("onset", "event") for clause in clauses) or any(clause.topic for clause in clauses):
        return False
    since = getattr(earlier, "said_at", None) or earlier.valid_from
    if later.occurred_at and earlier.occurred_at and later.occurred_at < earlier.occurred_at - LONG_BEFORE:
        return clauses_of(earlier.content, earlier.subject)[0].holds
    if later.occurred_at and since and any(clause.said.typed(DATE) for clause in clauses):
        return later.occurred_at < since - LONG_BEFORE
    return bool(cues.LONG_AGO.search(later.quote))


def _restates(ours: tuple[Clause, ...], theirs: tuple[Clause, ...]) -> bool:
    """ "Tea, not coffee" said twice: each denies what the other also denies."""
    said = {(clause.stance == "affirmed", clause.said.words) for clause in ours}
    return all((clause.stance == "affirmed", clause.said.words) in said for clause in theirs)
