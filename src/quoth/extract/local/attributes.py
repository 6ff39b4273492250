"""A statement's key and short value. The heads propose the attribute; the wording must bear it out."""

import re

from quoth.extract.local import verbs
from quoth.extract.local.lexicon import (
    ARTICLES,
    BEINGS,
    PREPOSITIONS,
    SUBJECT_PRONOUNS,
    SUBORDINATORS,
    TIME_WORDS,
)
from quoth.extract.local.subjects import names_a_relation
from quoth.extract.local.tokens import Tokens, render, words_of

MAX_VALUE = 8

# A new value of these attributes retires the old one, so each needs words that introduce such a value.
_FRAMES = {
    attribute: re.compile(rf"\b(?:{frame}) ")
    for attribute, frame in {
        "home": r"(?:li(?:ve[sd]?|ving)|resid\w+|based|settled|located|home is|house is|flat is"
        r"|apartment is)(?: \w+){0,3}? (?:in|near|at|on|outside)"
        r"|(?:mov(?:ed?|es|ing)|relocat\w+|emigrated)(?: \w+){0,4}? (?:to|into)|(?:address|home|city) is|left|am in",
        "employer": r"(?:work\w*|job|position|role|employed|hired|started|teach\w*|intern\w*|am an?"
        r"|is an?)(?: [\w-]+){0,5}? (?:at|for|by|with)|join(?:ed|ing|s)|left|quit|am (?:now )?(?:at|with)"
        r"|(?:employer|company) is|(?:laid off|fired|resigned|retired) (?:from|by)|(?:switched|moved)(?: jobs)? to",
        "occupation": r"(?:work\w*|job|position|role|career|employed|started|retrained)(?: \w+){0,4}? as|promoted to"
        r"|became|(?:job|title|role|profession) is|(?:am|is|was)(?: \w+){0,2}?(?= an? | the )|works? in"
        r"|am(?= retired| unemployed)",
        "origin": r"from|(?:born|raised|grew up)(?: \w+){0,2}? in|hometown is",
        "age": r"(?:am|is|turn\w*|be)(?: now| only| almost| just)?(?= \d"
        r"| (?:twen|thir|for|fif|six|seven|eigh|nine)\w*)",
        "birthday": r"birthday is(?: on| in)?|born(?: on| in)?|birth is",
        "name": r"name is|go(?:es)? by|calls? me|name to|^(?:i am|this is)",
        "manager": r"(?:manager|boss|supervisor|lead) (?:is(?: now| called)?|changed to)|report(?:s|ing)? to",
        "timezone": r"zone is|timezone is|am (?:in|on)|work (?:in|on)",
    }.items()
}
_SUBJECT = r"(?:now )?(?:i |we )?(?:(?:have|has|do|does|not|no|longer|now|still|just|currently|recently) )*"
_UNMISTAKABLE = {
    attribute: re.compile(_SUBJECT + opening)
    for attribute, opening in {
        "home": r"lives? in ",
        "employer": r"works? (?:at|for) (?!home|night|\d)",
        "birthday": r"was born (?:on |in \d)",
        "origin": r"(?:was born in|grew up in|am from|am originally from)  ",
    }.items()
}
_UNREAL = re.compile(
    r"\b(?:would|might|may|wants? to|hopes? to|thinking (?:of|about)|plan(?:s|ning)? (?:to|on)) (?!\d)"
)
_NAMED_FIRST = re.compile(r" (?:is|took over as|became) (?:now )?(?:(?:my|our) (?:new )?|(?=home ))(?P<role>[\w-]+) ")
_FAVOURITE = re.compile(r"\bfavou?rite ((?:[\w-]+ ){0,3}?)(?:is|are|was|has|would|of|these|now|$)")
_LEADING = (
    ARTICLES | PREPOSITIONS | verbs.AUXILIARIES | {"been", "be", "not", "my", "our", "called", "named", "allergic"}
)
_STOPS = SUBORDINATORS | TIME_WORDS | SUBJECT_PRONOUNS | {",", "but", "(", ";", ":", "too", "these", "this", "every"}
_RELATIONS = {"manager": "manager", "boss": "manager", "supervisor": "manager"}


