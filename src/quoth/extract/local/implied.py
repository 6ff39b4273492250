"""Statements that are made without being spelled out: with no "I", as an instruction, or in passing."""

from collections.abc import Iterator
from dataclasses import replace

from quoth.extract.local import fillers, verbs
from quoth.extract.local.clauses import Clause, opens_question
from quoth.extract.local.lexicon import (
    BEINGS,
    DETERMINERS,
    FUNCTION_WORDS,
    PARTNERS,
    PETS,
    PREPOSITIONS,
    SUBJECT_PRONOUNS,
    SUBORDINATORS,
    TIME_UNITS,
    TIME_WORDS,
)
from quoth.extract.local.phrases import indefinite, noun_phrases, phrase_end
from quoth.extract.local.tokens import Tokens, supplied, words_of

_SELF_VERBS = frozenset("love hate like enjoy prefer adore live work need want have am was own miss speak".split())
_STATES = frozenset(
    """allergic married divorced single retired pregnant vegan vegetarian based originally born diagnosed
    engaged tired exhausted stuck interested obsessed addicted excited scared""".split()
)
_REWORDED = {
    ("call", "me"): "I go by",
    ("you", "can", "call", "me"): "I go by",
    ("remind", "me", "to"): "I need to",
    ("remind", "me", "that"): "",
    ("do", "not", "let", "me", "forget", "to"): "I need to",
    ("let", "us", "go", "with"): "we decided on",
    ("let", "us", "use"): "we decided to use",
    ("let", "us", "stick", "with"): "we decided to stick with",
    ("let", "us", "switch", "to"): "we decided to switch to",
    ("got", "to"): "I have to",
    ("name's",): "my name is",
    ("name", "is"): "my name is",
    ("been",): "I have been",
    ("just", "been"): "I have been",
    ("i", "been"): "I have been",
    ("i", "use", "to"): "I used to",
    ("i", "rather"): "I would rather",
    ("never", "been"): "I have never been",
    ("big", "fan"): "I am a big fan",
    ("huge", "fan"): "I am a huge fan",
    ("not", "a"): "I am not a",
    ("not", "really", "a"): "I am not really a",
    ("not", "into"): "I am not into",
    ("not", "really", "into"): "I am not really into",
    ("off", "to"): "I am off to",
    ("about", "to"): "I am about to",
}
_NOT_EVERYONE_HAS = (
    PARTNERS | PETS | frozenset("son daughter sons daughters kids children baby toddler twins brother sister".split())
)
_PRAISE = frozenset(["the best", "my thing", "my jam", "my weakness", "delicious", "fun", "a lot of fun", "yummy"])
_PRAISE |= {"a favorite", "a favourite", "one of my favorites", "one of my favourites"}
_CLAUSE_ENDS = FUNCTION_WORDS - PREPOSITIONS - DETERMINERS
_AFTER_A_NOUN = verbs.AUXILIARIES | verbs.THIRDS - {"answers", "tests", "emails", "replies"}
_TAKE_AN_INFINITIVE = frozenset("went planned wanted meant hoped needed".split())
_STANDING = (["from", "now", "on"], ["going", "forward"], ["in", "future"], ["in", "the", "future"])
_COMMANDS = verbs.BASES | frozenset("be respond address assume format skip prefix indent refer spell default".split())


def with_subject(clause: Clause) -> Clause:
    """Supplies the "I" that casual typing and status reports leave out."""
    if clause.asks:
        return clause
    tokens, words = clause.tokens, clause.words
    for opening, meaning in _REWORDED.items():
        if tuple(words[: len(opening)]) == opening and len(words) > len(opening):
            return replace(clause, tokens=[*supplied(meaning), *tokens[len(opening) :]])
    if words[0] in ("i", "my", "we", "our"):
        return clause
    if _fronts_its_object(words):
        return replace(clause, tokens=[*tokens[words.index("i") :], *_as_object(tokens[: words.index("i")])])
    if words[-1] == "here" and len(words) <= 4 and not any(map(verbs.is_finite, words)):
        return replace(clause, tokens=[*supplied("I am"), *tokens[:-1]])
    subject = "" if _is_heading(tokens) else _missing_subject(words)
    return replace(clause, tokens=[*supplied(subject), *_uncapitalised(tokens)]) if subject else clause


def _fronts_its_object(words: list[str]) -> bool:
    """ "Olives I adore" """
    if words[-1] not in verbs.STATIVE - {"am", "want", "need"} or "i" not in words[1:4]:
        return False
    subject = words.index("i")
    named = FUNCTION_WORDS.isdisjoint(words[:subject]) and not any(map(verbs.is_adverb, words[:subject]))
    return named and all(word == "do" or verbs.is_adverb(word) for word in words[subject + 1 : -1])


def _as_object(tokens: Tokens) -> Tokens:
    return [replace(token, spaced=True) for token in tokens if token.is_word]


