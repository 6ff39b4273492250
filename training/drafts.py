"""Print the shipped note taker's drafts on some text, as rows to be graded for the proofreader."""

import argparse
import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import conversations
from conversations import Conversation

from quoth.models.note_taker.edits import spell
from quoth.models.note_taker.labels import KINDS, REPLIES
from quoth.models.note_taker.passages import TURNS_BACK, Spoken, passages_of
from quoth.models.note_taker.reading import Marked, Reading

LEAST_WORTH = 0.1
RUNNER_UP_SHARE, AS_SPOKEN_SHARE = 0.25, 0.25


def drafts_of(turn: Spoken, earlier: Sequence[Spoken], meeting: bool) -> Iterator[tuple[Marked, int, int, str]]:
    """Each statement with its start, its end and a wording. Some come again with their second wording."""
    for passage in islice(passages_of(turn, earlier[-TURNS_BACK:], meeting=meeting), 2):
        for marked in Reading(passage).statements(LEAST_WORTH):
            if max(KINDS, key=marked.kinds.get) in REPLIES:
                continue
            start, end = passage.words[marked.first].start, passage.words[marked.last].end
            for wording in islice(marked.wordings(), 2 if random.random() < RUNNER_UP_SHARE else 1):
                yield marked, start, end, spell(wording.steps, passage.words, "@", "@@")


def rows_of(conversation: Conversation) -> Iterator[str]:
    for index, turn in enumerate(conversation.turns):
        for _, start, end, memory in drafts_of(turn, conversation.turns[:index], conversation.meeting):
            said = " ".join(turn.content[start:end].split())
            yield f"?\t{memory}\t{said}"
            if random.random() < AS_SPOKEN_SHARE:
                yield f'?\t@: "{said}"\t{said}'


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="conversations, in the format of notes_guide.md")
    for path in parser.parse_args().files:
        for each in conversations.read(path, []):
            for row in rows_of(each):
                print(row)
