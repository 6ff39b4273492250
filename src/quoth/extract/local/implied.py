"""Statements that are made without being spelled out: with no "I", as an instruction, or in passing."""

from collections.abc import Iterator
from dataclasses import replace

from quoth.extract.local import fillers, verbs
from quoth.extract.local.clauses import Clause, opens_question
from quoth.extract.local.lexicon import (
    ARTICLES,
    BEINGS,
    DETERMINERS,
    FUNCTION_WORDS,
    PARTNERS,
    PEOPLE,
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
_REWORDED_BY_FIRST = {first: [pair for pair in _REWORDED.items() if pair[0][0] == first] for first, *_ in _REWORDED}
_NOT_EVERYONE_HAS = (
    PARTNERS
    | PETS
    | frozenset(
        """son daughter sons daughters kids children baby toddler twins brother sister brothers sisters grandson
        granddaughter grandkids grandchildren niece nephew roommate""".split()
    )
)
_BELONGINGS = _NOT_EVERYONE_HAS | frozenset(
    """car truck van camper motorcycle motorbike bike bicycle boat kayak tractor garden allotment greenhouse farm ranch
    cabin apartment flat pool studio workshop business shop band podcast blog guitar piano violin drums telescope
    students tattoo tattoos""".split()
)
_UNHAD = frozenset("own first future dream next old last late favorite favourite sold lost miss would".split())
_PRAISE = frozenset(["the best", "my thing", "my jam", "my weakness", "delicious", "fun", "a lot of fun", "yummy"])
_PRAISE |= {"a favorite", "a favourite", "one of my favorites", "one of my favourites"}
_SPELLS = TIME_UNITS | frozenset("long busy crazy wild hectic rough tough".split())
_HABITS = frozenset("drive ride walk play".split())
_RELATIVES = frozenset("i we who which that".split())
_POSTS = PEOPLE | frozenset("owner founder head chair director treasurer secretary captain parent author".split())
_SIGNS_OF_SPEAKER = frozenset("i we my our as being here".split())
_UNTELLING = frozenset("one ones thing things pic picture photo shot reason way".split())
_CLAUSE_ENDS = FUNCTION_WORDS - PREPOSITIONS - DETERMINERS
_AFTER_A_NOUN = verbs.AUXILIARIES | verbs.THIRDS - {"answers", "tests", "emails", "replies"} | {"of"}
_TAKE_AN_INFINITIVE = frozenset("went planned wanted meant hoped needed".split())
_STANDING = (["from", "now", "on"], ["going", "forward"], ["in", "future"], ["in", "the", "future"])
_COMMANDS = verbs.BASES | frozenset("be respond address assume format skip prefix indent refer spell default".split())


def with_subject(clause: Clause) -> Clause:
    """Supplies the "I" that casual typing and status reports leave out."""
    if clause.asks:
        return clause
    tokens, words = clause.tokens, clause.words
    if words[:2] in (["been", "a"], ["been", "an"]) and "for" not in words and not _SPELLS.isdisjoint(words[2:4]):
        return replace(clause, tokens=[*supplied("it has"), *_uncapitalised(tokens)])
    if words[0] == "i" and len(words) > 2 and verbs.is_gerund(words[1]):
        return replace(clause, tokens=[tokens[0], *supplied("am"), *tokens[1:]])
    for opening, meaning in _REWORDED_BY_FIRST.get(words[0], ()):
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
    if (word in _SELF_VERBS and rest[0] in ("and", "of")) or (word == "like" and rest[0] in ARTICLES):
        return ""  # "Love and patience go far", "Like a sardine"
    if word in ("given", "being") or (verbs.is_past(word) and rest[0] in ("i", "we")):
        return ""  # "Given the price", "Thrilled we met"
    if word in _STATES:
        return "I was" if word in ("born", "diagnosed") else "I am"
    if word in _SELF_VERBS or verbs.is_only_past(word) or word == "quit" or (word == "will" and rest[0] in verbs.BASES):
        return "I"
    if word in ("can", "do") and rest[0] == "not":
        return "I" if word == "can" or _SELF_VERBS.intersection(rest[1:3]) or "anymore" in rest else ""
    if word in verbs.BASES and words[0] in ("just", "still", "finally", "recently", "no", "usually", "already"):
        return "I" if words[0] != "just" or verbs.is_past(word) or (word in _HABITS and rest[0] == "my") else ""
    return "I am" if verbs.is_gerund(word) and word not in ("speaking", "regarding", "according", "amazing") else ""


def _has_its_own_verb(rest: list[str]) -> bool:
    """ "(Swimming) in lakes and rivers is my thing" """
    for before, word, after in zip(["", *rest], rest, [*rest[1:], ""], strict=False):
        if word in (",", "but", "because", "while", "since"):
            return False
        moves_me = after in ("me", "us", "my") and (
            word in verbs.THIRDS or verbs.is_only_past(word) or word.endswith("ens")
        )
        acts = after in ARTICLES and (word in verbs.THIRDS or word.endswith(("izes", "ises", "ifies")))
        is_verb = word in ("is", "are", "was", "has") or (word, after) == ("have", "been") or moves_me or acts
        if is_verb and before not in SUBJECT_PRONOUNS | SUBORDINATORS | {"there", "and"}:
            return True
    return False


def as_liking(clause: Clause) -> Clause:
    """ "Tacos are the best" says what its speaker likes."""
    words = clause.words
    verb = next((n for n, word in enumerate(words[:4]) if word in ("is", "are")), 0)
    praise = " ".join(word for word in words[verb + 1 :] if not verbs.is_adverb(word))
    if clause.asks or not verb or praise not in _PRAISE or not FUNCTION_WORDS.isdisjoint(words[:verb]):
        return clause
    liked = [clause.tokens[0] if verb > 1 and clause.tokens[1].is_name else clause.tokens[0].mid_sentence]
    return replace(clause, tokens=[*supplied("I like"), *liked, *clause.tokens[1:verb]], hedged=False)


def as_wish(clause: Clause) -> Clause:
    """An instruction as what its speaker wants: "Always use tabs" is "I want you to always use tabs"."""
    tokens, words = clause.tokens, clause.words
    if words[0] in ("when", "whenever", "before", "after") and words[1:2] == ["you"] and "," in words[:-1]:
        pause = words.index(",")
        order = replace(clause, tokens=tokens[pause + 1 :])
        wish = as_wish(order)
        return clause if wish is order else replace(wish, tokens=[*wish.tokens, *_uncapitalised(tokens[:pause])])
    start = next((len(opening) for opening in _STANDING if words[: len(opening)] == opening), 0)
    while words[start : start + 1] in ([","], ["please"]):
        start += 1
    verb = verbs.skip_adverbs(words, start)
    if verb + 1 >= len(words) or not _is_command(words[start : verb + 1]) or words[verb + 1] in _AFTER_A_NOUN:
        return clause
    subject_end = next((n for n in range(verb + 1, len(words)) if words[n] in _CLAUSE_ENDS), len(words))
    if not {"must", "should"}.isdisjoint(words[verb + 1 : subject_end]) and words[verb + 1] not in DETERMINERS:
        return clause  # "Release notes for the app must be short"
    if words[verb : verb + 2] == ["do", "not"]:
        return replace(clause, tokens=[*supplied("I do not want you to"), *tokens[verb + 2 :]])
    return replace(clause, tokens=[*supplied("I want you to"), *_uncapitalised(tokens[start:])])


def _is_command(opening: list[str]) -> bool:
    verb = opening[-1]
    ruled = opening[0] in ("always", "never") and not (verb in FUNCTION_WORDS or verbs.is_finite(verb))
    return verb in _COMMANDS or ruled


def _uncapitalised(tokens: Tokens) -> Tokens:
    return [replace(tokens[0], text=tokens[0].word, spaced=True), *tokens[1:]]


def in_passing(clause: Clause, *, to_a_person: bool = False) -> Iterator[Clause]:
    """What a question or a request takes for granted about its speaker. At most one finding, the fullest first."""
    tokens, words = clause.tokens, clause.words
    if words[0] in ("if", "suppose", "imagine", "pretend", "assume") or words[:2] == ["what", "if"]:
        return
    if _SIGNS_OF_SPEAKER.isdisjoint(words):
        return
    for find in (
        _role,
        _reason,
        _described,
        _whereabouts,
        _owned,
        *[_belonging] * (to_a_person and not clause.supposes),
    ):
        if found := find(tokens, words):
            spoken = [token for token in found if token.end]
            yield Clause(found, min(token.start for token in spoken), max(token.end for token in spoken))


def _role(tokens: Tokens, words: list[str]) -> Tokens:
    """ "As a nurse, what should I..." """
    holds_a_post = words[1:2] == ["the"] and words[3:4] == ["of"] and words[2] in _POSTS
    if words[0] not in ("as", "being") or not (holds_a_post or words[1:2] in (["a"], ["an"], ["someone"])):
        return []
    end = next((n for n, word in enumerate(words) if word in (",", "i") or opens_question(words, n)), len(words))
    is_subject = words[0] == "being" and _has_its_own_verb(words[1:end])
    return [*supplied("I am"), *tokens[1:end]] if end > 2 and not is_subject else []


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
        recalled = recalled and (words[index + 1] not in ("was", "were") or _statement_end(words, index) > index + 4)
        habitual = joint == "when" and words[index - 3 : index - 1] in (["like", "it"], ["love", "it"])
        if (
            (giving or recalled or habitual)
            and words[index] in ("i", "we", "my")
            and (joint, words[index]) not in (("given", "my"), ("as", "we"))
            and "as" not in words[max(0, index - 3) : index - 1]
        ):
            return tokens[index : _statement_end(words, index)]
    return []


def _described(tokens: Tokens, words: list[str]) -> Tokens:
    """ "... my son, who is six" and "... the tent I bought in May" """
    for start, end in () if _RELATIVES.isdisjoint(words[1:]) else noun_phrases(tokens):
        after = end + (words[end : end + 1] == [","])
        relative = words[after] if after < len(words) and words[after] in ("who", "which", "that") else ""
        after += bool(relative)
        rest = tokens[after : _statement_end(words, after)]
        if len(rest) < 2 or words[end - 1] in _UNTELLING:
            continue
        if relative and words[start] in ("my", "our") and verbs.is_finite(words[verbs.skip_adverbs(words[:-1], after)]):
            return [*tokens[start:end], *rest]
        if start and words[start - 1] in ("is", "was"):  # "it is the only job I have had" defines the thing
            continue
        if rest[0].word in ("i", "we") and len(rest) > 2 and (gap := _object_place(rest)):
            if not start and _has_its_own_verb(words_of(rest[gap:])):
                continue  # the rest is what is said of the thing
            phrase = _uncapitalised(tokens[start:end]) if words[start] in DETERMINERS else tokens[start:end]
            return [*rest[:gap], *phrase, *rest[gap:]]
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
    for start, end in noun_phrases(tokens) if "my" in words else ():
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


def _belonging(tokens: Tokens, words: list[str]) -> Tokens:
    """ "You should see my boat", "it was my son's idea". To an assistant, such things mostly frame a request."""
    for start, end in noun_phrases(tokens) if "my" in words or "our" in words else ():
        if words[start] not in ("my", "our") or words[start - 1] in ("be", "as", "become"):
            continue
        end = next((n + 1 for n in range(start, end) if words[n].endswith("'s")), end)
        thing = tokens[end - 1].becoming(tokens[end - 1].text.removesuffix("'s"))
        if thing.word in _BELONGINGS and _UNHAD.isdisjoint(words[:end]) and BEINGS.isdisjoint(words[start : end - 1]):
            phrase = [*tokens[start + 1 : end - 1], thing]
            return [tokens[start].becoming("I"), *supplied(f"have {indefinite(phrase)}"), *phrase]
    return []


def _statement_end(words: list[str], start: int) -> int:
    end = next((n for n in range(start, len(words)) if words[n] in (",", "?", ";", ")")), len(words))
    return fillers.drop_closing(words, start, end)
