"""When a task is due."""

import re
from datetime import date, datetime

from quoth.extract.minutes.points import Point
from quoth.language.dates import DateMention, find_dates

REPLY_CHARACTERS = 60

_DUE = re.compile(
    r"(?:\b(?:by|before|until|due|no later than|ahead of)(?: (?:the )?(?:end|close) of| eod| noon)?(?: the)?) $", re.I
)
_ON = re.compile(r"(?:\b(?:on|first thing|later|early|at the|in) )?$", re.I)
_NOT_DUE = re.compile(r"\b(?:to|from|of|since|about|not|cannot do|away|off|out|last) (?:the |on |until )?$", re.I)
_BOOKED_FOR = re.compile(r"\bfor (?:the )?$", re.I)


def deadline_of(task: Point) -> date | None:
    """The last word on it counts, so that "Sure, but Monday" moves a request's Friday."""
    own_replies = [reply for reply in task.replies if reply.speaker == task.owner]
    said = [(task.move.citation.quote, task.move), (task.move.matter, task.move)]
    said += [(reply.turn.content[reply.note.start :][:REPLY_CHARACTERS], reply) for reply in own_replies]
    for text, move in reversed(said):
        if due := _due(text, move.turn.at):
            return due.last
    return None


def without_deadline(text: str, at: datetime | None) -> str:
    due = _due(text, at) if at else None
    if due is None or _BOOKED_FOR.search(text, 0, due.start) or text[due.end :].startswith("'s"):
        return text
    lead = _DUE.search(text, 0, due.start) or _ON.search(text, 0, due.start)
    rest = text[due.end :]
    if not lead or (rest and not re.match(r"[,.:]| (?:and|so|if|to|at the latest)\b", rest)):
        return text
    return (text[: lead.start()].rstrip(" ,") + rest.removeprefix(" at the latest")).strip() or text


def _due(text: str, at: datetime | None) -> DateMention | None:
    ahead = [found for found in find_dates(text, at, "future") if at is None or found.last >= at.date()]
    if named := [found for found in ahead if _DUE.search(text, 0, found.start) and not _is_ruled_out(text, found)]:
        return named[-1]
    return next(
        (
            found
            for found in reversed(ahead)
            if not _NOT_DUE.search(text, 0, found.start) and not text[found.end :].startswith("'s")
        ),
        None,
    )


def _is_ruled_out(text: str, found: DateMention) -> bool:
    return text[: found.start].endswith("not by ")
