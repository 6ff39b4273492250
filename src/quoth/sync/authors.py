"""Whose words a record of app data holds: the user's, or someone else's."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from quoth.sync.fields import key_words, plain_key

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
        profiles = (value for key, value in _fields(payload) if key in _PROFILES)
        self._user = {"me", "self"}.union(*map(_identifiers, profiles))
        self._known = len(self._user) > 2

    def owns_section(self, key: str, own: bool) -> bool:
        """Mail and comments are other people's, until a record shows otherwise."""
        words = key_words(key)
        return bool(_SENT.intersection(words)) or (own and not _RECEIVED.intersection(words[-1:]))

    def owns_record(self, record: Mapping[Any, Any], section: str, own: bool) -> bool:
        fields = {key: value for key, value in _fields(record) if value}
        if _is_marked_own(fields):
            return True
        if not section:
            fields = {key: value for key, value in fields.items() if key not in _PROFILES}
        if not self._known and _SENT.intersection(key_words(section)):
            return True
        for roles in (_DOERS, _WRITERS | _KEEPERS if self._known else _WRITERS):
            if people := [fields[role] for role in roles & fields.keys() if not _is_time(fields[role])]:
                return any(map(self._is_user, people))
        return own and not {"snippet", "threadid"} <= fields.keys()  # a piece of mail that names no sender

    def _is_user(self, person: Any) -> bool:
        if isinstance(person, list | tuple):
            return any(map(self._is_user, person[:_LOOKED_AT]))
        flagged = any(key in _SELF_FLAGS and value is True for key, value in _fields(person))
        return flagged or not self._user.isdisjoint(_identifiers(person))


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
        yield from ((plain_key(key), inner) for key, inner in islice(value.items(), _LOOKED_AT))


def _identifiers(person: Any) -> set[str]:
    if isinstance(person, str | int):
        text = str(person)[:300].strip().lower()
        return set(_ADDRESS.findall(text)) or {text} - {""}
    return set().union(*(_identifiers(value) for key, value in _fields(person) if key in _IDENTIFIERS))
