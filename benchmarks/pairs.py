"""Scores reinforcement and change on model-labelled pairs of statements, through the public API.

    python benchmarks/pairs.py [SET ...] [--misses]

Each pair is said by one person, five weeks apart, in a space of its own. A set is a file in data/pairs.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

import quoth

SETS = Path(__file__).parent / "data" / "pairs"
DAYS = ("2026-03-10", "2026-04-14")


def read_pairs(name):
    """Yields the label and the two statements."""
    label = None
    for line in (SETS / f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            yield label, *line.split(" | ")


def outcome(space, first, second):
    """What became of the first statement: "same", "replaces", "coexists", or "dropped" if either gave no memory."""
    for id, content, day in zip(("first", "second"), (first, second), DAYS, strict=True):
        space.add({"name": "Ana", "content": content, "id": id, "at": f"{day}T12:00:00Z"}, session=day)
    memories = [
        (memory.status, {cited.message_id for cited in memory.evidence}) for memory in space.memories(status=None)
    ]
    if any(len(sources) == 2 for _, sources in memories):
        return "same"
    if any(status in ("superseded", "completed") and "first" in sources for status, sources in memories):
        return "replaces"
    return "coexists" if set().union(*(sources for _, sources in memories)) == {"first", "second"} else "dropped"


def score(store, name, show_misses):
    counts = Counter()
    for number, (label, first, second) in enumerate(read_pairs(name)):
        space = store.space(f"{name}-{number}")
        found = outcome(space, first, second)
        counts[label, found] += 1
        if show_misses and found != label:
            print(f"{label} -> {found}: {first} | {second}")
            for memory in space.memories(status=None):
                print(f"    [{memory.subject}; {memory.category}; {memory.key}={memory.value}] {memory.content}")

    def share(label, *outcomes):
        total = sum(count for (of, _), count in counts.items() if of == label)
        return f"{sum(counts[label, found] for found in outcomes)}/{total}"

    return {
        "restatements_merged": share("same", "same"),
        "restatements_superseded": share("same", "replaces"),
        "changes_superseded": share("replaces", "replaces"),
        "changes_merged": share("replaces", "same"),
        "changes_not_extracted": share("replaces", "dropped"),
        "coexisting_lost": share("coexists", "same", "replaces"),
        "coexisting_not_extracted": share("coexists", "dropped"),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", default=sorted(path.stem for path in SETS.glob("*.txt")))
    parser.add_argument("--misses", action="store_true", help="list the pairs that went wrong; not for a held-out set")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, quoth.open(Path(folder) / "pairs.db") as store:
        print(json.dumps({name: score(store, name, options.misses) for name in options.sets}, indent=2))


if __name__ == "__main__":
    main()
