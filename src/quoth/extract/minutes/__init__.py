"""The minutes of a meeting or a team chat, taken with no language model."""

from collections.abc import Iterator, Sequence

from quoth.extract.minutes import wording
from quoth.extract.minutes.exchange import follow
from quoth.extract.minutes.lines import read_lines
from quoth.extract.minutes.moves import Move, read_move
from quoth.extract.minutes.people import People
from quoth.extract.minutes.points import Dispute, Point, Table
from quoth.extract.minutes.questions import open_questions
from quoth.records.extraction import Candidate, Extraction, Turn, Window

__all__ = ["take_minutes"]


def take_minutes(window: Window) -> Extraction:
    """Decisions, tasks, positions, open questions and learnings, the strongest first."""
    people = People(turn.speaker for turn in [*window.context, *window.turns])
    moves = [read_move(line, people) for line in read_lines(window.turns)]
    table = follow(moves, people)
    candidates = {candidate.content: candidate for candidate in _candidates(table, moves, window.turns)}
    return Extraction(memories=sorted(candidates.values(), key=lambda candidate: -candidate.confidence))


def _candidates(table: Table, moves: Sequence[Move], turns: Sequence[Turn]) -> Iterator[Candidate]:
    for point in table.points:
        if point.kind == "task" and point.state == "agreed":
            yield wording.task(point, turns)
        elif point.state == "agreed":
            yield wording.decision(point)
        elif point.kind == "learning":
            yield wording.learning(point)
        elif (
            point.kind in ("opinion", "proposal")
            and point.state == "open"
            and not point.dispute
            and point.words
            and not point.move.asks
            and point.move.act != "need"
        ):
            yield wording.position(point)
    for dispute in table.disputes:
        if sides := _unresolved_sides(dispute):
            topic = wording.topic_of(dispute)
            yield from (wording.position(side, topic) for side in sides)
    yield from map(wording.question, open_questions(table, moves))


def _unresolved_sides(dispute: Dispute) -> list[Point]:
    """One point for each speaker. A proposal that was simply turned down is not unresolved."""
    sides: dict[str, Point] = {}
    for side in dispute.sides:
        if side.state != "dropped" and (
            side.speaker not in sides or (sides[side.speaker].kind == "remark" and side.kind != "remark")
        ):
            sides[side.speaker] = side
    first, *others = dispute.sides
    is_argued = first.kind == "opinion" or any(
        side.kind != "remark" or side.speaker == first.speaker or "disagree" in side.move.line.text for side in others
    )
    return list(sides.values()) if not dispute.settled and len(sides) > 1 and (is_argued or dispute.parked_by) else []
