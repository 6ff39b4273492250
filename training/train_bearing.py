"""Train the head that tells what bears on a prompt, and write its weights into the package.

    python training/train_bearing.py [--vectors FILE] [--out FILE]

The default encoder stays frozen. The head moves a prompt's vector towards the vectors of what bears on it, so stored
vectors serve as they are. It takes about two minutes on one core, half of it encoding.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from request_rows import Rows, Topic, training_rows
from torch import Tensor, nn
from torch.nn import functional

from quoth.models.bearing import KINDS, WEIGHTS_FILE
from quoth.models.encoder import onnx_encoder

HIDDEN, DROPOUT, NOISE = 768, 0.3, 0.02
STEPS, BATCH, RATE, DECAY = 800, 192, 3e-3, 0.05
BORROWED_IN_A_STEP = 700
SPACE = 120  # the odds are those in a space with so many other turns
SAME_TOPIC, SAME_AREA = 0.6, 0.25  # how far a fact of a request's topic bears on it; the weight of one that is close by
ALIKE = 0.45  # an unlabelled pair with such a cosine may well be related, and is left out
NEIGHBOUR = 0.33  # borrowed text belongs to the areas of the written facts that are this close
STAY = 0.3  # the pull towards the encoder's own vector
SHARPNESS = 16.0  # log odds for one unit of cosine
MIDDLE = 0.3  # the cosine that stands for even odds before training


class Head(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.hidden = nn.Linear(width, HIDDEN)
        self.out = nn.Linear(HIDDEN, width + 1 + len(KINDS))
        nn.init.normal_(self.hidden.weight, std=1.0)
        nn.init.zeros_(self.out.weight)
        nn.init.zeros_(self.out.bias)

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The move, the offset and the logits of the kinds."""
        hidden = functional.dropout(self.hidden(vectors).relu(), DROPOUT, self.training)
        return (self.out(hidden) * self.scale()).split([vectors.shape[1], 1, len(KINDS)], dim=1)

    def scale(self) -> Tensor:
        """Moves are small beside logits, and this lets one learning rate serve both."""
        return torch.tensor([0.02] * (self.out.out_features - len(KINDS)) + [0.3] * len(KINDS))

    def save(self, path: Path) -> None:
        out_bias = self.out.bias * self.scale()
        out_bias[-len(KINDS) - 1] -= MIDDLE
        arrays = {
            "hidden": self.hidden.weight,
            "hidden_bias": self.hidden.bias,
            "out": self.out.weight * self.scale()[:, None],
            "out_bias": out_bias,
        }
        np.savez(path, **{name: values.detach().numpy().astype(np.float16) for name, values in arrays.items()})


def encoded(texts: list[str], cache: Path | None) -> Tensor:
    known = {}
    if cache and cache.exists():
        with np.load(cache) as kept:
            known = dict(zip(kept["texts"].tolist(), kept["vectors"], strict=True))
    if new := [text for text in dict.fromkeys(texts) if text not in known]:
        known |= zip(new, onnx_encoder().encode(new), strict=True)
        if cache:
            np.savez(cache, texts=list(known), vectors=list(known.values()))
    return torch.tensor(np.array([known[text] for text in texts]))


def areas_of(topics: list[Topic | None], names: list[str]) -> Tensor:
    return torch.tensor([[bool(topic and name in topic.areas) for name in names] for topic in topics]).float()


