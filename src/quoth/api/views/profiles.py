"""Whose profile is meant, and how much of a context block it may take."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from quoth.api.views.memories import subjects_called
from quoth.api.views.reader import Reader
from quoth.records import TEAM, Memory, Profile
from quoth.records.stored import PROJECT
from quoth.records.times import micros
from quoth.storage import candidates, entities
from quoth.storage.candidates import About

if TYPE_CHECKING:
    from quoth.recall import Query

FIRST_MESSAGES = 1000  # the main speaker is found among these, so that it does not change from turn to turn
UNNAMED = "User"  # the speaker id of a message or a note that gives none
LEAST_SHARE, MOST_SHARE = 80, 300  # tokens


def profile(reader: Reader, subject: str | None, budget: int, as_of: datetime | None) -> Profile:
    from quoth.recall.context import context_block, memory_line

    chosen = _chosen(reader, subject, budget, as_of, as_of or datetime.now(UTC))
    return Profile(text=context_block([memory_line(memory) for memory in chosen], (), "", budget), memories=chosen)


def opening(reader: Reader, query: "Query", budget: int) -> list[Memory]:
    """Its share of the budget does not depend on the query, so that every block starts with the same lines."""
    share = min(budget, max(LEAST_SHARE, budget // 2), MOST_SHARE)
    return _chosen(reader, None, share, query.as_of, query.as_of or query.now or datetime.now(UTC))


def _chosen(reader: Reader, subject: str | None, budget: int, as_of: datetime | None, now: datetime) -> list[Memory]:
    from quoth.recall import Scope
    from quoth.recall.profile import OF_PERSON, OF_PROJECT, Profiler

    until = micros(as_of) if as_of else None
    is_project = subject is None and reader.space.name.startswith(PROJECT)
    if subject is not None:
        about: About | None = _about(reader, subjects_called(reader, subject))
    else:
        about = None if is_project else _main_speaker(reader, until)
    sections = OF_PROJECT if is_project or subject == TEAM else OF_PERSON
    profiler = Profiler(reader.conn, Scope(reader.space, reader.gate), about, until, now)
    return profiler.chosen(sections, budget, every_pin=subject is None)


def _main_speaker(reader: Reader, as_of: int | None) -> About | None:
    """Whoever said the most, along with the notes that name nobody. None in a space that holds only notes."""
    main = candidates.main_speaker(reader.conn, reader.space.id, reader.gate, as_of, FIRST_MESSAGES)
    if main is None:
        return None
    lookups = {entities.ID_PREFIX + speaker_id for speaker_id in (main, UNNAMED)}
    return _about(reader, {no for _, no in entities.called(reader.conn, reader.space.id, lookups)})


def _about(reader: Reader, nos: set[int]) -> About:
    names = {entity.name for entity in entities.load(reader.conn, reader.space.id, nos).values()}
    return About(tuple(sorted(nos)), tuple(sorted(names)))
