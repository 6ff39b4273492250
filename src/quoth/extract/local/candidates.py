"""From a statement in the speaker's voice to a proposed memory."""

import re
from dataclasses import replace

from quoth.extract.local.attributes import key_and_value
from quoth.extract.local.heads import Heads, Judgement
from quoth.extract.local.lexicon import FIRST_PERSON, SECOND_PERSON
from quoth.extract.local.reading import Statement
from quoth.extract.local.rewrite import Voice
from quoth.extract.local.subjects import as_said_by_subject, subject_of
from quoth.extract.local.timing import timed
from quoth.extract.local.tokens import Tokens, render, words_of
from quoth.extract.local.wording import worded
from quoth.records import DURABILITIES, Durability, Label
from quoth.records.extraction import Candidate, Turn

HEDGED = 0.75  # what "I think" leaves of a statement's confidence

_AT_WORK = frozenset("project tool team work_done".split())
_PRONOUNS = FIRST_PERSON | SECOND_PERSON
_LIFELONG = re.compile(
    r"\b(?:allerg|anaphyla|intoleran|diabet|co?eliac|asthma|epilep|dyslex|autis|adhd|colou?r.?blind|ha?emophil|crohn"
    r"|lupus|sclerosis|parkinson|pacemaker|chronic|congenital|blood (?:type|group)|(?:left|right).handed|deaf\b"
    r"|blind\b)"
)
_LASTING = frozenset("allergy origin birthday".split())
_LABEL_OF_CATEGORY: dict[str, Label] = {"preference": "preference", "position": "preference", "event": "episodic"}
_LABEL_OF_ATTRIBUTE: dict[str, Label] = {"routine": "behavioral", "hobby": "behavioral", "style": "procedural"}


def candidate_for(statement: Statement, turn: Turn, index: int, voice: Voice, heads: Heads) -> Candidate:
    clause, judgement = statement.clause, statement.judgement
    subject, predicate = subject_of(clause.tokens, turn.speaker, judgement.attribute)
    at_work = judgement.attribute in _AT_WORK or judgement.category == "decision"
    if not at_work or "together" in clause.words:
        voice = replace(voice, group=None)
    timing = timed(_sentence(voice.retell(worded(clause, judgement)), voice), turn.at)
    key, value = key_and_value(*_predicate(clause.tokens, predicate, judgement, heads))
    return Candidate(
        turn_index=index,
        quote=turn.content[clause.start : clause.end],
        content=timing.content,
        subject=subject,
        key=key,
        value=_without_pronouns(value),
        category=judgement.category,
        labels=labels_for(judgement),
        durability=durability_for(judgement, clause.tokens),
        confidence=round((0.55 + 0.35 * judgement.worth) * (HEDGED if clause.hedged else 1), 2),
        basis="hearsay" if subject and FIRST_PERSON.isdisjoint(words_of(clause.tokens)) else "firsthand",
        private=judgement.attribute == "health",
        when=timing.when,
        valid_until=timing.valid_until,
        support=statement.support,
    )


def _predicate(tokens: Tokens, start: int, judgement: Judgement, heads: Heads) -> tuple[Tokens, str]:
    """What is said of the subject, with its attribute: "My sister is a vet" gives the sister's occupation."""
    if not start or start == len(tokens):
        return tokens, judgement.attribute
    said = as_said_by_subject(
        tokens[start + (tokens[start].word == ",") :], owning=tokens[start - 1].word.endswith("'s")
    )
    return said, heads.judge(said, "user").attribute


def _sentence(tokens: Tokens, voice: Voice) -> str:
    text = render(tokens)
    if text.count("(") > text.count(")"):
        text += ")"
    if tokens[0].text.islower() and tokens[0].word.replace(" ", "").isalpha() and not text.startswith(voice.speaker):
        text = text[0].upper() + text[1:]
    return f"{text}."


def _without_pronouns(value: str) -> str:
    return " ".join(word for word in value.split() if word.lower() not in _PRONOUNS or word == "US")


def labels_for(judgement: Judgement) -> tuple[Label, ...]:
    first = _LABEL_OF_CATEGORY.get(judgement.category, "factual")
    second = "procedural" if judgement.category == "learning" else _LABEL_OF_ATTRIBUTE.get(judgement.attribute)
    return (first, second) if second else (first,)


def durability_for(judgement: Judgement, tokens: Tokens) -> Durability:
    """What it would be dangerous to forget never fades."""
    lifelong = judgement.category not in ("task", "goal", "event") and _LIFELONG.search(" ".join(words_of(tokens)))
    if lifelong or judgement.attribute in _LASTING:
        return "permanent"
    return next(durability for durability in DURABILITIES if durability == judgement.durability)
