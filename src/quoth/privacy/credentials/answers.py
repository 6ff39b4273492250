"""A secret given as the bare reply to a question: "What's the PIN?" "4821"."""

import re
from collections.abc import Iterator

from quoth.language.scanning import fold, lazy, one_of
from quoth.privacy.credentials.prose import CODE, PASSWORD
from quoth.privacy.credentials.values import FUNCTION_WORDS, Find, is_ordinary, looks_random, looks_secret, value_at

_HINT = re.compile(r"pass|pw|pin|code|key|token|secret|otp|cv[vc]|phrase|cred|comb")
_WANTED = one_of(
    rf"""{PASSWORD} {CODE} (?:api|access|secret|private|licen[cs]e|ssh)~?key token client~secret credentials
    (?:seed|recovery)~phrase"""
)
_ASKING = one_of(
    """what(?:'?s|~is|~was|~are)
    (?:send|give|tell|text|dm|read|remind)(?:~me|~us)?(?:~of)? share provide enter paste type
    confirm need (?:i|we)~(?:have|get) (?:know|remember|have|got) choose pick"""
)
_QUESTION = lazy(
    rf"(?<!never )(?<!n't )(?<!not )\b{_ASKING} (?:the|your|ur|that|a new|his|her|their|our|my)"
    rf"(?: [\w'-]{{1,20}}){{0,3}}"
    rf" {_WANTED}\b(?! (?:manager|polic|reset|field|hash|length|limit|count|requirement))"
    rf"|(?:^|[.!?,] )(?:[\w-]{{1,20}} ){{0,2}}{_WANTED}(?:,? (?:please|pls))? ?[?:]\s*$"
    rf"|\b(?:what|which) (?:\w{{1,20}} )?{_WANTED} (?:do|did|would|should)\b"
)
_OF_WHAT = r"(?: (?:for|to|of|on)(?: [^\s,:;]{1,30}){1,4})?"
_ANNOUNCING = one_of("here(?:'?s|~is|~are|~comes) (?:this|below|next)~is (?:send|past|typ|shar|giv|text)(?:e|ing)?")
_ANNOUNCEMENT = lazy(
    rf"(?<!never )(?<!n't )(?<!not )\b{_ANNOUNCING}(?: you| over)? (?:the|my|our|his|her|their|your)"
    rf"(?: [\w'-]{{1,20}}){{0,3}} {_WANTED}{_OF_WHAT}"
    r"(?: now| next| below| here| separately| in [\w ]{1,24})?\W{0,8}$"
    rf"|\b{_WANTED}{_OF_WHAT}(?::|(?: is)? (?:is|are|follows|below|coming(?: up| next)?|incoming|as follows)"
    rf"| (?:is |comes )?in (?:the|my) next \w{{1,10}})\W{{0,8}}$"
)
_LEAD_IN = lazy(
    r"(?:(?:sure|ok|okay|yes|yeah|yep|oh|um|hmm|here|it'?s|it is|that'?s|that would be|should be|i think|try|use|just"
    r"|here you go|here it is)\b[ ,.:!-]{0,3}){0,4}"
)
_NO_SECRET = frozenset(
    """dunno forget forgot idk hang hold moment second sec wait check checking ask nope yeah yep hmm hello thank cancel
    skip stop help remember know idea clue think maybe huh pardon nah never nevermind okay""".split()
)
_DIGIT_GROUPS = lazy(r"(?<![\w.:/-])\d(?:[ -]?\d){2,11}(?![\w:/]|\.\d)")
_LONGEST_ANSWER = 400


def asks_for_secret(text: str) -> bool:
    """Whether this turn asks for a password, a PIN or a key."""
    ending = fold(text[-600:])
    return bool(_HINT.search(ending) and _QUESTION().search(ending))


def announces_secret(text: str) -> bool:
    """Whether this turn ends by leading up to a password, a PIN or a key, without giving it."""
    ending = fold(text[-200:]).rstrip()
    return bool(_HINT.search(ending) and not ending.endswith(("?", "]")) and _ANNOUNCEMENT().search(ending))


def find_answer(text: str) -> Iterator[Find]:
    text = text[:_LONGEST_ANSWER]
    finds = [(*match.span(), "code") for match in _DIGIT_GROUPS().finditer(text) if len(text) < 60]
    for word in re.finditer(r"\S+", text):
        start, end, quoted = value_at(text, word.start())
        if quoted or looks_secret(text[start:end]) or (end - start >= 16 and looks_random(text[start:end])):
            finds.append((start, end, "password"))
    yield from (find for find in finds or _plain_answer(text) if text[find[0]] != "█")


def _plain_answer(text: str) -> list[Find]:
    """A reply that is a word, or a few, and makes no sentence."""
    lead_in = _LEAD_IN().match(fold(text), len(text) - len(text.lstrip()))
    start = lead_in.end() if lead_in else 0
    answer = re.split(r"[,.!?](?:\s|$)|\n", text[start:], maxsplit=1)[0].rstrip()
    words = fold(answer).split()
    if len(answer) < 4 or "█" in text or text.rstrip().endswith("?") or all(map(is_ordinary, words)):
        return []
    said = [word for word in words if word in FUNCTION_WORDS or word in _NO_SECRET]
    return [] if len(said) > len(words) // 6 else [(start, start + len(answer), "password")]
