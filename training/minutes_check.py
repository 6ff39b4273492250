"""Scores the minute taker on a file of short meetings, and prints what it got wrong.

python training/minutes_check.py training/meetings/development.txt
"""

import sys
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from minutes import as_turn

from quoth.extract.minutes import take_minutes
from quoth.records.extraction import Window
from quoth.verify import verify

AT = datetime(2026, 3, 10, 12, tzinfo=UTC)


def listed(said: list[str]) -> list[tuple[str, str, str]]:
    """Each item of the brief as its heading, its words and its deadline."""
    turns = [replace(as_turn(*line.split(": ", 1)), at=AT) for line in said]
    window = Window(turns=turns, surface="meeting")
    items, topics = [], {}
    for claim in (finding.claim for finding in verify(take_minutes(window), window).findings):
        if claim.item and claim.item.part == "position":
            topics[claim.item.topic] = f"{topics.get(claim.item.topic, claim.item.topic)} / {claim.item.text}"
        elif claim.item:
            heading = f"task {claim.subject}:" if claim.item.part == "action" else claim.item.part
            items.append((heading, claim.item.text, str(claim.item.deadline or "")))
    return items + [("unresolved", text, "") for text in topics.values()]


def fits(expected: str, item: tuple[str, str, str]) -> bool:
    wanted, _, deadline = expected.partition(" @ ")
    heading, text, due = item
    return wanted.startswith(heading) and wanted[len(heading) + 1 :].lower() in text.lower() and deadline == due


def main(path: str) -> None:
    counts = Counter()
    for meeting in Path(path).read_text().strip().split("\n\n")[1:]:
        said = [line for line in meeting.splitlines() if not line.startswith("= ")]
        expected = [line[2:] for line in meeting.splitlines() if line.startswith("= ")]
        extra, missed = listed(said), []
        counts.update(meetings=1, expected=len(expected), listed=len(extra))
        for wanted in expected:
            if item := next((item for item in extra if fits(wanted, item)), None):
                extra.remove(item)
            else:
                missed.append(wanted)
        counts.update(matched=len(expected) - len(missed), exact=not (extra or missed))
        if extra or missed:
            print(*said, f"  missed: {missed}", f"  extra: {extra}\n", sep="\n")
    print(f"precision {counts['matched'] / counts['listed']:.2f}, recall {counts['matched'] / counts['expected']:.2f}")
    print(f"{counts['exact']} of {counts['meetings']} meetings exactly right")


if __name__ == "__main__":
    main(sys.argv[1])
