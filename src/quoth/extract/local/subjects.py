"""Whom a statement is about."""

from quoth.extract.local import verbs
from quoth.extract.local.lexicon import BEINGS, FUNCTION_WORDS, NUMBERS, PETS, TIME_WORDS
from quoth.extract.local.phrases import phrase_end
from quoth.extract.local.tokens import Tokens, render, supplied, words_of

_IMPERSONAL = frozenset("project tool style work_done favourite like dislike".split())
_BONDS = frozenset("manager employer partner name".split())
_LOSS = frozenset({"died", "passed", "dead"})
_NO_NAME = (
    FUNCTION_WORDS
    | TIME_WORDS
    | NUMBERS
    | frozenset("everyone everybody someone somebody nobody people everything nothing home work life".split())
)


def subject_of(tokens: Tokens, speaker: str, attribute: str) -> tuple[str | None, int]:
    """The subject (None for the speaker), and the place where what is said of it begins."""
    words = words_of(tokens)
    if words[0] in ("my", "our"):
        return _relative(tokens, words, speaker)
    end = next((n for n, token in enumerate(tokens) if not token.is_name), len(tokens))
    if not 0 < end <= 3 or end == len(tokens) or words[0] in _NO_NAME:
        return None, 0
    if words[end - 1].endswith("'s") and words[end] in BEINGS:
        return render(tokens[: end + 1]), end + 1
    verb = [*words, ""][verbs.skip_adverbs(words, end)]
    if (
        verb in ("are", "were", "have")
        or not (verbs.is_finite(verb) or verb.endswith("s"))
        or verbs.is_gerund(words[0])
    ):
        return None, 0
    if attribute == "dislike" and words[-1] == "me":
        return None, 0  # "Cilantro disgusts me"
    feels = verb in ("likes", "loves", "hates", "prefers", "enjoys", "wants", "uses", "leads", "owns", "said")
    if (verb == "is" and not {"my", "home", "our"}.isdisjoint(words[end + 1 : end + 3])) or (
        attribute in _IMPERSONAL and not feels
    ):
        return None, 0
    if attribute in _BONDS and not {"me", "my"}.isdisjoint(words[end:]) and not feels:
        return None, 0  # "Greta took over as my manager"
    name = render(tokens[:end])
    return (None if name.casefold() == speaker.casefold() else name), end


def _relative(tokens: Tokens, words: list[str], speaker: str) -> tuple[str | None, int]:
    """ "My sister is a vet" is about her, and "My sister is Lena" is about whom the speaker has for a sister."""
    end = phrase_end(tokens, 0)
    being = next((n for n in range(end - 1, 0, -1) if words[n].removesuffix("'s") in BEINGS), None)
    if being is None or words[end : end + 2] in (["and", "i"], ["and", "me"]):
        return None, 0
    if words[being] in ("manager", "boss", "supervisor") and words[being + 1 : being + 2] == ["changed"]:
        return None, 0
    if words[being] in PETS and not _LOSS.isdisjoint(words):
        return None, 0  # it ends the speaker's having one
    owner = f"{speaker}'s {render(tokens[1 : being + 1]).removesuffix(chr(39) + 's')}"
    if words[being].endswith("'s"):
        return (None, 0) if words[being + 1 : being + 2] in (["name"], ["called"]) else (owner, being + 1)
    first = being + 1 + (words[being + 1 : being + 2] == [","])
    last = next((n for n in range(first, len(tokens)) if not tokens[n].is_name), len(tokens))
    if last > first:
        return render(tokens[first:last]).removesuffix("'s"), last
    if being + 1 < end and not words[being + 1].endswith("s"):
        return None, 0  # "my dog food", "my family doctor"
    return (None, 0) if names_a_relation(tokens) else (owner, being + 1)


def names_a_relation(tokens: Tokens) -> bool:
    words = words_of(tokens)
    verb = next((n for n, word in enumerate(words) if word in ("is", "are", "was")), len(words))
    rest = [token for token in tokens[verb + 1 :] if token.word not in ("now", "still", "not", "no", "longer")]
    if not rest or verb > 5:
        return False
    nationality = rest[0].word.endswith(("ish", "ese", "ican", "alian", "ench", "erman")) and len(rest) == 1
    return rest[0].word in ("called", "named") or (rest[0].is_name and not nationality)


def as_said_by_subject(predicate: Tokens, *, owning: bool) -> Tokens:
    """The heads know speech best, so "lives in Oslo" is read as "I live in Oslo"."""
    if owning:
        return [*supplied("my"), *predicate]
    verb = verbs.skip_adverbs(words_of(predicate), 0)
    plain = [token.becoming(verbs.FIRST_SINGULAR.get(token.word, token.text)) for token in predicate[verb : verb + 1]]
    return [*supplied("I"), *predicate[:verb], *plain, *predicate[verb + 1 :]]
