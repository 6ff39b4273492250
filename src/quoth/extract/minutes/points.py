"""Following a meeting's moves in order, to see what becomes of each point."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from quoth.extract.minutes.moves import Move, is_long, overlap
from quoth.records.extraction import Citation

REPLY_REACH = 4  # turns after the last word on a point in which a bare reply still answers it
OPEN_POINTS = 40  # how many points back a withdrawal or a decision can reach
SAME_MATTER = 0.5
FEWEST_TERMS_OF_A_MATTER = 3  # "never mind" names none
LEAST_WORTH = 0.4  # of a view, a question or an objection; decisions and tasks are weighed with their repeats

State = Literal["open", "agreed", "opposed", "dropped"]


@dataclass(eq=False)
class Point:
    """`sides` are the views that oppose a proposal or a view. `weight` is the chance that it is worth a minute."""

    move: Move
    state: State = "open"
    owner: str | None = None
    replies: list[Move] = field(default_factory=list)
    repeats: list[Move] = field(default_factory=list)
    sides: list[Move] = field(default_factory=list)
    mentions: list[Citation] = field(default_factory=list)
    parked: bool = False
    weight: float = 0.0

    @property
    def is_task(self) -> bool:
        return self.move.kind in ("task", "request")

    @property
    def is_decision(self) -> bool:
        # In a long meeting most proposals get no clear yes, and salience tells which of them were taken up.
        stands = self.state == "open" and self.move.kind == "propose" and is_long(self.move.window)
        return stands or (self.state == "agreed" and not self.is_task)

    @property
    def last_index(self) -> int:
        return max(move.index for move in (self.move, *self.replies, *self.sides))


def follow(moves: Sequence[Move]) -> list[Point]:
    table = _Table(list(dict.fromkeys(turn.speaker for turn in moves[0].window.turns)) if moves else [])
    for move in moves:
        if move.kind in ("decision", "task", "propose", "request", "yes") or move.note.worth >= LEAST_WORTH:
            getattr(table, move.kind)(move)
    return table.points


class _Table:
    """One method for each kind of move."""

    def __init__(self, speakers: list[str]) -> None:
        self.speakers = speakers
        self.points: list[Point] = []

    def propose(self, move: Move) -> None:
        self._take_side(move)
        self.points.append(Point(move))

    def position(self, move: Move) -> None:
        if not self._take_side(move):
            self.points.append(Point(move))

    def open_question(self, move: Move) -> None:
        self.points.append(Point(move))

    def request(self, move: Move) -> None:
        self.points.append(Point(move, owner=move.doer(self.speakers)))

    def decision(self, move: Move) -> None:
        self._settle(move)
        self.points.append(Point(move, "agreed"))

    def task(self, move: Move) -> None:
        owner = move.doer(self.speakers)
        for asked in self._answerable(move, "request"):
            if asked.state != "dropped" and owner == move.speaker and overlap(asked.move, move) >= SAME_MATTER:
                asked.state, asked.owner = "agreed", owner
                asked.replies.append(move)
                return
        self.points.append(Point(move, "agreed", owner))

    def yes(self, move: Move) -> None:
        if self._gives_way(move):
            return
        point = next(self._answerable(move, "propose", "decision", "request", "task", "position"), None)
        if point is None or point.state == "dropped":
            return
        if point.is_task and (point.state == "open" or point.owner is None):
            # The one who accepts is the owner, unless they only second a request made of someone else.
            if point.owner in self.speakers and point.owner != move.speaker:
                return
            point.state, point.owner = "agreed", move.speaker
        elif point.move.kind == "propose" and (point.state == "open" or self._has_objected(move.speaker, point)):
            point.state = "agreed"
            self._settle(point.move)
        point.replies.append(move)

    def no(self, move: Move) -> None:
        point = next(self._answerable(move, "propose", "request", "task", "position"), None)
        if point is None or (point.is_task and point.owner not in (None, move.speaker)):
            return
        if not point.is_task:
            point.state = "opposed"
        elif point.owner == move.speaker:
            point.state, point.owner = "open", None  # it is declined, and another may still take it
        point.replies.append(move)

    def answer(self, move: Move) -> None:
        if point := next(self._answerable(move, "open_question"), None):
            point.state = "dropped"

    def park(self, move: Move) -> None:
        for point in self.points[-1:]:
            point.parked = True

    def withdraw(self, move: Move) -> None:
        standing = [point for point in self.points[-OPEN_POINTS:] if point.state != "dropped"][::-1]
        named = [point for point in standing if point.move.terms & move.terms]
        own = [point for point in standing if move.speaker in (point.move.speaker, point.owner)]
        recent = [point for point in own if move.index - point.last_index <= REPLY_REACH]
        if found := sorted(named, key=lambda point: -len(point.move.terms & move.terms)) or recent:
            found[0].state = "dropped"
        elif len(move.terms) >= FEWEST_TERMS_OF_A_MATTER and not is_long(move.window):
            # It calls off something from an earlier meeting. As a decision, it goes before the judge.
            self.points.append(Point(move, "agreed"))

    def _answerable(self, move: Move, *kinds: str) -> Iterator[Point]:
        """Others' recent points of these kinds, the latest first."""
        for point in reversed(self.points[-OPEN_POINTS:]):
            is_recent = move.index - point.last_index <= REPLY_REACH
            if is_recent and point.move.kind in kinds and point.move.speaker != move.speaker:
                yield point

    def _take_side(self, move: Move) -> bool:
        """A view from someone who has just objected is their side of the dispute."""
        for point in self._answerable(move, "propose", "position"):
            if point.state == "opposed" and self._has_objected(move.speaker, point):
                point.sides.append(move)
                return True
        return False

    def _gives_way(self, move: Move) -> bool:
        """Whoever agrees with the view that was put against their own has settled the dispute."""
        for point in self.points[-1:]:
            if point.sides and point.move.speaker == move.speaker and move.index - point.last_index <= 1:
                point.state = "dropped"
                self.points.append(Point(point.sides[-1], "agreed", replies=[move]))
                return True
        return False

    def _has_objected(self, speaker: str, point: Point) -> bool:
        return any(reply.kind == "no" and reply.speaker == speaker for reply in point.replies)

    def _settle(self, decided: Move) -> None:
        """A decision closes the disputes and questions on its matter."""
        for point in self.points[-OPEN_POINTS:]:
            is_pending = point.state == "opposed" or point.move.kind == "open_question"
            if is_pending and any(overlap(side, decided) >= SAME_MATTER for side in (point.move, *point.sides)):
                point.state = "dropped"
