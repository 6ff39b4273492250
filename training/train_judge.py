"""Train the judge, and the proofreader that shares its encoder."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import draft_rows
import loop
import torch
from backbone import FROZEN, WIDTH, Backbone, base_weights
from note_rows import TEXT, first_names
from pair_rows import Example, named, read
from torch import Tensor, nn
from torch.nn import functional

from quoth.models.judge import SPEAKER, pieces_for
from quoth.models.proofreader import Grades, pieces_for_draft
from quoth.records.judging import VERDICTS

LAYERS, FIRST_LOOK = 12, 5
NONE = -1  # a row has a verdict or a grade, and this for the other
BOTH_SHARE = 0.5  # of the pairs in which both stand, the share that one epoch sees
_FROM_NLI = {"both": 2, "same": 1, "detail": 2, "replaces": 0, "ends": 0}  # contradiction, entailment, neutral


class JudgeNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(LAYERS, traits=3)
        self.early = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, len(VERDICTS)))
        self.pool, self.verdict = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, len(VERDICTS))
        self.grade = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, len(Grades._fields)))
        base, rows = base_weights(), [_FROM_NLI[verdict] for verdict in VERDICTS]
        self.pool.load_state_dict({part: base[f"pooler.dense.{part}"] for part in ("weight", "bias")})
        self.verdict.load_state_dict({part: base[f"classifier.{part}"][rows] / 2 for part in ("weight", "bias")})

    def first_look(self, base: Tensor, traits: Tensor, ids: Tensor | None) -> tuple[Tensor, Tensor]:
        states = self.backbone(base + self.backbone.traits(traits), ids, slice(FROZEN, FIRST_LOOK))
        parts = [(traits == part).float()[..., None] for part in (0, 1)]
        return self.early(torch.cat([(states * part).sum(1) / part.sum(1).clamp(min=1) for part in parts], -1)), states

    def closer_look(self, states: Tensor, ids: Tensor | None) -> tuple[Tensor, Tensor]:
        """Scores for the judge's verdicts, and for the proofreader's grades."""
        states = self.backbone(states, ids, slice(FIRST_LOOK, None))
        real = torch.ones_like(states[..., :1]) if ids is None else (ids != 0).float()[..., None]
        opening, mean = states[:, 0], (states * real).sum(1) / real.sum(1)
        return self.verdict(functional.gelu(self.pool(opening))), self.grade(torch.cat([opening, mean], -1))

    def loss(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        early, states = self.first_look(self.backbone.base(batch["ids"]), batch["traits"], batch["ids"])
        late, grades = self.closer_look(states, batch["ids"])
        loss = partial(functional.cross_entropy, reduction="sum", ignore_index=NONE)
        return {
            "early": 0.3 * loss(early.float(), batch["verdict"]),
            "late": loss(late.float(), batch["verdict"], label_smoothing=0.02),
            "grade": loss(grades.float(), batch["grade"]),
        }


@dataclass
class Row:
    ids: list[int]
    traits: list[int]
    verdict: int = NONE
    grade: int = NONE

    def __len__(self) -> int:
        return len(self.ids)


def rows_of(examples: Sequence[Example], names: Sequence[str], chance: random.Random) -> Iterator[Row]:
    for earlier, later, said, verdict in examples:
        if verdict == "both" and chance.random() > BOTH_SHARE:
            continue
        first = second = SPEAKER
        draw = chance.random()
        if draw < 0.08:  # a finished memory, as `remember` is given
            first = second = chance.choice(names)
            said = named(later, second)
        elif draw < 0.12 and earlier.startswith("@") and later.startswith("@") and " will " not in earlier:
            first, verdict = chance.choice(names), "both"  # the same words, of somebody else
        yield Row(*pieces_for(named(earlier, first), named(later, second), said), VERDICTS.index(verdict))


def batch_of(rows: Sequence[Row]) -> dict[str, list]:
    length = loop.rounded(max(map(len, rows)))
    return {
        "ids": [row.ids + [0] * (length - len(row)) for row in rows],
        "traits": [row.traits + [2] * (length - len(row)) for row in rows],
        "verdict": [row.verdict for row in rows],
        "grade": [row.grade for row in rows],
    }


def main() -> None:
    parser = loop.arguments(__doc__, epochs=5, rate=8e-5)
    parser.add_argument("--data", type=Path, required=True, help="the folder with the public corpora")
    options = parser.parse_args()
    drafts = [draft for path in sorted(TEXT.glob("drafts/*.tsv")) for draft in draft_rows.read(path, options.data)]
    graded = [Row(*pieces_for_draft(memory, said), grade=grade) for memory, said, grade in drafts]
    examples = [example for path in sorted(TEXT.glob("pairs/*.txt")) for example in read(path)]
    names = first_names()
    torch.manual_seed(0)
    loop.train(JudgeNetwork(), lambda chance: [*rows_of(examples, names, chance), *graded], batch_of, options)


if __name__ == "__main__":
    main()
