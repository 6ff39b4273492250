"""The things put forward in a meeting, and how each stands as the talk goes on."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from quoth.extract.minutes.forms import Phrase
from quoth.extract.minutes.lines import Line
from quoth.extract.minutes.moves import Move
from quoth.extract.minutes.topics import overlap, undated_words

REMEMBERED = 40  # of each kind; looking no further back keeps a meeting's cost linear
MAX_SUPPORT = 6

Kind = Literal["proposal", "opinion", "task", "question", "learning", "remark"]
State = Literal["open", "agreed", "refused", "dropped"]


@dataclass(eq=False)
class Point:
    """An agreed proposal or opinion is a decision. A refused point can still be taken up; a dropped one is gone."""

    kind: Kind
    move: Move
    phrase: Phrase
    state: State = "open"
    owner: str | None = None
    confidence: float = 0.6
    support: list[Line] = field(default_factory=list)
    leans_on: list[Line] = field(default_factory=list)  # earlier lines that say what its "it" is
    dated_by: list[Line] = field(default_factory=list)  # later lines that may set a task's deadline
    objectors: set[str] = field(default_factory=set)
    dispute: "Dispute | None" = None
    voice: Move | None = None  # whose words the phrase is, if not this move's
    takes_over: "Point | None" = None  # the task that this one replaces once it is accepted
    overturned: "list[Point]" = field(default_factory=list)  # these stand again if this one falls

    def __post_init__(self) -> None:
        self.words = undated_words(self.phrase.text)
        self.last_round = self.move.line.round

    @property
    def speaker(self) -> str:
        return self.move.speaker

    def cite(self, line: Line) -> None:
        self.last_round = max(self.last_round, line.round)
        if line is not self.move.line and line not in self.support and len(self.support) < MAX_SUPPORT:
            self.support.append(line)

    def is_near(self, move: Move, rounds: int) -> bool:
        return move.line.round - self.last_round <= rounds


@dataclass(eq=False)
class Dispute:
    sides: list[Point]
    parked_by: Move | None = None
    settled: bool = False


class Table:
    """Every point made so far."""

    def __init__(self) -> None:
        self.points: list[Point] = []
        self.disputes: list[Dispute] = []
        self._by_kind: dict[Kind, deque[Point]] = defaultdict(lambda: deque(maxlen=REMEMBERED))

    def add(self, point: Point) -> Point:
        self.points.append(point)
        self._by_kind[point.kind].append(point)
        return point

    def latest(self, *kinds: Kind) -> Iterator[Point]:
        """Points that have not been dropped, the last made first."""
        points = [point for kind in kinds for point in self._by_kind[kind] if point.state != "dropped"]
        return iter(sorted(points, key=lambda point: -point.move.line.index))

    def closest(self, words: frozenset[str], least: float, *kinds: Kind) -> Point | None:
        best = max(self.latest(*kinds), key=lambda point: overlap(words, point.words), default=None)
        return best if best and overlap(words, best.words) >= least else None

    def floor(self, move: Move) -> list[Point]:
        """What this move replies to: the points of the last other speaker who made any, the last first."""
        heard = [point for point in self.points[: -REMEMBERED - 1 : -1] if point.speaker != move.speaker]
        if not heard or not heard[0].is_near(move, 3):
            return []
        return [point for point in heard if point.move.line.round == heard[0].move.line.round]

    def between(self, earlier: Move, move: Move) -> list[Point]:
        """The remarks that led up to a move, back to an earlier one at most."""
        remarks = (point for point in self._by_kind["remark"] if point.is_near(move, 1))
        return [point for point in remarks if earlier.line.index < point.move.line.index < move.line.index]
