"""The built-in judge: a small encoder that reads an earlier memory beside a later statement and its words."""

import re
from collections.abc import Sequence

from quoth.models.graphs import on_threads, run_on_base, shipped_graph
from quoth.models.note_taker.passages import Voice, passages_of
from quoth.models.note_taker.reading import IS_CHANGE, Reading
from quoth.models.note_taker.words import words_of
from quoth.models.pieces import BREAK, OPENING, pieces_of
from quoth.records.judging import VERDICTS, Pair, Saying, Verdict

SPEAKER = "User"  # what the later speaker is called, so that no verdict turns on a name
MOST_PIECES = 48  # of each of the three texts

# Retiring a true fact, or hiding a new one inside an old one, costs more than keeping both.
RETIRING = 0.85
RETIRING_IF_TOLD_AS_A_CHANGE = 0.5  # the two models err in different places, so together they need less
RETIRING_IF_HINTED = 0.2
SAME = 0.8
# Most pairs plainly have nothing to do with each other, which the first layers can tell.
WORTH_A_CLOSER_LOOK = 0.1


class LocalJudge:
    def judge(self, pairs: Sequence[Pair]) -> list[Verdict]:
        return on_threads(_verdict_on, pairs)


def _verdict_on(pair: Pair) -> Verdict:
    chances = chances_for(pair)
    if _retires(pair, chances["replaces"] + chances["ends"]):
        return "replaces" if chances["replaces"] >= chances["ends"] else "ends"
    if chances["same"] >= SAME:
        return "same"
    return "detail" if chances["same"] + chances["detail"] >= SAME else "both"


def _retires(pair: Pair, chance: float) -> bool:
    if chance >= (RETIRING_IF_HINTED if pair.hinted else RETIRING):
        return True
    return chance >= RETIRING_IF_TOLD_AS_A_CHANGE and _tells_of_change(pair.later)


def _tells_of_change(said: Saying) -> bool:
    """By the note taker, which reads the words without the earlier memory."""
    passage = next(passages_of(Voice(said.speaker, "user", said.quote), (), meeting=False), None)
    return passage is not None and Reading(passage).whole().changes >= IS_CHANGE


def chances_for(pair: Pair) -> dict[Verdict, float]:
    name = re.compile(rf"(?<!\w){re.escape(pair.later.speaker)}(?!\w)")
    ids, traits = pieces_for(
        name.sub(SPEAKER, pair.earlier.content), name.sub(SPEAKER, pair.later.content), pair.later.quote
    )
    chances, states = run_on_base("judge_first", ids, traits=traits)
    if 1 - chances[0, VERDICTS.index("both")] >= WORTH_A_CLOSER_LOOK:
        (chances,) = shipped_graph("judge_rest").run(["chances"], {"states": states})
    return dict(zip(VERDICTS, chances[0].tolist(), strict=True))


def pieces_for(earlier: str, later: str, said: str) -> tuple[list[int], list[int]]:
    """The model's input, and for each piece the number of the text that it belongs to."""
    ids, traits = [OPENING], [0]
    for number, text in enumerate((earlier, later, said)):
        pieces = pieces_in(text)
        ids += [*pieces, BREAK]
        traits += [number] * (len(pieces) + 1)
    return ids, traits


def pieces_in(text: str) -> list[int]:
    words = words_of(text[: 10 * MOST_PIECES])
    return [piece for word in words for piece in pieces_of(word.text, word.spaced)][:MOST_PIECES]
