"""The minutes of a meeting or a team chat, taken with no language model.

Turns are cut into lines, and each line is read as a move. Following the moves in order shows what became of every
point. In long, loose speech a trained model then sifts the outcome.
"""

from collections.abc import Iterator, Sequence

from quoth.extract.minutes import wording
from quoth.extract.minutes.exchange import follow
from quoth.extract.minutes.guesses import with_guesses
from quoth.extract.minutes.lines import read_lines
from quoth.extract.minutes.model import features_of, shipped_model
from quoth.extract.minutes.moves import read_move
from quoth.extract.minutes.outcome import Outcome, outcome_of, sides_of
from quoth.extract.minutes.people import People
from quoth.extract.minutes.salience import is_loose_speech
from quoth.extract.minutes.talk import sifted
from quoth.records.extraction import Candidate, Extraction, Turn, Window

__all__ = ["take_minutes"]


def take_minutes(window: Window) -> Extraction:
    """Decisions, tasks, positions, open questions and learnings, the strongest first."""
    candidates = sorted(_worded(_outcome(window), window.turns), key=lambda candidate: -candidate.confidence)
    distinct: dict[str, Candidate] = {}
    for candidate in candidates:
        distinct.setdefault(candidate.content, candidate)
    return Extraction(memories=list(distinct.values()))


def _outcome(window: Window) -> Outcome:
    model = shipped_model()
    people = People(turn.speaker for turn in [*window.context, *window.turns])
    lines = read_lines(window.turns)
    features = features_of(lines, model.centre)
    as_formed = [read_move(line, people) for line in lines]
    is_loose = is_loose_speech(as_formed)
    moves = as_formed if is_loose else with_guesses(as_formed, features, model)
    table = follow(moves, people)
    outcome = outcome_of(table, moves)
    return sifted(outcome, table, moves, features, model) if is_loose else outcome


def _worded(outcome: Outcome, turns: Sequence[Turn]) -> Iterator[Candidate]:
    yield from map(wording.decision, outcome.decisions)
    yield from (wording.task(task, turns) for task in outcome.tasks)
    for dispute in outcome.disputes:
        topic = wording.topic_of(dispute)
        yield from (wording.position(side, topic) for side in sides_of(dispute))
    yield from map(wording.position, outcome.views)
    yield from map(wording.question, outcome.questions)
    yield from map(wording.learning, outcome.learnings)
