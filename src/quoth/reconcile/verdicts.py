"""Asking the judge, with no transaction open.

A write that meets a pair with no verdict is rolled back. The judge is asked, and the write runs again on whatever the
store holds by then. So a commit never rests on a verdict about statements that have since changed.
"""

from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

from quoth.errors import ExtractionError
from quoth.language import numbers
from quoth.language.words import is_english
from quoth.reconcile.derived import bring_up_to_date
from quoth.records import Status
from quoth.records.extraction import Claim
from quoth.records.judging import VERDICTS, Judge, Pair, Saying, Verdict
from quoth.records.stored import Statement
from quoth.storage.database import Database, SpaceKey, Transaction

R = TypeVar("R")

# A change that is dated this long before the other statement was made is that statement's past, not its future.
LONG_BEFORE = timedelta(days=366)
_CAN_BE_COMPLETED = ("task", "open_question", "goal")
# Keys that hold one value at a time, as the built-in extractor and LLMs name them.
_SINGLE_VALUED = frozenset(
    "home city residence location address employer company occupation job profession age name birthday partner manager"
    " school vehicle car timezone phone_number email".split()
)


class Verdicts:
    """The verdicts that one write needs."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._known: dict[Pair, Verdict] = {}
        self._wanted: dict[Pair, None] = {}

    def between(self, earlier: Statement, later: Statement, *, hinted: bool = False) -> Verdict:
        """Until the judge has been asked, both stand."""
        old, new = earlier.claim, later.claim
        if old.content.casefold() == new.content.casefold():
            verdict: Verdict = "same"
        elif not (is_english(old.content) and is_english(new.content)):
            verdict = _by_key(old, new, hinted)
        elif (pair := Pair(_saying(earlier), _saying(later), hinted or is_new_value(old, new))) in self._known:
            verdict = self._known[pair]
        else:
            self._wanted[pair] = None
            return "both"
        if verdict == "same" and not _may_be_same(old, new):
            return "both"
        return "both" if verdict in ("replaces", "ends") and not _may_retire(earlier, later) else verdict

    def require_all(self) -> None:
        if self._wanted:
            raise _Unjudged(self)

    def ask(self) -> None:
        pairs, self._wanted = list(self._wanted), {}
        given = list(self._judge.judge(pairs))
        if len(given) != len(pairs) or not all(verdict in VERDICTS for verdict in given):
            raise ExtractionError(f"the judge must return, for each pair, one of: {', '.join(VERDICTS)}")
        self._known.update(zip(pairs, given, strict=True))


class _Unjudged(Exception):
    def __init__(self, verdicts: Verdicts) -> None:
        self.verdicts = verdicts


def write_judged(db: Database, space: SpaceKey, work: Callable[[Transaction], R]) -> R:
    """`work` may be rolled back and run again. It finds the space's look-up handles up to date."""
    while True:
        try:
            with db.write(space) as tx:
                if not bring_up_to_date(tx):  # that is committed by itself, so that it is never rolled back
                    return work(tx)
        except _Unjudged as unjudged:
            unjudged.verdicts.ask()


def status_after(verdict: Verdict, earlier: Claim) -> Status | None:
    """What a verdict makes of the earlier memory, if it retires it."""
    if verdict not in ("replaces", "ends"):
        return None
    is_done = earlier.category == "open_question" or (verdict == "ends" and earlier.category in _CAN_BE_COMPLETED)
    return "completed" if is_done else "superseded"


def _saying(said: Statement) -> Saying:
    claim = said.claim
    return Saying(content=claim.content, subject=claim.subject, speaker=said.passage.message.speaker, quote=claim.quote)


def _by_key(old: Claim, new: Claim, hinted: bool) -> Verdict:
    """The judge reads English. An LLM gives English keys to memories in any language."""
    if not (old.key == new.key and old.value and new.value and old.subject == new.subject):
        return "both"
    if old.value.casefold() == new.value.casefold():
        return "replaces" if hinted else "same"
    return "replaces" if hinted or is_new_value(old, new) else "both"


def is_new_value(old: Claim, new: Claim) -> bool:
    """Both give one subject's home, employer or the like, and they differ."""
    holds_one = old.key in _SINGLE_VALUED or old.key.startswith("favo")
    are_rivals = (old.subject, old.key) == (new.subject, new.key) and bool(old.value and new.value)
    return holds_one and are_rivals and old.value.casefold() != new.value.casefold()


def _may_be_same(old: Claim, new: Claim) -> bool:
    """Another figure, or an event on another day, is never a mere repeat."""
    days = {claim.occurred_at.date() for claim in (old, new) if claim.occurred_at and claim.category == "event"}
    figures = numbers.stated(old.content)
    if len(days) > 1 or (old.category == "open_question") != (new.category == "open_question"):
        return False
    return bool(new.occurred_at) or all(ways & figures for ways in numbers.claimed(new.content))


def _may_retire(earlier: Statement, later: Statement) -> bool:
    old, new = earlier.claim, later.claim
    if new.category == "open_question":
        return False
    if new.occurred_at and old.said_at and new.occurred_at < old.said_at - LONG_BEFORE:
        return False
    if new.basis == "firsthand" or old.basis != "firsthand":
        return True
    # Hearsay does not overrule a person. It may correct its own speaker, or report on what a meeting minuted.
    is_own = earlier.passage.message.speaker_id == later.passage.message.speaker_id
    return new.basis == "hearsay" and (is_own or old.item is not None)
