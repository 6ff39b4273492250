"""Scoring an extractor on a gold set: live, live while recording a cassette, or from a cassette."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from quoth.errors import ExtractionError, InputError
from quoth.evaluation.cassette import Cassette, Recorder, contract_hashes
from quoth.evaluation.gold import Case, GoldTurn, gold_hash
from quoth.evaluation.report import Report
from quoth.evaluation.scoring import Tally
from quoth.extract.llm import LlmExtractor
from quoth.extract.llm.providers import connect
from quoth.extract.local import LocalExtractor
from quoth.language.sentences import passages
from quoth.models.encoder import Encoder, encoder_for
from quoth.privacy.credentials import redact_secrets
from quoth.records.clean import clean
from quoth.records.extraction import Extractor, Sentence, Turn, Verified, Window
from quoth.settings import Settings
from quoth.verify import verify

Progress = Callable[[], object]


def run_live(settings: Settings, cases: Sequence[Case], progress: Progress = tuple) -> Report:
    if settings.provider == "local":
        tally = score(LocalExtractor(), settings, cases, progress)
        return tally.report("local", {"gold": gold_hash(cases)})
    provider = connect(settings)
    tally = score(LlmExtractor(settings, provider), settings, cases, progress)
    return tally.report(f"{settings.provider} {provider.model}".strip(), _hashes(cases))


def record(settings: Settings, cases: Sequence[Case], path: Path, progress: Progress = tuple) -> Report:
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no such folder")
    recorder = Recorder(connect(settings))
    tally = score(LlmExtractor(settings, recorder), settings, cases, progress)
    cassette = recorder.cassette(settings, len(cases), _hashes(cases))
    cassette.save(path)
    return _taped(tally, cassette)


def play(settings: Settings, cases: Sequence[Case], cassette: Cassette) -> Report:
    """Scores as many of `cases` as were recorded. No model is called."""
    cases = cases[: cassette.conversations]
    cassette.require_fresh(_hashes(cases))
    as_recorded = replace(settings, context_tokens=cassette.context_tokens, strict_json=cassette.strict_json)
    extractor = LlmExtractor(as_recorded, cassette)
    return _taped(score(extractor, settings, cases), cassette)


def score(extractor: Extractor, settings: Settings, cases: Sequence[Case], progress: Progress = tuple) -> Tally:
    tally = Tally()
    run = partial(_run, extractor, encoder_for(settings))
    with ThreadPoolExecutor(1 if settings.provider == "local" else settings.concurrency) as pool:
        for case, result in zip(cases, pool.map(run, cases), strict=True):
            tally.add(case, result)
            progress()
    return tally


def _run(extractor: Extractor, encoder: Encoder, case: Case) -> Verified | ExtractionError:
    window = Window(turns=[_turn(turn, case, encoder) for turn in case.turns])
    try:
        return verify(extractor.extract(window), window)
    except ExtractionError as error:
        return error


def _turn(turn: GoldTurn, case: Case, encoder: Encoder) -> Turn:
    content = redact_secrets(clean(turn.content))
    spans = passages(content, turn.role)
    vectors = encoder.encode([content[start:end] for start, end, _ in spans]) if spans else ()
    sentences = [Sentence(*span, vector) for span, vector in zip(spans, vectors, strict=True)]
    return Turn(role=turn.role, speaker=turn.name or turn.role, content=content, at=case.at, sentences=sentences)


def _hashes(cases: Sequence[Case]) -> dict[str, str]:
    return {"gold": gold_hash(cases), **contract_hashes()}


def _taped(tally: Tally, cassette: Cassette) -> Report:
    name = f"{cassette.provider} {cassette.model}".strip()
    return tally.report(name, {**cassette.hashes, "cassette": cassette.fingerprint()})
