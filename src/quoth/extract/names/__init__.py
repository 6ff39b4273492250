"""Finding the names and rare words in a window, with no model."""

import re

from quoth.records.extraction import Extraction, Mention, Window, WordUse


def find_names(window: Window) -> Extraction:
    found = [
        (index, name)
        for index, turn in enumerate(window.turns)
        if turn.role == "user"
        for name in re.findall(r"(?<=[a-z,] )[A-Z][a-z]+(?<!day)\b", turn.content)
    ]
    return Extraction(
        entities=[Mention(turn_index=index, name=name, kind="person") for index, name in found],
        words=[WordUse(turn_index=index, word=name, kind="name") for index, name in found],
    )
