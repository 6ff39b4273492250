"""Whose words a record of app data holds: the user's, or someone else's."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from quoth.sync.fields import key_words, plain_key
from quoth.sync.layouts import Record, inner, listed

_PROFILES = frozenset(
    "me self user profile account viewer currentuser myself emailaddress email username userid".split()
)
_IDENTIFIERS = frozenset("id email emailaddress mail address login username name displayname accountid handle".split())
_SELF_FLAGS = frozenset("self isself isme me fromme isfromme mine assignedtome".split())
_DOERS = frozenset("assignee assignees assignedto".split())
_WRITERS = frozenset("from sender author organizer organiser reporter user requester postedby".split())
# Personal apps put these on the user's own records, so they tell only when the payload says who the user is.
_KEEPERS = frozenset("owner creator createdby".split())
_RECEIVED = frozenset(
    "inbox messages emails mail mails threads comments replies mentions notifications posts feed".split()
)
_SENT = frozenset("sent drafts outbox my mine assigned".split())
_ADDRESS = re.compile(r"<([^<>\s]{3,200})>")
_LOOKED_AT = 60  # fields of a record, or members of a list


class Authors:
    def __init__(self, payload: Any) -> None:
        top = [*_fields(payload), *_fields(inner(payload, "data"))]  # GraphQL answers under `data`
        self._payload = payload
        if {"title", "number"} <= dict(top).keys():  # one GitHub issue, whose `user` is its author
            top, self._payload = [], None
        self._user = {"me", "self"}.union(*(_identifiers(value) for key, value in top if key in _PROFILES))
        self.knows_user = len(self._user) > 2

    def owns_section(self, key: str, own: bool) -> bool:
        """Mail and comments are other people's, until a record shows otherwise."""
        words = key_words(key)
        return bool(_SENT.intersection(words)) or (own and not _RECEIVED.intersection(words[-1:]))

    def owns_record(self, record: Mapping[Any, Any], section: str, own: bool) -> bool:
        """Whether it is the user's to do, or else by the user."""
        fields = self._fields_of(record)
        if _is_marked_own(fields):
            return True
        words = key_words(section)
        if _SENT.intersection(words) and not self.knows_user:
            return True
        if doers := _people(fields, _DOERS):
            return any(map(self._is_user, doers))
        if "assigned" in words:
            return True
        if writers := self._writers(fields):
            return any(map(self._is_user, writers))
        is_mail = "threadid" in fields and not fields.keys().isdisjoint(("snippet", "payload"))
        return own and not is_mail

    def wrote(self, record: Mapping[Any, Any], section: str) -> bool:
        """Of a record that the user owns. Whoever is given a task has seldom written its description."""
        fields = self._fields_of(record)
        if not _people(fields, _DOERS) and "assigned" not in key_words(section) and not fields.get("assignedtome"):
            return True
        return any(map(self._is_user, _people(fields, _WRITERS | _KEEPERS)))

    def _fields_of(self, record: Mapping[Any, Any]) -> dict[str, Any]:
        fields = {key: found.value for key, found in Record(record).fields.items()}
        if record is self._payload or record is inner(self._payload, "data"):
            return {key: value for key, value in fields.items() if key not in _PROFILES}
        return fields

    def _writers(self, fields: dict[str, Any]) -> list[Any]:
        keepers = _people(fields, _KEEPERS)
        flagged = any(key in _SELF_FLAGS for person in keepers for key, _ in _fields(person))
        is_shared = not fields.keys().isdisjoint((*_DOERS, "identifier"))  # a tracker's, though no one has it yet
        return _people(fields, _WRITERS) + (keepers if self.knows_user or flagged or is_shared else [])

    def _is_user(self, person: Any) -> bool:
        flagged = any(key in _SELF_FLAGS and value is True for key, value in _fields(person))
        return flagged or not self._user.isdisjoint(_identifiers(person))


def _people(fields: dict[str, Any], roles: frozenset[str]) -> list[Any]:
    return [person for role in roles & fields.keys() if not _is_time(fields[role]) for person in listed(fields[role])]


def _is_marked_own(fields: dict[str, Any]) -> bool:
    folders = [fields.get(key) for key in ("labelids", "labels", "folder", "mailbox")]
    names = [name for value in folders for name in (value[:_LOOKED_AT] if isinstance(value, list) else [value])]
    sent = any(isinstance(name, str) and name[:20].lower() in ("sent", "sent items", "draft") for name in names)
    return sent or any(fields.get(flag) is True for flag in _SELF_FLAGS)


def _is_time(value: Any) -> bool:
    """`from` also opens a range of times."""
    return isinstance(value, str) and bool(re.match(r"\d{1,4}[:/-]\d|\d\d? ?[ap]m", value))


def _fields(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping):
        yield from ((plain_key(key), held) for key, held in islice(value.items(), _LOOKED_AT))


def _identifiers(person: Any) -> set[str]:
    if isinstance(person, str) or (isinstance(person, int) and abs(person) < 10**20):
        text = str(person)[:300].strip().lower()
        return set(_ADDRESS.findall(text)) or {text} - {""}
    return set().union(*(_identifiers(value) for key, value in _fields(person) if key in _IDENTIFIERS))
