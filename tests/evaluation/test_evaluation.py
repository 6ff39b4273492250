"""The evaluation, and the gates that it puts on the built-in extractor and on a real model's recorded replies."""

import json
from pathlib import Path

import pytest
from kit import run
from model_server import Fail, ModelServer, Say, found, memory

from quoth import evaluation
from quoth.errors import InputError
from quoth.evaluation import cassette
from quoth.evaluation.cassette import Cassette
from quoth.evaluation.gold import Case, gold_hash, load_gold
from quoth.evaluation.matching import match, similarity
from quoth.evaluation.report import Report
from quoth.extract.llm import prompt
from quoth.settings import Settings
from quoth.testing import ScriptedExtractor

SAVED = Path(__file__).parents[1] / "evaluation"
OWN_GOLD = [
    {
        "id": "boats",
        "at": "2026-05-12T09:00:00Z",
        "turns": [
            {
                "name": "Mira",
                "content": "I sold the dinghy yesterday. I prefer kayaks. I own a trailer.",
                "memories": [
                    {"content": "Mira sold the dinghy.", "labels": ["episodic"], "date": "2026-05-11"},
                    {"content": "Mira prefers kayaks.", "labels": ["preference"]},
                    {"content": "Mira owns a trailer.", "labels": ["factual"]},
                ],
            }
        ],
    },
    {"id": "chatter", "turns": [{"name": "Mira", "content": "Lovely weather."}]},
]
CASES = [Case.model_validate(case) for case in OWN_GOLD]


@pytest.fixture
def tape(tmp_path):
    """Scripted replies, which test the recorder. They are never published as a model's."""
    with ModelServer() as server:
        server.play(
            Fail(503, headers={"Retry-After": "0"}), Say(found(memory("I own a trailer", "Mira owns a trailer.")))
        )
        report = evaluation.record(Settings(**server.settings(concurrency=1)), CASES, tmp_path / "tape.json")
    return tmp_path / "tape.json", report


def test_the_built_in_extractor_holds_its_baseline():
    report = evaluation.run_live(Settings(), load_gold())
    assert report.regressions(Report.load(SAVED / "local.baseline.json")) == []


def test_a_real_models_cassette_holds_its_baseline():
    report = evaluation.play(Settings(), load_gold(), Cassette.load(SAVED / "smollm2.cassette.json"))
    baseline = Report.load(SAVED / "smollm2.baseline.json")
    assert report.hashes == baseline.hashes
    assert report.regressions(baseline) == []


def test_the_gate_fails_an_extractor_that_got_worse():
    def report(script):
        return evaluation.score(ScriptedExtractor(script), Settings(), CASES).report("", {"gold": gold_hash(CASES)})

    worse = {"prefer kayaks": "Mira prefers kayaks."}
    baseline = report(worse | {"own a trailer": "Mira owns a trailer."})
    assert baseline.regressions(report(worse)) == []
    assert any(reason.startswith("recall fell") for reason in report(worse).regressions(baseline))


@pytest.mark.parametrize(
    ("now", "gold", "reason"),
    [
        (0.77, "a", None),
        (0.95, "a", None),
        (0.769, "a", "fell"),
        (None, "a", "missing"),
        (0.8, "b", "another gold set"),
    ],
)
def test_the_gate_allows_three_points_and_no_more(now, gold, reason):
    def report(recall, gold):
        return Report(extractor="", figures={"recall": recall}, labels={}, counts={}, hashes={"gold": gold})

    reasons = report(now, gold).regressions(report(0.8, "a"))
    assert reason in reasons[0] if reason else not reasons


def test_the_gold_set_is_large_and_a_third_of_it_holds_nothing():
    cases = load_gold()
    assert len({case.id for case in cases}) == len(cases) >= 125
    assert 3 * sum(case.is_empty for case in cases) >= len(cases)


def test_figures_are_what_counting_by_hand_gives():
    extractor = ScriptedExtractor(
        {"sold the dinghy": "Mira sold the dinghy.", "Lovely weather": "The weather is lovely."}
    )
    extractor.on("prefer kayaks", "Mira prefers kayaks.", labels=["preference"]).on(
        "own a trailer", "Mira owns 2 trailers."
    )
    report = evaluation.score(extractor, Settings(), CASES).report("", {})
    assert report.figures == pytest.approx(
        {
            "precision": 2 / 3,
            "recall": 2 / 3,
            "macro_precision": 1 / 3,
            "macro_recall": 1 / 3,
            "label_accuracy": 1 / 2,
            "temporal_accuracy": 0,  # the quote stops short of "yesterday"
            "left_empty": 0,
            "grounded": 3 / 4,
        },
        abs=1e-3,
    )
    assert (report.counts["invented"], report.counts["junk"]) == (1, 1)


