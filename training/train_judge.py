"""Train the judge."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import loop
import torch
from backbone import FROZEN, WIDTH, Backbone, base_weights
from note_rows import TEXT, first_names
from pair_rows import Example, named, read
from torch import Tensor, nn
from torch.nn import functional

from quoth.models.judge import SPEAKER, pieces_for
from quoth.records.judging import VERDICTS

LAYERS, FIRST_LOOK = 12, 5
BOTH_SHARE = 0.5  # of the pairs in which both stand, the share that one epoch sees
_FROM_NLI = {"both": 2, "same": 1, "detail": 2, "replaces": 0, "ends": 0}  # contradiction, entailment, neutral


class JudgeNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(LAYERS, traits=3)
        self.early = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, len(VERDICTS)))
        self.pool, self.verdict = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, len(VERDICTS))
        base, rows = base_weights(), [_FROM_NLI[verdict] for verdict in VERDICTS]
        self.pool.load_state_dict({part: base[f"pooler.dense.{part}"] for part in ("weight", "bias")})
        self.verdict.load_state_dict({part: base[f"classifier.{part}"][rows] / 2 for part in ("weight", "bias")})

    def first_look(self, base: Tensor, traits: Tensor, ids: Tensor | None) -> tuple[Tensor, Tensor]:
        states = self.backbone(base + self.backbone.traits(traits), ids, slice(FROZEN, FIRST_LOOK))
        parts = [(traits == part).float()[..., None] for part in (0, 1)]
        return self.early(torch.cat([(states * part).sum(1) / part.sum(1) for part in parts], -1)), states

    def closer_look(self, states: Tensor, ids: Tensor | None) -> Tensor:
        opening = self.backbone(states, ids, slice(FIRST_LOOK, None))[:, 0]
        return self.verdict(functional.gelu(self.pool(opening)))

    def loss(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        early, states = self.first_look(self.backbone.base(batch["ids"]), batch["traits"], batch["ids"])
        late = self.closer_look(states, batch["ids"])
        return {
            "early": 0.3 * functional.cross_entropy(early.float(), batch["verdict"], reduction="sum"),
            "late": functional.cross_entropy(late.float(), batch["verdict"], reduction="sum", label_smoothing=0.02),
        }


@dataclass
class Row:
    ids: list[int]
    traits: list[int]
    verdict: int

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
    }


def main() -> None:
    options = loop.arguments(__doc__, epochs=3, rate=8e-5).parse_args()
    examples = [example for path in sorted(TEXT.glob("pairs/*.txt")) for example in read(path)]
    names = first_names()
    torch.manual_seed(0)
    loop.train(JudgeNetwork(), lambda chance: list(rows_of(examples, names, chance)), batch_of, options)


if __name__ == "__main__":
    main()
