"""The proofreader: a second head on the judge's encoder, which grades the note taker's draft of a memory.

The note taker's own sureness says how usual a wording is, and not whether it makes sense. This reads the sentence.
"""

from typing import NamedTuple

from quoth.models.graphs import run_on_base, shipped_graph
from quoth.models.judge import SPEAKER, pieces_in
from quoth.models.pieces import BREAK, OPENING

LISTENER = "Sam"  # as with the speaker, no grade should turn on a name
_SAID, _DRAFT = 2, 1  # the judge's numbers for the same two texts


class Grades(NamedTuple):
    """The probability of each."""

    good: float = 0.0
    trivial: float = 0.0
    unclear: float = 0.0
    garbled: float = 0.0
    untrue: float = 0.0

    @property
    def sound(self) -> float:
        """That it is worded well and truly, whatever it is worth."""
        return self.good + self.trivial


def proofread(draft: str, said: str) -> Grades:
    """In `draft`, the people are called `judge.SPEAKER` and `LISTENER`."""
    ids, traits = pieces_for_draft(draft, said)
    _, states = run_on_base("judge_first", ids, traits=traits)
    (grades,) = shipped_graph("judge_rest").run(["grades"], {"states": states})
    return Grades(*grades[0].tolist())


def proofread_as_spoken(said: str) -> Grades:
    """The clause itself, for when no wording of it is sound."""
    said = " ".join(said.split())
    return proofread(f'{SPEAKER}: "{said}"', said)


def pieces_for_draft(draft: str, said: str) -> tuple[list[int], list[int]]:
    first, second = [OPENING, *pieces_in(said), BREAK], [*pieces_in(draft[:1].upper() + draft[1:]), BREAK]
    return first + second, [_SAID] * len(first) + [_DRAFT] * len(second)
