"""What a clause says, less its grammar: its words, and the values among them that others could stand in for."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, lru_cache

from quoth.text import lexicon
from quoth.text.terms import stem

NAME, DATE, NUMBER = "name", "date", "number"
_NOT_VERB_FORMS = frozenset({"fishing", "boxing", "training", "banking", "parking", "marketing", "accounting"})


@dataclass(frozen=True)
class Content:
    """`values` are by type: "name", "date", "number:kilo", or a kind of the lexicon such as "colour"."""

    words: frozenset[str]
    order: tuple[str, ...]
    values: dict[str, frozenset[str]]
    implied: frozenset[str]  # wine is alcohol
    modifiers: frozenset[str]  # "guitar" in "guitar teacher"
    _typed: dict[str, frozenset[str]] = field(default_factory=dict, repr=False)

    @property
    def products(self) -> frozenset[str]:
        return self.typed("tool.") | self.typed("brand.")

    def typed(self, prefix: str) -> frozenset[str]:
        if prefix not in self._typed:
            found = (words for type_, words in self.values.items() if type_.startswith(prefix))
            self._typed[prefix] = frozenset().union(*found)
        return self._typed[prefix]


def content_of(text: str) -> Content:
    tokens = _with_products_joined(text.split())
    order: list[str] = []
    values: dict[str, set[str]] = defaultdict(set)
    modifiers = set()
    for token, after in zip(tokens, [*tokens[1:], ""], strict=False):
        if word := _word(token):
            order.append(word)
            for type_ in _types(token, after):
                values[type_].add(word)
            if _is_plain_noun(after):
                modifiers.add(word)
    implied = {_implied().get(word, word) for word in order} | {_word(type_.partition(".")[2]) for type_ in values}
    typed = {type_: frozenset(words) for type_, words in values.items()}
    return Content(frozenset(order), tuple(order), typed, frozenset(implied - {""}), frozenset(modifiers))


@lru_cache(maxsize=4096)
def stems(words: str) -> frozenset[str]:
    """Words as they stand in `Content.words`."""
    return frozenset(filter(None, map(_word, words.split())))


@cache
def group_stems(name: str) -> frozenset[str]:
    return stems(" ".join(lexicon.group(name)))


@lru_cache(maxsize=50_000)
def _word(token: str) -> str:
    if not token or token in lexicon.group("grammar") or token[0] in "@,;":
        return ""
    if token in _NOT_VERB_FORMS:
        return token
    word = stem(token.removeprefix("^").replace("colour", "color"))
    if token[0] != "^" and word in _light():
        return ""
    return _synonyms().get(word, word)


def _types(token: str, after: str) -> set[str]:
    if token[0] == "#":
        return {DATE}
    if token[0].isdigit():
        return {f"{NUMBER}:{_word(after) if after[:1].isalpha() else ''}"}
    is_name = token[0] == "^"
    word = token.removeprefix("^").replace("_", " ")
    kinds = lexicon.kinds_of(word) or lexicon.kinds_of(word.removesuffix("s")) or lexicon.kinds_of(stem(word))
    types = {kind for kind in kinds if is_name or "." not in kind or not lexicon.is_everyday(word)}
    is_adjective = word in lexicon.group("nationality")
    return types or ({NAME} if is_name and not is_adjective else set())


def _is_plain_noun(token: str) -> bool:
    word = _word(token)
    return bool(word) and token.isalpha() and not token.endswith("ly") and word not in _not_heads()


def _with_products_joined(tokens: list[str]) -> list[str]:
    joined: list[str] = []
    for token in tokens:
        pair = f"{joined[-1].removeprefix('^')} {token.removeprefix('^')}" if joined else ""
        if lexicon.kinds_of(pair):
            joined[-1] = "^" + pair.replace(" ", "_")
        else:
            joined.append(token)
    return joined


@cache
def _light() -> frozenset[str]:
    return frozenset(map(stem, lexicon.group("light")))


@cache
def _not_heads() -> frozenset[str]:
    times = (word for kind in ("weekday", "frequency") for word in lexicon.kinds()[kind])
    return frozenset(map(_word, [*lexicon.group("container"), *lexicon.group("habit"), *times]))


@cache
def _synonyms() -> dict[str, str]:
    rows = lexicon.senses().items()
    return {stem(word): stem(head[1:]) for head, words in rows if head[0] == "=" for word in words}


@cache
def _implied() -> dict[str, str]:
    return {_word(word): _word(head) for head, words in lexicon.senses().items() if head[0] != "=" for word in words}
