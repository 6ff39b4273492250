"""Plain wording for a memory: no words that only add stress or comment, and one way of saying a common thing."""

from dataclasses import replace

from quoth.extract.local import verbs
from quoth.extract.local.clauses import Clause
from quoth.extract.local.heads import Judgement
from quoth.extract.local.lexicon import ARTICLES, FUNCTION_WORDS, NUMBERS
from quoth.extract.local.tokens import Tokens, supplied, words_of
from quoth.text.lexicon import is_given_name

_STRESS = frozenset(
    """actually definitely absolutely totally honestly basically literally personally really certainly truly
    obviously unfortunately luckily thankfully especially particularly currently finally""".split()
)
_DEGREE = frozenset("pretty quite super so very".split())
_COPULAS = frozenset("am is are was were been get".split())
_STRESSED_VERBS = verbs.PLAIN | frozenset("have play watch drink drive cook run ride smoke travel".split())
_ROUNDABOUT = (["i", "ended", "up"], ["i", "wound", "up"], ["i", "managed", "to"])
_BYGONE = {"am": "was", "have": "had", "feel": "felt"}  # by the time it is read, today is over
_COMMENTS = (["so", "i"], ["so", "that"], ["so", "it"], [",", "which"], [",", "although"], ["even", "if"], [",", "so"])
_PADDING = {
    tuple(spoken.split()): plain
    for spoken, plain in {
        "am a bit of": "am",
        "am a little bit": "am",
        "am a bit": "am",
        "am kind of": "am",
        "am sort of": "am",
        "a little bit of": "a bit of",
        "to be honest": "",
        "at the moment": "",
        "have always loved": "love",
        "have always liked": "like",
        "have always enjoyed": "enjoy",
        "have always wanted": "want",
        "always love": "love",
        "always like": "like",
        "always enjoy": "enjoy",
        "can not stand": "hate",
        ", you know ,": "",
        ", like ,": "",
        "and stuff": "",
        "got done": "finished",
        "very much": "",
        "am hoping to": "hope to",
        "like to try to": "like to",
        "want to be able to": "want to",
        "love to be able to": "love to",
        "by far would be": "is",
        "would have to be": "is",
        "over the years": "",
        "at this point": "",
        "a whole lot": "a lot",
        "a ton of": "a lot of",
        "a bunch of": "a lot of",
    }.items()
}
_PLAINLY = {
    tuple(spoken.split()): plain
    for plain, wordings in {
        "I like": "i am a fan of|i am a big fan of|i am a huge fan of|i am into|i am fond of|i am partial to"
        "|i am keen on",
        "I want to": "i would love to|i would like to|i am looking to|i am wanting to|i have been wanting to",
        "I do not like": "i am not a fan of|i am not a big fan of|i am not a huge fan of|i am not much of a fan of"
        "|i am not into",
    }.items()
    for spoken in wordings.split("|")
}


def worded(clause: Clause, judgement: Judgement) -> Tokens:
    """The doubt that a clause was said with stays in it."""
    words = ["", *clause.words, ""]
    tokens = [token for index, token in enumerate(clause.tokens) if not _only_stresses(*words[index : index + 3])]
    tokens = _without_comment(_without_padding(_unstressed(tokens or clause.tokens)))
    tokens = _plainly(tokens, judgement.attribute)
    if judgement.durability == "ephemeral" and "today" in words and words[1] == "i" and words[2] in _BYGONE:
        tokens = [
            tokens[0],
            *(token.becoming(_BYGONE.get(token.word, token.text)) for token in tokens[1:2]),
            *tokens[2:],
        ]
    if not clause.hedged:
        return tokens
    if words[2] == "will":
        return [*tokens[:2], *supplied("probably"), *tokens[2:]]
    return [*supplied("I think"), tokens[0].becoming(tokens[0].word), *tokens[1:]]


