"""The outcome of long, loose speech: what the salience model picks, and whatever was said in so many words."""

import re
from collections.abc import Sequence
from dataclasses import replace

from quoth.extract.minutes.forms import Phrase, loose_phrase
from quoth.extract.minutes.model import Features, Floats, Model
from quoth.extract.minutes.moves import Move
from quoth.extract.minutes.outcome import Outcome, sides_of
from quoth.extract.minutes.points import Kind, Point, Table
from quoth.extract.minutes.salience import CHOOSING, DECISION, TASK, Highlight, chances_of, highlights, topics_of
from quoth.records import TEAM

NOTABLE = 0.12  # the chance of being in the minutes at all
MIN_TOPIC_WORDS = 3
MAX_VIEW_WORDS = 25
VIEWS_EACH = 3

_DUE = re.compile(r"\b(?:by|before|on) (?:\w+day|the end of)|\b(?:tomorrow|tonight|next week)\b", re.I)
_DECIDED = re.compile(r"\b(?:decided|decision|agreed|propose)\b", re.I)
_OWN_VIEW = re.compile(r"I (?:think|believe|prefer|propose|suggest|recommend)|in my (?:view|opinion)", re.I)
_YOU = re.compile(r"\byour?\b", re.I)


def sifted(heard: Outcome, table: Table, moves: Sequence[Move], features: Features, model: Model) -> Outcome:
    chances, topics = chances_of(moves, features, model), topics_of(moves, features)

    def is_notable(point: Point) -> bool:
        return len(point.words) >= MIN_TOPIC_WORDS and chances[point.move.line.index].max() >= NOTABLE

    fallen = {point.move for point in table.points if _has_fallen(point)}
    found = {
        column: [each for each in highlights(moves, chances[:, column], topics, choosing) if each.move not in fallen]
        for column, choosing in CHOOSING.items()
    }
    owners = {task.move: task.owner for task in heard.tasks}
    tasks = [_point("task", light, owners.get(light.move) or _owner(light.move, moves)) for light in found[TASK]]
    decisions = [_point("proposal", light, None) for light in found[DECISION]]
    tasks = _joined([task for task in heard.tasks if _is_plain_task(task)], tasks)
    decisions = _joined([point for point in heard.decisions if _is_plain_decision(point)], decisions)
    listed = {line for point in (*tasks, *decisions) for line in (point.move.line, *point.support)}
    return Outcome(
        decisions=decisions,
        tasks=tasks,
        views=_main_views([view for view in heard.views if is_notable(view) and view.move.line not in listed], chances),
        disputes=[each for each in heard.disputes if each.parked_by or all(map(is_notable, sides_of(each)))],
        questions=[asked for asked in heard.questions if asked.support and len(asked.words) >= MIN_TOPIC_WORDS],
        learnings=[point for point in heard.learnings if len(point.words) >= MIN_TOPIC_WORDS],
    )


def _has_fallen(point: Point) -> bool:
    """In such talk a "no" near an unaddressed task is seldom an answer to it."""
    if point.kind == "task" and point.move.to is None:
        return False
    return point.state in ("dropped", "refused") and point.move.act != "need"


def _main_views(views: list[Point], chances: Floats) -> list[Point]:
    """A few for each speaker, of those put briefly and as their own."""
    by_speaker: dict[str, list[Point]] = {}
    for view in sorted(views, key=lambda view: -chances[view.move.line.index].max()):
        if _OWN_VIEW.match(view.move.body) and len(view.phrase.text.split()) <= MAX_VIEW_WORDS:
            by_speaker.setdefault(view.speaker, []).append(replace(view, confidence=0.4))
    return [view for own in by_speaker.values() for view in own[:VIEWS_EACH]]


def _is_plain_task(task: Point) -> bool:
    is_dated = any(_DUE.search(line.text) for line in task.dated_by)
    return len(task.words) >= 2 and (is_dated or (task.move.to is not None and bool(task.support)))


def _is_plain_decision(point: Point) -> bool:
    return len(point.words) >= 2 and bool(_DECIDED.search(point.move.body.removesuffix(point.phrase.text)))


def _joined(plain: list[Point], picked: list[Point]) -> list[Point]:
    cited = {line for point in plain for line in (point.move.line, *point.support)}
    return plain + [point for point in picked if point.move.line not in cited]


def _point(kind: Kind, light: Highlight, owner: str | None) -> Point:
    move = light.move
    has_form = move.act in ("propose", "need", "decide", "commit", "request", "assign") and move.phrase.shape == "verb"
    phrase = move.phrase if has_form else loose_phrase(move.body)
    if phrase.shape == "clause":
        phrase = Phrase(move.body, "quotation")
    return Point(kind, move, phrase, "agreed", owner, min(0.3 + 0.6 * light.chance, 0.85), light.support)


def _owner(move: Move, moves: Sequence[Move]) -> str:
    """An unnamed "you" is whoever answers, if only one does."""
    if move.to:
        return move.to
    if move.act == "commit" or move.body.startswith("I will"):
        return move.speaker
    following = moves[move.line.index + 1 : move.line.index + 4]
    answerers = {reply.speaker for reply in following if reply.speaker != move.speaker}
    return answerers.pop() if len(answerers) == 1 and _YOU.search(move.body) else TEAM
