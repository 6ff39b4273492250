"""Reading a finished memory, as given to `remember` or `correct`, for its subject, key and kind."""

from quoth.extract.local.attributes import key_and_value
from quoth.extract.local.candidates import durability_for, labels_for
from quoth.extract.local.heads import Heads
from quoth.extract.local.lexicon import FIRST_PERSON
from quoth.extract.local.subjects import as_said_by_subject, subject_of
from quoth.extract.local.timing import timed
from quoth.extract.local.tokens import Tokens, render, tokenize
from quoth.records.extraction import Candidate, Turn

MAX_READ = 600


def described(turn: Turn, heads: Heads) -> Candidate:
    text = turn.content[:MAX_READ]
    written = [token for token in tokenize(text) if token.word not in (".", "!")]
    if not written:
        return Candidate(turn_index=0, quote=turn.content, content=turn.content, key="other")
    owner, tokens = _as_spoken(written)
    judgement = heads.judge(tokens, "user")
    subject, predicate = subject_of(tokens, owner or turn.speaker, judgement.attribute)
    key, value = key_and_value(tokens[predicate:] or tokens, judgement.attribute)
    return Candidate(
        turn_index=0,
        quote=turn.content,
        content=turn.content,
        subject=subject or owner,
        key=key,
        value=value,
        category=judgement.category,
        labels=labels_for(judgement),
        durability=durability_for(judgement, tokens),
        private=judgement.attribute == "health",
        when=timed(text, turn.at).when,
    )


def _as_spoken(tokens: Tokens) -> tuple[str | None, Tokens]:
    """The heads know speech best, so "Ana lives in Oslo" is read as Ana's "I live in Oslo"."""
    if tokens[0].word == "the" and len(tokens) > 1 and tokens[1].word.removesuffix("'s") == "user":
        tokens = [tokens[1].becoming(tokens[1].text.capitalize()), *tokens[2:]]
    end = next((n for n, token in enumerate(tokens) if not token.is_name), len(tokens))
    if not 0 < end < len(tokens) or tokens[0].word in FIRST_PERSON:
        return None, tokens
    name = render(tokens[:end])
    owning = name.endswith("'s") and tokens[0].word != "today's"
    if not (owning or subject_of(tokens, "", "other")[0]):
        return None, tokens
    owner = name.removesuffix("'s")
    return (None if owner == "User" else owner), as_said_by_subject(tokens[end:], owning=owning)
