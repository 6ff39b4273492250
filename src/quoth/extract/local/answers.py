"""Joining a short reply to what it answers: "Porto." after "Which city do you live in?" says "I live in Porto"."""

import re
from dataclasses import replace

from quoth.extract.local import fillers, verbs
from quoth.extract.local.clauses import Clause, opens_question
from quoth.extract.local.lexicon import (
    ARTICLES,
    BEINGS,
    DETERMINERS,
    FUNCTION_WORDS,
    NUMBERS,
    PREPOSITIONS,
    SECOND_PERSON,
    SUBJECT_PRONOUNS,
    SUBORDINATORS,
    TIME_WORDS,
    WH_WORDS,
)
from quoth.extract.local.phrases import indefinite, phrase_end
from quoth.extract.local.tokens import Tokens, supplied, words_of

MAX_ANSWER = 10

_YES = frozenset("yes yeah yea yep yup sure definitely absolutely correct indeed totally".split())
_NO = frozenset("no nope nah never none".split())
YES_OR_NO = _YES | _NO
_NOT_REALLY = [["not", "really", *end] for end in ([], ["."], ["!"], ["no"], ["but"])]
_TURNED = {"you": "I", "your": "my", "yours": "mine", "yourself": "myself", "i": "you", "me": "you", "my": "your"}
_EVASIONS = frozenset(
    """thanks thank why what nothing dunno idk whatever maybe guess depends secret pass skip stop nevermind
    help sorry hmm huh pardon unsure sure good fine great ok okay nowhere somewhere anything lots much
    continue sheesh geez gosh bye cool nice wow""".split()
)
_REACTIONS = frozenset("question idea point awesome amazing great cool nice interesting true".split())
_MEASURES = frozenset("old many much long often far tall big".split())
_COMMON = FUNCTION_WORDS | NUMBERS | {"only", "once", "twice", "next", "last", "yesterday", "tomorrow"}
_LEAD_IN = re.compile(
    r"(?:(?:probably|definitely|mostly|mainly|i would (?:have to )?say|i think|i guess|mine is|(?:it|that|she|he) is"
    r"|(?:it|that) (?:would|has to|would have to) be) )+"
)
_COMMON_NOUNS_ASKED = frozenset(
    "allergic colour color food sport instrument hobby hobbies animal season fruit job".split()
)
_PLACE_PREPOSITIONS = {
    "work": "at",
    "study": "at",
    "teach": "at",
    "shop": "at",
    "go": "to",
    "going": "to",
    "moving": "to",
    "move": "to",
    "travelling": "to",
    "traveling": "to",
}
_SET_QUESTIONS = {
    ("what should i call you", "what can i call you", "who am i speaking", "who am i talking"): "my name is",
    ("where is home", "where do you call home"): "my home is",
}


def answered(question: Clause, reply: Tokens) -> Tokens:
    """The statement that a reply makes, or nothing if it is no short answer to the question."""
    asked, said = question.words, words_of(reply)
    if said[-1:] == ["?"]:  # "Jazz, what about you?"
        end = fillers.drop_closing(said, 0, len(said))
        reply = reply[:end] if not SECOND_PERSON.isdisjoint(said[end:]) else []
    if not reply:
        return []
    if asked[0] in verbs.AUXILIARIES and "or" not in asked:
        return _yes_or_no(question.tokens, reply)
    answer = _fragment(reply)
    if not answer or _is_a_reaction(words_of(answer)):
        return []
    for opening, statement in _SET_QUESTIONS.items():
        if " ".join(asked).startswith(opening):
            return [*supplied(statement), *answer]
    if asked[:3] == ["tell", "me", "your"]:
        return [*supplied("my"), *question.tokens[3:], *supplied("is"), *answer]
    if asked[0] in verbs.AUXILIARIES:
        return _choice(question.tokens, answer)
    if asked[0] in WH_WORDS or (asked[0] in PREPOSITIONS and WH_WORDS.intersection(asked[1:2])):
        return _filled(question.tokens[: [*asked, ","].index(",")], answer)
    if asked[0] == "any" and asked[-1] == "allergies":
        return [*supplied("I am allergic to"), *_lowered(answer)]
    if asked[0] in ("your", "any") and len(asked) <= 4 and answer[0].word not in _NO:
        verb = "are" if asked[0] == "any" else "is"
        return [*supplied("my"), *question.tokens[1:], *supplied(verb), *answer]
    return []


def _fragment(reply: Tokens) -> Tokens:
    """The reply's words if they are no clause of their own."""
    words = words_of(reply)
    start, _ = fillers.skip_opening(words, 0)
    if lead_in := _LEAD_IN.match(" ".join(words[start:])):
        start += lead_in.group().count(" ")
    end = next(
        (n for n in range(start, len(words) - 1) if words[n] == "," and _is_afterthought(words[n + 1])), len(words)
    )
    end = fillers.drop_closing(words, start, end)
    body = words[start:end]
    if (
        not 0 < len(body) <= MAX_ANSWER
        or body[0] in _EVASIONS | _YES | _NO | {"not", "let"}
        or opens_question(words, start)
    ):
        return []
    if any(word in SUBJECT_PRONOUNS or word in verbs.AUXILIARIES - {"may", "am"} or word == "me" for word in body):
        return []
    if body[0] == "my" and len(body) > 2 and body[1].endswith("'s") and start + 3 == end and body[2] not in BEINGS:
        return []  # "My flat's tiny"
    first = reply[start]
    common = first.word in _COMMON or (verbs.is_adverb(first.word) and len(body) > 1 and len(first.word) > 5)
    return [replace(first, text=first.word if common else first.text, spaced=True), *reply[start + 1 : end]]


