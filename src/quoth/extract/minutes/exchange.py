"""Following a meeting move by move, to see what became of everything that was put forward."""

import re
from collections.abc import Sequence
from dataclasses import replace

from quoth.extract.minutes.decisions import Decisions
from quoth.extract.minutes.moves import Move
from quoth.extract.minutes.people import People
from quoth.extract.minutes.points import Kind, Point, Table
from quoth.extract.minutes.tasks import Tasks
from quoth.extract.minutes.topics import overlap, topic_words, undated_words

_ASKS_FOR_OBJECTIONS = re.compile(r"object|concern|disagree|against|opposed", re.I)
_OF_OWN_WORDS = re.compile(r"\b(?:I (?:said|take|withdraw|retract)|my)\b")
_RETRACTING = topic_words(
    "scratch scrap strike ignore disregard forget cancel undo never mind withdraw retract changed bother longer needed "
    "necessary required happening hold called dropped skip leave reverse overturn suggestion proposal sorry anymore"
)


def follow(moves: Sequence[Move], people: People) -> Table:
    exchange = _Exchange(people)
    changing_in = None  # "Change of plan." colours the rest of what its speaker says
    for move, following in zip(moves, [*moves[1:], None], strict=False):
        changing_in = move.line.round if move.reconsiders or move.act == "retract" else changing_in
        move = replace(move, changes=True, reconsiders=True) if changing_in == move.line.round else move
        exchange.hear(_without_hollow_assent(move, following))
    return exchange.table


def _without_hollow_assent(move: Move, following: Move | None) -> Move:
    """The "okay" of "Okay. But that's too slow" or of "Okay, next question" accepts nothing."""
    taken_back = following and following.speaker == move.speaker and following.dissents and not move.body
    leads_elsewhere = move.stance == "nod" and move.act in ("ask", "park", "opine", "shrug", "poll", "retract")
    counters = move.act == "propose" and move.contrasts
    return replace(move, stance=None) if move.assents and (taken_back or leads_elsewhere or counters) else move


class _Exchange:
    def __init__(self, people: People) -> None:
        self.table = Table()
        self._tasks = Tasks(self.table, people)
        self._decisions = Decisions(self.table)
        self._poll: Move | None = None
        self._objection: tuple[Move, Point] | None = None

    def hear(self, move: Move) -> None:
        move = self._as_answer_to_poll(move)
        if move.stance:
            self._react(move)
        against = self._objection[1] if self._objection and self._objection[0].line.round == move.line.round else None
        match move.act:
            case "propose" if self._tasks.offer_a_date(move):
                pass
            case "propose" | "need" | "decide" | "opine":
                self._decisions.put(move, against)
            case "commit":
                self._tasks.commit(move)
            case "request" | "assign":
                self._tasks.ask(move)
            case "park":
                self._decisions.park(move)
            case "retract":
                self._retract(move)
            case "poll":
                self._poll = move
                self._tasks.redirect(move)
            case "chat":
                pass
            case _:
                self._note(move, against)

    def _as_answer_to_poll(self, move: Move) -> Move:
        """To "Any objections?", a bare "no" is a yes."""
        poll = self._poll
        if poll is None or not 0 < move.line.round - poll.line.round <= 3:
            return move
        is_bare_no = (move.stance == "no" and not move.line.words - {"nope", "nah"}) or move.body.lower().startswith(
            "none"
        )
        if is_bare_no and _ASKS_FOR_OBJECTIONS.search(poll.body) and "disagree" not in move.line.text:
            return replace(move, stance="agree", body="")
        return move

    def _react(self, move: Move) -> None:
        if move.dissents and self._tasks.back_out(move):
            return
        answered_a_request = self._tasks.answer(move)
        covers_more = move.stance == "agree" and any(point.kind == "proposal" for point in self.table.floor(move))
        if move.assents and (covers_more or not answered_a_request):
            self._decisions.assent(move)
        elif move.dissents and not answered_a_request:
            self._dissent(move)

    def _dissent(self, move: Move) -> None:
        last = self.table.points[-1] if self.table.points else None
        if last and last.speaker == move.speaker and last.kind in ("proposal", "task") and last.is_near(move, 0):
            if move.stance == "no" and not last.move.dissents and last.dispute is None:
                last.state = "dropped"
        elif point := self._decisions.dissent(move):
            self._objection = move, point
            if not move.body and (own := self._own_side(move, point)):
                self._decisions.oppose(*sorted((point, own), key=lambda side: side.move.line.index))
        elif last and last.kind == "task" and move.stance == "no" and last.is_near(move, 1):
            last.state = "refused"

    def _own_side(self, move: Move, against: Point) -> Point | None:
        """What a bare objection stands on: the remark just before it, or the objector's own recent view."""
        for point in self.table.points[:-5:-1]:
            reach = 0 if point.kind == "remark" else 3 if point.kind in ("proposal", "opinion") else -1
            if point.speaker == move.speaker and point.is_near(move, reach) and point.state == "open":
                return point if point.dispute is None and against.dispute is None else None
        return None

    def _note(self, move: Move, against: Point | None) -> None:
        if not move.body:
            return
        if move.act == "say":
            self._tasks.date(move)
        kind: Kind = "question" if move.act == "ask" else "learning" if move.act == "learn" else "remark"
        point = Point(kind, move, move.phrase)
        if against and kind == "remark" and point.words:
            self._decisions.oppose(against, point)
        self.table.add(point)

    def _retract(self, move: Move) -> None:
        words = undated_words(move.body) - _RETRACTING
        live = list(self.table.latest("proposal", "opinion", "task", "question"))
        named = max(live, key=lambda point: overlap(words, point.words), default=None)
        meant = [named] if named and overlap(words, named.words) >= (0.3 if named.is_near(move, 4) else 0.5) else []
        if not meant and (len(words) < 2 or re.search(r"\b(?:that|it|mind|need|bother)\b", move.body)):
            near = [point for point in live if point.is_near(move, 3)]
            own = [point for point in near if point.speaker == move.speaker]
            meant = (own if own and _OF_OWN_WORDS.search(move.body) else near)[:1]
        for point in meant:
            point.state = "dropped"
            if point.dispute:
                point.dispute.settled = True
        self.table.add(Point("remark", replace(move, stance="no"), move.phrase))
