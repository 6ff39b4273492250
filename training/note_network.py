"""The note taker's network: a reader that marks up a passage, and a pointer that words each statement from it."""

import torch
from backbone import WIDTH, Backbone
from torch import Tensor, nn
from torch.nn import functional

from quoth.models.note_taker import labels
from quoth.models.note_taker.passages import TRAITS

LAYERS = 8
STATE = 256
HIDDEN_SHARE, UNKNOWN = 0.03, 3  # the pieces below `UNKNOWN` are padding and marks
NEAR = 8  # the pointer tells jumps apart up to this many words

# What the reader says of each word. A statement's or a turn's value is the mean over its words.
MARKS = {
    "worth": 1,
    "opens": 1,
    "kind": len(labels.KINDS),
    "durability": len(labels.DURABILITIES),
    "key": len(labels.KEYS),
    "changes": 1,
    "name": len(labels.NAMES),
    "secret": 1,
    "health": 1,
}


class Reader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.backbone = Backbone(LAYERS, len(TRAITS))
        self.dropout = nn.Dropout(0.1)
        self.marks = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, sum(MARKS.values())))
        self.opening, self.closing = nn.Linear(WIDTH, 64), nn.Linear(WIDTH, 64)
        self.length = nn.Embedding.from_pretrained(torch.zeros(48, 1), freeze=False)
        self.states = nn.Sequential(nn.Linear(WIDTH, 2 * STATE), nn.GELU(), nn.Linear(2 * STATE, 2 * STATE))

    def forward(self, base: Tensor, traits: Tensor, places: Tensor, ids: Tensor | None = None) -> tuple[Tensor, ...]:
        """Each of `MARKS`; for each word, where a statement that opens there ends; and what the pointer reads."""
        words = self.dropout(_at(self.backbone(base + self.backbone.traits(traits), ids), places))
        count = torch.arange(places.shape[1])
        length = count - count[:, None]
        ends = self.opening(words) @ self.closing(words).transpose(1, 2) / 8
        ends = ends + 5 * self.length(length.clamp(0, 47))[..., 0] - 1e4 * (length < 0)
        return *self.marks(words).split(list(MARKS.values()), -1), ends, self.states(words)