def _is_heading(tokens: Tokens) -> bool:
    return len(tokens) > 2 and all(token.is_name or not token.text.isalpha() for token in tokens)


def _missing_subject(words: list[str]) -> str:
    verb = verbs.skip_adverbs(words, 0)
    if verb + 1 >= len(words):
        return ""
    word, rest = words[verb], words[verb + 1 :]
    clause_end = next((n for n, later in enumerate(rest) if later in _CLAUSE_ENDS), len(rest))
    if any(later in verbs.AUXILIARIES or later[:-1] in verbs.PLAIN for later in rest[:clause_end]):
        return ""  # the first word is a noun after all: "Running is my thing"
    if "sounds" in rest or "helps" in rest or ":" in rest or [word, rest[0]] == ["based", "on"]:
        return ""
    if verbs.is_gerund(word) and (rest[0] in (",", "and") or _has_its_own_verb(rest)):
        return ""  # a list of pastimes, or the subject of a later verb
    if word in _STATES:
        return "I was" if word in ("born", "diagnosed") else "I am"
    if word in _SELF_VERBS or verbs.is_only_past(word) or word == "quit" or (word == "will" and rest[0] in verbs.BASES):
        return "I"
    if word in ("can", "do") and rest[0] == "not":
        return "I" if word == "can" or _SELF_VERBS.intersection(rest[1:3]) or "anymore" in rest else ""
    if word in verbs.BASES and words[0] in ("just", "still", "finally", "recently", "no", "usually", "already"):
        return "I" if words[0] != "just" or verbs.is_past(word) else ""
    return "I am" if verbs.is_gerund(word) and word not in ("speaking", "regarding", "according", "amazing") else ""


def _has_its_own_verb(rest: list[str]) -> bool:
    """ "(Swimming) in lakes and rivers is my thing" """
    end = next((n for n, word in enumerate(rest) if word in SUBJECT_PRONOUNS | SUBORDINATORS | {",", "but"}), len(rest))
    return any(word in ("is", "are", "has") for word in rest[:end]) or "been" in rest[:end]


def as_liking(clause: Clause) -> Clause:
    """ "Tacos are the best" says what its speaker likes."""
    words = clause.words
    verb = next((n for n, word in enumerate(words[:4]) if word in ("is", "are")), 0)
    praise = " ".join(word for word in words[verb + 1 :] if not verbs.is_adverb(word))
    if clause.asks or not verb or praise not in _PRAISE or not FUNCTION_WORDS.isdisjoint(words[:verb]):
        return clause
    return replace(clause, tokens=[*supplied("I like"), *clause.tokens[:verb]], hedged=False)


def as_wish(clause: Clause) -> Clause:
    """An instruction as what its speaker wants: "Always use tabs" is "I want you to always use tabs"."""
    tokens, words = clause.tokens, clause.words
    start = next((len(opening) for opening in _STANDING if words[: len(opening)] == opening), 0)
    while words[start : start + 1] in ([","], ["please"]):
        start += 1
    verb = verbs.skip_adverbs(words, start)
    if verb + 1 >= len(words) or not _is_command(words[start : verb + 1]) or words[verb + 1] in _AFTER_A_NOUN:
        return clause
    if words[verb : verb + 2] == ["do", "not"]:
        return replace(clause, tokens=[*supplied("I do not want you to"), *tokens[verb + 2 :]])
    return replace(clause, tokens=[*supplied("I want you to"), *_uncapitalised(tokens[start:])])


def _is_command(opening: list[str]) -> bool:
    verb = opening[-1]
    ruled = opening[0] in ("always", "never") and not (verb in FUNCTION_WORDS or verbs.is_finite(verb))
    return verb in _COMMANDS or ruled


def _uncapitalised(tokens: Tokens) -> Tokens:
    return [replace(tokens[0], text=tokens[0].word, spaced=True), *tokens[1:]]


def in_passing(clause: Clause) -> Iterator[Clause]:
    """What a question or a request takes for granted about its speaker. At most one finding, the fullest first."""
    tokens, words = clause.tokens, clause.words
    if words[0] in ("if", "suppose", "imagine", "pretend", "assume") or words[:2] == ["what", "if"]:
        return
    for find in (_role, _reason, _described, _whereabouts, _owned):
        if found := find(tokens, words):
            spoken = [token for token in found if token.end]
            yield Clause(found, min(token.start for token in spoken), max(token.end for token in spoken))


def _role(tokens: Tokens, words: list[str]) -> Tokens:
    """ "As a nurse, what should I..." """
    if words[0] not in ("as", "being") or words[1:2] not in (["a"], ["an"], ["someone"]):
        return []
    end = next((n for n, word in enumerate(words) if word in (",", "i") or opens_question(words, n)), len(words))
    return [*supplied("I am"), *tokens[1:end]] if end > 2 else []


