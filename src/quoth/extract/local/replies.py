"""What the opening words of a turn state together with the turn before: an answer, a "me too", or a "done"."""

from dataclasses import dataclass

from quoth.extract.local import answers, verbs
from quoth.extract.local.clauses import Clause
from quoth.extract.local.implied import with_subject
from quoth.extract.local.lexicon import FUNCTION_WORDS, TIME_WORDS
from quoth.extract.local.setting import Setting
from quoth.extract.local.tokens import Tokens, supplied, words_of
from quoth.records.extraction import Citation

_DONE = frozenset("done did finished sent sorted handled completed fixed merged deployed booked paid shipped".split())
_AROUND_DONE = frozenset("yes yep yeah ok okay all it is that now just i have and".split())
_DUTIES = ("i need to", "i have to", "i will", "i must", "i should", "can you", "could you", "will you", "would you")
_NO_TASK = verbs.AUXILIARIES | FUNCTION_WORDS | {"be", "tell", "explain", "help", "let", "know", "think"}
_AGREEING = ("me too", "same here", "so do i", "so am i", "me neither", "i do too")
_DUE = TIME_WORDS | {"by", "before", "please", ","}


@dataclass(frozen=True)
class Reply:
    clause: Clause
    support: Citation
    reports_done: bool


def reply_in(sentence: Tokens, setting: Setting) -> Reply | None:
    tokens = _opening(sentence)
    done = _reports_done(tokens)
    if len(tokens) > answers.MAX_ANSWER + 4 or (setting.turn.role == "assistant" and not done):
        return None
    if not (done or _agrees(tokens) or (setting.was_asked and _may_answer(tokens))):
        return None
    for cited, turn, before in setting.said_before():
        reports = done and not (before.words[:2] == ["did", "you"] and setting.to_a_person)
        if reports:
            task = with_subject(before)
            if task.words[0] == "i" and turn.speaker != setting.turn.speaker and setting.to_a_person:
                continue  # another person's own errand
            meant = _carried_out(task)
        elif turn.speaker == setting.turn.speaker or turn is not setting.earlier[0][1]:
            return None
        else:
            asked = before.asks or before.words[0] == "tell"
            meant = answers.answered(before, tokens) if asked else _agreed(before, tokens)
        if meant:
            return Reply(Clause(meant, tokens[0].start, tokens[-1].end), cited, reports)
    return None


def _opening(sentence: Tokens) -> Tokens:
    """The "No" of "No, but I have a cat", and the "I do" of "I do, it's great"."""
    words = words_of(sentence)
    for index in range(1, len(words) - 1):
        echo = answers.is_echo([word for word in words[index : index + 3] if word != "not"][:3])
        leads_in = words[index + 1] in ("think", "guess", "would") or words[index : index + 2] == ["it", "is"]
        if words[index] in ("i", "we", "my", "he", "she", "they", "it") and not (echo or leads_in):
            end = index
            while end > 1 and words[end - 1] in (",", "but", "and", "so", "-", "because"):
                end -= 1
            if end < index:
                return sentence[:end]
    return sentence


def _may_answer(reply: Tokens) -> bool:
    return reply[0].word not in ("i", "my", "we") or len(reply) <= 5 or reply[1].word in ("think", "guess", "would")


def _agrees(reply: Tokens) -> bool:
    return " ".join(word for word in words_of(reply) if word.isalpha()).removeprefix("oh ") in _AGREEING


def _agreed(statement: Clause, reply: Tokens) -> Tokens:
    return statement.tokens if _agrees(reply) and statement.words[0] == "i" and "my" not in statement.words else []


def _reports_done(reply: Tokens) -> bool:
    said = [word for word in words_of(reply) if word.isalpha() and word not in _AROUND_DONE]
    return 0 < len(said) <= 2 and _DONE.issuperset(said) and reply[-1].word != "?"


def _carried_out(task: Clause) -> Tokens:
    """ "Can you send the report by Friday?" as "I sent the report"."""
    words = task.words
    opening = " ".join(words[:3]) + " "
    verb = next((duty.count(" ") + 1 for duty in _DUTIES if opening.startswith(f"{duty} ")), 0)
    while words[verb : verb + 1] in (["please"], ["also"], ["just"]):
        verb += 1
    if verb + 1 >= len(words) or words[verb] in _NO_TASK or not (verb or words[0] in verbs.BASES):
        return []
    end = next((n for n in range(verb + 2, len(words)) if words[n] in _DUE), len(words))
    end -= words[end - 1] in ("on", "this", "for")
    rest = (list if words[0] == "i" else answers.turned)(task.tokens[verb + 1 : end])
    for index, token in enumerate(rest[1:], 1):
        if rest[index - 1].word == "and" and token.word in verbs.BASES:
            rest[index] = token.becoming(verbs.past(token.word))
    return [*supplied(f"I {verbs.past(words[verb])}"), *rest]


def with_its_topic(clause: Clause, setting: Setting) -> tuple[Tokens, Citation] | None:
    """ "Mine is green" or "My favourite is green", after talk of a favourite colour."""
    words = clause.words
    verb = 1 if words[0] == "mine" else 2 if words[:2] in (["my", "favourite"], ["my", "favorite"]) else 0
    if not verb or words[verb : verb + 1] not in (["is"], ["are"], ["would"], ["has"]):
        return None
    for cited, _, before in setting.said_before():
        for index, word in enumerate(before.words[:-1]):
            topic = before.tokens[index : index + 2]
            if word in ("favourite", "favorite") and topic[1].word not in FUNCTION_WORDS | verbs.AUXILIARIES:
                return [*supplied("my"), *topic, *clause.tokens[verb:]], cited
    return None
