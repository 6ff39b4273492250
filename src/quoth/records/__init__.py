"""The records that Quoth's public calls return."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal, get_args

Surface = Literal["chat", "team", "meeting"]
Label = Literal["factual", "preference", "behavioral", "episodic", "procedural"]
Durability = Literal["permanent", "long_term", "short_term", "ephemeral"]
Status = Literal["active", "superseded", "consolidated", "completed", "archived"]
Visibility = Literal["public", "trusted", "private"]
Level = Literal["high", "medium", "low"]
Outcome = Literal["queued", "ok", "skipped", "dead"]
EntityKind = Literal["person", "ai", "organization", "place"]
WordKind = Literal["name", "brand", "technical", "slang"]
Reason = Literal["profile", "pinned", "task", "match", "successor", "app"]

LABELS: tuple[Label, ...] = get_args(Label)
DURABILITIES: tuple[Durability, ...] = get_args(Durability)
CATEGORIES = (
    "fact",
    "preference",
    "event",
    "decision",
    "position",
    "task",
    "open_question",
    "learning",
    "goal",
    "constraint",
    "identity",
    "observation",
)
TEAM = "team"


def level_of(confidence: float) -> Level:
    return "high" if confidence >= 0.75 else "medium" if confidence >= 0.5 else "low"


@dataclass(frozen=True, kw_only=True)
class Message:
    """A stored message. Only `speech` is extracted and searched; `at` is None if its source had no times."""

    id: str
    session: str
    role: str
    name: str
    speaker_id: str
    content: str
    at: datetime | None
    kind: str
    visibility: Visibility
    metadata: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """Who said it, when, and in which words: `quote` is `content[start:end]` of the stored message."""

    message_id: str
    session: str
    speaker: str
    at: datetime | None
    quote: str
    start: int
    end: int
    metadata: dict[str, Any]

    @property
    def json_path(self) -> str | None:
        """Its place in an app's payload, where the words are from a sync. The speaker is then the skill."""
        return None if self.session else self.message_id

    @property
    def offset(self) -> float | None:
        """Seconds into the recording, for a transcript that has them."""
        seconds = self.metadata.get("offset")
        return float(seconds) if isinstance(seconds, int | float) else None


@dataclass(frozen=True, kw_only=True)
class Memory:
    """One standalone statement, as it stands for the caller's audience and date."""

    id: str
    space: str
    content: str
    subject: str
    key: str
    value: str
    category: str
    labels: list[Label]
    durability: Durability
    confidence: float
    confidence_level: Level
    importance: float
    visibility: Visibility
    status: Status
    pinned: bool
    extraction_count: int
    last_confirmed_at: datetime | None
    occurred_at: datetime | None
    valid_from: datetime | None
    valid_until: datetime | None
    superseded_by: str | None
    evidence: list[Evidence]


@dataclass(frozen=True, kw_only=True)
class Hit:
    """A recalled memory or source message. `outdated` says that something said later replaced it."""

    text: str
    score: float
    evidence: list[Evidence]
    memory: Memory | None
    space: str
    outdated: bool = False


@dataclass(frozen=True, kw_only=True)
class Receipt:
    """What a write did. `added`, `reinforced` and `superseded` count memories; `dropped` counts unverified ones."""

    status: Outcome
    reason: str | None = None
    job_id: int | None = None
    stored: int = 0
    known: int = 0
    added: int = 0
    reinforced: int = 0
    superseded: int = 0
    dropped: int = 0
    calls: int = 0  # only from `reextract`: the model calls that it takes


@dataclass(frozen=True, kw_only=True)
class Profile:
    """Who someone is, or how a project works. `text` is a block for a prompt, with a line for each of `memories`."""

    text: str
    memories: list[Memory]


@dataclass(frozen=True, kw_only=True)
class BlockLine:
    """A line of a context block. A `successor` is there because it replaced a `match`.

    Those two have a `score` and a `session`, and in `words` the query's words that they hold.
    """

    text: str
    reason: Reason
    memory_ids: list[str] = field(default_factory=list)
    score: float | None = None
    words: list[str] = field(default_factory=list)
    session: str | None = None


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """`text` is the block that `context` gives, and `lines` says why each of its lines is there."""

    text: str
    lines: list[BlockLine]


@dataclass(frozen=True, kw_only=True)
class Task:
    """A task as it stands after all that was said of it, in any session. `id` is that of its memory."""

    id: str
    text: str
    owner: str
    deadline: date | None
    status: Status
    evidence: list[Evidence]


@dataclass(frozen=True, kw_only=True)
class Decision:
    """`id` is that of its memory, and `status` says what has become of it since."""

    text: str
    confidence: Level
    evidence: list[Evidence]
    id: str = ""
    status: Status = "active"


