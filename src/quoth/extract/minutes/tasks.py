"""Who is to do what: commitments, requests and their answers, assignments and handovers."""

import re
from dataclasses import replace

from quoth.extract.minutes.forms import Phrase
from quoth.extract.minutes.moves import Move
from quoth.extract.minutes.people import People
from quoth.extract.minutes.points import Point, Table
from quoth.extract.minutes.references import HAS_PRONOUN, STANDS_IN, lines_of, spelt_out
from quoth.extract.minutes.topics import overlap, undated_words
from quoth.text.dates import mentions_time

ACCEPTED, COMMITTED, ASSIGNED = 0.9, 0.8, 0.7

_TAKES_OVER = re.compile(r"\b(?:instead|over|off (?:your|\w+'s)|for (?:you|him|her)|from (?:you|[A-Z]\w+)|myself)\b")
_FROM_SOMEONE = re.compile(r" (?:over )?(?:from (?:you|[A-Z]\w+)|off \S+ (?:plate|hands)|for you)\b")
_TO_ANYONE = re.compile(r"\b(?:who|some(?:one|body)|any(?:one|body)|volunteers?|one of)\b", re.I)
_VOLUNTEERS = re.compile(r"\b(?:(?<!not )me|I(?! agree)|mine|on it|happy to|will do|can do)\b", re.I)
_WHO_DOES = re.compile(r"who (?:is (?P<doing>\w+ing .+?)|(?P<verb>\w+)s(?P<rest> .+?))\W*$", re.I)
_COURTESY = re.compile(r"if (?:you (?:would like|like|want|need)|needed)|(?:I can|happy to) help\b", re.I)
_SETS_A_DATE = re.compile(r"(?:by|before|make (?:it|that)|it is due|the deadline is|I need it|we need it)\b", re.I)


