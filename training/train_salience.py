"""Train the network that tells which lines of a long meeting belong in its minutes, and write it into the package.

It learns from the lines that the AMI corpus's annotators (CC BY 4.0) linked to their minutes.
"""

import argparse
import random
from pathlib import Path

import numpy as np
import torch
from public import meetings
from torch import Tensor, nn
from torch.nn import functional

from quoth.models.note_taker.passages import Voice
from quoth.models.pieces import WEIGHTS
from quoth.models.salience import PARTS, WORDS_WIDTH, lines_of

# The abstract's lines, and the lines near a decision, only help to learn the first two.
TAUGHT = {"actions": 1.0, "decisions": 1.0, "abstract": 1.0, "near": 0.5}
NEAR = 3  # lines
NETWORKS, WIDTH, EPOCHS = 6, 48, 11


class Network(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.words = nn.Sequential(nn.Dropout(0.3), nn.Linear(WORDS_WIDTH, WIDTH))
        self.circumstances = nn.Linear(inputs - WORDS_WIDTH, WIDTH)
        self.around = nn.ModuleList(nn.Conv1d(WIDTH, WIDTH, 5, padding=2 * gap, dilation=gap) for gap in (1, 4))
        self.dropout = nn.Dropout(0.2)
        self.scores = nn.Linear(WIDTH, len(TAUGHT))
        nn.init.constant_(self.scores.bias, -4)

    def forward(self, lines: Tensor) -> Tensor:
        states = self.words(lines[..., :WORDS_WIDTH]) / 3 + 2 * self.circumstances(lines[..., WORDS_WIDTH:])
        for around in self.around:
            states = states + around(self.dropout(functional.gelu(states)).transpose(1, 2)).transpose(1, 2)
        return self.scores(self.dropout(functional.gelu(states)))


class Ensemble(nn.Module):
    """The mean of a few networks, since the minutes cite so few lines that each one is noisy."""

    def __init__(self, lines: Tensor) -> None:
        super().__init__()
        spoken = lines[lines[:, :WORDS_WIDTH].any(1)]
        self.register_buffer("mean", spoken.mean(0))
        self.register_buffer("spread", spoken.std(0))
        self.networks = nn.ModuleList(Network(lines.shape[1]) for _ in range(NETWORKS))

    def scaled(self, lines: Tensor) -> Tensor:
        scaled = (lines - self.mean) / self.spread
        has_words = lines[..., :WORDS_WIDTH].abs().amax(-1, keepdim=True) > 0
        return torch.cat([scaled[..., :WORDS_WIDTH] * has_words, scaled[..., WORDS_WIDTH:] / 2], -1)

    def forward(self, lines: Tensor) -> Tensor:
        return sum(network(self.scaled(lines)) for network in self.networks) / NETWORKS


def cited(meeting: dict) -> Tensor:
    linked = [{line for item in meeting.get(part, []) for line in item["evidence"]} for part in (*PARTS, "abstract")]
    parts = torch.tensor([[line["id"] in lines for line in meeting["utterances"]] for lines in linked]).float()
    near = functional.max_pool1d(parts[None, PARTS.index("decisions")], 2 * NEAR + 1, stride=1, padding=NEAR)
    return torch.cat([parts, near]).T[None]


def train(network: Network, examples: list[tuple[Tensor, Tensor]]) -> None:
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.5)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 3e-3, total_steps=EPOCHS * len(examples), pct_start=0.1)
    weights = torch.tensor(list(TAUGHT.values()))
    for _ in range(EPOCHS):
        for lines, wanted in random.sample(examples, len(examples)):
            functional.binary_cross_entropy_with_logits(network(lines), wanted, weights, reduction="sum").backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()


def average_precision(scores: Tensor, wanted: Tensor) -> float:
    hits = wanted[scores.argsort(descending=True)]
    return float((hits * hits.cumsum(0) / torch.arange(1, len(hits) + 1)).sum() / hits.sum())


def read_lines(corpus: dict[str, dict], kept: Path | None) -> dict[str, np.ndarray]:
    if kept and kept.exists():
        return dict(np.load(kept))
    lines = {
        name: lines_of([Voice(line["speaker"], "user", line["text"]) for line in meeting["utterances"]])
        for name, meeting in corpus.items()
    }
    if kept:
        np.savez(kept, **lines)
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder with the public corpora")
    parser.add_argument("--vectors", type=Path, help="an .npz file that keeps the encoded lines for the next run")
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    corpus = meetings(options.data)
    lines = read_lines(corpus, options.vectors)
    ensemble = Ensemble(torch.from_numpy(np.vstack(list(lines.values()))))
    examples = {name: (ensemble.scaled(torch.from_numpy(lines[name])[None]), cited(corpus[name])) for name in corpus}

    # Each network leaves out other teams, and is scored on them. A team's meetings differ only in their last letter.
    teams = sorted({name[:-1] for name in corpus})
    unseen = {}
    for number, network in enumerate(ensemble.networks):
        left_out = [name for name in corpus if name[:-1] in teams[number::NETWORKS]]
        train(network, [examples[name] for name in corpus if name not in left_out])
        network.eval().requires_grad_(False)
        unseen |= {name: network(examples[name][0])[0] for name in left_out}

    scores = torch.cat([unseen[name] for name in corpus])
    wanted = torch.cat([examples[name][1][0] for name in corpus])
    for column, part in enumerate(PARTS):
        print(f"{part}: average precision {average_precision(scores[:, column], wanted[:, column]):.3f}")
    names = {"input_names": ["lines"], "output_names": ["scores"], "dynamic_axes": {"lines": {1: "count"}}}
    sample = (torch.zeros(1, 10, len(ensemble.mean)),)
    torch.onnx.export(ensemble, sample, WEIGHTS / "salience.onnx", dynamo=False, opset_version=17, **names)


if __name__ == "__main__":
    main()
