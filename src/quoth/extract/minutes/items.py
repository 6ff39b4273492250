"""Points put into words, as memories and as items of the brief."""

from collections.abc import Iterator, Sequence

from quoth.extract.minutes.deadlines import deadline_of, without_deadline
from quoth.extract.minutes.moves import Move, is_long
from quoth.extract.minutes.points import Point
from quoth.extract.wording import as_sentence, as_spoken, capitalised, is_well_worded, support_for
from quoth.language.terms import terms
from quoth.records import TEAM, Durability, Label
from quoth.records.extraction import BriefItem, Candidate

MOST_CITED = 4
MOST_IN_A_LONG_MEETING = 0.74  # just under `high`: there, even the surest items are right only half of the time
_TRAITS: dict[str, tuple[Label, Durability]] = {
    "decision": ("factual", "long_term"),
    "task": ("episodic", "short_term"),
    "position": ("preference", "long_term"),
    "open_question": ("episodic", "short_term"),
}


def items_for(points: Sequence[Point]) -> Iterator[Candidate]:
    for point in points:
        move = point.move
        if point.is_decision:
            yield _decision(point)
        elif point.is_task and point.state == "agreed":
            yield _task(point)
        elif move.kind == "open_question":
            yield _question(point, as_sentence(move.matter, "?") if _is_sure(move) else _text(move))
        elif move.kind == "request" and point.owner is None:
            yield _question(point, f"Who will {move.matter}?" if _is_sure(move) else _text(move))
        elif point.state == "opposed" and point.sides:
            yield from _dispute(point)
        elif move.kind == "position" and point.state == "open" and _is_sure(move):
            yield _position(point, None)


def _is_sure(move: Move) -> bool:
    return is_well_worded(move.note)


def _text(move: Move) -> str:
    return capitalised(move.matter) if _is_sure(move) else as_spoken(move.note, move.turn)


def _decision(point: Point) -> Candidate:
    move, text = point.move, _text(point.move)
    if not _is_sure(move):
        content = text
    elif move.kind == "propose" and is_long(move.window):
        content = f"{move.speaker} proposed: {text}"  # in long, loose talk a "yeah" settles little
    else:
        content = f"The team decided: {text}"
    return _candidate(point, "decision", TEAM, content, BriefItem(part="decision", text=text))


def _task(point: Point) -> Candidate:
    move, owner = point.move, point.owner or TEAM
    name = "The team" if point.owner == TEAM else point.owner or "Someone"
    if _is_sure(move) and move.matter != move.note.text:
        content, text = f"{name} will {move.matter}", capitalised(without_deadline(move.matter, move.turn.at))
    else:
        text = _text(move)
        needs_owner = point.owner is not None and not text.startswith((f"{name} ", f"{name}: "))
        content = f"{name} has a task: {text}" if needs_owner else text
    return _candidate(point, "task", owner, content, BriefItem(part="action", text=text, deadline=deadline_of(point)))


def _question(point: Point, text: str) -> Candidate:
    item = BriefItem(part="question", text=text)
    return _candidate(point, "open_question", TEAM, f"The team has an open question: {text}", item)


def _dispute(point: Point) -> Iterator[Candidate]:
    sides = {move.speaker: move for move in reversed([point.move, *point.sides])}
    theirs = frozenset[str]().union(*(side.terms for side in point.sides))
    shared = [word for word in point.move.matter.split() if theirs.intersection(terms(word))]
    topic = capitalised(" ".join(shared[:4]) or point.move.matter)
    for move in reversed(sides.values()):
        yield _position(Point(move, weight=move.note.worth), topic)


def _position(point: Point, topic: str | None) -> Candidate:
    move = point.move
    content = move.note.text if move.kind == "position" else f"{move.speaker} proposes: {_text(move)}"
    item = BriefItem(part="position", text=_text(move), topic=topic) if topic else None
    return _candidate(point, "position", move.speaker, content if _is_sure(move) else _text(move), item)


def _candidate(point: Point, category: str, subject: str, content: str, item: BriefItem | None) -> Candidate:
    move, (label, durability) = point.move, _TRAITS[category]
    accepted = [reply for reply in point.replies if reply.kind != "no"][:1]
    cited = [*point.mentions, *(other.citation for other in (*accepted, *point.repeats))][:MOST_CITED]
    return Candidate(
        turn_index=move.index,
        quote=move.citation.quote,
        content=content if content.endswith(("?", '"')) else as_sentence(content),
        subject=subject,
        key=move.note.key,
        value=move.note.value if _is_sure(move) else "",
        category=category,
        labels=(label,),
        durability=durability,
        confidence=round(_confidence(point), 3),
        support=[*cited, *(support_for(move.note, move.window, move.index) if _is_sure(move) else ())],
        item=item,
    )


def _confidence(point: Point) -> float:
    """High only if the model is sure that it is worth a minute, of what kind it is, and of its wording."""
    note = point.move.note
    alike = ("task", "request") if point.is_task else ("decision", "propose") if point.is_decision else (note.kind,)
    confidence = 0.3 + 0.65 * point.weight * sum(note.kinds[kind] for kind in alike) * note.soundness
    return min(confidence, MOST_IN_A_LONG_MEETING) if is_long(point.move.window) else confidence
