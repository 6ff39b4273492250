"""What a caller asks, and of which spaces."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from quoth.records.gate import Gate
from quoth.records.times import micros
from quoth.storage.spaces import SpaceRow


@dataclass(frozen=True)
class Query:
    """`as_of`, `where` and `agent` filter. `now` only anchors "last week" and ages."""

    text: str
    k: int = 10
    as_of: datetime | None = None
    now: datetime | None = None
    where: dict[str, Any] | None = None
    agent: str | None = None
    min_score: float = 0.0
    is_prompt: bool = False  # something said to an agent, as opposed to a search

    @property
    def as_of_micros(self) -> int | None:
        return None if self.as_of is None else micros(self.as_of)


@dataclass(frozen=True)
class Scope:
    space: SpaceRow
    gate: Gate
