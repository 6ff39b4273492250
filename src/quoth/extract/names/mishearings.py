"""Corrections of a word that was heard wrongly: "it's Zorvex, not sore vex"."""

import re
from collections.abc import Iterator

from quoth.text import lexicon
from quoth.text.sounds import likeness

MAX_SENTENCE = 400
ALIKE = 0.6  # "It's Oslo, not Bergen" corrects a fact and not a hearing

_QUOTE = "[\"'“”‘’]?"
_WORDS = r"[^\W_][\w'’.-]{0,30}(?: [^\W_][\w'’.-]{0,30}){0,3}?"
_RIGHT = rf"{_QUOTE}(?P<right>{_WORDS}){_QUOTE}"
_WRONG = rf"{_QUOTE}(?P<wrong>{_WORDS}){_QUOTE}"
_END = r"(?=[.!?]?$|[,;:!?)]|\. | (?:by|but|and|though|please|again|in|when|every|all|like)\b| [-–—])"
_SAYS = r"(?:it['’]?s|it is|that['’]s|is|['’]s|said|meant?|say|spel(?:led|t)(?: it)?|called|be|pronounced|write)"
_HEARS = r"(?:mis)?(?:hear|transcrib|writ|wrot|spel|typ|com|cam|render|autocorrect|turn|chang|got|get)\w*"
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:\b{_SAYS} (?:actually |really |called |spel(?:led|t) )?|^(?:no,? )?){_RIGHT}(?:,| [-–—]|"
        rf" and)? \(?(?:not|never|rather than|instead of) {_WRONG}{_END}",
        rf"\b(?:not|isn['’]t|n['’]t say) {_WRONG}(?:[,;.:]| [-–—]| but) ?(?:but )?(?:(?:i |"
        rf"the \w+ )?{_SAYS} )?{_RIGHT}{_END}",
        rf"\b{_HEARS} {_RIGHT} (?:as|into|to) {_WRONG}{_END}",
        rf"(?:^|, ){_RIGHT} (?:\w+ ){{0,3}}?{_HEARS}(?: out| up)? as {_WRONG}{_END}",
        rf"\b(?:{_HEARS}|says?|said|by) {_WRONG},? (?:but |when |and )?(?:instead of|for|(?:i |it should |"
        rf"it )?{_SAYS}) {_RIGHT}{_END}",
        rf"^{_WRONG} (?:should (?:be|read|have been)|is (?:really|actually)|means) {_RIGHT}{_END}",
    )
]
_CUE = re.compile(
    r"\b(?:not|isn['’]t|never|instead of|rather than|meant?|means|wrote|out as|should (?:be|read|have))\b|hear|"
    r"transcri|autocorr|spel",
    re.IGNORECASE,
)


def mishearings(sentence: str) -> Iterator[tuple[str, str]]:
    """Each rare word that the sentence puts right, with what was heard in its place."""
    if len(sentence) > MAX_SENTENCE or not _CUE.search(sentence) or not _has_rare_word(sentence):
        return
    for pattern in _PATTERNS:
        for found in pattern.finditer(sentence):
            right, wrong = _term(found["right"].rstrip(".'’")), found["wrong"].rstrip(".'’")
            if right and right.casefold() != wrong.casefold() and likeness(right, wrong) >= ALIKE:
                yield right, wrong
                return


def _term(phrase: str) -> str:
    """The phrase from its first rare word or name on."""
    words = phrase.split()
    start = next(
        (n for n, word in enumerate(words) if _is_rare(word) or (word.istitle() and (n or len(words) == 1))), len(words)
    )
    is_date = any(lexicon.kinds_of(word.lower()) & {"weekday", "month"} for word in words[start:])
    return "" if is_date else " ".join(words[start:])


def _has_rare_word(sentence: str) -> bool:
    return sentence[1:] != sentence[1:].lower() or any(map(_is_rare, re.findall(r"[^\W\d_]{3,}", sentence)))


def _is_rare(word: str) -> bool:
    return word[0].isalpha() and not lexicon.is_ordinary(re.split("['’]", lexicon.fold(word))[0])
