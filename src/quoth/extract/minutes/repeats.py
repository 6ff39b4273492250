"""Joining the points that are one item said several times."""

from collections.abc import Sequence
from math import prod

from quoth.extract.minutes.moves import overlap
from quoth.extract.minutes.points import Point

SAME_ITEM = 0.75


def distinct(points: Sequence[Point]) -> list[Point]:
    kept: list[Point] = []
    for point in sorted(points, key=lambda point: -point.move.note.worth * point.move.note.soundness):
        if home := next((other for other in kept if _repeats(point, other)), None):
            home.repeats.append(point.move)
        elif point.state != "dropped":
            kept.append(point)
    for point in kept:
        # One saying of it that is worth a minute is enough.
        point.weight = 1 - prod(1 - move.note.worth for move in (point.move, *point.repeats))
    return kept


def _repeats(point: Point, other: Point) -> bool:
    are_tasks = all(each.is_task and each.state == "agreed" for each in (point, other)) and point.owner == other.owner
    are_decisions = point.is_decision and other.is_decision
    # What changes an earlier item shares most of its words, and is for the judge to weigh against it.
    is_change = max(point.move, other.move, key=lambda move: move.index).note.is_change
    return (are_tasks or are_decisions) and not is_change and overlap(point.move, other.move) >= SAME_ITEM
