"""A sample of the development pairs, end to end. benchmarks/pairs.py scores them all, and the held-out ones."""

import runpy
from pathlib import Path

benchmark = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "pairs.py"))


def test_changes_supersede_and_coexisting_statements_stand(sqlite_store):
    outcomes = {"same": [], "replaces": [], "coexists": []}
    for number, (label, first, second) in enumerate(list(benchmark["read_pairs"]("development"))[::6]):
        outcomes[label].append(benchmark["outcome"](sqlite_store.space(f"pair-{number}"), first, second))

    def share(label, *found):
        return sum(outcome in found for outcome in outcomes[label]) / len(outcomes[label])

    assert share("replaces", "replaces") >= 0.85
    assert share("coexists", "same", "replaces") <= 0.02
    assert share("same", "same") >= 0.7
