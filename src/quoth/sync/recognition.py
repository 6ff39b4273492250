"""Telling from an object's layout whether it is an event, a task, an issue or an e-mail, and reading it as one."""

import re
from dataclasses import replace
from datetime import datetime
from typing import Any

from quoth.sync import layouts
from quoth.sync.entries import Entry, Kind
from quoth.sync.fields import FINISHED, key_words, word_set
from quoth.sync.layouts import Record, inner, listed, name_of, objects
from quoth.sync.payload import is_opaque
from quoth.sync.times import as_deadline, iso_of, last_day

MOST_NAMED = 4
_SECTIONS: dict[Kind, frozenset[str]] = {
    "event": word_set("events event calendar appointments meetings"),
    "issue": word_set("issues issue tickets pulls"),
    "task": word_set("tasks task subtasks todos todo reminders cards"),
    "email": word_set("messages emails mail mails inbox sent threads"),
}
_KEY = re.compile(r"[A-Z][A-Z0-9]{0,9}-\d{1,7}")


def read_entry(record: Record, section: str, now: datetime) -> Entry | None:
    """Its texts are as the app gave them, and have yet to be cleaned."""
    title = record.title()
    if title is None or record.get(*layouts.DELETED) is True:
        return None
    kind = _kind(record, section, now)
    if kind is None:
        return None
    entry = Entry(kind=kind, title=title.value)
    if kind == "email":
        return _email(entry, record, now)
    return _work(entry, record, now) if entry.is_work else _event(entry, record, now)


def _kind(record: Record, section: str, now: datetime) -> Kind | None:
    named = next((kind for kind, keys in _SECTIONS.items() if keys.intersection(key_words(section)[-1:])), None)
    starts = bool(iso_of(record.get(*layouts.START), now))
    if record.get("subject") and not starts and (named == "email" or record.has(*layouts.SENDER, "threadid")):
        return "email"
    is_assigned = record.has(*layouts.DUE, *layouts.DOERS)
    if starts and not is_assigned and named in (None, "event"):
        return "event"
    # A bare `name` with a `state` is as often a person or a server.
    has_state = record.has(*layouts.STATE, *layouts.DONE) and record.has("title", "summary", "content", "task", "text")
    is_dated = bool(iso_of(record.get(*layouts.DATE), now))
    if named == "event" and (is_dated or record.has("title", "summary")):
        return "event"
    if is_assigned or has_state or named in ("task", "issue"):
        return "issue" if named == "issue" or _key(record) else "task"
    return "entry" if is_dated and record.has("title", "summary", "name") else None


def _event(entry: Entry, record: Record, now: datetime) -> Entry:
    begins, ends = record.get(*layouts.START, *layouts.DATE), record.get(*layouts.END)
    start = iso_of(begins, now)
    if isinstance(clock := record.get("time"), str):
        start = iso_of(f"{start} {clock}", now) or start
    end = iso_of(ends or inner(begins, "end"), now)
    if inner(ends, "date"):
        end = last_day(start, end)
    guests = objects(record.get("attendees"))
    status = name_of(record.get(*layouts.STATE))
    if record.get(*layouts.CANCELLED):
        status = "cancelled"
    elif any(guest.get("self") and guest.get("responseStatus") == "declined" for guest in guests):
        status = "declined"
    others = [guest for guest in listed(record.get("attendees")) if not inner(guest, "self")]
    rules = (rule for rule in listed(record.get("recurrence")) if isinstance(rule, str) and rule.startswith("RRULE:"))
    return replace(
        entry,
        start=start,
        end=end if end[:10] >= start[:10] else "",
        status="" if status == "confirmed" else status,
        details=_details({"at": record.get("location"), "with": others}),
        repeats=next(rules, "").removeprefix("RRULE:").removeprefix("FREQ=").replace(";", " ").lower(),
        has_guests=bool(others),
        done=status.lower() in FINISHED,
    )


def _work(entry: Entry, record: Record, now: datetime) -> Entry:
    state = record.get(*layouts.STATE)
    status = name_of(state) or name_of(inner(state, "type"))
    # Linear and Jira let a team name its states, and say apart from that which of them are final.
    stages = (status, inner(state, "type"), inner(state, "statusCategory", "key"))
    is_final = any(isinstance(stage, str) and stage.lower() in FINISHED for stage in stages)
    flag = "cancelled" if record.get(*layouts.CANCELLED) else "done" if _is_ticked(record) else ""
    if record.get("archived", "isarchived") is True:
        flag = flag or "archived"
    done = is_final or bool(flag)
    if status.lower() not in FINISHED:
        standing = (flag or "done") if done else "open"
        status = f"{standing} ({status})" if status.lower() not in ("", standing) else standing
    due = record.get(*layouts.DUE, *layouts.DATE)
    start = iso_of(inner(due, "end") or due, now)
    milestone_due = iso_of(inner(record.get("milestone"), "due_on"), now)[:10]
    details = {
        "assigned to": record.get(*layouts.DOERS),
        "in": record.get("project", "repository"),
        "milestone": record.get("milestone"),
    }
    return replace(
        entry,
        key=_key(record),
        start=as_deadline(start) or milestone_due,
        status=status,
        details=_details(details),
        done=done,
    )


def _is_ticked(record: Record) -> bool:
    flag = record.get(*layouts.DONE)
    return flag is True or (isinstance(flag, str) and flag[:4].isdigit())


def _key(record: Record) -> str:
    if isinstance(key := record.get("identifier", "key"), str) and _KEY.fullmatch(key):
        return key
    number = record.get("number")
    return f"#{number}" if type(number) is int and 0 < number < 10**7 else ""


def _email(entry: Entry, record: Record, now: datetime) -> Entry | None:
    labels = listed(record.get("labelids"))
    if "SPAM" in labels or "TRASH" in labels:
        return None
    is_draft = "DRAFT" in labels or record.get("isdraft") is True
    people = {"from": record.get(*layouts.SENDER)}
    if is_draft or "SENT" in labels:
        people = {"sent to": record.get("to")} if not is_draft else {"a draft to": record.get("to")}
    sent = next(filter(None, (iso_of(record.get(key), now) for key in layouts.SENT)), "")
    return replace(entry, start=sent, details=_details(people))


def _details(named: dict[str, Any]) -> str:
    parts = []
    for label, value in named.items():
        if names := [name for name in map(name_of, listed(value)) if name and not is_opaque(name)]:
            parts.append(f"{label} {' and '.join(names[:MOST_NAMED])}")
    return ", ".join(parts)
