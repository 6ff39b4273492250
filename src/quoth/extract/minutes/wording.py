"""Points put into words, as memories and as items of the brief."""

import re
from collections.abc import Sequence

from quoth.extract.local.rewrite import third_person
from quoth.extract.minutes.deadlines import deadline_of, without_deadline
from quoth.extract.minutes.points import Dispute, Point
from quoth.extract.minutes.topics import noun_phrase, shared_phrase
from quoth.records import TEAM, Durability, Label
from quoth.records.extraction import BriefItem, Candidate, Turn

_TRAILING = re.compile(
    r"(?:,? (?:please|then|instead|too|as well|though|okay|ok|right|after all|for me|from you"
    r"|if you (?:like|want)|if that (?:helps|works)))+$",
    re.I,
)
_COMMON_START = re.compile(r"(?:The|A|An|We|It|That|This|There|Our|Going|From|If|No|All|For|In|As|Or|Maybe|Every\w*)\b")
_TRAITS: dict[str, tuple[Label, Durability]] = {
    "decision": ("factual", "long_term"),
    "task": ("episodic", "short_term"),
    "position": ("preference", "long_term"),
    "open_question": ("episodic", "short_term"),
    "learning": ("procedural", "long_term"),
}
_DECIDED = {"verb": "decided to", "noun": "agreed on", "clause": "decided that", "quotation": "seems to have decided"}
_OWES = {"verb": "will", "noun": "will take on", "clause": "has this to do:", "quotation": "seems to have a task"}
_PROPOSES = {"verb": "proposes to", "noun": "proposes", "clause": "proposes that", "quotation": "has a proposal"}
_THINKS = {"verb": "would prefer to", "noun": "prefers", "clause": "thinks that", "quotation": "has a view"}


def decision(point: Point) -> Candidate:
    text = _words(point)
    content = _sentence(TEAM, _DECIDED[point.phrase.shape], text, point)
    item = BriefItem(part="decision", text=_heading(text))
    return _candidate(point, "decision", TEAM, content, item)


def task(point: Point, turns: Sequence[Turn]) -> Candidate:
    owner = point.owner or TEAM
    text = _words(point, owner if point.move.act != "commit" and owner != TEAM else None)
    is_under_way = point.phrase.shape == "noun" and re.match(r"\w+ing ", text)
    content = _sentence(owner, "will be" if is_under_way else _OWES[point.phrase.shape], text, point)
    short = without_deadline(text, turns[point.move.line.turn].at).removeprefix("be ")
    item = BriefItem(part="action", text=_heading(short), deadline=deadline_of(point, turns))
    return _candidate(point, "task", owner, content, item)


def position(point: Point, topic: str | None = None) -> Candidate:
    text = _words(point)
    verb = (_PROPOSES if point.kind == "proposal" else _THINKS)[point.phrase.shape]
    item = BriefItem(part="position", text=_heading(text), topic=topic) if topic else None
    return _candidate(point, "position", point.speaker, _sentence(point.speaker, verb, text, point), item)


def question(point: Point) -> Candidate:
    asked = re.sub(r"^(?:an? |one |the )?open question(?: is|:|,) ", "", point.move.body, flags=re.I)
    asked = _capitalised(asked.rstrip(" .?!")) + ("?" if point.move.asks else ".")
    content = f"The team has an open question: {asked}"
    return _candidate(point, "open_question", TEAM, content, BriefItem(part="question", text=asked))


def learning(point: Point) -> Candidate:
    joint = "learned" if point.phrase.text.startswith("to ") else "learned that"
    return _candidate(point, "learning", point.speaker, f"{point.speaker} {joint} {_continued(_words(point))}", None)


def topic_of(dispute: Dispute) -> str:
    """What the sides have in common, else what the chair called it, else the first thing said."""
    first, *others = dispute.sides
    common = first.words & frozenset().union(*(side.words for side in others if side.speaker != first.speaker))
    parked = dispute.parked_by
    named = parked and parked.line.words & frozenset().union(*(side.words for side in dispute.sides))
    topic = (parked and named and shared_phrase(parked.body, named)) or ""
    if not topic and common and first.phrase.shape != "verb":
        topic = shared_phrase(first.phrase.text, common)
    return _capitalised(topic or (common and noun_phrase(first.phrase.text)) or _words(first))


def _candidate(point: Point, category: str, subject: str, content: str, item: BriefItem | None) -> Candidate:
    label, durability = _TRAITS[category]
    return Candidate(
        turn_index=point.move.line.turn,
        quote=point.move.line.quote,
        content=content if content.endswith(("?", ".")) else content + ".",
        subject=subject,
        category=category,
        labels=(label,),
        durability=durability,
        confidence=round(point.confidence, 3),
        support=[line.citation for line in dict.fromkeys([*point.support, *point.leans_on])],
        item=item,
    )


def _sentence(subject: str, verb: str, text: str, point: Point) -> str:
    opening = f"{'The team' if subject == TEAM else subject} {verb}"
    if point.phrase.shape == "quotation":
        return f'{opening}, in {(point.voice or point.move).speaker}\'s words: "{_capitalised(text)}".'
    if opening.endswith(" to") and text.startswith("not "):
        return f"{opening.removesuffix(' to')} not to {text.removeprefix('not ')}"
    return f"{opening} {_continued(text)}"


def _heading(text: str) -> str:
    return _capitalised(f"do {text}" if text.startswith("not ") else text)


def _words(point: Point, addressee: str | None = None) -> str:
    text = _TRAILING.sub("", point.phrase.text.rstrip(" .,!?"))
    if point.phrase.shape != "quotation" and re.search(r"\b(?:I|me|my|myself|mine|you|your)\b", text, re.I):
        text = third_person(text, (point.voice or point.move).speaker, addressee or point.move.to).rstrip(".")
    return text


def _continued(text: str) -> str:
    return text[0].lower() + text[1:] if _COMMON_START.match(text) else text


def _capitalised(text: str) -> str:
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() else text
