"""An evaluation's result, which once saved is the baseline for the next."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, Field, ValidationError

from quoth.errors import InputError
from quoth.evaluation.gold import read_text, write_text

MAX_DROP = 0.03


class LabelScore(BaseModel):
    precision: float | None
    recall: float | None
    expected: int


class Report(BaseModel):
    """Figures run from 0 to 1 and higher is better. One is None if there was nothing to measure it on."""

    extractor: str
    figures: dict[str, float | None] = Field(min_length=1)
    labels: dict[str, LabelScore]
    counts: dict[str, int]
    failures: dict[str, int] = {}
    hashes: dict[str, str]

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(read_text(path))
        except ValidationError:
            raise InputError(f"{path} is not a saved report") from None

    def save(self, path: Path) -> None:
        write_text(path, self.model_dump_json(indent=2))

    def regressions(self, baseline: "Report") -> list[str]:
        """Why this report fails the gate, if it does."""
        # A new prompt or a new recording is what the gate is there to judge; a new gold set cannot be compared.
        if self.hashes.get("gold") != baseline.hashes.get("gold"):
            return ["the baseline was measured on another gold set"]
        reasons = []
        for name, before in baseline.figures.items():
            now = self.figures.get(name)
            if before is not None and now is None:
                reasons.append(f"{name} is missing")
            elif before is not None and now is not None and round(before - now, 6) > MAX_DROP:
                reasons.append(f"{name} fell from {before:.3f} to {now:.3f}")
        return reasons