class Pointer(nn.Module):
    """Chooses a statement's next word from the passage and the linking words. It has no other vocabulary."""

    def __init__(self) -> None:
        super().__init__()
        self.links = nn.Embedding(len(labels.LINKS), STATE)
        self.left = nn.Embedding(NEAR + 1, STATE)
        self.reads = nn.Linear(6 * STATE, STATE)
        self.norm = nn.LayerNorm(STATE)
        self.memory = nn.GRU(STATE, STATE, batch_first=True)
        self.looks = nn.Linear(STATE, STATE)
        self.intent = nn.Sequential(nn.Dropout(0.1), nn.Linear(3 * STATE, 2 * STATE), nn.GELU())
        self.query = nn.Linear(2 * STATE, STATE)
        self.link = nn.Linear(2 * STATE, len(labels.LINKS))
        self.leanings = nn.Linear(2 * STATE, 2 * (2 * NEAR + 1) + 6)
        self.finish = nn.Sequential(
            nn.Linear(3 * STATE, STATE), nn.GELU(), nn.Linear(STATE, len(labels.FORMS) + len(labels.ROLES))
        )

    def forward(self, states: Tensor, position: Tensor, used: Tensor, memory: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Scores of each choice at each step. `position` holds a `Cursor.position` a step; `used` is -1 for padding."""
        values, keys = states.split(STATE, -1)
        first, last, choice, latest, inner = position.unbind(-1)
        places = torch.arange(states.shape[1])
        upcoming = [latest + 1, inner + 1, inner + 2, first, last]
        seen = [self._chosen(values, choice), *(_at(values, at.clamp(max=places[-1])) for at in upcoming)]
        given = self.norm(self.reads(torch.cat(seen, -1)) + self.left((last - inner).clamp(0, NEAR)))
        thought, memory = self.memory(given.float(), memory)

        padding = 1e4 * used.clamp(max=0)
        side = (places >= first[..., None]).long() + (places > last[..., None]).long()
        look = self.looks(thought) @ keys.transpose(1, 2) / 16 + padding + 2 * (side == 1) - 2 * used
        intent = self.intent(torch.cat([thought, given, look.softmax(-1) @ values], -1))

        leanings = 3 * self.leanings(intent)
        jumps = [(places - at[..., None]).clamp(-NEAR, NEAR) + NEAR for at in (latest, inner)]
        kinds = [jumps[0], jumps[1] + 2 * NEAR + 1, side + 3 * used.clamp(min=0).long() + 4 * NEAR + 2]
        copies = self.query(intent) @ keys.transpose(1, 2) / 16 + padding
        for kind in kinds:
            copies = copies + leanings.gather(2, kind)
        return torch.cat([self.link(intent), copies], -1), intent, memory

    def form_and_role(self, states: Tensor, intent: Tensor, choice: Tensor) -> tuple[Tensor, ...]:
        scores = self.finish(torch.cat([intent, self._chosen(states[..., :STATE], choice)], -1))
        return scores.split([len(labels.FORMS), len(labels.ROLES)], -1)

    def _chosen(self, values: Tensor, choice: Tensor) -> Tensor:
        count = len(labels.LINKS)
        copied = _at(values, (choice - count).clamp(min=0))
        return torch.where((choice < count)[..., None], self.links(choice.clamp(max=count - 1)), copied)


class NoteNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.reader, self.pointer = Reader(), Pointer()

    def loss(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Sums, not means, so that a row weighs the same in a batch of any size."""
        base = self.reader.backbone.base(_with_some_hidden(batch["ids"]))
        *marked, ends, states = self.reader(base, batch["traits"], batch["places"], batch["ids"])
        marks = {name: mark.float() for name, mark in zip(MARKS, marked, strict=True)}
        own = batch["own"]
        losses = {
            "worth": 0.4 * _binary(marks["worth"][..., 0], batch["worth"]),
            "opens": _binary(marks["opens"][..., 0], batch["opens"]),
            "name": 0.4 * _choice(marks["name"], batch["name"]),
        }
        for name in ("secret", "health"):
            losses[name] = _binary((marks[name][..., 0] * own).sum(1) / own.sum(1), batch[name])
        if "row" not in batch:
            return losses

        row, first, last = batch["row"], batch["first"], batch["last"]
        places = torch.arange(own.shape[1])
        inside = ((places >= first[:, None]) & (places <= last[:, None])).float()
        means = {name: (marks[name][row] * inside[..., None]).sum(1) / inside.sum(1)[:, None] for name in marks}
        losses["ends"] = 0.6 * _choice(ends[row, first].float() - 1e4 * (1 - own[row]), last)
        for name, weight in (("kind", 0.7), ("durability", 0.3), ("key", 0.4)):
            losses[name] = weight * _choice(means[name], batch[name])
        losses["changes"] = _binary(means["changes"][:, 0], batch["changes"])

        memory = torch.zeros(1, len(row), STATE)
        scores, intent, _ = self.pointer(states[row], batch["position"], batch["used"], memory)
        form, role = self.pointer.form_and_role(states[row], intent, batch["choice"].clamp(min=0))
        losses["choice"] = 0.6 * _choice(scores, batch["choice"])
        losses["form"] = 0.8 * _choice(form, batch["form"])
        losses["role"] = 0.15 * _choice(role, batch["role"])
        return losses


def _with_some_hidden(ids: Tensor) -> Tensor:
    """Real text is full of words that the training text lacks, so the model must not lean on any one."""
    is_hidden = (torch.rand(ids.shape) < HIDDEN_SHARE) & (ids > UNKNOWN)
    return ids.masked_fill(is_hidden, UNKNOWN)


def _at(rows: Tensor, places: Tensor) -> Tensor:
    return rows[torch.arange(rows.shape[0])[:, None], places]


def _binary(scores: Tensor, wanted: Tensor) -> Tensor:
    """Here and in `_choice`, -1 stands for no label."""
    each = functional.binary_cross_entropy_with_logits(scores, wanted.clamp(min=0), reduction="none")
    return (each * (wanted >= 0)).sum()


def _choice(scores: Tensor, wanted: Tensor) -> Tensor:
    return functional.cross_entropy(scores.float().flatten(0, -2), wanted.flatten(), ignore_index=-1, reduction="sum")
