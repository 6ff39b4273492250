"""From what an extractor kept to figures."""

from collections import Counter
from statistics import fmean

from quoth.errors import ExtractionError
from quoth.evaluation.gold import Case, Expected
from quoth.evaluation.matching import match
from quoth.evaluation.report import LabelScore, Report
from quoth.language.words import split
from quoth.records import LABELS
from quoth.records.extraction import Claim, Verified

COUNTS = ("conversations", "failed", "expected", "kept", "matched", "offered", "invented", "junk")


class Tally:
    def __init__(self) -> None:
        self._n: Counter[str] = Counter()
        self._failures: Counter[str] = Counter()

    def add(self, case: Case, result: Verified | ExtractionError) -> None:
        """A conversation on which the extractor failed is never credited as rightly empty."""
        passed = result if isinstance(result, Verified) else Verified()
        if failed := passed is not result:
            self._failures[str(result)] += 1
        self._n.update(
            conversations=1,
            failed=failed,
            invented=passed.dropped,
            offered=passed.dropped + len(passed.findings) + len(passed.entities) + len(passed.words),
        )
        if case.is_empty:
            self._n.update(empty=1, left_empty=not (failed or passed.findings), junk=len(passed.findings))
        speakers = set(split(" ".join(turn.name or turn.role for turn in case.turns)))
        for index, turn in enumerate(case.turns):
            claims = [finding.claim for finding in passed.findings if finding.span.turn_index == index]
            self._add_turn(turn.memories, claims, speakers)

    def report(self, extractor: str, hashes: dict[str, str]) -> Report:
        labels: dict[str, LabelScore] = {
            label: LabelScore(
                precision=self._share(f"matched {label}", f"kept {label}"),
                recall=self._share(f"matched {label}", f"expected {label}"),
                expected=self._n[f"expected {label}"],
            )
            for label in LABELS
            if self._n[f"expected {label}"]
        }
        invented = self._share("invented", "offered")
        figures = {
            "precision": self._share("matched", "kept"),
            "recall": self._share("matched", "expected"),
            "macro_precision": _mean([score.precision for score in labels.values()]),
            "macro_recall": _mean([score.recall for score in labels.values()]),
            "label_accuracy": self._share("well labelled", "matched"),
            "temporal_accuracy": self._share("well timed", "timed"),
            "left_empty": self._share("left_empty", "empty"),
            "grounded": None if invented is None else round(1 - invented, 4),
        }
        counts = {name: int(self._n[name]) for name in COUNTS}
        return Report(
            extractor=extractor,
            figures=figures,
            labels=labels,
            counts=counts,
            failures=dict(self._failures),
            hashes=hashes,
        )

    def _add_turn(self, gold: list[Expected], claims: list[Claim], speakers: set[str]) -> None:
        pairs = match([expected.content for expected in gold], [claim.content for claim in claims], speakers)
        self._n.update(expected=len(gold), kept=len(claims), matched=len(pairs))
        self._n.update(f"expected {label}" for expected in gold for label in set(expected.labels))
        self._n.update(f"kept {label}" for claim in claims for label in claim.labels)
        for g, k in pairs.items():
            shared = set(gold[g].labels) & set(claims[k].labels)
            self._n.update(f"matched {label}" for label in shared)
            self._n["well labelled"] += bool(shared)
            if (is_right := _is_well_timed(gold[g], claims[k])) is not None:
                self._n["timed"] += 1
                self._n["well timed"] += is_right

    def _share(self, part: str, whole: str) -> float | None:
        return round(self._n[part] / self._n[whole], 4) if self._n[whole] else None


def _is_well_timed(expected: Expected, claim: Claim) -> bool | None:
    """None where neither side has a time to judge."""
    checks = []
    if expected.date != "any" and (expected.date or claim.occurred_at):
        checks.append(expected.date == (claim.occurred_at and claim.occurred_at.date()))
    if expected.until:
        checks.append(expected.until == (claim.valid_until and claim.valid_until.date()))
    return all(checks) if checks else None


def _mean(shares: list[float | None]) -> float | None:
    """A label that was never given counts as 0."""
    return round(fmean(share or 0 for share in shares), 4) if shares else None