def _reason(tokens: Tokens, words: list[str]) -> Tokens:
    """ "... given that I'm vegan?" """
    for index in range(1, len(words) - 2):
        joint = words[index - 1] if words[index - 1] != "that" or index < 2 else f"{words[index - 2]} that"
        giving = joint in (
            "because",
            "since",
            "as",
            "considering",
            "given",
            "given that",
            "now that",
            "considering that",
        )
        recalled = joint in ("when", "after") and verbs.is_only_past(words[index + 1])
        habitual = joint == "when" and words[index - 3 : index - 1] in (["like", "it"], ["love", "it"])
        if (
            (giving or recalled or habitual)
            and words[index] in ("i", "we", "my")
            and "as" not in words[max(0, index - 3) : index - 1]
        ):
            return tokens[index : _statement_end(words, index)]
    return []


def _described(tokens: Tokens, words: list[str]) -> Tokens:
    """ "... my son, who is six" and "... the tent I bought in May" """
    for start, end in noun_phrases(tokens):
        after = end + (words[end : end + 1] == [","])
        relative = words[after] if after < len(words) and words[after] in ("who", "which", "that") else ""
        after += bool(relative)
        rest = tokens[after : _statement_end(words, after)]
        if len(rest) < 2 or words[end - 1] in ("one", "ones", "thing", "things"):
            continue
        if relative and words[start] in ("my", "our") and verbs.is_finite(words[verbs.skip_adverbs(words[:-1], after)]):
            return [*tokens[start:end], *rest]
        if rest[0].word in ("i", "we") and len(rest) > 2 and (gap := _object_place(rest)):
            return [*rest[:gap], *tokens[start:end], *rest[gap:]]
    return []


def _object_place(relative: Tokens) -> int:
    """Where the missing object of "I just bought last week" belongs, or 0 if the clause tells of no past deed."""
    words = words_of(relative)
    verb = verbs.skip_adverbs(words, 1)
    if words[verb : verb + 1] in (["have"], ["own"], ["use"]) and PREPOSITIONS.issuperset(words[verb + 1 : verb + 2]):
        return 0 if words[verb + 1 : verb + 2] == ["to"] else verb + 1
    while verb < len(words) and words[verb] in ("have", "had", "been"):
        verb = verbs.skip_adverbs(words, verb + 1)
    if verb >= len(words) or words[verb] in verbs.AUXILIARIES | {"mentioned", "said", "asked", "gave", "provided"}:
        return 0
    if not (verbs.is_past(words[verb]) or (verbs.is_gerund(words[verb]) and "been" in words[:verb])):
        return 0
    place = verb + 1
    stranded = words[place + 1 : place + 2]
    if (
        place < len(words)
        and words[place] in PREPOSITIONS
        and (not stranded or stranded[0] in PREPOSITIONS | TIME_WORDS)
    ):
        place += 1
    after = words[place : place + 4]
    has_object = after and after[0] in DETERMINERS | SUBJECT_PRONOUNS and TIME_UNITS.isdisjoint(after)
    leads_on = words[verb] in _TAKE_AN_INFINITIVE and after[:1] == ["to"]  # "the film I meant to see"
    return 0 if has_object or leads_on else place


def _whereabouts(tokens: Tokens, words: list[str]) -> Tokens:
    """ "... here in Boston?" """
    for index in range(len(words) - 2):
        if words[index : index + 2] == ["here", "in"] and tokens[index + 2].is_name:
            return [*supplied("I am"), *tokens[index + 1 : phrase_end(tokens, index + 2)]]
    return []


def _owned(tokens: Tokens, words: list[str]) -> Tokens:
    """ "... for my Canon R6?" says that the speaker has one. "My code" or "my question" is not worth as much."""
    for start, end in noun_phrases(tokens):
        phrase = tokens[start + 1 : end]
        if (
            words[start] != "my"
            or words[start - 1] in ("be", "as", "become")
            or words[end - 1] in ("items", "things", "stuff")
            or any(token.word.endswith("'s") for token in phrase)
        ):
            continue
        being = next((n for n, token in enumerate(phrase) if token.word in BEINGS), None)
        if being is not None and being + 1 < len(phrase) and phrase[being + 1].is_name:
            return [*tokens[start : start + being + 2], *supplied("is called"), *phrase[being + 1 :]]
        if words[end : end + 1] in (["to"], ["in"]) and end + 1 < len(words) and tokens[end + 1].is_name:
            phrase = tokens[start + 1 : phrase_end(tokens, end + 1)]
        marked = any(token.is_name or token.word[0].isdigit() or token.word in ("new", "upcoming") for token in phrase)
        if marked or (being == len(phrase) - 1 and phrase[-1].word in _NOT_EVERYONE_HAS):
            return [tokens[start].becoming("I"), *supplied(f"have {indefinite(tokens[start + 1 : end])}"), *phrase]
    return []


def _statement_end(words: list[str], start: int) -> int:
    end = next((n for n in range(start, len(words)) if words[n] in (",", "?", ";", ")")), len(words))
    return fillers.drop_closing(words, start, end)
