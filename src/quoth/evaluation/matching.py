"""Which kept memories say what the gold ones say."""

from collections.abc import Sequence, Set

from quoth.language import negation, numbers, words
from quoth.verify import names

MIN_FOCUS = 0.2  # a copy of a whole long turn is no match for one fact in it


def similarity(gold: str, kept: str, speakers: Set[str]) -> float:
    """0 unless `kept` has every name and number of `gold`, most of its other words, and the same polarity."""
    gold_words, kept_words = words.split(gold), words.split(kept)
    unscored = words.stems(list(speakers))
    wanted, given = words.stems(gold_words) - unscored, words.stems(kept_words) - unscored
    wanted = wanted - words.FRAMING or wanted
    shared = len(wanted & given)
    if 2 * shared <= len(wanted) or shared < MIN_FOCUS * len(given):
        return 0.0
    known = {*speakers, *kept_words}
    if not all(names.is_variant(name, gold, known) for name in names.strangers(gold, known)):
        return 0.0
    if not all(ways & numbers.stated(kept) for ways in numbers.claimed(gold)):
        return 0.0
    if negation.opposes(gold, kept):
        return 0.0
    return shared / len(wanted | given)


def match(gold: Sequence[str], kept: Sequence[str], speakers: Set[str]) -> dict[int, int]:
    """Pairs of indexes, gold to kept, one to one, the most alike first."""
    scored = [(similarity(one, other, speakers), g, k) for g, one in enumerate(gold) for k, other in enumerate(kept)]
    pairs: dict[int, int] = {}
    for score, g, k in sorted(scored, key=lambda entry: -entry[0]):
        if score and g not in pairs and k not in pairs.values():
            pairs[g] = k
    return pairs
