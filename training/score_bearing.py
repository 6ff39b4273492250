"""Score `context` on the test split of requests, through the public API.

python training/score_bearing.py [--errors]
"""

import argparse
import tempfile
from statistics import mean

from request_rows import test_people

import quoth
from quoth.testing import ScriptedExtractor


def scores(store: quoth.Store, *, errors: bool = False) -> dict[str, float]:
    first, found, extra, silent = [], [], [], []
    for number, (said, asked) in enumerate(test_people()):
        space = store.space(str(number))
        for place, text in enumerate(said):
            space.add({"name": "Robin", "content": text, "id": str(place), "at": "2025-01-01"}, session=str(place))
        for prompt, wanted in asked:
            block = space.context(prompt)
            shown = sorted(
                (place for place, text in enumerate(said) if text in block), key=lambda p: block.index(said[p])
            )
            if wanted:
                first.append(bool(shown) and shown[0] in wanted)
                found.append(len(set(wanted) & set(shown)) / len(wanted))
                extra.append(len(set(shown) - set(wanted)))
            else:
                silent.append(not shown)
            if errors and set(shown) != set(wanted):
                print(prompt, *(f"- {said[p]}" for p in wanted if p not in shown), sep="\n  ")
                print(*(f"  + {said[p]}\n" for p in shown if p not in wanted), sep="", end="")
    figures = {"right first": first, "found": found, "other lines": extra, "silent when nothing bears": silent}
    return {f"{name} (of {len(values)})": round(mean(values), 2) for name, values in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--errors", action="store_true", help="list what was missed (-) and what was too much (+)")
    errors = parser.parse_args().errors
    with tempfile.TemporaryDirectory() as folder, quoth.open(f"{folder}/q.db", extractor=ScriptedExtractor()) as store:
        print(scores(store, errors=errors))


if __name__ == "__main__":
    main()
