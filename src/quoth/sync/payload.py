"""A payload as a bounded list of clean fields. Nothing else of it is ever stored."""

import html
import math
import re
import string
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, time
from itertools import chain, islice
from typing import Any

from quoth.errors import InputError, LimitError
from quoth.privacy.contacts import redact_contacts
from quoth.privacy.credentials import is_sensitive_key, redact_secrets
from quoth.privacy.credentials.values import looks_random
from quoth.records.clean import clean
from quoth.sync.authors import Authors
from quoth.sync.fields import Field, Path, Scalar, key_words, last_name, plain_key, section_of
from quoth.sync.layouts import PROSE

MAX_DEPTH = 100
MAX_VALUES = 5_000_000
MAX_CHARACTERS = 64_000_000
MAX_SCALARS = 1200
MAX_PER_ARRAY = 40
MAX_VISITS = 50_000  # so that a payload of empty or skipped things ends too
MAX_TEXT = 2000
MAX_KEY = 80
TEXT_BUDGET = 200_000  # characters; once they are spent, a value keeps only its opening
SHORT_TEXT = 200

_WITHIN_A_WORD = string.ascii_letters + string.digits + string.punctuation
_CONTAINERS = (dict, list, tuple)
_OPAQUE = re.compile(r"[\w+/=.~-]{20,}")
_TAG = re.compile(
    r"</?(?:p|br|div|li|ul|ol|h\d|tr)\b[^<>]{0,300}>|(</?(?:a|b|i|u|em|strong|span|font|td|table)\b[^<>@]{0,300}>)"
)
_CUT_MARK = re.compile(r"\[[A-Z]{0,8}(?::\w*)?$")
_PHONE_KEYS = frozenset("phone phones mobile tel telephone fax cell msisdn whatsapp".split())
_ID_KEYS = frozenset("id ids uid uuid guid etag sha hash cursor".split())
_LABELS = ("name", "key", "label", "title", "field", "type")

_Found = tuple[tuple[int, ...], Field]  # with its place in the payload


@dataclass
class Cleaned:
    fields: list[Field] = field(default_factory=list)
    scanned: int = 0
    skipped: int = 0


def clean_payload(payload: object) -> Cleaned:
    if not isinstance(payload, _CONTAINERS):
        raise InputError("payload must be a JSON object or array")
    _check_limits(payload)
    return _Scan(payload).run()


def clean_text(text: str, limit: int) -> str:
    """Redacted first and clipped after, so that no half of a secret is left unrecognised."""
    reach = limit + 200
    if len(text) > reach:
        text = text[:reach].rstrip(_WITHIN_A_WORD).rstrip("0123456789 ()+-")
    text = clean(text)
    if "<" in text or "&" in text:
        text = html.unescape(_TAG.sub(lambda tag: "" if tag[1] else "\n", text))
    text = redact_contacts(redact_secrets(text))
    return (text if len(text) <= limit else _CUT_MARK.sub("", text[:limit])).strip()


def clean_line(text: str, limit: int) -> str:
    line = " ".join(clean_text(text, MAX_TEXT).split())
    if len(line) <= limit:
        return line
    opening = line[: limit - 1]
    return (opening.rpartition(" ")[0] if " " in opening[-30:] else opening) + "…"


def clean_key(key: str) -> str:
    return "[REDACTED:token]" if is_opaque(key) else " ".join(clean_text(key, MAX_KEY).split())


def _check_limits(payload: Any) -> None:
    """A level at a time, which needs no recursion and meets a cycle as a limit."""
    level, values, characters = [payload], 0, 0
    for _ in range(MAX_DEPTH):
        values += sum(map(len, level))
        if values > MAX_VALUES:
            raise LimitError(f"payload has more than {MAX_VALUES:,} values")
        inner = list(chain.from_iterable([outer.values() if isinstance(outer, dict) else outer for outer in level]))
        kinds = set(map(type, inner))  # most levels lack text or containers, and are not searched for them
        characters += sum([len(value) for value in inner if type(value) is str]) if str in kinds else 0
        if characters > MAX_CHARACTERS:
            raise LimitError(f"payload has more than {MAX_CHARACTERS:,} characters of text")
        if not (nested := {kind for kind in kinds if issubclass(kind, _CONTAINERS)}):
            return
        level = inner if nested == kinds else [value for value in inner if type(value) in nested]
    raise LimitError(f"payload is nested more than {MAX_DEPTH} deep")


