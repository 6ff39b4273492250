"""Cutting a sentence into clauses, so that each fact can be kept, superseded or forgotten by itself."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from quoth.extract.local import fillers, verbs
from quoth.extract.local.lexicon import (
    ARTICLES,
    BEINGS,
    COORDINATORS,
    DETERMINERS,
    FIRST_PERSON,
    FUNCTION_WORDS,
    NUMBERS,
    PREPOSITIONS,
    SPEECH,
    SUBJECT_PRONOUNS,
    SUBORDINATORS,
    TIME_UNITS,
    TIME_WORDS,
    TIMES,
    WH_WORDS,
)
from quoth.extract.local.rewrite import further_verbs
from quoth.extract.local.tokens import Tokens, supplied, words_of

_PAUSES = frozenset([",", ";", ":", "-", "--", "---", "—", "–", "...", "..", "…", "!"])
_REASONS = frozenset("because since as considering though although while whereas".split())
_JOINTS = _PAUSES | COORDINATORS | {"especially", "which", "that"}
_SUPPOSING = frozenset("if unless suppose supposing imagine assuming assume pretend hypothetically say".split())
_MADE_UP = re.compile(r"\b(?:(?:might|could|would|may) (?:say|write|type) (?!that|so)|^my (?:character|protagonist)\b)")
_REQUESTS = frozenset(
    "please any tell give show suggest recommend explain help keep let write list make find remind send check".split()
)
_ADVERBIAL = (
    PREPOSITIONS | SUBORDINATORS | TIME_WORDS | frozenset("according every each most back growing being once".split())
)
# A clause after one of these words is its complement, as in "I hope I pass" or "the day I left".
_TAKES_CLAUSE = (
    SPEECH
    | TIME_UNITS
    | frozenset(
        """think thought know knew guess hope wish bet believe feel felt sure glad happy sorry afraid mean
        suppose realize realized realise realised noticed heard found decided remember something anything
        everything nothing all thing things one ones me them him her says am is are was were do does did can
        could should would will may have""".split()
    )
)
_AFFECTING = frozenset("give gives make makes keep keeps help helps".split())
_RUN_ON = frozenset("i he she they it what how who do my".split())
_TAKES_A_WHOLE_CLAUSE = frozenset("reason place fact idea feeling dream chance sign news case proud excited".split())
_TWO_OBJECTS = frozenset("give gave call called bought made got sent told showed owe consider am was".split())
_QUALIFYING = DETERMINERS - FIRST_PERSON | WH_WORDS | {"so", "me", "am"}
_OWN_FACT_VERBS = frozenset(
    "am have work live love hate like enjoy speak own drive play teach study moved started joined quit was do".split()
)


@dataclass(frozen=True, slots=True)
class Clause:
    """`tokens` may hold words that the speaker left out; `start` and `end` bound the words that were spoken."""

    tokens: Tokens
    start: int
    end: int
    asks: bool = False
    hedged: bool = False
    link: str = ""
    words: list[str] = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "words", words_of(self.tokens))

    @property
    def supposes(self) -> bool:
        """ "If I lived there I would cycle" claims nothing, but "If it rains I take the bus" does."""
        words = self.words
        unreal = not {"would", "could", "were", "might"}.isdisjoint(words)
        if _MADE_UP.search(" ".join(words)):
            return True
        if "if" in words or words[0] == "unless":
            return unreal or (words[0] == "if" and "will" in words)
        return (
            words[0] in _SUPPOSING
            or words[:2] == ["i", "wish"]
            or words[:3] in (["let", "us", "say"], ["had", "i", "known"])
        )


def clauses_of(tokens: Tokens) -> list[Clause]:
    """The clauses of one sentence, without fillers."""
    words = words_of(tokens)
    found: list[Clause] = []
    start, link = 0, ""
    while start < len(words):
        start, hedged = fillers.skip_opening(words, start)
        end, following = _boundary(tokens, words, start)
        last = fillers.drop_closing(words, start, end)
        if last > start:
            ends_sentence = last == len(words) - 1 and words[last] in ".!"
            marked = end == len(words) and words[last : last + 1] == ["?"]
            # A question mark may belong to an earlier clause: "Any ideas, as I'm vegan?"
            asks = opens_question(words, start) or (marked and not (start and words[start] in FIRST_PERSON))
            spoken = tokens[start + _is_stray_reason(words, start, following) : last]
            whole = Clause(spoken, spoken[0].start, tokens[last - 1 + ends_sentence].end, asks, hedged, link)
            found += [part for clause in _by_verb(whole) for part in _by_complement(clause)]
        link = next((word for word in words[end:following] if word.isalpha()), "")
        start = following
    return found


def opens_question(words: list[str], index: int) -> bool:
    first, second, third = [*words[index : index + 3], "", "", ""][:3]
    if first in verbs.AUXILIARIES:
        asked_of = third if second == "not" else second
        if first in ("have", "had", "am", "was", "did", "do"):  # also how a statement with no "I" begins
            return asked_of in ("you", "i", "we", "they", "he", "she", "there") or (
                first == "was" and asked_of in ("it", "that")
            )
        if asked_of in ("a", "an") and words[index - 1 : index] == [","] and words[-1] != "?":
            return False  # "My aunt, Edda, is a vet"
        return asked_of in SUBJECT_PRONOUNS | DETERMINERS | {"there", "anyone"}
    if first in ("which", "who", "where") and words[index - 1 : index] == [","] and third not in ("you", "i", "your"):
        return False
    if first in WH_WORDS:
        return second in verbs.AUXILIARIES or second in ("about", "kind", "many", "much", "long", "else", "type", "if")
    return False


def _is_stray_reason(words: list[str], start: int, following: int) -> bool:
    """The "since" of "Since I'm vegan, what can I eat?", which joins nothing once the question is gone."""
    alone = following < len(words) or ("," not in words[start:] and words[start:].count("i") < 2)
    if words[start : start + 3] == ["since", "i", "was"]:  # a time, and no reason
        return False
    return words[start] in _REASONS and alone and not FIRST_PERSON.isdisjoint(words[start + 1 : start + 2])


def _boundary(tokens: Tokens, words: list[str], start: int) -> tuple[int, int]:
    """Where the clause ends, and where the next begins."""
    if start >= len(words) or words[start] in _SUPPOSING:
        return len(words), len(words)
    waiting = _is_adverbial(words, start)  # "When I was a kid," still needs its main clause
    has_verb = _is_verbal(words[start])
    depth = 0
    for index in range(start + 1, len(words)):
        word = words[index]
        depth += (word == "(") - (word == ")")
        following = _after_joint(words, index) if depth <= 0 and word in _JOINTS else index
        if following > index and words[index - 1] not in SPEECH:
            opening, _ = fillers.skip_opening(words, following)
            if opening >= len(words):
                return index, opening
            if _is_request(words, opening) and (word in _PAUSES or opens_question(words, opening)):
                return index, following
            if _opens_clause(tokens, words, opening, after_comma=following == index + 1 and word == ","):
                if (
                    not waiting
                    and (has_verb or (COORDINATORS - {"but"}).isdisjoint(words[index:following]))
                    and not _joins_subjects(words, index)
                ):
                    return index, following
                waiting = waiting and word not in _PAUSES
        elif depth <= 0 and has_verb and not waiting and _runs_on(tokens, words, start, index):
            return index, index
        if waiting and word in ("i", "we") and words[start] not in SUBORDINATORS | {"as"}:
            waiting = False
        has_verb = has_verb or _is_verbal(word)
    return len(words), len(words)


def _is_verbal(word: str) -> bool:
    return word in SUBJECT_PRONOUNS or word in verbs.PLAIN or verbs.is_finite(word)


def _is_adverbial(words: list[str], start: int) -> bool:
    if words[start] in _ADVERBIAL and (
        words[start] != "that" or not TIME_UNITS.isdisjoint(words[start + 1 : start + 2])
    ):
        return not opens_question(words, start) and words[start : start + 2] != ["as", "for"]
    opening = words[start : start + 5]
    timed = "ago" in opening or not TIMES.isdisjoint(opening[1:3])
    return (timed and words[start] in DETERMINERS - FIRST_PERSON | NUMBERS | {"just"}) or "ago" in opening[:3]


def _after_joint(words: list[str], index: int) -> int:
    """Past the punctuation and conjunctions at `index`. A reason makes a clause of its own only after a pause."""
    following = index + (words[index] in _PAUSES)
    ahead = words[following : following + 3]
    if ahead in (["which", "is", "why"], ["that", "is", "why"]):
        return following + 3
    if ahead[:1] == ["so"] and ahead[2:] in (["can"], ["could"]):  # a purpose, and no fact
        return index
    if words[following : following + 1] == ["especially"] and words[following + 1 : following + 2] != ["when"]:
        return following + 2 if _REASONS.intersection(words[following + 1 : following + 2]) else index
    if following < len(words):
        word = words[following]
        following += (word in COORDINATORS and word != "or") or (following > index and word in _REASONS)
    return following


def _is_request(words: list[str], index: int) -> bool:
    if index >= len(words):
        return False
    pleading = words[index] in _REQUESTS and (words[index] != "any" or words[-1] == "?")
    return (
        opens_question(words, index)
        or words[index : index + 3] == ["do", "not", "tell"]
        or (
            pleading
            and (
                words[index] in ("please", "any")
                or words[index + 1 : index + 2] in (["me"], ["it"], ["this"], ["that"])
            )
        )
    )


def _opens_clause(tokens: Tokens, words: list[str], index: int, *, after_comma: bool) -> bool:
    if index >= len(words):
        return False
    word = words[index]
    if word in ("i", "we", "he", "she", "they"):
        return True
    if word in ("maybe", "hopefully", "probably", "perhaps"):
        return _opens_clause(tokens, words, index + 1, after_comma=after_comma)
    if word in ("it", "that", "this", "there", "you"):
        verb = verbs.skip_adverbs(words, index + 1)
        return verb < len(words) and verbs.is_finite(words[verb])
    if after_comma and _affects_me(words[index : index + 5]):
        return True
    if word == "even" and words[index + 1 : index + 2] == ["though"]:
        return not after_comma
    if word in TIME_WORDS or word in ("when", "if", "after", "every", "since", "sometimes", "usually"):
        return not after_comma and not {"i", "we"}.isdisjoint(words[index + 1 : index + 4])
    if word in ("my", "our", "his", "her", "the") or (tokens[index].is_name and not after_comma):
        for later in words[index + 1 : index + (2 if tokens[index].is_name else 5)]:
            if later == "and" and words[index + 3 : index + 4] == ["i"] and words[index + 1] in BEINGS:
                return True
            if later in verbs.AUXILIARIES or (verbs.is_finite(later) and later != words[index + 1]):
                return word != "the" or not after_comma
            if tokens[index].is_name:
                return later in verbs.THIRDS or verbs.is_only_past(later)
            if not later[0].isalnum() or later in SUBORDINATORS or later in PREPOSITIONS or later in SUBJECT_PRONOUNS:
                break
    return False


def _affects_me(opening: list[str]) -> bool:
    """ "(I skip brunch,) raw onions make me ill" has a subject with no "the" or "my" to mark it."""
    verb = next((n for n, word in enumerate(opening[:-1]) if word in _AFFECTING and opening[n + 1] == "me"), 0)
    return verb > 0 and all(
        word.isalpha() and word not in FUNCTION_WORDS and not _is_verbal(word) for word in opening[:verb]
    )


def _joins_subjects(words: list[str], index: int) -> bool:
    """The "and" of "last week my wife and I went"."""
    if words[index] != "and" or words[index - 1] not in BEINGS or index < 3 or words[index - 2] != "my":
        return False
    return words[index - 3] in COORDINATORS | SUBORDINATORS | TIME_WORDS | _TAKES_CLAUSE - verbs.AUXILIARIES | {","}


def _runs_on(tokens: Tokens, words: list[str], start: int, index: int) -> bool:
    """Casual typing leaves out the stop: "i'm a nurse i work nights what about you"."""
    before = words[index - 1]
    if words[index : index + 2] == ["now", "i"]:  # "I sold the car now I cycle"
        return index - start > 3 and before not in FUNCTION_WORDS | _TAKES_CLAUSE - TIME_UNITS | {"right"}
    if words[index] not in _RUN_ON or index - start < 3 or not tokens[index - 1].is_word:
        return False
    if _ends_a_question_word(words, index):
        return False
    if before in _TAKES_CLAUSE or before in SUBORDINATORS or before in COORDINATORS or before in PREPOSITIONS:
        return False
    if words[index] in SUBJECT_PRONOUNS - {"i"}:
        return _starts_afresh(words, start, index)
    if words[index] not in ("i", "my"):
        return opens_question(words, index) and "you" in words[index + 1 : index + 4] and before not in SUBJECT_PRONOUNS
    if words[index] == "my":
        return words[index + 2 : index + 3] == ["is"] and words[-1] not in ".?" and before not in verbs.BASES
    if (words[-1] in ".?" and len(words) > 22) or (verbs.is_adverb(before) and before != "too"):
        return False
    head = words[max(start, index - 4) : index]
    describes = any(word in ("the", "this", "these", "those", "some", "any", "every") for word in head)
    place = verbs.skip_adverbs(words, index + 1)
    if not any(map(str.isalnum, words[place + 1 : place + 2])):  # "a hat I wear"
        return False
    verb = words[place]
    if words[place + 1] in ("a", "an", "my") and before not in _TAKES_A_WHOLE_CLAUSE and "so" not in head:
        return verb not in _TWO_OBJECTS  # with an object of its own, it describes no noun before it
    presents = words[start] in ("it", "that", "this", "here") and not ARTICLES.isdisjoint(head)
    stranded = words[place + 1] in PREPOSITIONS and all(map(_is_circumstance, words[place + 2 : place + 3]))
    return not (describes or presents or stranded or verbs.is_only_past(verb) or verb in verbs.MODALS)


def _is_circumstance(word: str) -> bool:
    return not word.isalnum() or word in ("often", "sometimes", "yesterday", "today", "now", "regularly")


def _starts_afresh(words: list[str], start: int, index: int) -> bool:
    """The "they" of "my twins are well they are at camp", but not of "the camp they are at"."""
    before, head = words[index - 1], words[max(start, index - 3) : index]
    if words[index + 1 : index + 2] not in (["is"], ["are"], ["was"], ["has"], ["have"]) or "," in words:
        return False
    governs = before in verbs.BASES or verbs.is_finite(before) or verbs.is_gerund(before) or verbs.is_adverb(before)
    return (before in ("amazing", "too") or not governs) and _QUALIFYING.isdisjoint(head)


def _ends_a_question_word(words: list[str], index: int) -> bool:
    """The "which book" of "I must choose which book I read"."""
    counting = "how" in words[max(0, index - 5) : index] and not {"many", "much"}.isdisjoint(words[:index])
    return words[index] in SUBJECT_PRONOUNS and (counting or words[index - 2] in ("which", "what", "whose", "how"))


def _by_verb(clause: Clause) -> Iterator[Clause]:
    """ "I live in Oslo and work at Fenn" states two facts; "I went out and bought milk" tells one story."""
    tokens, words = clause.tokens, clause.words
    main = verbs.skip_adverbs(words, 1)
    cuts = [] if words[0] != "i" or main >= len(words) else further_verbs(tokens, words, main)
    subject: Tokens = []
    start, begun, link = 0, clause.start, clause.link
    for verb in cuts:
        joint = next(n for n in range(verb - 1, -1, -1) if not verbs.is_adverb(words[n]) or words[n] in ("so", "then"))
        end = fillers.drop_closing(words, start, joint)
        after = words[verb + 1 : verb + 3]
        stands_alone = words[verb] in _OWN_FACT_VERBS and after and {"it", "them", "there", "one"}.isdisjoint(after)
        if (
            stands_alone
            and words[joint] != "or"
            and end - 1 not in cuts
            and end - max(start, main) > 1
            and SUBORDINATORS.isdisjoint(words[start:end])
        ):
            yield Clause([*subject, *tokens[start:end]], begun, tokens[end - 1].end, False, clause.hedged, link)
            subject, start, begun, link = supplied("I"), joint + 1, tokens[joint + 1].start, "and"
    yield Clause([*subject, *tokens[start:]], begun, clause.end, clause.asks, clause.hedged, link)


def _by_complement(clause: Clause) -> list[Clause]:
    """ "I'm Sam, a nurse" and "I'm vegan and allergic to soy" each say two things."""
    tokens, words = clause.tokens, clause.words
    if words[:2] != ["i", "am"]:
        return [clause]
    for index in range(3, min(len(words) - 2, 7)):
        introduced = words[index] == "," and words[index + 1] in ("a", "an") and tokens[2].is_name
        if introduced or (words[index] == "and" and words[index + 1] in ("allergic", "married", "based", "originally")):
            second = Clause([*supplied("I am"), *tokens[index + 1 :]], tokens[index + 1].start, clause.end, link="and")
            return [replace(clause, tokens=tokens[:index], end=tokens[index - 1].end), second]
    return [clause]