def _only_stresses(before: str, word: str, after: str) -> bool:
    if word == "got":
        return before == "have" and after not in ("into", "married", "back", "better")
    if word == "some":
        return (
            after not in FUNCTION_WORDS
            and after not in ("", "time", "day", "days", "point", "more", "people", "reason", "kind", "sort")
            and before not in ("", "not")
        )
    if word in ("already", "ever", "still"):
        return before in ("i", "have", "am", "not") and after != ""
    if word == "myself":
        return before == "am" and after not in ("", "again")
    if word == "only":
        return before == "am" and after.isdigit()
    if word == "right":
        return after == "now"
    if word in _DEGREE:
        return before in _COPULAS and after not in FUNCTION_WORDS and after not in ("", "much", "many")
    if word in ("just", "even"):  # with a past verb, "just" tells the time
        follows = before in ("i", "am", "not", "can", "to") or verbs.is_adverb(before) or before in verbs.STATIVE
        return follows and not verbs.is_past(after) and after not in ("now", "about", "a")
    if word == "do":
        return (before == "i" or before in _STRESS) and (after in verbs.STATIVE or after in _STRESSED_VERBS)
    return (word in _STRESS and before not in ("a", "an", ",")) or (word == "guys" and before == "you")


def _unstressed(tokens: Tokens) -> Tokens:
    """ "I did row" or "I ended up rowing" as "I rowed", and "I am a baker myself" as "I am a baker"."""
    words = words_of(tokens)
    if words[:2] == ["i", "did"] and not _STRESSED_VERBS.isdisjoint(words[2:3]):
        return [tokens[0], tokens[2].becoming(verbs.past(words[2])), *tokens[3:]]
    for opening in _ROUNDABOUT:
        deed = "".join(words[3:4])
        base = verbs.BASE_OF_GERUND.get(deed) if opening[-1] == "up" else deed if deed in verbs.BASES else None
        if words[:3] == opening and base and {"and", "or"}.isdisjoint(words):
            return [tokens[0], tokens[3].becoming(verbs.past(base)), *tokens[4:]]
    if words[1:3] in (["love", "a"], ["like", "a"], ["enjoy", "a"]) and words[3:4] in (["good"], ["nice"]):
        kind = words[4:]  # "I love a good thriller"
        if 0 < len(kind) <= 3 and FUNCTION_WORDS.isdisjoint(kind) and kind[-1].isalpha() and kind[-1][-3:] != "man":
            return [*tokens[:2], *tokens[4:-1], tokens[-1].becoming(_plural(tokens[-1].text))]
    if words[-1] == "myself" and len(words) > 3 and (words[1] in verbs.STATIVE or verbs.is_adverb(words[-2])):
        is_object = words[-2] in FUNCTION_WORDS or words[-2] in verbs.BASES or verbs.is_gerund(words[-2])
        return tokens if is_object or words[-3] == "to" else tokens[:-1]
    return tokens


def _plural(noun: str) -> str:
    if noun.endswith(("sh", "ch", "x")):
        return f"{noun}es"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return noun if noun.endswith("s") else f"{noun}s"


def _without_padding(tokens: Tokens) -> Tokens:
    words = words_of(tokens)
    for padding, in_its_place in _PADDING.items():
        for index in range(1, len(words) - len(padding) + 1):
            if words[index] == padding[0] and tuple(words[index : index + len(padding)]) == padding:
                return [*tokens[:index], *supplied(in_its_place), *tokens[index + len(padding) :]]
    return tokens


def _without_comment(tokens: Tokens) -> Tokens:
    """Drops a closing "which is nice" or "so I can relax", unless it names or counts something."""
    words = words_of(tokens)
    for index in range(4, len(words) - 2):
        if words[index : index + 2] in _COMMENTS:
            tail = tokens[index + 2 :]
            telling = any(t.is_name or t.word in NUMBERS or any(map(str.isdigit, t.word)) for t in tail)
            defining = words[index + 1] == "which" and not ARTICLES.union(["i", "we"]).isdisjoint(
                words[index + 2 : index + 4]
            )
            has_verb = "i" in words[:index] or any(map(verbs.is_finite, words[:index]))
            if has_verb and not (telling or defining or "," in words[index + 2 :]):
                return tokens[:index]
    return tokens


def _plainly(tokens: Tokens, attribute: str) -> Tokens:
    words = tuple(words_of(tokens))
    named = all(token.is_name for token in tokens[2:]) or (len(words) == 3 and is_given_name(words[2]))
    if attribute == "name" and words[:2] == ("i", "am") and len(words) > 2 and named:
        return [*supplied("my name is"), *tokens[2:]]
    for spoken, plain in _PLAINLY.items():
        if words[: len(spoken)] == spoken and len(words) > len(spoken):
            return [*supplied(plain), replace(tokens[len(spoken)], spaced=True), *tokens[len(spoken) + 1 :]]
    return tokens