def _is_a_reaction(words: list[str]) -> bool:
    """ "That's a good question" and "Sounds lovely" answer nothing."""
    return words[-1] in _REACTIONS or words[0] in ("sounds", "glad")


def _is_afterthought(word: str) -> bool:
    return word in SUBJECT_PRONOUNS or word in ("but", "what", "how", "why") or verbs.is_adverb(word)


def turned(tokens: Tokens) -> Tokens:
    """Another's words as the listener would say them."""
    said = [token.becoming(_TURNED[token.word]) if token.word in _TURNED else token for token in tokens]
    for index in range(1, len(said)):
        before, after = tokens[index - 1].word, tokens[index + 1].word if index + 1 < len(tokens) else ""
        if (
            said[index].word == "i"
            and before not in verbs.AUXILIARIES
            and before not in SUBORDINATORS | {"and", "think"}
            and after not in verbs.AUXILIARIES
            and not (before == "like" and verbs.is_only_past(after))
        ):
            said[index] = said[index].becoming("me")
        elif said[index].word == "i" and after in ("are", "were"):
            said[index + 1] = said[index + 1].becoming("am" if after == "are" else "was")
    return said


def _declared(question: Tokens, *, negated: bool = False) -> Tokens:
    """ "do you live in" as "I live in", and "is your dog called" as "my dog is called"."""
    words = words_of(question)
    if len(words) < 2 or words[1] not in ("you", "your"):
        return []
    end = 2 if words[1] == "you" else phrase_end(question, 1)
    while words[1] == "your" and words[end : end + 1] == ["of"]:  # "your favourite kind of tea"
        end = phrase_end(question, end + 1)
    mine = turned(question)
    auxiliary = {"are": "am", "were": "was"}.get(words[0], words[0]) if words[1] == "you" else words[0]
    rest = [token for token in mine[end:] if token.word not in ("ever", "any", "usually") or negated]
    if negated or auxiliary not in ("do", "does", "did"):
        return [*mine[1:end], *supplied(f"{auxiliary} not" if negated else auxiliary), *rest]
    verb = verbs.skip_adverbs(words_of(rest), 0)
    if verb < len(rest) and auxiliary != "do":
        rest[verb] = rest[verb].becoming((verbs.past if auxiliary == "did" else verbs.third_singular)(rest[verb].word))
    return [*mine[1:end], *rest]


def _yes_or_no(question: Tokens, reply: Tokens) -> Tokens:
    said = [word for word in words_of(reply) if word not in ("oh", "well", ",", "um", "god", "lol")]
    echo = is_echo(said)
    negated = bool(said) and (said[0] in _NO or said[:3] in _NOT_REALLY or (echo and "not" in said))
    if question[0].word in verbs.MODALS - {"can"} or not said or not (negated or echo or said[0] in _YES):
        return []
    statement = _declared(question, negated=negated)
    if not (echo or is_echo(said[1:]) or SUBJECT_PRONOUNS.isdisjoint(said)):
        return []  # the reply goes on to say it in full
    detail = [] if negated or echo else _fragment(reply[1:])
    if len(statement) < 2 or not detail or _is_a_reaction(words_of(detail)) or detail[-1].word == statement[-1].word:
        return statement
    if len(detail) == 1 and _is_number(detail[0].word) and statement[1].word == "have":
        return [*statement[:2], *detail, *(token for token in statement[2:] if token.word not in ARTICLES)]
    if (
        statement[1].word == "have"
        and len(statement) <= 4
        and (_is_number(detail[0].word) or detail[0].word in ARTICLES)
    ):
        return [*statement[:2], *detail]
    if detail[0].word in PREPOSITIONS | {"every"}:
        return [*statement, *detail]
    return [*statement, replace(detail[0].becoming(":"), spaced=False), *detail]


def is_echo(said: list[str]) -> bool:
    """A bare "I do" or "I'm not"."""
    opens = said[:1] == ["i"] and not verbs.AUXILIARIES.isdisjoint(said[1:2])
    return opens and all(word == "not" or not word.isalnum() for word in said[2:])


def _choice(question: Tokens, answer: Tokens) -> Tokens:
    """ "Do you prefer tea or coffee?" """
    statement = _declared(question)
    if len(statement) < 3 or not set(words_of(answer)) - FUNCTION_WORDS & set(words_of(statement[2:])):
        return []
    kept = 3 if statement[2].word in PREPOSITIONS | ARTICLES and answer[0].word not in FUNCTION_WORDS else 2
    as_asked = {token.word: token.text for token in question}
    return [*statement[:kept], *(token.becoming(as_asked.get(token.word, token.text)) for token in answer)]


