"""The people, projects and places that a payload names, whoever wrote the record."""

import re
from collections.abc import Iterator

from quoth.language.scanning import lazy
from quoth.sync.fields import WRAPPERS, Field, Item, Records, key_words, plain_key, word_set

_NAMED = word_set(
    """attendee attendees participant participants organizer organiser creator author assignee assignees reporter owner
    from to cc sender recipients contact contacts people person member members collaborators manager project projects
    team teams company organization organisation org client clients customer customers vendor repo repos repository
    repositories workspace channel channels board notebook location venue city label labels tag tags entities user"""
)
_NAME_KEYS = word_set("name displayname fullname realname login title")
_NO_NAME = lazy(r"\d[\d:TZ.+/ -]*(?:[ap]m)?|[A-Z_]{4,}|(?i:me|self|none|unknown|inbox|primary)|.*(?:://|\[REDACTED).*")


def entities_in(field: Field, records: Records) -> Iterator[Item]:
    if not isinstance(field.value, str):
        return
    record = records[field.path[:-1]]
    keys = [step for step in field.path if isinstance(step, str) and plain_key(step) not in WRAPPERS]
    if keys and plain_key(keys[-1]) == "value" and "name" in record:
        keys = [str(record["name"].value)]  # a mail header
    elif keys and plain_key(keys[-1]) in _NAME_KEYS:
        keys.pop()
    words = key_words(keys[-1]) if keys else ()
    is_user = "self" in record and record["self"].value is True
    if (
        _NAMED.intersection(words[-2:-1] if words[-1:] == ("name",) else words[-1:])
        and not is_user
        and field.path[0] != "user"
    ):
        for name in field.value.split(">,"):
            name = re.sub(r"<?\[REDACTED:\w+\]>?", "", name).strip(" \"',<>")
            if 1 < len(name) <= 60 and name.count(" ") < 6 and not _NO_NAME().fullmatch(name):
                yield Item("entities", name, field, 0.5 if words[-1].startswith(("label", "tag")) else 1.0)
