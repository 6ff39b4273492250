"""From a statement in the speaker's voice to a proposed memory."""

from dataclasses import replace

from quoth.extract.local import verbs
from quoth.extract.local.attributes import key_and_value
from quoth.extract.local.clauses import Clause
from quoth.extract.local.heads import Judgement
from quoth.extract.local.lexicon import FIRST_PERSON, FUNCTION_WORDS, PREPOSITIONS, SECOND_PERSON
from quoth.extract.local.reading import Statement
from quoth.extract.local.rewrite import Voice
from quoth.extract.local.subjects import subject_of
from quoth.extract.local.timing import timed
from quoth.extract.local.tokens import Tokens, render, supplied, words_of
from quoth.records import DURABILITIES, Durability, Label
from quoth.records.extraction import Candidate, Turn

HEDGED = 0.75  # what "I think" leaves of a statement's confidence

_AT_WORK = frozenset("project tool team work_done".split())
_STRESS = frozenset(
    "actually definitely absolutely totally honestly basically literally personally really certainly truly obviously".split()
)
_LASTING = frozenset("allergy origin birthday".split())
_LABEL_OF_CATEGORY: dict[str, Label] = {"preference": "preference", "position": "preference", "event": "episodic"}
_LABEL_OF_ATTRIBUTE: dict[str, Label] = {"routine": "behavioral", "hobby": "behavioral", "style": "procedural"}


def candidate_for(statement: Statement, turn: Turn, index: int, voice: Voice) -> Candidate:
    clause, judgement = statement.clause, statement.judgement
    subject, predicate = subject_of(clause.tokens, turn.speaker, judgement.attribute)
    if judgement.attribute not in _AT_WORK and judgement.category != "decision":
        voice = replace(voice, group=None)
    timing = timed(_sentence(voice.retell(_worded(clause)), voice), turn.at)
    key, value = key_and_value(clause.tokens[predicate:] or clause.tokens, judgement.attribute)
    return Candidate(
        turn_index=index,
        quote=turn.content[clause.start : clause.end],
        content=timing.content,
        subject=subject,
        key=key,
        value=_without_pronouns(value),
        category=judgement.category,
        labels=labels_for(judgement),
        durability=durability_for(judgement),
        confidence=round((0.55 + 0.35 * judgement.worth) * (HEDGED if clause.hedged else 1), 2),
        basis="hearsay" if subject and FIRST_PERSON.isdisjoint(words_of(clause.tokens)) else "firsthand",
        private=judgement.attribute == "health",
        when=timing.when,
        valid_until=timing.valid_until,
        support=statement.support,
    )


def _worded(clause: Clause) -> Tokens:
    """The clause without words that only add stress, and with the doubt that it was said with."""
    words = [*clause.words, ""]
    tokens = [token for index, token in enumerate(clause.tokens) if not _only_stresses(words, index)]
    if not clause.hedged:
        return tokens
    if words[1] == "will":
        return [*tokens[:2], *supplied("probably"), *tokens[2:]]
    return [*supplied("I think"), replace(tokens[0], spaced=True), *tokens[1:]]


def _only_stresses(words: list[str], index: int) -> bool:
    before, word, after = words[index - 1], words[index], words[index + 1]
    if word == "got":
        return before == "have" and after not in ("to", "into", "married", "back", "better")
    if word in ("pretty", "quite", "super", "so", "very"):
        return before in ("am", "is", "are", "was", "were", "been", "get") and after not in FUNCTION_WORDS | {
            "",
            "much",
        }
    if word == "just":  # with a past verb, it tells the time
        return before in ("i", "am") and not verbs.is_past(after) and after not in ("now", "about")
    if word == "myself":
        return (
            after == ""
            and before not in PREPOSITIONS
            and index > 3
            and words[1] in ("am", "have", "like", "love", "prefer")
        )
    if word == "do":
        return before == "i" and (after in verbs.STATIVE or after in ("have", "own", "play", "work", "live"))
    return (word in _STRESS and before not in ("not", "a", "an")) or (word == "guys" and before == "you")


def _sentence(tokens: Tokens, voice: Voice) -> str:
    text = render(tokens)
    if text.count("(") > text.count(")"):
        text += ")"
    if tokens[0].word.isalpha() and tokens[0].text.islower() and not text.startswith(voice.speaker):
        text = text[0].upper() + text[1:]
    return f"{text}."


def _without_pronouns(value: str) -> str:
    return " ".join(word for word in value.split() if word.lower() not in FIRST_PERSON | SECOND_PERSON or word == "US")


def labels_for(judgement: Judgement) -> tuple[Label, ...]:
    first = _LABEL_OF_CATEGORY.get(judgement.category, "factual")
    second = "procedural" if judgement.category == "learning" else _LABEL_OF_ATTRIBUTE.get(judgement.attribute)
    return (first, second) if second else (first,)


def durability_for(judgement: Judgement) -> Durability:
    if judgement.attribute in _LASTING:
        return "permanent"
    return next(durability for durability in DURABILITIES if durability == judgement.durability)
