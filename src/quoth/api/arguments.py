"""Checking what callers pass to `Space`, so that a mistake is a clear error before anything is read or changed."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta, tzinfo
from typing import TYPE_CHECKING, Any, get_args

from quoth.errors import InputError, LimitError
from quoth.intake.limits import MAX_PARTICIPANTS, checked_count, checked_name, checked_text
from quoth.intake.metadata import check_filter
from quoth.privacy.credentials import redact_secrets
from quoth.records import CATEGORIES, LABELS
from quoth.records.extraction import Basis
from quoth.records.gate import rank_of
from quoth.records.times import When, parse_time
from quoth.settings import zone

if TYPE_CHECKING:
    from quoth.recall import Query

MAX_K = 1000
MAX_BUDGET = 1_000_000
MAX_SPACES = 100
MAX_IDS = 1000
MAX_INSTRUCTIONS = 4000
MAX_CATEGORIES = 50
MAX_CONDITIONS = 100
_CATEGORY = re.compile(r"[a-z][a-z0-9_]{0,39}")


def optional_name(value: object, what: str) -> str | None:
    return None if value is None else checked_name(value, what)


def label(value: object, what: str) -> str:
    """A name that is shown, and that nothing is looked up by, so a credential can be taken out of it."""
    return redact_secrets(checked_name(value, what))


def one_of(value: object, what: str, allowed: Collection[object]) -> None:
    if not (value is None or isinstance(value, str)) or value not in allowed:
        raise InputError(f"{what} must be one of {', '.join(str(each) for each in allowed if each)}")


def names(values: object, what: str, most: int) -> list[str]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"{what} must be a list")
    if len(listed := list(values)) > most:
        raise LimitError(f"{what} has more than {most:,} entries")
    return [checked_name(value, f"an entry of {what}") for value in listed]


def participants(values: Iterable[str] | None) -> list[str] | None:
    return None if values is None else names(values, "participants", MAX_PARTICIPANTS)


def spaces(values: Iterable[str]) -> list[str]:
    return names(values, "also", MAX_SPACES)


def memory_ids(values: Iterable[str]) -> tuple[str, ...]:
    if not (ids := names(values, "ids", MAX_IDS)):
        raise InputError("ids is empty")
    return tuple(sorted(set(ids)))


def limit(value: int | None, what: str = "limit") -> int | None:
    if value is not None and (isinstance(value, bool) or not isinstance(value, int) or not 0 <= value < 2**31):
        raise InputError(f"{what} must be a whole number, 0 or more")
    return value


def as_of(value: When | None, space_zone: tzinfo) -> datetime | None:
    """A bare date means the end of that day."""
    if value is None:
        return None
    moment = parse_time(value, "as_of", space_zone)
    is_day = len(value.strip()) <= len("2026-03-10") if isinstance(value, str) else type(value) is date
    return moment + timedelta(days=1, microseconds=-1) if is_day else moment


def query(
    text: str,
    k: int,
    min_score: object,
    until: When | None,
    now: When | None,
    where: object,
    agent: str | None,
    space_zone: tzinfo,
) -> "Query":
    from quoth.recall import Query
    from quoth.recall.metadata import conditions_of

    if where is not None and not (isinstance(where, Mapping) and all(isinstance(key, str) for key in where)):
        raise InputError("where must map metadata keys to values")
    if where and len(where) > MAX_CONDITIONS:
        raise LimitError(f"where has more than {MAX_CONDITIONS} keys")
    if where:
        check_filter(where)
    if isinstance(min_score, bool) or not isinstance(min_score, int | float) or not 0 <= min_score <= 1:
        raise InputError("min_score must be a number from 0 to 1")
    return Query(
        text=checked_text(text, "the query"),
        k=checked_count(k, "k", MAX_K),
        min_score=min_score,
        as_of=as_of(until, space_zone),
        now=parse_time(now, "now", space_zone) if now is not None else None if until else datetime.now(space_zone),
        where=conditions_of(where) if where else None,
        agent=optional_name(agent, "agent"),
    )


def config(instructions: str | None, categories: Sequence[str] | None, timezone: str | None) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if instructions is not None:
        changes["instructions"] = checked_text(instructions, "instructions")
        if len(instructions) > MAX_INSTRUCTIONS:
            raise LimitError(f"instructions are longer than {MAX_INSTRUCTIONS:,} characters")
    if categories is not None:
        changes["categories"] = [
            name for name in names(categories, "categories", MAX_CATEGORIES) if name not in CATEGORIES
        ]
        if not all(map(_CATEGORY.fullmatch, changes["categories"])):
            raise InputError("categories must be lower-case words joined by _, such as order_number")
    if timezone is not None:
        changes["timezone"] = str(zone(checked_name(timezone, "timezone")))
    return changes


def defaults(given: Mapping[str, str] | None) -> dict[str, int]:
    if given is not None and not isinstance(given, Mapping):
        raise InputError("default_visibility must map speaker ids to visibilities")
    return {checked_name(speaker, "a speaker id"): rank_of(visibility) for speaker, visibility in (given or {}).items()}


def memory_fields(given: Mapping[str, Any], own_categories: Sequence[str], space_zone: tzinfo) -> dict[str, Any]:
    """The fields that came with a finished memory."""
    fields = {name: value for name, value in given.items() if value is not None}
    if "subject" in fields:
        fields["subject"] = label(fields["subject"], "subject")
    if "category" in fields:
        one_of(fields["category"], "category", (*CATEGORIES, *own_categories))
    if "basis" in fields:
        one_of(fields["basis"], "basis", get_args(Basis))
    if "labels" in fields:
        fields["labels"] = list(dict.fromkeys(names(fields["labels"], "labels", len(LABELS))))
        if not 1 <= len(fields["labels"]) <= 3 or not set(fields["labels"]).issubset(LABELS):
            raise InputError(f"labels must be one to three of {', '.join(LABELS)}")
    confidence = fields.get("confidence", 1)
    if isinstance(confidence, bool) or not isinstance(confidence, int | float) or not 0 <= confidence <= 1:
        raise InputError("confidence must be a number from 0 to 1")
    fields |= {
        name: parse_time(fields[name], name, space_zone) for name in ("valid_from", "valid_until") if name in fields
    }
    if "valid_from" in fields and "valid_until" in fields and fields["valid_until"] <= fields["valid_from"]:
        raise InputError("valid_until must be later than valid_from")
    return fields


def indexed_turns(turns: object) -> list[object]:
    """A batch task's turns, in which `turn_index` gives the order and stands in for a missing id."""
    if not isinstance(turns, list | tuple):
        raise InputError("turns must be a list")
    if not all(isinstance(turn, Mapping) and isinstance(turn.get("turn_index"), int) for turn in turns):
        return list(turns)
    if len({turn["turn_index"] for turn in turns}) < len(turns):
        raise InputError("two turns have the same turn_index")
    return [
        {**turn, "id": turn.get("id") or turn["turn_index"]} for turn in sorted(turns, key=lambda t: t["turn_index"])
    ]
