"""The labelled text for the extractor's heads, cut into clauses just as the extractor cuts it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from quoth.extract.local import answers
from quoth.extract.local.clauses import Clause, clauses_of
from quoth.extract.local.implied import in_passing, with_subject
from quoth.extract.local.lexicon import FIRST_PERSON
from quoth.extract.local.tokens import Tokens, tokenize
from quoth.text.sentences import sentence_spans

FOLDER = Path(__file__).with_name("statements")
ROLES = {"u": "user", "p": "person", "a": "assistant"}
DURABILITIES = {"p": "permanent", "l": "long_term", "s": "short_term", "e": "ephemeral"}


@dataclass(frozen=True)
class Example:
    """`sentence` is what the encoder sees, if anything. `kinds` is category, durability and attribute, where known."""

    role: str
    tokens: Tokens
    keep: bool
    sentence: str = ""
    share: float = 1.0
    kinds: tuple[str, str, str] | None = None
    weight: float = 1.0


def written_examples() -> Iterator[Example]:
    for path in sorted(FOLDER.glob("*.tsv")):
        for line in path.read_text(encoding="utf-8").splitlines():
            role, category, durability, attribute, text, *before = line.split("\t")
            kinds = None if category == "-" else (category, DURABILITIES[durability], attribute)
            if before and (joined := _joined(before[0], text)):
                yield Example(ROLES[role], joined, kinds is not None, kinds=kinds)
            elif not before or kinds is None or not FIRST_PERSON.isdisjoint(token.word for token in tokenize(text)):
                yield from _examples(ROLES[role], text, kinds)


def clauses_in(text: str) -> Iterator[tuple[Clause, str]]:
    """Each clause with its sentence."""
    for start, end in sentence_spans(text):
        for clause in clauses_of(tokenize(text, start, end)):
            yield with_subject(clause), text[start:end]


def example(
    role: str, clause: Clause, sentence: str, keep: bool, kinds: tuple[str, str, str] | None = None, weight: float = 1.0
) -> Example:
    share = (clause.end - clause.start) / len(sentence) if sentence else 1.0
    return Example(role, clause.tokens, keep, sentence, share, kinds, weight)


def _joined(before: str, text: str) -> Tokens:
    questions = [clause for clause, _ in clauses_in(before) if clause.asks]
    return answers.answered(questions[-1], tokenize(text)) if questions else []


def _examples(role: str, text: str, kinds: tuple[str, str, str] | None) -> Iterator[Example]:
    """Where a row holds several clauses, its label is taken to be for the first in which the speaker figures."""
    found = list(clauses_in(text))
    stated = [(clause, sentence) for clause, sentence in found if not clause.asks]
    stated += [(aside, "") for clause, _ in found if clause.asks for aside in list(in_passing(clause))[:1]]
    if kinds is None:
        yield from (example(role, clause, sentence, False) for clause, sentence in stated)
        return
    personal = [pair for pair in stated if not FIRST_PERSON.isdisjoint(pair[0].words)] or stated
    for clause, sentence in personal[:1]:
        yield example(role, clause, sentence, True, kinds, 1.0 if len(personal) == 1 else 0.6)
