"""How apps lay out an event, a task, an issue or an e-mail: under which names, and in which wrappers."""

from collections.abc import Mapping
from itertools import islice
from typing import Any, NamedTuple

from quoth.privacy.credentials import is_sensitive_key
from quoth.sync.fields import Path, plain_key

MAX_KEYS = 200  # of a record, or headers of an e-mail
MAX_LISTED = 50  # people, labels or runs of text

# Plain keys, the most telling first.
TITLE = ("title", "summary", "subject", "name", "content", "task", "text")
START = ("start", "starttime", "startdate", "startsat", "startat", "startdatetime", "dtstart")
END = ("end", "endtime", "enddate", "endsat", "endat", "enddatetime", "dtend")
DUE = ("due", "duedate", "dueon", "dueat", "duedatetime", "deadline", "targetdate")
DATE = ("date", "when", "datetime")
SENT = ("internaldate", "receiveddatetime", "sentdatetime", "receivedat", "sentat", "date", "timestamp")
STATE = ("status", "state")
DONE = ("done", "completed", "iscompleted", "checked", "closed", "completedat", "closedat")
CANCELLED = ("iscancelled", "canceledat", "cancelledat")
DELETED = ("deleted", "isdeleted", "trashed", "intrash")
DOERS = ("assignees", "assignee", "assignedto")
SENDER = ("from", "sender")
PROSE = ("description", "body", "notes", "bodytext", "bodyhtml")
_NAME = ("displayname", "fullname", "name", "login", "title", "emailaddress", "email", "address")
_HEADERS = ("subject", "from", "to", "date")
_NOTION_VALUES = ("date", "status", "select", "checkbox", "people")


class Value(NamedTuple):
    path: Path  # within the record
    value: Any


class Record:
    """An object's fields by plain key. Those that an app keeps in a wrapper count as the object's own."""

    def __init__(self, source: Mapping[Any, Any]) -> None:
        self.fields = _fields(source, ())
        if isinstance(self.get("fields"), dict):  # Jira, Airtable
            self.fields |= _fields(self.get("fields"), self.fields["fields"].path)
        if isinstance(self.get("payload"), dict):
            self._lift_headers(self.fields["payload"])
        if self.get("object") == "page" or _has_title_property(self.get("properties")):
            self._lift_properties()

    def find(self, *keys: str) -> Value | None:
        """The first of these fields that is set."""
        return next((self.fields[key] for key in keys if key in self.fields and self.fields[key].value), None)

    def get(self, *keys: str) -> Any:
        found = self.find(*keys)
        return found.value if found else None

    def has(self, *keys: str) -> bool:
        return not self.fields.keys().isdisjoint(keys)

    def title(self) -> Value | None:
        texts = (found for key in TITLE if (found := self.find(key)) and isinstance(found.value, str))
        return next(texts, None)

    def _lift_headers(self, payload: Value) -> None:
        """Gmail's `payload.headers` is a list of names and values."""
        headers = payload.value.get("headers")
        for index, header in enumerate(headers[:MAX_KEYS] if isinstance(headers, list) else ()):
            if isinstance(header, dict) and (name := name_of(header.get("name"), 0).lower()) in _HEADERS:
                self.fields.setdefault(name, Value((*payload.path, "headers", index, "value"), header.get("value")))

    def _lift_properties(self) -> None:
        """A Notion page's `properties` have names of the user's choosing, and each says its `type`."""
        if not isinstance(self.get("properties"), dict):
            return
        by_type: dict[str, Value] = {}
        for name, (path, held) in _fields(self.get("properties"), self.fields["properties"].path).items():
            kind = _type_of(held)
            if kind == "title":
                runs = (run.get("plain_text") or inner(run, "text", "content") for run in objects(held.get(kind)))
                self.fields["title"] = Value((*path, kind), "".join(run for run in runs if isinstance(run, str)))
            elif kind in _NOTION_VALUES and name not in TITLE:
                self.fields[name] = Value((*path, kind), held.get(kind))
                if held.get(kind):
                    by_type.setdefault(kind, self.fields[name])
        for kind, usual in (("status", STATE), ("people", DOERS), ("date", (*DATE, *DUE, *START))):
            if kind in by_type and not self.has(*usual):
                self.fields[usual[0]] = by_type[kind]


def _fields(source: Mapping[Any, Any], path: Path) -> dict[str, Value]:
    named = ((str(key), value) for key, value in islice(source.items(), MAX_KEYS))
    return {plain_key(key): Value((*path, key), value) for key, value in named if not is_sensitive_key(key[:200])}


def _has_title_property(properties: Any) -> bool:
    return isinstance(properties, dict) and any(
        _type_of(held) == "title" and isinstance(held.get("title"), list)
        for held in islice(properties.values(), MAX_KEYS)
    )


def _type_of(held: Any) -> str:
    """A page that is put together by a script often leaves `type` out."""
    if not isinstance(held, dict):
        return ""
    return name_of(held.get("type"), 0) or next((kind for kind in ("title", *_NOTION_VALUES) if kind in held), "")


def inner(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def listed(value: Any) -> list[Any]:
    """The members of a list or of a GraphQL connection, or a lone value as a list."""
    members = value.get("nodes", value) if isinstance(value, dict) else value
    return list(members[:MAX_LISTED]) if isinstance(members, list | tuple) else [members] if members else []


def objects(value: Any) -> list[dict[Any, Any]]:
    return [member for member in listed(value) if isinstance(member, dict)]


def name_of(value: Any, depth: int = 2) -> str:
    """What a person, a place or a state is called."""
    if isinstance(value, dict) and depth:
        return name_of(Record(value).get(*_NAME), depth - 1)
    return value if isinstance(value, str) else ""
