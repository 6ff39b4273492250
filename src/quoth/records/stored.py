"""Rows of the store, as the stages pass them around. Times are microseconds; visibility is a rank."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum
from typing import Any, NamedTuple

from quoth.records import Evidence, Status
from quoth.records.extraction import Claim
from quoth.records.times import moment_at

DIRECT = "direct:"  # with a speaker id, the name of that person's own session
PROJECT = "project:"  # how the name of a project's space begins


def overlaps(start: int, end: int, spans: Iterable[Sequence[int]]) -> bool:
    return any(low < end and start < high for low, high, *_ in spans)


class Cause(IntEnum):
    """Why some words are private. These numbers are stored."""

    SAID = 0  # for what they say, or because someone asked; this is never undone
    REQUEST = 1  # the same, and the note taker found them to ask for secrecy about other turns
    ECHO = 2  # they repeat other private words
    MARKED = 3  # their memory was set to private
    CORRECTED = 4  # the correction of their memory was set to private


MARKS = (Cause.MARKED, Cause.CORRECTED)


class Seal(NamedTuple):
    start: int
    end: int
    cause: Cause = Cause.SAID


class Order(NamedTuple):
    """When something was said. The message's number and the offset in it only break ties."""

    said_at: int
    message_no: int
    start: int


@dataclass(slots=True)
class StoredMessage:
    no: int
    session_no: int
    session: str
    id: str
    role: str
    kind: str
    speaker: str
    speaker_id: str
    said_at: int
    utc_offset: int
    dated: bool
    circle: int
    visibility: int
    base_visibility: int
    private_spans: list[list[int]]  # [start, end], or [start, end, cause]: read them with `seals`
    job_id: int | None
    metadata: dict[str, Any]
    content: str

    @property
    def at(self) -> datetime | None:
        return moment_at(self.said_at, self.utc_offset) if self.dated else None

    def place(self) -> tuple[int, int]:
        """Sorts messages in the order said."""
        return self.said_at, self.no

    def seals(self) -> list[Seal]:
        return [Seal(start, end, *map(Cause, cause)) for start, end, *cause in self.private_spans]

    def evidence(self, start: int, end: int) -> Evidence:
        return Evidence(
            message_id=self.id,
            session=self.session,
            speaker=self.speaker,
            at=self.at,
            quote=self.content[start:end],
            start=start,
            end=end,
            metadata=dict(self.metadata),
        )

    def visibility_at(self, start: int, end: int) -> int:
        """How private these words are. The message as a whole is as private as its most private words."""
        return self.visibility if overlaps(start, end, self.private_spans) else self.base_visibility


@dataclass(frozen=True, slots=True)
class Passage:
    message: StoredMessage
    start: int
    end: int

    @property
    def quote(self) -> str:
        return self.message.content[self.start : self.end]

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    def overlaps(self, spans: Iterable[Sequence[int]]) -> bool:
        return overlaps(self.start, self.end, spans)


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    """One saying of a memory. Its visibility and circle already allow for every turn that it cites."""

    id: str
    memory_id: str
    claim: Claim
    passage: Passage
    subject_no: int
    visibility: int
    circle: int
    origin: str = "turn"
    vote: bool = True
    locked: bool = False
    support: list[Passage] = field(default_factory=list)

    @property
    def passages(self) -> list[Passage]:
        return [self.passage, *self.support]

    @property
    def order(self) -> Order:
        return Order(self.passage.message.said_at, self.passage.message.no, self.passage.start)

    def evidence(self) -> list[Evidence]:
        return [cited.message.evidence(cited.start, cited.end) for cited in self.passages]


@dataclass(frozen=True, slots=True)
class Retirement:
    statement_id: str
    successor_id: str | None  # None once the statement is forgotten
    status: Status
    order: Order
    visibility: int
    circle: int


@dataclass(slots=True)
class StoredMemory:
    """Everything known of one memory, before the gate. A summary has `parts` instead of statements."""

    id: str
    pinned: bool = False
    set_status: Status | None = None
    set_at: int | None = None
    upkept_at: int | None = None
    summary_id: str | None = None
    summary: str | None = None
    statements: list[Statement] = field(default_factory=list)
    retirements: list[Retirement] = field(default_factory=list)
    parts: list["StoredMemory"] = field(default_factory=list)
