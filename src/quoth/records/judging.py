"""What a judge is given and what it returns. `quoth.extractors` re-exports these for users' own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, get_args

Verdict = Literal["both", "same", "detail", "replaces", "ends"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


@dataclass(frozen=True, kw_only=True)
class Saying:
    """A memory's wording, who it is about, who said it, and in which words."""

    content: str
    subject: str
    speaker: str
    quote: str


@dataclass(frozen=True)
class Pair:
    """`hinted` says that the extractor expects the later to replace the earlier.

    It named that memory, or gave a new value for a key that holds one at a time, such as `home`.
    """

    earlier: Saying
    later: Saying
    hinted: bool = False


class Judge(Protocol):
    """Anything with this method can be passed as `quoth.open(..., judge=...)`.

    It is called from threads, with no transaction open, and returns one verdict for each pair.
    """

    def judge(self, pairs: Sequence[Pair]) -> Sequence[Verdict]: ...
