"""Gold sets: conversations with the memories that each turn should give, one to a line of JSON."""

import datetime
import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError

from quoth.errors import InputError
from quoth.records import Label

SHIPPED = Path(__file__).with_name("gold.jsonl")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Expected(_Strict):
    """`date` is the day that `occurred_at` should have: None for no day, "any" to leave it unscored."""

    content: str = Field(min_length=1)
    labels: list[Label] = Field(min_length=1, max_length=3)
    date: datetime.date | Literal["any"] | None = None
    until: datetime.date | None = None


class GoldTurn(_Strict):
    role: Literal["user", "assistant"] = "user"
    name: str | None = None
    content: str
    memories: list[Expected] = []


class Case(_Strict):
    id: str
    at: AwareDatetime | None = None
    turns: list[GoldTurn] = Field(min_length=1)

    @property
    def is_empty(self) -> bool:
        return not any(turn.memories for turn in self.turns)


def load_gold(path: Path = SHIPPED) -> list[Case]:
    lines = read_text(path).split("\n")
    cases = [_case(line, f"{path}, line {number}") for number, line in enumerate(lines, 1) if line.strip()]
    if not cases:
        raise InputError(f"{path} holds no conversations")
    return cases


def gold_hash(cases: Sequence[Case]) -> str:
    return digest("\n".join(case.model_dump_json(exclude_defaults=True) for case in cases))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"cannot read {path}: it is not UTF-8 text") from None


def write_text(path: Path, text: str) -> None:
    try:
        path.write_text(text + "\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _case(line: str, place: str) -> Case:
    try:
        return Case.model_validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{place}: {'.'.join(map(str, first['loc'])) or 'the line'}: {first['msg']}") from None
