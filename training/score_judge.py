"""Score the shipped judge against labelled pairs: `python training/score_judge.py text/pairs_test/*.txt`."""

import argparse
from collections import Counter
from pathlib import Path

from pair_rows import Example, named, read

from quoth.models.judge import LocalJudge
from quoth.records.judging import Pair, Saying

SPEAKER = "Noor"
EFFECTS = {"replaces": "retired", "ends": "retired", "same": "merged", "detail": "kept", "both": "kept"}


def pair_of(example: Example) -> Pair:
    earlier, later = named(example.earlier, SPEAKER), named(example.later, SPEAKER)
    return Pair(
        Saying(content=earlier, subject=SPEAKER, speaker=SPEAKER, quote=earlier),
        Saying(content=later, subject=SPEAKER, speaker=SPEAKER, quote=example.said),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--errors", action="store_true", help="print each pair that was judged wrongly")
    options = parser.parse_args()
    examples = [example for path in options.files for example in read(path)]
    counts = Counter()
    for example, verdict in zip(examples, LocalJudge().judge(list(map(pair_of, examples))), strict=True):
        counts[EFFECTS[example.verdict], EFFECTS[verdict]] += 1
        if options.errors and EFFECTS[example.verdict] != EFFECTS[verdict]:
            print(f"{verdict}, not {example.verdict}: {example.earlier} | {example.later}")
    for wanted in ("retired", "merged", "kept"):
        given = ", ".join(f"{counts[wanted, effect]} {effect}" for effect in ("retired", "merged", "kept"))
        print(f"should be {wanted}: {given}")


if __name__ == "__main__":
    main()
