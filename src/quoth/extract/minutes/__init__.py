"""The minutes of a meeting or a team chat.

The note taker says what each statement does: it proposes, promises, asks, agrees or objects. Following those moves in
order shows what became of every point.
"""

from collections.abc import Sequence

from quoth.extract.minutes.items import items_for
from quoth.extract.minutes.moves import MINUTED, moves_in
from quoth.extract.minutes.points import follow
from quoth.extract.minutes.repeats import distinct
from quoth.models.note_taker.notes import TurnNotes
from quoth.records.extraction import Extraction, Window

__all__ = ["MINUTED", "take_minutes"]


def take_minutes(window: Window, read: Sequence[TurnNotes]) -> Extraction:
    """Decisions, tasks, positions and open questions, the strongest first."""
    items = items_for(distinct(follow(moves_in(window, read))))
    return Extraction(memories=sorted(items, key=lambda item: -item.confidence))
