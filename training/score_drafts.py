"""Score the shipped proofreader against graded drafts, such as those in `text/drafts_test/`."""

import argparse
from pathlib import Path

import draft_rows

from quoth.models.graphs import on_threads
from quoth.models.proofreader import proofread

BARS = (0.0, 0.3, 0.5, 0.7)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--data", type=Path, required=True, help="the folder with the public corpora")
    options = parser.parse_args()
    drafts = [draft for path in options.files for draft in draft_rows.read(path, options.data)]
    given = on_threads(lambda draft: proofread(draft.memory, draft.said), drafts)
    is_good = [draft.grade == draft_rows.GRADES.index("g") for draft in drafts]
    for bar in BARS:
        passed = [good for good, grades in zip(is_good, given, strict=True) if grades.good >= bar]
        shares = f"{sum(passed) / len(passed):.3f} are good, which is {sum(passed) / sum(is_good):.3f} of the good"
        print(f"bar {bar}: {len(passed)} pass; {shares}")


if __name__ == "__main__":
    main()
