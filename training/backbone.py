"""The encoder that both models start from: DeBERTa-v3-xsmall, tuned on NLI, cut down to ship in a package.

It is written out here, not imported, for three cuts: a smaller vocabulary, fewer layers, and fewer distances.
"""

import json
from functools import cache
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

BASE = "cross-encoder/nli-deberta-v3-xsmall"
WIDTH, HEADS = 384, 6
FROZEN = 2
COMMON_PIECES = 32_000
REACH = 47  # pieces that are further apart count as this far
_CENTRE = 256  # the row for a distance of zero in the base model's table

_LAYER_PARTS = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "norm": "output.LayerNorm",
}


@cache
def _base_tokenizer() -> dict:
    return json.loads(Path(hf_hub_download(BASE, "tokenizer.json")).read_text())


def kept_pieces() -> list[int]:
    """The commonest pieces, and what it takes to spell any word in the Latin alphabet."""
    pieces = [piece.removeprefix("▁") for piece, _ in _base_tokenizer()["model"]["vocab"]]
    return [n for n, piece in enumerate(pieces) if n < COMMON_PIECES or (len(piece) == 1 and piece < "\u0250")]


def write_tokenizer(path: Path) -> None:
    vocabulary = _base_tokenizer()["model"]["vocab"]
    kept = [[vocabulary[n][0], round(vocabulary[n][1], 3)] for n in kept_pieces()]
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never", "split": True},
        "model": {"type": "Unigram", "unk_id": 3, "vocab": kept},
    }
    path.write_text(json.dumps(tokenizer, ensure_ascii=False, separators=(",", ":")))


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mix_norm, self.norm = nn.LayerNorm(WIDTH, 1e-7), nn.LayerNorm(WIDTH, 1e-7)

    def forward(self, states: Tensor, distances: Tensor, apart: Tensor, padding: Tensor | None) -> Tensor:
        scale = (3 * WIDTH / HEADS) ** -0.5
        query, key, value = (_by_head(part(states)) for part in (self.query, self.key, self.value))
        to_distance = query @ _by_head(self.key(distances)).transpose(2, 3)
        from_distance = key @ _by_head(self.query(distances)).transpose(2, 3)
        scores = query @ key.transpose(2, 3) + to_distance.gather(3, apart)
        scores = (scores + from_distance.transpose(2, 3).gather(2, apart)) * scale
        if padding is not None:
            scores = scores + padding
        heard = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
        states = self.mix_norm(states + self.mix(heard))
        return self.norm(states + self.narrow(functional.gelu(self.widen(states))))


def _by_head(states: Tensor) -> Tensor:
    return states.reshape(states.shape[0], -1, HEADS, WIDTH // HEADS).transpose(1, 2)


class Backbone(nn.Module):
    """`traits` is how many kinds of piece the model is told apart, such as context and turn."""

    def __init__(self, layers: int, traits: int) -> None:
        super().__init__()
        base = {name.removeprefix("deberta."): weight.float() for name, weight in base_weights().items()}
        pieces = base["embeddings.word_embeddings.weight"][kept_pieces()]
        pieces = _normed(pieces, base, "embeddings")
        # The pieces are never trained, so they are rounded to one byte here, just as they will ship.
        steps = pieces.abs().amax(1, keepdim=True) / 127
        self.register_buffer("pieces", (pieces / steps).round().to(torch.int8), persistent=False)
        self.register_buffer("steps", steps, persistent=False)
        distances = _normed(base["encoder.rel_embeddings.weight"], base, "encoder")
        self.register_buffer("distances", distances[None, _CENTRE - REACH : _CENTRE + REACH + 1], persistent=False)
        self.traits = nn.Embedding.from_pretrained(torch.zeros(traits, WIDTH), freeze=False)
        self.layers = nn.ModuleList(Layer() for _ in range(layers))
        self.layers.load_state_dict(
            {
                f"{n}.{ours}.{part}": base[f"encoder.layer.{n}.{theirs}.{part}"]
                for n in range(layers)
                for ours, theirs in _LAYER_PARTS.items()
                for part in ("weight", "bias")
            }
        )

    @torch.no_grad()
    def base(self, ids: Tensor) -> Tensor:
        """The pieces and the lowest layers are never trained, so the two models ship one copy of them."""
        return self(self.pieces[ids].float() * self.steps[ids], ids, slice(FROZEN))

    def forward(self, states: Tensor, ids: Tensor | None, layers: slice = slice(FROZEN, None)) -> Tensor:
        """`ids` tell where the padding is. The shipped graphs read one text at a time, and so have none."""
        places = torch.arange(states.shape[1])
        apart = (places[:, None] - places).clamp(-REACH, REACH) + REACH
        apart = apart.expand(states.shape[0], HEADS, -1, -1)
        padding = None if torch.onnx.is_in_onnx_export() else (ids == 0)[:, None, None].bfloat16() * -1e4
        for layer in self.layers[layers]:
            states = layer(states, self.distances, apart, padding)
        return states


def base_weights() -> dict[str, Tensor]:
    return load_file(hf_hub_download(BASE, "model.safetensors"))


def _normed(rows: Tensor, base: dict[str, Tensor], part: str) -> Tensor:
    return functional.layer_norm(rows, (WIDTH,), base[f"{part}.LayerNorm.weight"], base[f"{part}.LayerNorm.bias"], 1e-7)