def labels(rows: Rows, prompts: Tensor, said: Tensor) -> tuple[Tensor, Tensor]:
    """For each prompt and each thing said: how far it bears on the prompt, and its weight as a counter-example."""

    def of_prompts(test) -> Tensor:
        return torch.tensor([bool(test(prompt)) for prompt in rows.prompts])[:, None]

    written = torch.tensor([one.topic is not None for one in rows.said])
    passing = torch.tensor([one.passing for one in rows.said])
    names = sorted({area for one in rows.said if one.topic for area in one.topic.areas})
    said_areas = areas_of([one.topic for one in rows.said], names)
    prompt_areas = areas_of([prompt.topic for prompt in rows.prompts], names)
    facts, fact_areas = said[written & ~passing], said_areas[written & ~passing]
    for vectors, areas in ((said, said_areas), (prompts, prompt_areas)):
        borrowed = ~areas.any(dim=1)
        nearest = (vectors[borrowed] @ facts.T).topk(4)
        areas[borrowed] = (fact_areas[nearest.indices] * (nearest.values > NEIGHBOUR)[..., None]).amax(dim=1)
    close_by = prompt_areas @ said_areas.T > 0

    question, request = of_prompts(lambda p: p.kind == "question"), of_prompts(lambda p: p.kind == "request")
    coding = of_prompts(lambda p: p.topic and "code" in p.topic.areas)
    listed = torch.zeros(len(said), dtype=torch.bool)
    listed[[at for p in rows.prompts if p.kind == "question" and len(p.answers) > 1 for at in p.answers]] = True
    against = torch.where(close_by, 0.0, 1.0)
    against[close_by & request & (written | coding)] = SAME_AREA
    against[close_by & question & listed] = 1.0
    against[prompts @ said.T > ALIKE] = 0.0
    against[request & passing] = 1.0
    against[question & passing & written] = 1.0
    against[of_prompts(lambda p: p.alone)[:, 0]] = 1.0
    # A question with no written answer teaches only its kind.
    against[of_prompts(lambda p: p.kind == "question" and not p.answers)[:, 0]] = 0.0

    bearing_on: dict[str, list[int]] = {}
    for at, one in enumerate(rows.said):
        for name in [one.topic.name, *one.topic.also] if one.topic and not one.passing else []:
            bearing_on.setdefault(name, []).append(at)
    bears = torch.zeros_like(against)
    for row, prompt in enumerate(rows.prompts):
        if prompt.answers and prompt.topic and prompt.topic.name != "events":
            bears[row, bearing_on[prompt.topic.name]] = SAME_TOPIC
        against[row, prompt.unsure] = 0.0
        bears[row, prompt.answers] = 1.0
    return bears, against * (bears == 0)


def loss_of(logits: Tensor, bears: Tensor, against: Tensor) -> Tensor:
    """What was written for a prompt must lead, its topic must follow, and the odds must hold in absolute terms."""
    own, topical = (bears == 1).float(), ((bears > 0) & (bears < 1)).float()
    own, topical = (marks / marks.sum(dim=1, keepdim=True).clamp(min=1) for marks in (own, topical))
    wanted = own + SAME_TOPIC * topical
    others = against * SPACE / logits.shape[1]
    rivals = (logits.exp() * others).sum(dim=1, keepdim=True).add(1e-6).log()
    order = (functional.softplus(rivals - logits) * wanted).sum(dim=1)
    odds = (functional.softplus(-logits) * wanted + functional.softplus(logits) * others).sum(dim=1)
    return (order + odds).mean()


def train(rows: Rows, prompts: Tensor, said: Tensor) -> Head:
    torch.manual_seed(0)
    bears, against = labels(rows, prompts, said)
    kinds = torch.tensor([KINDS.index(prompt.kind) for prompt in rows.prompts])
    written = torch.tensor([one.topic is not None for one in rows.said])
    # Prompts that were written for this task come up more often than borrowed ones.
    chances = torch.tensor(
        [1.0 if p.topic and (p.answers or p.topic.name != "programming") else 0.4 for p in rows.prompts]
    )
    # So do questions with several answers, of which there are few.
    chances *= torch.tensor([2.0 if p.kind == "question" and len(p.answers) > 1 else 1.0 for p in rows.prompts])
    head = Head(said.shape[1])
    optimiser = torch.optim.AdamW(head.parameters(), RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=STEPS, pct_start=0.1)
    for step in range(1, STEPS + 1):
        batch = torch.multinomial(chances, BATCH)
        drawn = torch.rand(len(said)) < torch.where(written, 0.4, BORROWED_IN_A_STEP / (~written).sum())
        bearing = bears[batch]
        columns = (drawn | (bearing == 1).any(dim=0)).nonzero()[:, 0]
        asked, held = _jittered(prompts[batch]), _jittered(said[columns])
        move, offset, kind = head(asked)
        logits = SHARPNESS * ((asked + move) @ held.T + offset - MIDDLE)
        loss = loss_of(logits, bearing[:, columns], against[batch][:, columns])
        loss += functional.cross_entropy(kind, kinds[batch]) + STAY * move.square().sum(dim=1).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % 100 == 0:
            print(f"step {step}: loss {loss.item():.3f}", flush=True)
    return head.eval()


def _jittered(vectors: Tensor) -> Tensor:
    return vectors + NOISE * torch.randn_like(vectors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--vectors", type=Path, help="an .npz file that keeps the encoded text between runs")
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    args = parser.parse_args()
    rows = training_rows()
    print(f"{len(rows.prompts)} prompts, {len(rows.said)} things said", flush=True)
    vectors = encoded([one.text for one in (*rows.prompts, *rows.said)], args.vectors)
    train(rows, *vectors.split([len(rows.prompts), len(rows.said)])).save(args.out)


if __name__ == "__main__":
    main()
