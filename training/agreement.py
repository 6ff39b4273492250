"""How far two independent labellings of the same conversations agree."""

from pathlib import Path
from statistics import mean

import conversations

FOLDER = Path(__file__).with_name("text") / "agreement"


def main() -> None:
    first, second = (
        [turn for conversation in conversations.read(FOLDER / name, []) for turn in conversation.turns]
        for name in ("first.txt", "second.txt")
    )
    pairs = list(zip(first, second, strict=True))
    agreed = mean(bool(one.labels) == bool(other.labels) for one, other in pairs)
    ours, theirs = (mean(bool(turn.labels) for turn in turns) for turns in (first, second))
    by_chance = ours * theirs + (1 - ours) * (1 - theirs)
    matched = [
        (label, match)
        for one, other in pairs
        for label in one.labels
        if (match := next((each for each in other.labels if each.start < label.end and label.start < each.end), None))
    ]
    listed = sum(len(turn.labels) for turn in first + second)
    print(f"{len(pairs)} turns: kappa {(agreed - by_chance) / (1 - by_chance):.2f} on whether a turn gives anything")
    print(f"statements: F1 {2 * len(matched) / listed:.2f}")
    print(f"of those in both, the same kind {mean(one.kind == other.kind for one, other in matched):.2f}")


if __name__ == "__main__":
    main()
