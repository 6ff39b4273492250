"""Which questions were left open."""

import re
from collections.abc import Sequence

from quoth.extract.minutes.moves import Move
from quoth.extract.minutes.points import Point, Table
from quoth.extract.minutes.topics import overlap

REPLY_ROUNDS = 2
LOOKAHEAD = 40  # lines

_MOVES_ON = re.compile(
    r"\b(?:anyway|moving on|next (?:item|topic|up)|also|by the way|btw|separately|another|unrelated)\b", re.I
)
_FLAGGED = re.compile(r"open question|question for next|we (?:still )?(?:do not know|need to (?:know|find out))", re.I)
_ASKS_IF_KNOWN = re.compile(r"\b(?:we|you|anyone|anybody) (?:know|heard|decided)\b|any (?:idea|news|word)", re.I)
_YES_OR_NO = re.compile(r"(?:do|does|did|is|are|was|has|have|will|would|can|could|should)\b", re.I)
_RHETORICAL = re.compile(r", (?:right|no|yes|yeah|okay|ok|eh|(?:is|are|do|does|did) (?:not )?\w+)\?$", re.I)


def open_questions(table: Table, moves: Sequence[Move]) -> list[Point]:
    """Questions that nobody answered, and calls for a volunteer or a choice that met only a shrug."""
    found = []
    for point in table.points:
        if point.state in ("dropped", "agreed") or not point.words or _RHETORICAL.search(point.move.body):
            continue
        later = moves[point.move.line.index + 1 : point.move.line.index + LOOKAHEAD]
        shrug = _shrug_at(point.move, later)
        if _is_open(point, shrug, later):
            question = Point("question", point.move, point.move.phrase, confidence=0.85 if shrug else 0.6)
            question.support = [shrug.line] if shrug else []
            found.append(question)
    return found


def _is_open(point: Point, shrug: Move | None, later: Sequence[Move]) -> bool:
    move = point.move
    if point.kind == "question":
        return not _is_answered_later(move, later) and (shrug is not None or not _has_reply(move, later))
    if point.kind == "task":
        return move.asks and move.to is None and point.owner is None and point.state == "open" and not point.takes_over
    if point.kind == "proposal":
        return (
            move.asks
            and point.dispute is None
            and not point.objectors
            and (shrug is not None or not _has_reply(move, later))
        )
    return point.kind == "remark" and bool(_FLAGGED.search(move.body)) and len(point.words) > 1


def _shrug_at(question: Move, later: Sequence[Move]) -> Move | None:
    for move in later:
        if move.line.round - question.line.round > REPLY_ROUNDS + 1 or (
            move.asks and move.speaker != question.speaker and move.act != "park"
        ):
            break
        if move.dissents and _ASKS_IF_KNOWN.search(question.body):
            return move
        if move.act in ("shrug", "park") or (move.act == "commit" and _promises_to_look(move)):
            return move
        if move.speaker != question.speaker and _answers(question, move):
            break
    return None


def _promises_to_look(move: Move) -> bool:
    return not move.assents and move.phrase.text.startswith(("find out", "check", "ask", "look into", "get back"))


def _has_reply(question: Move, later: Sequence[Move]) -> bool:
    for move in later:
        rounds = move.line.round - question.line.round
        if rounds > REPLY_ROUNDS:
            break
        if rounds == 0 and (move.stance or move.act in ("propose", "opine", "decide")):
            return True
        if rounds and _answers(question, move) and (rounds == 1 or move.speaker != question.speaker):
            return True
    return False


def _answers(question: Move, move: Move) -> bool:
    if move.act in ("shrug", "park", "chat", "ask", "poll") or _MOVES_ON.search(move.line.text):
        return False
    if move.stance not in (None, "nod") or question.line.words & move.line.words:
        return True
    if move.act in ("commit", "request", "assign"):
        return not _YES_OR_NO.match(question.body) and not question.body.lower().startswith(("how", "why"))
    if move.act in ("propose", "need", "decide", "learn"):
        return bool(re.search(r"\b(?:should|shall|do we|which|when|where)\b", question.body, re.I))
    return bool(move.body)


def _is_answered_later(question: Move, later: Sequence[Move]) -> bool:
    words = question.line.words
    return any(
        move.act in ("say", "decide", "learn")
        and not move.asks
        and overlap(words, move.line.words) >= 0.5
        and len(words & move.line.words) >= min(2, len(words))
        for move in later
    )