class Tasks:
    def __init__(self, table: Table, people: People) -> None:
        self._table = table
        self._people = people

    def answer(self, move: Move) -> bool:
        """Applies a yes or a no to what was asked of its speaker. False if nothing was."""
        asked = self._asked_of(move) or self._asked_who(move)
        for task in asked:
            if move.assents:
                self._give(task, task.owner if task.owner and task.state != "refused" else move.speaker, move)
            else:
                task.state = "open" if _is_for_anyone(task) else "refused"
                task.objectors.add(move.speaker)
                task.last_round = move.line.round
        return bool(asked)

    def back_out(self, move: Move) -> bool:
        """As in "I can't do the slides after all"."""
        words = undated_words(move.body)
        for task in self._table.latest("task") if move.body.startswith("I ") else ():
            is_meant = overlap(words, task.words) >= 0.5 or (task.is_near(move, 3) and "after all" in move.body)
            if task.owner == move.speaker and task.state == "agreed" and is_meant:
                task.state, task.last_round = "refused", move.line.round
                task.objectors.add(move.speaker)
                return True
        return False

    def date(self, move: Move) -> None:
        """A deadline given afterwards: "By when?" "Friday." """
        task = next(self._table.latest("task"), None)
        if task and task.is_near(move, 2) and len(undated_words(move.body)) <= 2 and mentions_time(move.body):
            floor = self._table.floor(move)
            if _SETS_A_DATE.match(move.body) or (floor and re.search(r"when|deadline", floor[0].move.body, re.I)):
                task.cite(move.line)
                task.dated_by.append(move.line)

    def offer_a_date(self, move: Move) -> bool:
        """The "Sunday?" of "I can't do Saturday. Sunday?" takes the task on for another day."""
        task = next(self._table.latest("task"), None)
        if not (task and task.is_near(move, 0) and move.speaker in task.objectors and mentions_time(move.body)):
            return False
        if not undated_words(move.phrase.text):
            self._give(task, move.speaker, move)
        return task.state == "agreed"

    def commit(self, move: Move) -> None:
        if task := self._meant(move, move.speaker):
            self._give(task, move.speaker, move)
        elif not _COURTESY.search(move.body) and (task := self._new(move, move.speaker)):
            task.state, task.confidence = "agreed", COMMITTED

    def ask(self, move: Move) -> None:
        """A request or an assignment. One that repeats or passes on a known task takes that task's words."""
        owner = move.to or self._only_other(move)
        known = self._meant(move, owner)
        if known and owner and known.owner == owner and known.state == "agreed":
            self._give(known, owner, move)
            return
        task = self._passed_on(known, move, owner) if known else self._new(move, owner)
        if task and owner and move.act == "assign":
            task.state, task.confidence = "agreed", ASSIGNED
            if known:
                known.state = "dropped"

    def redirect(self, move: Move) -> None:
        """A bare "Lou?" puts to Lou the request that has just been declined."""
        task = next(self._table.latest("task"), None)
        if task and move.to and task.state != "agreed" and task.is_near(move, 1):
            self._passed_on(task, replace(task.move, to=move.to), move.to).cite(move.line)

    def _passed_on(self, task: Point, move: Move, owner: str | None) -> Point:
        passed = Point("task", move, task.phrase, owner=owner, leans_on=[task.move.line], takes_over=task)
        passed.voice = task.voice or task.move
        passed.dated_by = [*task.dated_by[-3:], move.line]
        if task.state != "agreed":
            task.state = "dropped"
        return self._table.add(passed)

    def _give(self, task: Point, owner: str, move: Move) -> None:
        if task.takes_over:
            task.takes_over.state = "dropped"
        task.owner, task.state, task.confidence = owner, "agreed", ACCEPTED
        task.cite(move.line)
        task.dated_by.append(move.line)

    def _asked_of(self, move: Move) -> list[Point]:
        floor = self._table.floor(move)
        asked = []
        for task in self._table.latest("task"):
            if task.move.act not in ("request", "assign") or move.speaker in (task.speaker, *task.objectors):
                continue
            if task.state == "refused":
                is_mine = task.is_near(move, 1) and move.stance == "yes" and bool(_VOLUNTEERS.search(move.line.text))
            elif task.owner is None:
                is_mine = task in floor and task.state == "open" and _takes_it_personally(task, move)
            else:
                is_mine = move.speaker in task.owner.split(" and ") and task.is_near(move, 5)
            if is_mine and task.confidence < ACCEPTED:
                asked.append(task)
        return [task for task in asked if task.move.line.round == asked[0].move.line.round]

    def _asked_who(self, move: Move) -> list[Point]:
        """Makes a task of "Who tells the vendor?" when the answer is "I will"."""
        floor = self._table.floor(move)
        if not (floor and floor[0].kind == "question" and move.assents and re.match(r"I (?:will|can)", move.line.text)):
            return []
        found = _WHO_DOES.match(floor[0].move.body)
        if found is None:
            return []
        phrase = Phrase(found["doing"], "noun") if found["doing"] else Phrase(found["verb"] + found["rest"], "verb")
        return [self._table.add(Point("task", floor[0].move, phrase))]

    def _meant(self, move: Move, owner: str | None) -> Point | None:
        """The known task that this move speaks of, in the same words or by a pronoun."""
        words = undated_words(_FROM_SOMEONE.sub("", move.phrase.text))
        takes_over = move.reconsiders or bool(_TAKES_OVER.search(move.body))
        tasks = list(self._table.latest("task"))
        for task in sorted(tasks, key=lambda task: (-overlap(words, task.words), task.owner != owner)):
            if _is_same(task, words, owner, loosely=takes_over or move.recaps):
                return task
        is_vague = not words or bool(STANDS_IN.match(move.phrase.text))
        if not tasks or not (is_vague or HAS_PRONOUN.match(move.phrase.text)):
            return None
        task = max(tasks, key=lambda task: (task.last_round, task.owner == owner, task.state != "agreed"))
        if task.state != "agreed":
            return task if task.is_near(move, 4) else None
        if " also " in move.body:
            return None
        just_accepted = task.owner == owner and task.confidence == ACCEPTED and task.is_near(move, 0)
        return task if (just_accepted or is_vague) and not self._has_moved_on(task, move) else None

    def _has_moved_on(self, task: Point, move: Move) -> bool:
        since = (point for point in self._table.floor(move) if point.move.line.round > task.last_round)
        return not task.is_near(move, 4) or any(point.words for point in since)

    def _new(self, move: Move, owner: str | None) -> Point | None:
        phrase, earlier = spelt_out(move, self._table)
        if not undated_words(phrase.text):
            return None
        task = Point("task", move, phrase, owner=owner, leans_on=lines_of(earlier), dated_by=[move.line])
        if earlier and re.search(r"\b(?:needs?|have to|must)\b", earlier.move.body):
            earlier.state = "dropped" if earlier.move.act == "need" else earlier.state
            task.dated_by.insert(0, earlier.move.line)
        return self._table.add(task)

    def _only_other(self, move: Move) -> str | None:
        """Between two people, "you" needs no name."""
        others = [name for name in self._people.speakers[:3] if name != move.speaker]
        return others[0] if len(self._people.speakers) == 2 and not _TO_ANYONE.search(move.body) else None


def _is_for_anyone(task: Point) -> bool:
    return task.owner is None and bool(_TO_ANYONE.search(task.move.body))


def _takes_it_personally(task: Point, move: Move) -> bool:
    """A bare "yeah" takes on a "can you", but not a "someone should"."""
    if move.dissents or not _is_for_anyone(task):
        return True
    return bool(_VOLUNTEERS.search(move.line.text)) or (task.move.asks and move.stance == "yes")


def _is_same(task: Point, words: frozenset[str], owner: str | None, *, loosely: bool) -> bool:
    """Two people can have tasks much alike, so taking one from its owner needs the very same words."""
    if not words:
        return False
    alike = len(words & task.words) / max(len(words), len(task.words))
    if loosely or task.state != "agreed":
        return overlap(words, task.words) >= 0.5 and (alike > 0.3 or task.owner == owner)
    return overlap(words, task.words) >= 0.7 and alike >= 0.5 if task.owner == owner else alike == 1
