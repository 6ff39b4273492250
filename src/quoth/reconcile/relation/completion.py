"""A task that is done, and a question that is answered."""

from collections.abc import Sequence

from quoth.reconcile.relation.clauses import Clause
from quoth.reconcile.relation.content import DATE, NAME, NUMBER, stems

_FINISHING = stems("finish complete submit deliver ship publish send merge handle sort")
_PRODUCING = stems("draft prepare make create finish complete submit send deliver share handle sort email")
_UNSETTLED = stems(
    "postpone defer revisit later unclear unsure unknown undecided open discuss investigate ask question"
)
_ASKING = stems("open question ask whether unresolved wonder unclear know anyone team who which best")


def completes(later: Clause, task: Clause) -> bool:
    is_done = later.is_done and (later.stance == "affirmed" or later.finished or _ends_as_planned(later, task))
    if task.mood != "plan" or task.stance != "affirmed" or not is_done or " every " in task.text:
        return False
    if later.slots and stems(" ".join(later.slots.values())) == task.said.words - task.said.typed(DATE) != frozenset():
        return True
    wanted = task.said.words - task.said.typed(DATE) - {task.verb} - stems("before end remember day")
    done = later.said.words | later.said.implied
    if _names_others(later, task) or not wanted or later.has_only_begun:
        return False
    is_same_deed = (
        later.verb == task.verb or _ends_as_planned(later, task) or (task.verb in done and later.verb in ("get", "is"))
    )
    is_finishing = later.finished or (
        later.verb in _FINISHING and (task.verb in _PRODUCING or task.verb not in task.said.words)
    )
    if not (is_same_deed or is_finishing):
        return False
    fresh = (
        later.said.words - task.said.words - later.said.typed(DATE) - {later.verb} - stems("morning afternoon evening")
    )
    head = _head(task, wanted)
    if head & later.said.modifiers - task.said.modifiers and fresh:
        return False  # a Japanese song is not Japanese
    return wanted <= done or (head <= done and not (fresh & later.said.modifiers) and len(fresh) <= 1)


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
    return covered >= 0.75 and (bool(later.said.values) or not is_open_ended)


def _ends_as_planned(later: Clause, task: Clause) -> bool:
    """The task was itself to cancel, sell or quit something."""
    return later.stance == "ended" and not later.verb and task.verb in stems(later.worded) - later.said.words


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