class _Scan:
    def __init__(self, payload: Any) -> None:
        self._payload, self._authors = payload, Authors(payload)
        self._result = Cleaned()
        self._visits = self._characters = 0
        self._keys: dict[str, str] = {}

    def run(self) -> Cleaned:
        found = list(islice(self._walk(self._payload, (), (), own=True), MAX_SCALARS))
        self._result.scanned = len(found)
        self._result.fields = [one for _, one in sorted(filter(None, found), key=lambda pair: pair[0])]
        return self._result

    def _walk(self, value: Any, path: Path, place: tuple[int, ...], own: bool) -> Iterator[_Found | None]:
        """One step for each scalar; None if nothing of it is kept."""
        self._visits += 1
        if self._visits > MAX_VISITS:
            return
        if isinstance(value, dict):
            yield from self._record(value, path, place, own)
        elif isinstance(value, list | tuple):
            for index, inner in enumerate(value[:MAX_PER_ARRAY]):
                yield from self._walk(inner, (*path, index), (*place, index), own)
        elif value is not None:
            kept = self._scalar(value, last_name(path))
            yield None if kept is None else (place, Field(path, kept, own))

    def _record(self, record: dict[Any, Any], path: Path, place: tuple[int, ...], own: bool) -> Iterator[_Found | None]:
        """Its fields take turns, so that one long list cannot use up the scan."""
        own = self._authors.owns_record(record, section_of(path), own)
        wrote = own and self._authors.wrote(record, section_of(path))
        # {"name": "Authorization", "value": ...} is a sensitive field too.
        labelled = any(isinstance(label := record.get(key), str) and _names_secret(label) for key in _LABELS)
        walks: deque[Iterator[_Found | None]] = deque()
        for index, (raw_key, value) in enumerate(islice(record.items(), MAX_SCALARS)):
            key = str(raw_key)
            if is_sensitive_key(key[:200]) or (labelled and key in ("value", "values", "text", "content", "data")):
                self._result.skipped += 1
            else:
                inner_own = self._authors.owns_section(key, own) if isinstance(value, _CONTAINERS) else own
                if (
                    plain_key(key) in (*PROSE, "milestone", "parent") and not wrote
                ):  # a task is the user's to do, in another's words
                    inner_own = False
                walks.append(self._field(key, value, path, (*place, index), inner_own))
        while walks:
            walk = walks.popleft()
            for found in islice(walk, 1):
                yield found
                walks.append(walk)

    def _field(self, key: str, value: Any, path: Path, place: tuple[int, ...], own: bool) -> Iterator[_Found | None]:
        if key not in self._keys:
            self._keys[key] = clean_key(key)
        yield from self._walk(value, (*path, self._keys[key]), place, own)

    def _scalar(self, value: Any, key: str) -> Scalar | None:
        if isinstance(value, date | time):
            return value.isoformat()
        if not isinstance(value, str | int | float):
            raise InputError(f"payload holds a {type(value).__name__}, which is not JSON")
        if isinstance(value, bool | float):
            return value if math.isfinite(value) else None
        if isinstance(value, int) and abs(value) < 10**6:
            return value
        text = value if isinstance(value, str) else str(value) if abs(value) < 10**20 else ""
        words = key_words(key)
        if _PHONE_KEYS.intersection(words) and sum(map(str.isdigit, text[:40])) >= 6:
            return "[REDACTED:phone]"
        if is_opaque(text):
            self._result.skipped += not _ID_KEYS.intersection(words)
            return None
        cleaned = clean_text(text, MAX_TEXT if self._characters < TEXT_BUDGET else SHORT_TEXT)
        self._characters += len(cleaned)
        self._result.skipped += bool(re.search(r"\[REDACTED:(?!email|phone)", cleaned))
        return value if cleaned == text != "" else cleaned or None


def _names_secret(label: str) -> bool:
    return len(label) < 40 and label.count(" ") < 3 and is_sensitive_key(label)


def is_opaque(text: str) -> bool:
    """A key or an id of no known form. Either way it is no use in a prompt."""
    return bool(_OPAQUE.fullmatch(text[:300])) and looks_random(text)
