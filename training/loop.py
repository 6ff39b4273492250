"""The training loop that both models share. It saves as it goes, and a second run takes up where the first stopped."""

import argparse
import os
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence, Sized
from pathlib import Path

import torch
from torch import nn

# Room for a matrix kernel of every shape that a batch can have. Building them again would cost a third more time.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "20000")
os.environ.setdefault("LRU_CACHE_CAPACITY", "20000")

HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # without it, bfloat16 is ten times as slow as float32
PIECES_PER_BATCH = 1400
STEPS_BETWEEN_SAVES = 100
WARM_UP = 0.05  # of the whole run
SLOWING = 0.9  # each layer learns this much slower than the one above it


def arguments(description: str, epochs: int, rate: float) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("checkpoint", type=Path, help="where to save; if it exists, training resumes")
    parser.add_argument("--start", type=Path, help="a finished checkpoint to go on from, in place of the base model")
    parser.add_argument("--epochs", type=int, default=epochs)
    parser.add_argument("--rate", type=float, default=rate, help="the top layer's learning rate")
    return parser


def train(
    network: nn.Module,
    rows_for: Callable[[random.Random], list],
    batch_of: Callable[[Sequence], dict[str, list]],
    options: argparse.Namespace,
) -> None:
    """`rows_for` gives one epoch's rows. The network's `loss` takes a batch, and gives its losses by name."""
    groups = _groups(network, options.rate)
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    done = (0, 0)
    if options.checkpoint.exists():
        saved = load(network, options.checkpoint)
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]
    elif options.start:
        load(network, options.start)
    network.train()
    totals, started = Counter(), time.monotonic()
    for epoch in range(done[0], options.epochs):
        chance = random.Random(f"{options.checkpoint.name} {epoch}")
        batches = _batches(rows_for(chance), chance)
        for step, rows in enumerate(batches, 1):
            if (epoch, step) <= done:
                continue
            progress = (epoch + (step - 0.5) / len(batches)) / options.epochs
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            totals.update(_step(network, optimizer, batch_of(rows)), rows=len(rows))
            if step % STEPS_BETWEEN_SAVES == 0 or step == len(batches):
                _save(network, optimizer, (epoch, step), options.checkpoint)
                count = totals.pop("rows")
                losses = " ".join(f"{name} {total / count:.3f}" for name, total in totals.items())
                print(
                    f"{time.monotonic() - started:.0f} s, epoch {epoch + 1}, {step}/{len(batches)}: {losses}",
                    flush=True,
                )
                totals.clear()


def load(network: nn.Module, checkpoint: Path) -> dict:
    saved = torch.load(checkpoint)
    network.load_state_dict(saved["network"])
    network.eval()
    return saved


def rounded(length: int) -> int:
    """Matrix kernels are built anew for each shape, so shapes are kept few."""
    return length + -length % (4 if length < 80 else 16)


def _step(network: nn.Module, optimizer: torch.optim.Optimizer, batch: dict[str, list]) -> dict[str, float]:
    with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
        losses = network.loss({name: torch.tensor(values) for name, values in batch.items()})
    (sum(losses.values()) / 32).backward()
    nn.utils.clip_grad_norm_(network.parameters(), 5.0, foreach=True)
    optimizer.step()
    optimizer.zero_grad()
    return {name: loss.item() for name, loss in losses.items()}


def _groups(network: nn.Module, rate: float) -> list[dict]:
    """The new parts learn ten times as fast as the top layer of the base model."""
    layers = next(module for module in network.modules() if isinstance(module, nn.ModuleList))
    groups = [{"params": list(layer.parameters()), "peak": rate * SLOWING**n} for n, layer in enumerate(layers[::-1])]
    old = set(layers.parameters())
    return [*groups, {"params": [weight for weight in network.parameters() if weight not in old], "peak": 10 * rate}]


def _batches(rows: list[Sized], chance: random.Random) -> list[list]:
    """Rows of about one length go together, so that little is spent on padding."""
    by_length = defaultdict(list)
    for row in chance.sample(rows, len(rows)):
        by_length[rounded(len(row))].append(row)
    batches = []
    for length, alike in by_length.items():
        size = PIECES_PER_BATCH // length
        batches += [alike[start : start + size] for start in range(0, len(alike), size)]
    chance.shuffle(batches)
    return batches


def _save(network: nn.Module, optimizer: torch.optim.Optimizer, done: tuple[int, int], path: Path) -> None:
    partial = path.with_suffix(".partial")
    torch.save({"network": network.state_dict(), "optimizer": optimizer.state_dict(), "done": done}, partial)
    partial.replace(path)
