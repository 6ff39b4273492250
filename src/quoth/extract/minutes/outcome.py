"""What came of a meeting, read off its table of points."""

from collections.abc import Sequence
from dataclasses import dataclass

from quoth.extract.minutes.moves import Move
from quoth.extract.minutes.points import Dispute, Point, Table
from quoth.extract.minutes.questions import open_questions


@dataclass(frozen=True)
class Outcome:
    decisions: list[Point]
    tasks: list[Point]
    views: list[Point]  # opinions and proposals that met neither a yes nor a no
    disputes: list[Dispute]
    questions: list[Point]
    learnings: list[Point]


def outcome_of(table: Table, moves: Sequence[Move]) -> Outcome:
    put = [point for point in table.points if point.kind in ("proposal", "opinion")]
    return Outcome(
        decisions=[point for point in put if point.state == "agreed" and point.move.line.words],
        tasks=[point for point in table.points if point.kind == "task" and point.state == "agreed"],
        views=[point for point in put if _is_a_standing_view(point)],
        disputes=[dispute for dispute in table.disputes if _is_unresolved(dispute)],
        questions=open_questions(table, moves),
        learnings=[point for point in table.points if point.kind == "learning"],
    )


def sides_of(dispute: Dispute) -> list[Point]:
    """One point for each speaker: a view of their own if they gave one, else their objection."""
    sides: dict[str, Point] = {}
    for side in sorted(dispute.sides, key=lambda side: side.kind == "remark"):
        if side.state != "dropped":
            sides.setdefault(side.speaker, side)
    return list(sides.values())


def _is_a_standing_view(point: Point) -> bool:
    is_stated = bool(point.words) and not point.move.asks and point.move.act != "need"
    return is_stated and point.state == "open" and point.dispute is None


def _is_unresolved(dispute: Dispute) -> bool:
    """A proposal that was simply turned down is not in dispute."""
    first, *others = dispute.sides
    is_argued = first.kind == "opinion" or any(
        side.kind != "remark" or side.speaker == first.speaker or "disagree" in side.move.line.text for side in others
    )
    return not dispute.settled and len(sides_of(dispute)) > 1 and (is_argued or dispute.parked_by is not None)
