"""Words that point outside their clause: "it", "she", "there". A memory that holds one cannot stand alone."""

from dataclasses import dataclass, replace

from quoth.extract.local import verbs
from quoth.extract.local.clauses import Clause
from quoth.extract.local.lexicon import (
    ARTICLES,
    BEINGS,
    COORDINATORS,
    DETERMINERS,
    FUNCTION_WORDS,
    MEN,
    PREPOSITIONS,
    SUBJECT_PRONOUNS,
    SUBORDINATORS,
    TIME_WORDS,
    TIMES,
    WOMEN,
)
from quoth.extract.local.phrases import is_plural, noun_phrases
from quoth.extract.local.tokens import Token, Tokens, supplied, words_of

_KINDS = (
    dict.fromkeys(("he", "him", "his"), "he")
    | dict.fromkeys(("she", "her"), "she")
    | dict.fromkeys(("they", "them", "their"), "they")
    | dict.fromkeys(("it", "its", "that", "this"), "it")
    | {"there": "there", "those": "they", "these": "they"}
)
_PLACE_WORDS = frozenset("in at to from near visited".split())
_OF_EITHER = frozenset("love like visit miss".split())  # a person or a place
_NEW_VERB = SUBORDINATORS | COORDINATORS | SUBJECT_PRONOUNS | {"to", ",", "-"}
_MOVING = frozenset("go going went moved move moving been back drive fly".split())
_IDIOMS = frozenset("did make made call called take took".split())
_STATES = frozenset("busy happy safe warm calm company home back away go know feel".split())  # "keep her busy"
_DENYING = frozenset("not no never only".split())
_DETACHABLE = frozenset("and but because when while".split())
_NO_THING = frozenset(
    """favorite favourite one few side go stuff fact rest same most best nap break look hand chance blast try reason
    idea mistake fault ton bunch fan life world""".split()
)
_VAGUE_AFTER = frozenset("do does did doing done make makes made making get gets got getting not".split())
_TAKE_EMPTY_IT = verbs.AUXILIARIES | frozenset("takes took costs cost feels felt seems helps hurts rains snows".split())
_EMPTY_IT = frozenset("to since that when if ago rains raining snows snowing".split())


@dataclass(frozen=True)
class Referent:
    """A phrase that later words may point to. `kinds` are the pronouns that fit it."""

    tokens: Tokens
    kinds: frozenset[str]
    preposition: str = "in"


def loose_end(clause: Clause) -> int | None:
    """The place of the first word that points at something outside the clause."""
    tokens, words = clause.tokens, clause.words
    for index, word in enumerate(words):
        if word not in _KINDS or (tokens[index].text == "IT" and not tokens[index - 1].text.isupper()):
            continue
        if _points(words, index) and not _is_met(tokens[:index], words, _KINDS[word]):
            return index
    return None


def without_loose_tail(clause: Clause, index: int) -> Clause | None:
    """ "I sold my flat for it" still tells of the flat. Nothing is cut from a denial, which would then deny more."""
    tokens, words = clause.tokens, clause.words
    if words[0] not in ("i", "we", "my") or not _DENYING.isdisjoint(words):
        return None
    if words[index:] == ["there"] and words[index - 1] not in _MOVING:
        end = index
    elif words[index - 1] in ("for", "with", "from") and index == len(words) - 1:
        end = index - 1
    else:
        end = next((n for n in range(index - 1, 2, -1) if words[n] in _DETACHABLE), 0)
    last = words[end - 1]
    if end < 4 or last in FUNCTION_WORDS or not tokens[end - 1].is_word or not tokens[end - 1].end:
        return None
    if _is_verb_or_adverb(words, end - 1) or last in TIMES:
        return None
    return replace(clause, tokens=tokens[:end], end=tokens[end - 1].end)


def is_vague(clause: Clause, index: int) -> bool:
    """In "I can't do it" or "it is hard to say", the word stands for a deed or a state of affairs, and for no noun."""
    words = clause.words
    if words[index] not in ("it", "that", "this"):
        return False
    rest = words[verbs.skip_adverbs(words, index + 1) :]
    if index:
        opens_clause = bool(rest) and (rest[0] in verbs.AUXILIARIES or rest[0] in verbs.THIRDS)
        showing = words[index - 1] == "like" and words[index] != "it" and index > 2  # "a hat like this"
        return opens_clause or showing or words[index - 1] in _VAGUE_AFTER
    return not {"how", "what", "going", "though", "because", "me", "pity", "shame"}.isdisjoint(rest[:5])