def test_a_failure_earns_nothing_even_where_nothing_was_expected():
    report = evaluation.score(ScriptedExtractor().fail(times=2), Settings(), CASES).report("", {})
    assert (report.figures["left_empty"], report.failures) == (0, {"scripted failure": 2})


@pytest.mark.parametrize(
    ("gold", "kept", "matches"),
    [
        ("Mira lives in Tartu.", "Mira's home is in Tartu", True),
        ("Mira does not eat pork.", "Mira doesn't eat pork.", True),
        ("Mira has two red boats.", "Mira has 2 red boats.", True),
        ("Mira rents a loft.", "Mira rents a loft, with no lift.", True),
        ("Mira eats pork.", "Mira does not eat pork.", False),
        ("Mira does not eat pork.", "Mira eats pork.", False),
        ("Mira has two red boats.", "Mira has 3 red boats.", False),
        ("Mira has an old dog named Otto.", "Mira has an old dog named Rex.", False),
        ("Mira's cousin is a pilot.", "Mira is a pilot.", False),
    ],
)
def test_a_match_needs_the_same_names_numbers_and_polarity(gold, kept, matches):
    assert bool(similarity(gold, kept, {"mira"})) == matches


def test_matching_is_one_to_one():
    assert match(["Mira rows."], ["Mira rows a boat.", "Mira rows."], {"mira"}) == {0: 1}


def test_a_cassette_plays_back_with_no_server(tape):
    path, recorded = tape
    assert recorded.counts["matched"] == 1
    assert evaluation.play(Settings(), CASES, Cassette.load(path)) == recorded


@pytest.mark.parametrize(
    ("module", "name", "value", "complaint"),
    [
        (cassette, "fixed_prompt", lambda name: "Another prompt", "prompt changed"),
        (cassette, "schema_of", lambda contract: {}, "schema changed"),
        (prompt, "transcript", lambda part, known: "Another layout", "no reply"),
    ],
)
def test_a_stale_cassette_fails(tape, monkeypatch, module, name, value, complaint):
    monkeypatch.setattr(module, name, value)
    with pytest.raises(InputError, match=complaint):
        evaluation.play(Settings(), CASES, Cassette.load(tape[0]))


def test_a_cassette_is_tied_to_its_gold_set_and_cannot_be_edited(tape):
    path, _ = tape
    with pytest.raises(InputError, match="gold changed"):
        evaluation.play(Settings(), CASES[::-1], Cassette.load(path))
    path.write_text(path.read_text().replace("owns a trailer", "prefers kayaks"))
    with pytest.raises(InputError, match="edited"):
        Cassette.load(path)


@pytest.mark.parametrize(
    ("text", "complaint"), [("", "no conversations"), ('\n{"id": "a"}', "line 2: turns"), ("[", "line 1")]
)
def test_a_bad_gold_set_is_refused_with_its_line(tmp_path, text, complaint):
    (tmp_path / "gold.jsonl").write_text(text)
    with pytest.raises(InputError, match=complaint):
        load_gold(tmp_path / "gold.jsonl")


def test_the_command_exits_1_when_the_gate_fails(tape, tmp_path):
    path, recorded = tape
    gold, better = tmp_path / "gold.jsonl", tmp_path / "better.json"
    gold.write_text("\n".join(map(json.dumps, OWN_GOLD)))
    recorded.model_copy(update={"figures": recorded.figures | {"recall": 0.9}}).save(better)
    arguments = ("eval", "--gold", gold, "--cassette", path)
    passed = run(*arguments, "--json", "--save", tmp_path / "saved.json")
    assert (passed.returncode, json.loads(passed.stdout)["figures"]) == (
        0,
        Report.load(tmp_path / "saved.json").figures,
    )
    failed = run(*arguments, "--baseline", better)
    assert (failed.returncode, failed.stderr) == (1, "quoth: recall fell from 0.900 to 0.333\n")
    assert "macro_recall" in failed.stdout