def key_and_value(tokens: Tokens, attribute: str) -> tuple[str, str]:
    """`tokens` are the statement's, from its verb on if it is about somebody else."""
    words = words_of(tokens)
    text = " ".join(word.replace(" ", "_") for word in words) + " "
    if favourite := _FAVOURITE.search(text):
        return _favourite(tokens, words, favourite)
    being = next((word.removesuffix("'s") for word in words[1:4] if word.removesuffix("'s") in BEINGS), None)
    if being and words[0] in ("my", "our") and names_a_relation(tokens):
        verb = next(n for n, word in enumerate(words) if word in ("is", "are", "was"))
        return _RELATIONS.get(being, f"name.{being}"), _value(tokens, verb + 1)
    if named := _NAMED_FIRST.search(text):
        role = named["role"]
        if role == "home" or (role in BEINGS and tokens[0].is_name):
            key = "home" if role == "home" else _RELATIONS.get(role, f"name.{role}")
            return key, render(tokens[: text.count(" ", 0, named.start()) + 1])
    attribute = next((name for name, plain in _UNMISTAKABLE.items() if plain.match(text)), attribute)
    if attribute in _FRAMES and _UNREAL.search(text):
        attribute = "plan"
    if attribute not in _FRAMES:
        return "like" if attribute == "favourite" else attribute, _value(tokens, _after_verb(words))
    if frame := _FRAMES[attribute].search(text):
        value = _value(tokens, text.count(" ", 0, frame.end()), narrow=attribute != "birthday")
        return attribute if value else "other", value.removesuffix(" years old")
    return "other", _value(tokens, _after_verb(words))


def _favourite(tokens: Tokens, words: list[str], found: re.Match[str]) -> tuple[str, str]:
    kind = "_".join(found[1].replace("color", "colour").split())
    verb = next((n for n, word in enumerate(words) if word in ("is", "are", "was")), 0)
    named_first = verb < found.string.count(" ", 0, found.start())
    value = _value(tokens[:verb], 0) if named_first else _value(tokens, verb + 1)
    return f"favourite.{kind}" if kind and verb and "one" not in words[: verb + 2] else "like", value


def _after_verb(words: list[str]) -> int:
    subject = next((n for n, word in enumerate(words) if word in ("i", "we")), None)
    if subject is None or words[0] in ("my", "our"):
        verb = next((n for n, word in enumerate(words) if verbs.is_finite(word)), 0)
    else:
        verb = verbs.skip_adverbs(words, subject + 1)
    while verb + 1 < len(words) and words[verb] in verbs.AUXILIARIES | {"been"}:
        following = verbs.skip_adverbs(words[:-1], verb + 1)
        word = words[following]
        if not (word in verbs.BASES or verbs.is_past(word) or verbs.is_gerund(word)) or following == len(words) - 1:
            break
        verb = following
    return verb + 1


def _value(tokens: Tokens, start: int, *, narrow: bool = False) -> str:
    """The phrase at `start`, without the small words that lead to it. A narrow one ends at the next preposition."""
    words = words_of(tokens)
    while start < len(words) and (
        words[start] in _LEADING or (verbs.is_adverb(words[start]) and not tokens[start].is_name)
    ):
        start += 1
    end = min(start + 1, len(words))
    while end < min(len(words), start + MAX_VALUE):
        word = words[end]
        if (word in _STOPS and not tokens[end].is_name) or (narrow and word in PREPOSITIONS - {"of"} | {"and"}):
            break
        end += 1
    while end > start and words[end - 1] in PREPOSITIONS | ARTICLES | {"and", "right"}:
        end -= 1
    return render(tokens[start:end])
