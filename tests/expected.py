"""What a space should hold after a series of calls, worked out with no part of Quoth.

People tell where they live and work. Each value is a made-up name that only one fact has, so a search for it in any
output shows whether that fact is there.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

TRUSTED = "Tess"
VERBS = {"home": ("live in", "lives in"), "employer": ("work at", "works at")}


class Fact(NamedTuple):
    person: str
    key: str
    value: str

    @property
    def said(self):
        return f"I {VERBS[self.key][0]} {self.value}."

    @property
    def memory(self):
        return f"{self.person} {VERBS[self.key][1]} {self.value}."

    def rivals(self, other):
        return self != other and (self.person, self.key) == (other.person, other.key)


@dataclass(eq=False)
class Turn:
    """A message, or a correction. `job` is "queued", "dead" or "ok"."""

    id: str
    session: str
    speaker: str
    at: datetime
    hearers: frozenset
    facts: list
    job: str = "queued"
    extracted: set = field(default_factory=set)  # an edit keeps these, while its own job waits
    erased: list = field(default_factory=list)  # forgotten facts, which its sender still has
    lost_private_words: bool = False
    corrects: Fact | None = None

    def finish(self, job):
        self.job = job
        self.extracted = {*self.facts} if job == "ok" else self.extracted & {*self.facts}


class Ending(NamedTuple):
    """What is left of a forgotten turn: the fact that it replaced stays replaced."""

    fact: Fact
    at: datetime
    hearers: frozenset
    is_private: bool


class Standing(NamedTuple):
    status: str
    votes: int


class Expected:
    def __init__(self):
        self.turns = []
        self.marked = set()
        self.private = set()
        self.endings = []
        self.forgotten = set()

    def sayings(self, fact, listener=None):
        """The extracted turns that tell the fact within the listener's hearing, oldest first."""
        told = [turn for turn in self.turns if fact in turn.facts and fact in turn.extracted]
        heard = [turn for turn in told if _may_hear(listener, turn.hearers, fact in self.private)]
        return sorted(heard, key=lambda turn: turn.at)

    def memories(self, listener=None):
        facts = {fact for turn in self.turns for fact in turn.facts}
        heard = {fact: sayings for fact in facts if (sayings := self.sayings(fact, listener))}
        return {fact: Standing(self._status(fact, heard, listener), len(heard[fact])) for fact in heard}

    def _status(self, fact, heard, listener):
        ends = [heard[other][-1].at for other in heard if other.rivals(fact)]
        own = [end for end in self.endings if end.fact == fact]
        ends += [end.at for end in own if _may_hear(listener, end.hearers, end.is_private)]
        return "superseded" if any(at > heard[fact][-1].at for at in ends) else "active"

    def messages(self, listener=None):
        return [turn for turn in self.turns if _may_hear(listener, turn.hearers, self._is_private(turn))]

    def _is_private(self, turn):
        """A message is as private as its most private words, and forgetting them does not open it."""
        return turn.lost_private_words or not self.private.isdisjoint(turn.facts)

    def audible(self, listener):
        """The facts that any read may give this listener."""
        return {*self.memories(listener), *(fact for turn in self.messages(listener) for fact in turn.facts)}

    def with_corrected(self, fact):
        """The fact, and the wordings that it put right, however many corrections back."""
        behind = [turn.corrects for turn in self.turns if fact in turn.facts and turn.corrects]
        return [fact, *(older for corrected in behind for older in self.with_corrected(corrected))]

    def correct(self, old, new, message_id):
        """The correction takes the place of the old fact: its time, its hearers, and what has become of it."""
        sayings = self.sayings(old)
        at = sayings[-1].at + timedelta(microseconds=1)
        hearers = frozenset().union(*(turn.hearers for turn in sayings))
        self.turns.append(Turn(message_id, "notes", "User", at, hearers, [new], "ok", {new}, corrects=old))
        self.endings += [end._replace(fact=new) for end in self.endings if end.fact == old]
        if old in self.private:
            self.private.add(new)

    def mark(self, fact):
        self.marked.add(fact)
        self.private.update(self.with_corrected(fact))

    def unmark(self, fact):
        self.marked.remove(fact)
        self.private.difference_update(self.with_corrected(fact))
        self.private.update(*map(self.with_corrected, self.marked))  # what another mark hides stays hidden

    def forget_fact(self, fact):
        gone = self.with_corrected(fact)
        self._keep_endings([(turn, each) for each in gone for turn in self.sayings(each)])
        for turn in self.turns:
            turn.lost_private_words |= any(each in gone and each in self.private for each in turn.facts)
            turn.erased += [each for each in turn.facts if each in gone]
            turn.facts = [each for each in turn.facts if each not in gone]
        self._drop_unsaid(gone)

    def forget_session(self, session):
        gone = [turn for turn in self.turns if turn.session == session]
        self._keep_endings([(turn, fact) for turn in gone for fact in turn.extracted & {*turn.facts}])
        self.turns = [turn for turn in self.turns if turn not in gone]
        self._drop_unsaid([fact for turn in gone for fact in turn.facts])

    def _keep_endings(self, erased):
        for turn, fact in erased:
            for older in filter(fact.rivals, self.memories()):
                if self.sayings(older)[0].at < turn.at:
                    self.endings.append(Ending(older, turn.at, turn.hearers, fact in self.private))

    def _drop_unsaid(self, facts):
        unsaid = {*facts}.difference(*(turn.facts for turn in self.turns))
        self.forgotten |= unsaid
        self.marked -= unsaid
        self.private -= unsaid
        self.tidy()

    def tidy(self):
        """What was known of a memory goes with its last saying."""
        standing = self.memories()
        self.endings = [end for end in self.endings if end.fact in standing]
        for turn in self.turns:
            if turn.corrects not in standing:
                turn.corrects = None


def _may_hear(listener, hearers, is_private):
    return listener is None or listener in hearers or (listener == TRUSTED and not is_private)
