"""Who is to do what: commitments, requests and their answers, assignments and handovers."""

import re

from quoth.extract.minutes.forms import Phrase
from quoth.extract.minutes.moves import Move
from quoth.extract.minutes.people import People
from quoth.extract.minutes.points import Point, Table
from quoth.extract.minutes.topics import noun_phrase, overlap, undated_words
from quoth.records import TEAM

_PRONOUN = r"(?:it|them|(?:that|this|those)(?: one)?(?=$|,| (?:by|on|to|for|up|out|over|off|in|after|before|to\w+|now|then|this|next|from|instead|myself)\b))"
_HAS_PRONOUN = re.compile(rf"^((?:\w+ ){{1,3}}?){_PRONOUN}(?!\w)", re.I)
_STANDS_IN = re.compile(
    rf"(?:(?:do|take|handle|own|grab|cover|pick|have|get|sort|take care of|deal with|get on|get to|help with|be on) )?{_PRONOUN}"
    r"(?!\w)|(?:take over|help|volunteer|try|do so|do|step in|cover|give it a \w+)(?:$| (?:by|for|from|on|then|instead)\b)",
    re.I,
)
_TAKES_OVER = re.compile(r"\b(?:instead|over|off (?:your|\w+'s)|for (?:you|him|her)|from (?:you|[A-Z]\w+)|myself)\b")
_TO_ANYONE = re.compile(r"\b(?:who|some(?:one|body)|any(?:one|body)|volunteers?|one of)\b", re.I)
_FROM_SOMEONE = re.compile(r" (?:from \w+|off \S+ (?:plate|hands)|for you)\b")


