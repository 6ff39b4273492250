"""What rules read, and what they give back."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

Bucket = Literal["preferences", "goals", "constraints", "entities"]
BUCKETS: tuple[Bucket, ...] = get_args(Bucket)
MAX_ITEMS = 12  # in a bucket
Path = tuple[str | int, ...]
Scalar = str | int | float | bool

# Keys that only hold what their parent names.
WRAPPERS = frozenset("nodes edges node emailaddress items values results data".split())
# Values of a `status`, and of a `visibility`.
FINISHED = frozenset(
    "done completed complete closed resolved cancelled canceled archived achieved abandoned declined merged".split()
)
CLOSED_TO_OTHERS = ("private", "confidential")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


@dataclass(frozen=True, slots=True)
class Field:
    """One cleaned value of a payload. `own` is False within a record that someone else wrote or is to do."""

    path: Path
    value: Scalar
    own: bool

    @property
    def key(self) -> str:
        """The nearest name on its path."""
        return last_name(self.path)

    @property
    def json_path(self) -> str:
        return "$" + "".join(
            f".{step}" if isinstance(step, str) and step.isidentifier() else f"[{json.dumps(step, ensure_ascii=False)}]"
            for step in self.path
        )


@dataclass(frozen=True, slots=True)
class Item:
    """A line for one of the documents. Where there are too many, the heavier and the more often repeated are kept."""

    bucket: Bucket
    text: str
    source: Field
    weight: float = 1.0


Rule = Callable[[Sequence[Field]], Iterable[Item]]
Records = dict[Path, dict[str, Field]]


@lru_cache(maxsize=4096)
def key_words(key: str) -> tuple[str, ...]:
    """The words of a name in camel case, snake case or plain English."""
    return tuple(word.lower() for word in _WORD.findall(key[:100]))


def plain_key(key: object) -> str:
    return "".join(key_words(str(key)))


def last_name(path: Path) -> str:
    return next((step for step in reversed(path) if isinstance(step, str)), "")


def section_of(path: Path) -> str:
    """The nearest name that is not a wrapper's: `issues` in `issues.nodes[0]`."""
    names = (step for step in reversed(path) if isinstance(step, str) and plain_key(step) not in WRAPPERS)
    return next(names, "")


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def records_of(fields: Sequence[Field]) -> Records:
    """Each object's fields by plain key. `status: {name: ...}` and `due: {date: ...}` count as the outer one's."""
    records: Records = defaultdict(dict)
    for field in fields:
        key = plain_key(field.path[-1])
        records[field.path[:-1]][key] = field
        if len(field.path) > 1 and key in ("name", "date", "datetime", "type"):
            records[field.path[:-2]].setdefault(plain_key(field.path[-2]), field)
    return records
