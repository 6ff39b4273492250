"""Train the note taker."""

import random
from functools import partial
from pathlib import Path

import loop
import torch
from conversations import Conversation
from note_network import NoteNetwork
from note_rows import TEXT, Row, batch_of, first_names, read, rows_of, run_together, written_out

# The wording takes longest to learn, so each epoch sees only a share of the passages that give nothing.
EMPTY_SHARE, LONG_AND_EMPTY_SHARE, LONG = 0.6, 0.35, 70
WRITTEN_SHARE = 0.05
RUN_TOGETHER_SHARE = 0.25


def epoch_rows(data: Path, chance: random.Random) -> list[Row]:
    files = sorted([*TEXT.glob("notes/*.txt"), *TEXT.glob("public/*.txt")])
    conversations = [conversation for path in files for conversation in read(path, data, [])]
    labels = [label for each in conversations if not each.meeting for turn in each.turns for label in turn.labels]
    names = first_names()
    for label in labels:
        is_personal = label.memory.lstrip("[").startswith("@") and "@@" not in label.memory
        if is_personal and chance.random() < WRITTEN_SHARE:
            name = chance.choice(names if chance.random() < 0.7 else ["User", "The user"])
            conversations.append(written_out(label, name))
    conversations = _with_some_run_together(conversations, chance)
    rows = [row for conversation in conversations for row in rows_of(conversation, chance)]
    return [row for row in rows if chance.random() < _share(row)]


def _with_some_run_together(conversations: list[Conversation], chance: random.Random) -> list[Conversation]:
    """Some messages that stand alone are joined to the next."""
    joined: list[Conversation] = []
    for each in conversations:
        if joined and _is_lone(joined[-1]) and _is_lone(each) and chance.random() < RUN_TOGETHER_SHARE:
            joined[-1] = run_together(joined[-1].turns[0], each.turns[0], chance.choice(["\n\n", "\n", " ", " - "]))
        else:
            joined.append(each)
    return joined


def _is_lone(conversation: Conversation) -> bool:
    turns = conversation.turns
    return len(turns) == 1 and turns[0].role == "user" and turns[0].names_labelled and not turns[0].faulty


def _share(row: Row) -> float:
    if row.targets or row.turn.private or row.turn.flagged:
        return 1.0
    return EMPTY_SHARE if len(row) < LONG else LONG_AND_EMPTY_SHARE


def main() -> None:
    parser = loop.arguments(__doc__, epochs=9, rate=2e-4)
    parser.add_argument("--data", type=Path, required=True, help="the folder with the public corpora")
    options = parser.parse_args()
    torch.manual_seed(0)
    loop.train(NoteNetwork(), partial(epoch_rows, options.data), batch_of, options)


if __name__ == "__main__":
    main()
