"""The minutes of a meeting or a team chat.

The note taker says what each statement does: it proposes, promises, asks, agrees or objects. Following those moves in
order shows what became of every point.
"""

from collections.abc import Sequence

from quoth.extract.minutes.items import items_for
from quoth.extract.minutes.moves import MINUTED, is_long, moves_in
from quoth.extract.minutes.points import Point, follow
from quoth.extract.minutes.repeats import distinct
from quoth.extract.minutes.weighing import Weighing
from quoth.models.note_taker.notes import TurnNotes
from quoth.records.extraction import Extraction, Window

__all__ = ["MINUTED", "take_minutes"]

LEAST_WEIGHT = 0.5


def take_minutes(window: Window, read: Sequence[TurnNotes]) -> Extraction:
    """Decisions, tasks, positions and open questions, the strongest first."""
    if is_long(window):
        weighing = Weighing(window)
        points = weighing.weighty(_points(window, weighing.with_passing_tasks(read)))
    else:
        points = [point for point in _points(window, read) if point.weight >= LEAST_WEIGHT]
    return Extraction(memories=sorted(items_for(points), key=lambda item: -item.confidence))


def _points(window: Window, read: Sequence[TurnNotes]) -> list[Point]:
    return distinct(follow(moves_in(window, read)))