class Tasks:
    def __init__(self, table: Table, people: People) -> None:
        self._table = table
        self._people = people

    def answer(self, move: Move) -> bool:
        """Applies a yes or a no to what was asked of its speaker. False if nothing was."""
        asked = self._asked_of(move)
        for task in asked:
            if move.assents:
                self._give(task, task.owner if task.state == "agreed" and task.owner else move.speaker, move)
            else:
                task.state = "refused"
                task.objectors.add(move.speaker)
                task.last_round = move.line.round
        return bool(asked)

    def back_out(self, move: Move) -> bool:
        """As in "I can't do the slides after all"."""
        words = undated_words(move.body)
        for task in self._table.latest("task"):
            is_meant = overlap(words, task.words) >= 0.5 or (task.is_near(move, 3) and "after all" in move.body)
            if task.owner == move.speaker and task.state == "agreed" and is_meant and move.body.startswith("I "):
                task.state, task.last_round = "refused", move.line.round
                return True
        return False

    def commit(self, move: Move) -> None:
        if task := self._meant(move, move.speaker):
            self._give(task, move.speaker, move)
        elif task := self._new(move, move.speaker):
            task.state, task.confidence = "agreed", 0.8

    def ask(self, move: Move) -> None:
        """A request or an assignment. One that repeats or passes on a known task takes that task's words."""
        owner = move.to or self._only_other(move)
        known = self._meant(move, owner)
        if known and known.owner == owner and known.state == "agreed":
            self._give(known, owner or TEAM, move)
        elif known:
            self._pass_on(known, move, owner)
        elif (task := self._new(move, owner)) and move.act == "assign" and owner:
            task.state, task.confidence = "agreed", 0.7

    def _pass_on(self, task: Point, move: Move, owner: str | None) -> None:
        passed = self._table.add(Point("task", move, task.phrase, owner=owner, support=[task.move.line]))
        passed.dated_by = [task.move.line, *task.dated_by, move.line]
        passed.takes_over = task
        if move.act == "assign" and owner:
            passed.state, task.state = "agreed", "dropped"

    def _give(self, task: Point, owner: str, move: Move) -> None:
        if task.takes_over:
            task.takes_over.state = "dropped"
        task.owner, task.state, task.confidence = owner, "agreed", 0.9
        task.cite(move.line)
        task.dated_by.append(move.line)

    def _asked_of(self, move: Move) -> list[Point]:
        floor = self._table.floor(move)
        asked = []
        for task in self._table.latest("task"):
            if task.move.act not in ("request", "assign") or task.speaker == move.speaker:
                continue
            if task.owner is None:
                is_mine = task in floor and task.state == "open" and self._volunteers(task, move)
            else:
                is_mine = move.speaker in task.owner.split(" and ") and task.is_near(move, 1 if task in floor else 5)
                is_mine = is_mine and task.confidence < 0.9 and (task.state != "refused" or task in floor)
            if is_mine and move.speaker not in task.objectors:
                asked.append(task)
        return [task for task in asked if task.move.line.round == asked[0].move.line.round]

    @staticmethod
    def _volunteers(task: Point, move: Move) -> bool:
        """ "Okay" takes on a "can you", but not a "can someone"."""
        return move.stance in ("yes", "no", "doubt") or not _TO_ANYONE.search(task.move.body)

    def _meant(self, move: Move, owner: str | None) -> Point | None:
        """The known task that this move speaks of, by a pronoun or in the same words."""
        words = undated_words(_FROM_SOMEONE.sub("", move.phrase.text))
        vague = bool(_STANDS_IN.match(move.phrase.text))
        pointing = vague or bool(_HAS_PRONOUN.match(move.phrase.text))
        takes_over = move.changes or bool(_TAKES_OVER.search(move.body))
        tasks = list(self._table.latest("task"))
        for task in sorted(tasks, key=lambda task: (-overlap(words, task.words), task.owner != owner)):
            unowned = task.state != "agreed"
            least = 0.5 if unowned or takes_over or move.recaps else 0.7 if task.owner == owner else 1.0
            alike = len(words & task.words) / max(len(words), len(task.words), 1)
            if overlap(words, task.words) >= least and (least == 0.5 or alike >= (0.5 if task.owner == owner else 1)):
                return task
        for task in tasks if pointing else ():
            if not task.is_near(move, 4) or (task.state == "agreed" and self._has_moved_on(task, move)):
                break
            is_mine = task.owner == owner and task.support[-1:] and task.is_near(move, 0)
            if (
                task.state != "agreed"
                or is_mine
                or (vague and (takes_over or task.owner == owner or task.is_near(move, 1)))
            ):
                return task
        return None

    def _has_moved_on(self, task: Point, move: Move) -> bool:
        floor = self._table.floor(move)
        return not task.is_near(move, 0) and any(
            point.move.line.round > task.last_round and point.words for point in floor
        )

    def _new(self, move: Move, owner: str | None) -> Point | None:
        phrase, support = move.phrase, []
        if _STANDS_IN.match(phrase.text) or _HAS_PRONOUN.match(phrase.text) or not undated_words(phrase.text):
            earlier = next(
                (point for point in self._table.points[:-5:-1] if point.words and point.is_near(move, 3)), None
            )
            if earlier and (spelt_out := _spell_out(phrase, earlier)):
                phrase, support = spelt_out, [earlier.move.line]
                if earlier.move.act == "need":
                    earlier.state = "dropped"
        if not undated_words(phrase.text):
            return None
        return self._table.add(Point("task", move, phrase, owner=owner, support=support, dated_by=[move.line]))

    def _only_other(self, move: Move) -> str | None:
        """Between two people, "you" needs no name."""
        others = [name for name in self._people.speakers if name != move.speaker]
        return others[0] if len(others) == 1 and not _TO_ANYONE.search(move.body) else None


def _spell_out(phrase: Phrase, earlier: Point) -> Phrase | None:
    """The phrase with the earlier point's words in place of its "it"."""
    if earlier.kind == "proposal" and earlier.phrase.shape == "verb" and _STANDS_IN.match(phrase.text):
        return earlier.phrase
    if earlier.kind == "question" and re.match(r"(?:find out|check|ask|look into)\b", phrase.text):
        return Phrase(f"{phrase.text}: {earlier.phrase.text}", "verb")
    thing = noun_phrase(earlier.phrase.text)
    if thing and (found := _HAS_PRONOUN.match(phrase.text)):
        return Phrase(found[1] + thing + phrase.text[found.end() :], phrase.shape)
    return None
