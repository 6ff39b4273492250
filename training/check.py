"""List the lines of labelled conversations that break the format, or whose memory is not made of what was said."""

import argparse
from pathlib import Path

import conversations
import public
from align import Unaligned, align
from conversations import Conversation

from quoth.models.note_taker.words import words_of

WORDS_BACK = 40


def unaligned(conversation: Conversation) -> list[tuple[int, str]]:
    faults, before = [], []
    for turn in conversation.turns:
        words = before[-WORDS_BACK:] + words_of(turn.content)
        for label in (label for label in turn.labels if label.memory):
            try:
                align(label.memory, words, 0, len(words))
            except Unaligned as error:
                faults.append((label.line, f"{error}   <- {label.memory}"))
        before = words
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the folder with the public corpora")
    options = parser.parse_args()
    for path in options.files:
        faults: list[tuple[int, str]] = []
        is_public = path.parent.name == "public"
        found = public.read(path, options.data, faults) if is_public else conversations.read(path, faults)
        faults += [fault for conversation in found for fault in unaligned(conversation)]
        for line, fault in sorted(faults):
            print(f"{path.name}:{line}: {fault}")
        turns = [turn for conversation in found for turn in conversation.turns if turn.labelled]
        print(
            f"{path.name}: {len(turns)} turns, {sum(len(turn.labels) for turn in turns)} labels, {len(faults)} faults"
        )


if __name__ == "__main__":
    main()
