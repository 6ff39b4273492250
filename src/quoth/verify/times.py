"""Dates, which code resolves against the turn's own time and never takes from a model."""

from datetime import UTC, date, datetime, time

from quoth.language import numbers
from quoth.language.dates import DateMention, find_dates, mentions_time
from quoth.language.words import is_english
from quoth.records.extraction import Turn
from quoth.verify.quotes import Source

MAX_WHEN = 120
MAX_TEXT = 4000  # of a longer quote, only this much is read for dates


def resolve(when: str | None, source: Source, start: int, end: int, *, is_due: bool = False) -> DateMention | None:
    """The date that `when` names if the turn bears it out, else the first date in the quote."""
    end = min(end, start + MAX_TEXT)
    if when and (named := _named(when[:MAX_WHEN], source, start, end, is_due)):
        return named
    if not mentions_time(source.text[start:end]):
        return None
    return _first_within(source, start, end, is_due)


def named_in(turn: Turn, when: str, quote: str, *, is_due: bool) -> DateMention | None:
    """The date that `when` names, if the turn bears it out."""
    source = Source(turn)
    span = source.find(quote)
    return _named(when[:MAX_WHEN], source, *span, is_due) if span else None


def start_of(day: date, turn: Turn) -> datetime:
    return datetime.combine(day, time(), turn.at.tzinfo if turn.at else UTC)


def without_resolved_dates(content: str, texts: list[tuple[str, datetime | None]]) -> str:
    """The content less each date that follows from one of these texts and the time at which it was said."""
    said = [
        mention
        for text, at in texts
        if mentions_time(text)
        for prefer in ("past", "future")
        for mention in find_dates(text, at, prefer)
    ]
    for mention in said:
        content = content.replace(mention.phrase, " ")
    days = {at.date() for _, at in texts if at}
    for written in reversed(find_dates(content, texts[0][1])):
        if (written.grain == "day" and written.first in days) or any(_follows(written, each) for each in said):
            content = f"{content[: written.start]} {content[written.end :]}"
    return content


def _follows(written: DateMention, said: DateMention) -> bool:
    """A date may be given more loosely than it was said, but not more exactly."""
    overlaps = written.first <= said.last and said.first <= written.last
    return overlaps and written.last - written.first >= said.last - said.first


def _named(when: str, source: Source, start: int, end: int, is_due: bool) -> DateMention | None:
    first, last = source.sentence(start, end)
    nearby = source.text.find(when, first, last)
    if span := (nearby, nearby + len(when)) if nearby >= 0 else source.find(when):
        return _first_within(source, *span, is_due)
    # Code reads English dates only, so for a turn in another language the extractor may translate the words.
    sentence = source.text[first:last]
    if is_english(sentence) or not all(ways & numbers.stated(sentence) for ways in numbers.claimed(when)):
        return None
    return next(iter(find_dates(when, source.turn.at, "future" if is_due else None)), None)


def _first_within(source: Source, start: int, end: int, is_due: bool) -> DateMention | None:
    """The whole sentence is read, since its tense says which Friday is meant."""
    first, last = source.sentence(start, end)
    found = find_dates(source.text[first:last], source.turn.at, "future" if is_due else None)
    return next((mention for mention in found if mention.start < end - first and start - first < mention.end), None)
