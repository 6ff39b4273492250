"""A task that is done, and a question that is answered."""

from collections.abc import Sequence

from quoth.reconcile.relation.clauses import Clause
from quoth.reconcile.relation.content import DATE, NAME, NUMBER, stems

_FINISHING = stems("finish complete submit deliver ship publish send merge handle sort")
_PRODUCING = stems("draft prepare make create finish complete submit send deliver share handle sort email")
_UNSETTLED = stems(
    "postpone defer revisit later unclear unsure unknown undecided open discuss investigate ask question"
)
_TIMING = stems("before end remember day morning afternoon evening save")
_ASKING = stems("open question ask whether unresolved wonder unclear know anyone team who which best")


def completes(later: Clause, task: Clause) -> bool:
    if task.mood != "plan" or task.stance != "affirmed" or " every " in task.text or not later.is_done:
        return False
    planned = task.said.words - task.said.typed(DATE)
    if later.stance == "affirmed" and planned and stems(" ".join(later.slots.values())) == planned:
        return True  # the planned move was made
    wanted = planned - {task.verb} - _TIMING
    return bool(wanted) and _is_the_deed(later, task) and _is_its_object(later, task, wanted)


def _is_the_deed(later: Clause, task: Clause) -> bool:
    if later.has_only_begun:
        return False
    if later.finished:
        return True
    if later.stance != "affirmed":  # the task may itself be to cancel, sell or quit something
        return not later.verb and task.verb in stems(later.worded) - later.said.words
    is_delivered = later.verb in _FINISHING and (task.verb in _PRODUCING or task.verb not in task.said.words)
    return later.verb == task.verb or is_delivered or (task.verb in later.said.words and later.verb in ("get", "is"))


def _is_its_object(later: Clause, task: Clause, wanted: frozenset[str]) -> bool:
    done, head = later.said.words | later.said.implied, _head(task, wanted)
    fresh = later.said.words - task.said.words - later.said.typed(DATE) - {later.verb} - _TIMING
    if _names_others(later, task) or (fresh and head & later.said.modifiers - task.said.modifiers):
        return False  # a Japanese song is not Japanese
    return wanted <= done or (head <= done and fresh.isdisjoint(later.said.modifiers) and len(fresh) <= 1)


def answers(later: Clause, question: Sequence[Clause], *, is_decision: bool) -> bool:
    asked = frozenset().union(*(clause.said.words for clause in question)) - _ASKING
    said = later.said.words | later.said.implied
    if not asked or later.mood in ("unreal", "history", "passing") or later.said.words & _UNSETTLED - asked:
        return False
    covered = len(asked & said) / len(asked)
    if is_decision:
        return covered >= 0.5
    is_open_ended = any(
        word in clause.text.split() for clause in question for word in ("who", "which", "what", "when", "where", "how")
    )
    return later.mood != "plan" and covered >= 0.75 and (bool(later.said.values) or not is_open_ended)


def _head(task: Clause, wanted: frozenset[str]) -> frozenset[str]:
    """The task's object, less whom it is for and where it goes."""
    text = task.text.partition(" to ")[2] if task.text.split()[2:3] == ["to"] else task.text
    for preposition in (" to ", " for ", " about ", " with ", " by ", " before ", " at ", " from "):
        text = text.partition(preposition)[0]
    return stems(text) & wanted or wanted


def _names_others(later: Clause, task: Clause) -> bool:
    return any(
        later.said.typed(type_) - task.said.words and task.said.typed(type_) - later.said.words
        for type_ in (NAME, NUMBER)
    )