def _filled(question: Tokens, answer: Tokens) -> Tokens:
    words = words_of(question)
    auxiliary = next((n for n, word in enumerate(words) if word in verbs.AUXILIARIES), 0)
    if words[auxiliary : auxiliary + 2] in (["should", "we"], ["shall", "we"]) and len(words) == auxiliary + 3:
        return [*supplied("we decided to"), question[-1], *answer]
    statement = _declared(question[auxiliary:]) if auxiliary else []
    if (
        len(statement) < 2
        or SECOND_PERSON.intersection(words_of(statement))
        or words[auxiliary] in verbs.MODALS - {"can"}
    ):
        return []
    asked = words[:auxiliary]
    repeats = set(words_of(answer)) <= FUNCTION_WORDS.union(words) and answer[-1].word in words
    if (
        repeats
        or _is_open(asked, words[auxiliary:])
        or (answer[0].word in verbs.PLAIN and "do" not in words[auxiliary + 1 :])
    ):
        return []
    if asked[0] in PREPOSITIONS:
        statement = [*statement, *supplied(asked[0])]
    told = words_of(statement)
    if asked[:2] == ["how", "old"]:
        return [*statement, *answer, *supplied("years old" if _is_number(answer[-1].word) else "")]
    if asked[:3] == ["how", "many", "times"]:
        return [*statement, *_lowered(answer), *supplied("times" if _is_number(answer[-1].word) else "")]
    if asked[:2] == ["how", "many"]:
        counted = question[2:auxiliary] if _is_number(answer[-1].word) else []
        return (
            [*statement[:2], *answer, *counted, *statement[2:]]
            if told[1] == "have"
            else [*statement, *answer, *counted]
        )
    if told[:2] == ["i", "do"] and (len(told) == 2 or told[-1] in ("living", "work")):
        return [*supplied(f"I work {_job_joint(answer)}"), *_lowered(answer)]
    if len(told) > MAX_ANSWER:
        return []
    if told[1:4] == ["like", "to", "do"]:
        doing = verbs.is_gerund(answer[0].word) or answer[0].word not in verbs.BASES
        return [*statement[: 2 if doing else 3], *_lowered(answer), *statement[4:]]
    if not _COMMON_NOUNS_ASKED.isdisjoint(words):
        answer = _lowered(answer)
    place = _gap(told, asked[0])
    if told[place - 1] in PREPOSITIONS - {"up"} and answer[0].word in PREPOSITIONS:
        return [*statement[: place - 1], *answer, *statement[place:]]
    return [*statement[:place], *supplied(_joint(asked, told[place - 1], answer)), *answer, *statement[place:]]


def _is_open(asked: list[str], rest: list[str]) -> bool:
    """A question that a few words cannot be slotted into: "How is the job going?", "What do you love about it?" """
    if asked[0] == "how" and _MEASURES.isdisjoint(asked):
        return rest[0] not in ("do", "did") or not {"feel", "manage", "like", "find"}.isdisjoint(rest)
    return asked[0] == "why" or rest.count("you") > 1 or "about" in rest[3:-1] or "or" in rest


def _gap(told: list[str], asking: str) -> int:
    """Where the answer goes: after the verb or its stranded preposition, and before "now" or "for work"."""
    end = len(told)
    while end > 2 and (
        told[end - 1] in TIME_WORDS or verbs.is_adverb(told[end - 1]) or told[end - 2 : end] == ["these", "days"]
    ):
        end -= 2 if told[end - 1] == "days" else 1
    if asking in ("what", "which", "who") and told[0] == "i" and told[end - 1] not in PREPOSITIONS:
        openers = (n for n in range(2, end) if told[n] in PREPOSITIONS and told[n : n + 2] != ["to", told[end - 1]])
        return next((n for n in openers if told[n] != "to"), end)
    return end


def _joint(asked: list[str], last: str, answer: Tokens) -> str:
    first = answer[0].word
    if last in PREPOSITIONS - {"up"} or first in PREPOSITIONS or first in ("just", "here", "home", "every"):
        return ""
    if asked[0] in ("where", "whereabouts"):
        return _PLACE_PREPOSITIONS.get(last, "in")
    if asked[:2] == ["how", "long"]:
        return "" if last in ("is", "was") else "for"
    dated = asked[0] == "when" and last not in ("is", "was") and len(answer) == 1
    return "in" if dated and first.isdigit() and len(first) == 4 else ""


def _job_joint(answer: Tokens) -> str:
    first, last = answer[0].word, answer[-1].word
    if first in PREPOSITIONS:
        return ""
    if first in DETERMINERS:
        return "as"
    field = verbs.is_gerund(last) or last.endswith(("s", "ce", "y", "tion", "ware", "design", "tech", "retail", "law"))
    return "in" if field else f"as {indefinite(answer)}"


def _lowered(answer: Tokens) -> Tokens:
    return [answer[0].becoming(answer[0].word), *answer[1:]] if answer[0].text.istitle() else answer


def _is_number(word: str) -> bool:
    return word[0].isdigit() or word.split("-")[0] in NUMBERS
