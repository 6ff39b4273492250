"""What an extractor is given and what it returns. `quoth.extractors` re-exports these for users' own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, runtime_checkable

from quoth.records import Durability, EntityKind, Label, Surface, WordKind

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vector: TypeAlias = NDArray[np.float32]
else:
    Vector = Any  # so that naming the type does not import NumPy

Basis = Literal["firsthand", "hearsay", "inferred"]
BriefPart = Literal["decision", "action", "position", "question"]


@dataclass(frozen=True, eq=False)
class Sentence:
    """A span of a turn with its unit vector. `own` is False for code and for pasted or quoted text."""

    start: int
    end: int
    own: bool
    vector: Vector


@dataclass(frozen=True, kw_only=True)
class Turn:
    """A stored message. `at` is in the speaker's own offset, or None if its source had no times."""

    role: str
    speaker: str
    content: str
    at: datetime | None = None
    sentences: Sequence[Sentence] = ()


@dataclass(frozen=True, kw_only=True)
class KnownMemory:
    id: str
    subject: str
    key: str
    content: str


@dataclass(frozen=True, kw_only=True)
class CallTrace:
    """One call to a model. It holds counts and never text."""

    model: str
    outcome: str
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int = 0
    kept: int = 0
    dropped: int = 0


@dataclass(frozen=True, kw_only=True)
class Window:
    """Turns to extract from, oldest first, after earlier turns that are only there to be read.

    `known()` looks up the related memories that this session may see. Append to `traces` after each call to a
    model: they are stored even if the extractor then fails.
    """

    turns: Sequence[Turn]
    context: Sequence[Turn] = ()
    surface: Surface = "chat"
    instructions: str = ""
    categories: Sequence[str] = ()
    known: Callable[[], Sequence[KnownMemory]] = tuple
    traces: list[CallTrace] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Citation:
    """Words in a turn. A negative index counts back into the window's context."""

    turn_index: int
    quote: str


@dataclass(frozen=True, kw_only=True)
class BriefItem:
    """How a memory appears in its session's brief. Positions that share a `topic` form one unresolved topic."""

    part: BriefPart
    text: str
    topic: str = ""
    deadline: date | None = None


@dataclass(frozen=True, kw_only=True)
class Candidate:
    """A proposed memory. It is kept only if `quote` is found in `window.turns[turn_index]`."""

    turn_index: int
    quote: str
    content: str
    subject: str | None = None  # None is the speaker; else a name, "Ana's sister" or "team"
    key: str = ""
    value: str = ""
    category: str = "fact"
    labels: Sequence[Label] = ("factual",)
    durability: Durability = "long_term"
    confidence: float = 0.8
    basis: Basis = "firsthand"
    private: bool = False  # an extractor can only tighten visibility
    when: str | None = None  # the time expression as spoken; code resolves it
    valid_from: datetime | None = None
    valid_until: datetime | None = None
    replaces: str | None = None  # the id of a known memory; only a hint
    support: Sequence[Citation] = ()  # other turns that the content leans on
    item: BriefItem | None = None


@dataclass(frozen=True, kw_only=True)
class Mention:
    """An entity named in a turn. `relation` is how the speaker knows it, as in "sister"."""

    turn_index: int
    name: str
    kind: EntityKind
    relation: str | None = None


@dataclass(frozen=True, kw_only=True)
class WordUse:
    turn_index: int
    word: str
    kind: WordKind
    misheard_as: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Extraction:
    """`dropped` counts items that the extractor itself already refused."""

    memories: Sequence[Candidate] = ()
    entities: Sequence[Mention] = ()
    words: Sequence[WordUse] = ()
    dropped: int = 0


class Extractor(Protocol):
    """Anything with this method can be passed as `quoth.open(..., extractor=...)`. It is called from threads."""

    def extract(self, window: Window) -> Extraction: ...


@runtime_checkable
class MinuteTaker(Protocol):
    """An extractor that also reads a whole meeting or team chat for its decisions, tasks, positions and questions."""

    def minutes(self, window: Window) -> Extraction: ...


@runtime_checkable
class Summariser(Protocol):
    """An extractor that also writes the two or three sentences that consolidate related memories."""

    def summarise(self, statements: Sequence[str], traces: list[CallTrace]) -> str: ...


@dataclass(frozen=True)
class Span:
    turn_index: int
    start: int
    end: int


@dataclass(frozen=True)
class PrivateWords(Span):
    """A bare request for secrecy holds no secret of its own, so it covers the turns around it."""

    is_bare_request: bool = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Claim:
    """A verified statement: what reconciling compares, and what the store keeps as one piece of evidence."""

    content: str
    quote: str
    subject: str
    key: str
    value: str
    category: str
    labels: Sequence[Label]
    durability: Durability
    confidence: float
    basis: Basis
    said_at: datetime | None = None
    occurred_at: datetime | None = None
    valid_from: datetime | None = None
    valid_until: datetime | None = None
    item: BriefItem | None = None
    vector: Vector | None = None


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A claim with the places where the verifier found it."""

    claim: Claim
    span: Span
    support: Sequence[Span] = ()
    about_speaker: bool = True
    private: bool = False
    replaces: str | None = None


@dataclass(frozen=True, kw_only=True)
class Verified:
    """What passed the verifier, each entity and word with the place where it stands."""

    findings: Sequence[Finding] = ()
    entities: Sequence[tuple[Mention, Span]] = ()
    words: Sequence[tuple[WordUse, Span]] = ()
    dropped: int = 0