def _points(words: list[str], index: int) -> bool:
    word, before, after = words[index], words[index - 1] if index else "", words[index + 1 : index + 2]
    if word == "there":
        return bool(index) and not (after and after[0] in verbs.AUXILIARIES) and before not in ("out", "hi", "hey")
    if word in ("that", "this", "those", "these"):
        if (
            after == ["one"]
            and words[index + 2 : index + 3]
            and words[index + 2] not in FUNCTION_WORDS | verbs.AUXILIARIES
        ):
            return False  # "this one playlist"
        if not after or after[0] in PREPOSITIONS | {",", "too", "one", "anymore", "so", "and", "when", "again"}:
            return True
        return index == 0 and (verbs.is_finite(after[0]) or verbs.is_adverb(after[0]))
    if word == "it":
        if before in ("love", "like", "hate") and after == ["in"] and len(words) == index + 3:
            return False  # "I love it in Wales"
        if index == 0 or after in (["is"], ["was"], ["takes"], ["took"]) or before in ("find", "found", "love", "hate"):
            rest = words[index + 1 : index + 10]
            if not index and _TAKE_EMPTY_IT.isdisjoint(rest[:2]):
                return True  # "It taught me to wait"
            return _EMPTY_IT.isdisjoint(rest[: 3 if index else 10]) and rest[:2] != ["is", "my"]
        return not (before in _IDIOMS and after and after[0] in ("to", "a", "easy", "home", "and"))
    return True


def _is_met(earlier: Tokens, words: list[str], kind: str) -> bool:
    """Whether the clause has already named something that the pronoun can mean."""
    if kind in ("he", "she"):
        return any(token.word in BEINGS or token.word.endswith("'s") or token.is_name for token in earlier)
    nouns = [
        token
        for index, token in enumerate(earlier)
        if token.is_word
        and token.word not in FUNCTION_WORDS
        and token.word not in TIME_WORDS
        and ((index > 0 and words[index - 1] in DETERMINERS) or not _is_verb_or_adverb(words, index))
    ]
    if not nouns or (kind == "there" and _PLACE_WORDS.isdisjoint(words_of(earlier))):
        return False
    # In "I tow trailers with it", no second verb has begun, so "it" is none of the nouns.
    since = words[earlier.index(nouns[0]) + 1 : len(earlier)]
    if "with" in since[:-2] and since[-1] in ("on", "in"):  # "a mug with a fox on it"
        return True
    return words[len(earlier)] in ("its", "their") or _begins_a_verb(since)


def _begins_a_verb(words: list[str]) -> bool:
    """Not the "and" of "my son and I" or of "friends and neighbours"."""
    if words[:2] == ["and", "i"]:
        words = words[2:]
    return any(
        (word in _NEW_VERB or verbs.is_gerund(word)) and not (word in COORDINATORS and after in BEINGS)
        for word, after in zip(words, [*words[1:], ""], strict=False)
    )


def _is_verb_or_adverb(words: list[str], index: int) -> bool:
    word = words[index]
    if word in verbs.BASES or verbs.is_finite(word) or verbs.is_gerund(word) or verbs.is_adverb(word):
        return True
    before = next((earlier for earlier in reversed(words[:index]) if not verbs.is_adverb(earlier)), "")
    return before in SUBJECT_PRONOUNS or before in verbs.MODALS or before in ("am", "was", "to", "do")


def referents_in(clause: Clause) -> list[Referent]:
    """What a later pronoun could mean, the likeliest first."""
    tokens, words = clause.tokens, clause.words
    found = []
    for start, end in noun_phrases(tokens):
        phrase, before = tokens[start:end], words[start - 1] if start else ""
        is_the_speaker = before in ("am", "as") and words[start] in ("a", "an")
        if words[end - 1] in _NO_THING or is_the_speaker:
            continue
        if words[end : end + 1] in (["named"], ["called"]):  # whatever has a name may be "he" or "she"
            found.append(Referent(_definite(phrase, words[:start]), _fitting(phrase, before) | {"he", "she"}))
            continue
        is_venue = before == "at" or words[end - 1].endswith("'s")
        if start or not tokens[0].is_name or words[0] in DETERMINERS or _names_someone(words, end):
            if not start and len(phrase) > 1 and not phrase[1].is_name:
                phrase = [phrase[0].mid_sentence, *phrase[1:]]
            found.append(
                Referent(_definite(phrase, words[:start]), _fitting(phrase, before), "at" if is_venue else "in")
            )
    if words[0] in ("i", "we") and words[1:2] == ["have"] and words[2:3] and words[2] in BEINGS and is_plural(words[2]):
        found.insert(0, Referent([*supplied("my"), tokens[2]], frozenset({"they"})))  # "We have dogs"
    return found or _bare_subject(tokens, words) or _bare_object(tokens, words)


def _names_someone(words: list[str], end: int) -> bool:
    return end < len(words) and words[0] not in FUNCTION_WORDS | verbs.AUXILIARIES and verbs.is_finite(words[end])


