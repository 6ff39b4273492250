"""The runs of words in a sentence that look like names or jargon."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from quoth.text import lexicon

MAX_WORDS = 5
MAX_LETTERS = 40

# Code, links, addresses and redactions are taken whole, so that no name is found inside one.
_TOKEN = re.compile(r"`[^`\n]{0,200}`|\[[A-Z_ ]{4,40}\]|[^\s,;!?()\[\]{}\"“”*<>—–]+|[,;!?()\"“”—–]")
_WORD = re.compile(r"[^\W\d_][^\W_]*(?:[-'’&][^\W_]+)*(?:\+\+|#|\.(?:js|io|ai))?")
_CLITIC = re.compile(r"['’](?:s|m|d|re|ve|ll)?$|n['’]t$", re.IGNORECASE)
_CAMEL = re.compile(
    r"[a-z]{2,}[A-Z]|(?:[A-Z][a-z]+){3}|\w+(?:Error|Exception|Service|Controller|Manager|Handler|Id|Config)$"
)
_LINKS = frozenset({"of", "de", "da", "del", "van", "von", "der", "bin", "al", "la", "le", "&"})
_OPENERS = frozenset({"", ":", '"', "“", "(", "-", "—", "–", "!", "?", "."})
_ABBREVIATIONS = frozenset({"dr", "mr", "mrs", "ms", "mx", "prof", "st", "mt"})


@dataclass(frozen=True)
class Spot:
    """`before` and `after` are the few words around it, in lower case, with commas as words."""

    text: str
    words: tuple[str, ...]
    before: str
    after: str
    opens: bool  # it opens a sentence, where a capital says nothing
    is_lower: bool


def spots(sentence: str) -> Iterator[Spot]:
    tokens = _tokens(sentence)
    shapes = [_shape(token) for token in tokens]
    capitals = sum(token[0].isupper() for token in tokens)
    is_heading = len(tokens) > 3 and capitals > 0.8 * len(tokens)
    index = 0
    while index < len(tokens):
        end = _run_end(tokens, shapes, index, is_heading) if shapes[index] else index
        if end > index and (found := _spot(sentence, tokens, index, end)):
            yield found
        index = max(end, index + 1)


def _tokens(sentence: str) -> list[str]:
    tokens = []
    for token in _TOKEN.findall(sentence):
        if token.isalpha():
            tokens.append(token)
            continue
        word = token.rstrip(".:…").strip("'‘_")
        clitic = _CLITIC.search(word)
        tokens += (
            [word[: clitic.start()], clitic[0].replace("’", "'")] if clitic and clitic.start() else [word or token]
        )
        if word and token[-1] in ".:" and word.lower() not in _ABBREVIATIONS:
            tokens.append(token[-1])
    return tokens


@lru_cache(maxsize=50_000)
def _shape(token: str) -> str:
    """ "rare" or "common" for a word with a capital, "lower" for a rare one without, and else ""."""
    if not 1 < len(token) <= MAX_LETTERS or not _WORD.fullmatch(token) or token[0] > "\u0590":
        return ""
    word = lexicon.fold(token)
    if any(part.islower() and lexicon.is_ordinary(part) for part in token.split("-")):  # "Korean-style"
        return ""
    if word in _never() or word.removesuffix("s") in _never() or (_CAMEL.match(token) and not lexicon.kinds_of(word)):
        return ""
    is_ordinary = all(lexicon.is_ordinary(part) or part.isdigit() or len(part) < 2 for part in re.split("[-']", word))
    if token.islower():
        return "" if is_ordinary else "lower"
    if token.isupper() and is_ordinary and word not in lexicon.group("company"):
        return ""
    return "common" if is_ordinary else "rare"


def _run_end(tokens: list[str], shapes: list[str], start: int, is_heading: bool) -> int:
    if shapes[start] == "lower":
        return start + 1
    if shapes[start] == "common" and (is_heading or _is_plain_opener(tokens, shapes, start)):
        return start
    end = start + 1
    while end < len(tokens):
        if shapes[end] == "rare" or (shapes[end] == "common" and not is_heading):
            end += 1
        elif _links(tokens, shapes, end):
            end += 2
        else:
            break
    return end


def _is_plain_opener(tokens: list[str], shapes: list[str], index: int) -> bool:
    """ "Yesterday Priya left" opens with a word, and "New York is big" and "Rose left" with a name."""
    if index and tokens[index - 1] not in _OPENERS:
        return False
    word = lexicon.fold(tokens[index])
    if lexicon.place_rank(lexicon.fold(" ".join(tokens[index : index + 2]))) and shapes[index + 1 : index + 2] != []:
        return False
    is_name = lexicon.is_given_name(word) or word in lexicon.group("company") or word in lexicon.group("title")
    return not is_name or word in lexicon.group("grammar") or word in lexicon.group("informal")


def _links(tokens: list[str], shapes: list[str], index: int) -> bool:
    """The "of" of "Bank of Ireland", but not that of "Priya of Acme"."""
    if tokens[index] not in _LINKS or shapes[index + 1 : index + 2] not in (["rare"], ["common"]):
        return False
    return tokens[index] != "of" or shapes[index - 1] == "common"


def _spot(sentence: str, tokens: list[str], start: int, end: int) -> Spot | None:
    while end - start > 1 and tokens[start].lower() in lexicon.group("title"):
        start += 1
    text = " ".join(tokens[start:end])
    if end - start > MAX_WORDS or text not in sentence:
        return None
    return Spot(
        text=text,
        words=tuple(lexicon.fold(token) for token in tokens[start:end]),
        before=" ".join(tokens[max(0, start - 6) : start]).lower(),
        after=" ".join(tokens[end : end + 6]).lower(),
        opens=not start or tokens[start - 1] in _OPENERS,
        is_lower=text.islower(),
    )


@cache
def _never() -> frozenset[str]:
    kinds = lexicon.kinds()
    names = kinds["weekday"] | (kinds["month"] - {"april", "june"}) | kinds["language"] | kinds["faith"]
    groups = (
        lexicon.group("calendar") | lexicon.group("nationality") | lexicon.group("informal") | lexicon.group("role")
    )
    return names | groups | {"the", "we", "my", "our", "you", "he", "she", "they", "and", "but", "it", "this", "that"}
