"""Dates in a statement: making them stand alone, and reading when the statement stops being true."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from quoth.language.dates import DateMention, find_dates, mentions_time
from quoth.records.stored import overlaps

# These say nothing that their date doesn't. Others, such as "three weeks ago" or "on Friday", stay beside it.
_PLAIN = re.compile(r"(?:yesterday|today|tomorrow|(?:last|this|next) (?:week|month|year))", re.I)
_PREPOSITION = re.compile(r"^(?:on|in) ")
_GOVERNED = re.compile(r"\b(?:since|until|till|by|from|for|of|before|after|through|than|is|was|to) $", re.I)
_MODIFIED = re.compile(r"\b(?:earlier|later|early|late|the|just) $", re.I)
_YEARLY = re.compile(r"\b(?:birthday|anniversary) (?:is|falls) (?:on |in )?(?:the )?(?:\d|[A-Z][a-z]{2,8}\b(?<!day))")
_LAPSE = re.compile(r"\bha(?:s|ve|d) (?:not|never) [^,]{1,80}$")
_HABIT = re.compile(r"\b(?:usually|normally|typically|can) [^,]{1,80}$")
_SUBJECT_OF = re.compile(r" (?:is|was|has|will)\b")
_FAVOURITE = re.compile(r"\bfavou?rite (?:\w+ ){0,2}is $")
_ENDS = re.compile(r"\b(?:until|till|til|through|thru|(?:expires?|ends?|runs out)(?: on| in)?)(?: the)? ?$", re.I)


@dataclass(frozen=True)
class Timing:
    content: str
    when: str | None = None
    valid_until: datetime | None = None


def timed(content: str, at: datetime | None, names: Sequence[str] = (), *, is_task: bool = False) -> Timing:
    """A day or a month in one of the `names` is no date. A task's dates lie ahead, whatever the tense of its verbs."""
    mentions = find_dates(content, at, "future" if is_task else None) if mentions_time(content) else []
    if not mentions or _YEARLY.search(content):
        return Timing(content)
    mentions = [mention for mention in mentions if not _is_no_date(content, mention)]
    named = [found.span() for name in names for found in re.finditer(re.escape(name), content, re.I)]
    mentions = [mention for mention in mentions if not overlaps(mention.start, mention.end, named)]
    if not mentions:
        return Timing(content)
    ending = next((mention for mention in mentions if _is_ending(content, mention)), None)
    until = datetime.combine(ending.last + timedelta(1), time(), at.tzinfo) if ending and at else None
    when = content[mentions[0].start : mentions[0].end]
    for mention in reversed(mentions):
        if mention.relative:
            content = content[: mention.start] + _standalone(content, mention) + content[mention.end :]
    return Timing(content, when, until)


def _is_no_date(content: str, mention: DateMention) -> bool:
    """ "Has not skied in a year" looks back, "can knit it in a day" is a length, and a favourite Friday is any one."""
    before = content[: mention.start]
    lapse = content[mention.start :].startswith("in ") and _LAPSE.search(before) and mention.relative
    takes = content[mention.start :].startswith("in ") and _HABIT.search(before) and mention.relative
    return bool(lapse or takes or _FAVOURITE.search(before))


def _is_ending(content: str, mention: DateMention) -> bool:
    before = content[: mention.start]
    stated = _ENDS.search(before) or content[mention.start :].lower().startswith(("until ", "till "))
    return bool(stated) and not re.search(r"\b(?:not|was|were|did|\w+ed)\b", before)


def _standalone(content: str, mention: DateMention) -> str:
    spoken, before = content[mention.start : mention.end], content[: mention.start]
    bare = _PREPOSITION.sub("", mention.phrase)
    if content[mention.end : mention.end + 1] in ("'", "’"):
        return spoken
    if bare.startswith(_PREPOSITION.sub("", spoken)):  # only the year was left out
        return spoken + bare.removeprefix(_PREPOSITION.sub("", spoken))
    if not _PLAIN.fullmatch(spoken) or _MODIFIED.search(before):
        return f"{spoken} ({mention.phrase})"
    is_subject = not before and _SUBJECT_OF.match(content, mention.end)
    phrase = bare if is_subject or _GOVERNED.search(before) else mention.phrase
    return phrase if before else phrase[0].upper() + phrase[1:]