@dataclass(frozen=True, kw_only=True)
class ActionItem:
    """`id` is that of its memory, and `status` says what has become of it since."""

    owner: str
    task: str
    deadline: date | None
    evidence: list[Evidence]
    id: str = ""
    status: Status = "active"


@dataclass(frozen=True, kw_only=True)
class Position:
    """One speaker's side of a dispute."""

    speaker: str
    text: str
    evidence: list[Evidence]


@dataclass(frozen=True, kw_only=True)
class UnresolvedTopic:
    """A dispute that nobody settled."""

    topic: str
    positions: list[Position]
    evidence: list[Evidence]


@dataclass(frozen=True, kw_only=True)
class NextQuestion:
    """A question that was left unanswered."""

    text: str
    evidence: list[Evidence]


@dataclass(frozen=True, kw_only=True)
class Brief:
    """What came of a session. Each list has its strongest item first. A meeting's is empty until it has `ended`."""

    session: str
    ended: bool
    decisions: list[Decision]
    action_items: list[ActionItem]
    unresolved: list[UnresolvedTopic]
    next_questions: list[NextQuestion]


@dataclass(frozen=True, kw_only=True)
class Session:
    """One conversation. `id` is the name that it was added under.

    `title` is its opening words, of those that the audience may hear. It is empty if there are none.
    """

    id: str
    surface: Surface
    ended: bool
    speakers: list[str]
    messages: int
    last_at: datetime | None
    title: str = ""


@dataclass(frozen=True, kw_only=True)
class Listener:
    """Someone who has spoken in a space or is on its trusted list. `id` is the speaker id, for an `audience`."""

    id: str
    name: str
    trusted: bool


@dataclass(frozen=True, kw_only=True)
class SpaceConfig:
    """`instructions` and `categories` guide an LLM. `default_visibility` is by speaker id."""

    instructions: str
    categories: list[str]
    timezone: str
    trusted: list[str]
    default_visibility: dict[str, Visibility]


@dataclass(frozen=True, kw_only=True)
class Entity:
    """A person, assistant, organization or place, under all of its names."""

    id: str
    name: str
    kind: EntityKind
    aliases: list[str]
    speaker_ids: list[str]
    mentions: int


@dataclass(frozen=True, kw_only=True)
class Word:
    """A name or rare word, and what a speech recogniser has heard in its place."""

    word: str
    kind: WordKind
    count: int
    misheard_as: list[str]


@dataclass(frozen=True, kw_only=True)
class SyncReport:
    """The counts of one app sync. `items` is by bucket, and `entries` are its events, tasks, issues and e-mails."""

    skill: str
    status: Outcome
    reason: str | None = None
    job_id: int | None = None
    scalars_scanned: int = 0
    sensitive_skipped: int = 0
    items: dict[str, int] = field(default_factory=dict)
    documents_generated: int = 0
    documents_persisted: int = 0
    documents_failed: int = 0
    entries: int = 0
    entries_dropped: int = 0


@dataclass(frozen=True, kw_only=True)
class Job:
    """A row of the ledger. It points at its messages and holds none of their text."""

    id: int
    org: str
    space: str
    session: str | None
    kind: str
    status: Outcome
    reason: str | None
    attempts: int
    message_ids: list[str]
    created_at: datetime
    updated_at: datetime


@dataclass(frozen=True, kw_only=True)
class WorkReport:
    """The jobs that a drain or a replay finished. `paused` says why some still wait."""

    ok: int = 0
    skipped: int = 0
    dead: int = 0
    paused: str | None = None


@dataclass(frozen=True, kw_only=True)
class UpkeepReport:
    """What one round of upkeep did."""

    archived: int = 0
    consolidated: int = 0
    summaries: int = 0
    messages_expired: int = 0


@dataclass(frozen=True, kw_only=True)
class Erasure:
    """How much a `forget` removed, or would remove.

    `doubtful` lists the words that stay although they may tell the same. `quotes` lists those that would go, and
    `contents` the wording of each memory that would. Only a dry run fills these two.
    """

    memories: int = 0
    messages: int = 0
    doubtful: list[Evidence] = field(default_factory=list, compare=False)
    quotes: list[Evidence] = field(default_factory=list, compare=False)
    contents: list[str] = field(default_factory=list, compare=False)


@dataclass(frozen=True, kw_only=True)
class StoreStatus:
    """Counts for a store or one org. `jobs` is by outcome, `memories` by status, and `calls` totals the LLM traces."""

    spaces: int
    messages: int
    memories: dict[str, int]
    jobs: dict[str, int]
    oldest_queued_at: datetime | None
    paused: str | None
    calls: dict[str, int]