def _fitting(phrase: Tokens, before: str) -> frozenset[str]:
    being = next((token.word for token in reversed(phrase) if token.word in BEINGS), None)
    if being and (being == phrase[-1].word or phrase[-1].is_name):
        many = is_plural(being) or being == "family"
        kinds = "they" if many else "she" if being in WOMEN else "he" if being in MEN else "he she"
    elif all(token.is_name for token in phrase) and phrase[0].word not in DETERMINERS:
        kinds = "there it" if before in _PLACE_WORDS else "he she it there" if before in _OF_EITHER else "he she it"
        if len(phrase) == 1 and not phrase[0].mid_sentence.is_name and before == "of":  # "Head of Sales"
            kinds = "it"
    else:
        kinds = "they" if is_plural(phrase[-1].word) else "it"
        kinds += " there" * (before == "at" or (before in _PLACE_WORDS and phrase[-1].is_name))
    return frozenset(kinds.split())


def _definite(phrase: Tokens, before: list[str]) -> Tokens:
    """Once mentioned, "a dog" that the speaker has is "my dog", and any other is "the dog"."""
    if words_of(phrase[:2]) == ["a", "few"] and len(phrase) > 2:
        phrase = [phrase[0], *phrase[2:]]
    if phrase[0].word in ARTICLES - {"the"} | {"some", "this"}:
        owned = before[:1] == ["i"] and before[-1] in ("have", "own", "got", "bought", "adopted")
        return [*supplied("my" if owned else "the"), *phrase[1:]]
    return [phrase[0].becoming(phrase[0].word), *phrase[1:]] if phrase[0].word in DETERMINERS else phrase


def _bare_subject(tokens: Tokens, words: list[str]) -> list[Referent]:
    """The "figs" of "Figs are lovely"."""
    verb = words.index("are") if "are" in words[1:3] else 0
    if not verb or not is_plural(words[verb - 1]) or not FUNCTION_WORDS.isdisjoint(words[:verb]):
        return []
    return [
        Referent([tokens[0] if tokens[1].is_name else tokens[0].mid_sentence, *tokens[1:verb]], frozenset({"they"}))
    ]


def _bare_object(tokens: Tokens, words: list[str]) -> list[Referent]:
    """The "sushi" of "Do you like sushi?" or "I love sushi"."""
    verb = next(
        (n for n, word in enumerate(words) if word in verbs.BASES and word not in verbs.AUXILIARIES), len(words)
    )
    phrase = tokens[verb + 1 :]
    place = words[-3:-1] in (["been", "to"], ["live", "in"], ["moved", "to"], ["went", "to"])
    if place and words[-1] not in FUNCTION_WORDS:  # typed with no capital
        return [Referent(tokens[-1:], frozenset({"there"}))]
    if len(phrase) > 1 and verbs.is_gerund(phrase[0].word):  # "I like playing chess"
        phrase = phrase[1:]
    if not 0 < len(phrase) <= 3 or any(token.word in FUNCTION_WORDS or not token.is_word for token in phrase):
        return []
    return [Referent(phrase, frozenset({"they" if is_plural(phrase[-1].word) else "it"}))]


def is_about(clause: Clause, found: list[Referent]) -> bool:
    """Whether the clause has the first of these as its plural subject."""
    return bool(found) and "they" in found[0].kinds and found[0].tokens[0].start == clause.start


def candidates(pointer: Token, referents: list[Referent]) -> list[Referent]:
    return [referent for referent in referents if _KINDS[pointer.word] in referent.kinds]


def filled_in(clause: Clause, index: int, referent: Referent) -> Clause:
    """The clause with the phrase in place of the word at `index`."""
    tokens, word = clause.tokens, clause.tokens[index].word
    phrase = [replace(referent.tokens[0], spaced=True), *referent.tokens[1:]]
    after = tokens[index + 1] if index + 1 < len(tokens) else None
    owning = word in ("his", "its", "their") or (
        word == "her"
        and after is not None
        and after.is_word
        and not verbs.is_adverb(after.word)
        and after.word not in FUNCTION_WORDS | TIME_WORDS | _STATES
    )
    if owning:
        phrase[-1] = phrase[-1].becoming(phrase[-1].text + ("'" if is_plural(phrase[-1].word) else "'s"))
    if word == "there":
        before = tokens[index - 1].word
        moving = before in _MOVING and not (before == "been" and after and after.word in ("for", "since"))
        phrase = [*supplied("to" if moving else referent.preposition), *phrase]
    rest = tokens[index + 1 + (after is not None and after.word == "one") :]
    return replace(clause, tokens=[*tokens[:index], *phrase, *rest])
