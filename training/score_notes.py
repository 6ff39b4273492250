"""Score the shipped note taker against labelled conversations, such as those in `text/notes_test/`."""

import argparse
from collections import Counter
from pathlib import Path

import conversations
from note_rows import Row, rows_of

from quoth.models.graphs import on_threads
from quoth.models.note_taker.edits import spell
from quoth.models.note_taker.reading import Reading

BARS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)


def score(row: Row) -> tuple[Counter, list[str]]:
    counts, errors = Counter(wanted=len(row.targets)), []
    words, unmatched = row.passage.words, list(row.targets)
    for note in Reading(row.passage).statements(BARS[0]):
        target = next((each for each in unmatched if each.first <= note.last and note.first <= each.last), None)
        for bar in (bar for bar in BARS if note.worth >= bar):
            counts.update([f"found {bar}", *[f"right {bar}"] * bool(target)])
        memory = spell(note.wording.steps, words, "@", "@@")
        shown = f"{note.worth:.2f} {note.wording.sureness:.2f} {memory}"
        if target is None:
            errors += [f"extra    {shown}"] * (note.worth >= 0.5)
            continue
        unmatched.remove(target)
        counts.update(matched=1, kind=max(note.kinds, key=note.kinds.get) == target.label.kind)
        if target.steps:
            wanted = spell(target.steps, words, "@", "@@")
            counts.update(worded=1, key=note.key == target.label.key, exact=memory.lower() == wanted.lower())
            errors += [f"wording  {shown}  |  {wanted}"] * (memory.lower() != wanted.lower())
    errors += [f"missed   {target.label.memory or target.label.kind}" for target in unmatched]
    return counts, [repr(row.turn.content[:300]), *(f"    {error}" for error in errors)] if errors else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--errors", action="store_true", help="print each difference from the labels")
    options = parser.parse_args()
    rows = [row for path in options.files for each in conversations.read(path, []) for row in rows_of(each)]
    total = Counter()
    for counts, errors in on_threads(score, rows):
        total += counts
        if options.errors and errors:
            print(*errors, sep="\n")
    print(f"{len(rows)} passages, {total['wanted']} statements")
    for bar in BARS:
        right, found = total[f"right {bar}"], total[f"found {bar}"]
        print(f"worth {bar}: precision {right / max(found, 1):.3f}, recall {right / total['wanted']:.3f}")
    print(f"kind {total['kind'] / total['matched']:.3f}, key {total['key'] / total['worded']:.3f}")
    print(f"worded just as the label {total['exact'] / total['worded']:.3f}")


if __name__ == "__main__":
    main()
