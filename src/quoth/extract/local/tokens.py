"""Words with their places in a message. Contractions and casual spellings are written out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from quoth.extract.local import verbs
from quoth.text.lexicon import is_everyday, is_given_name, place_rank

_TOKEN = re.compile(
    r"""["“][^"“”\n]{1,200}["”]|`[^`\n]{1,200}`|(?<!\w)['‘](?=\w)(?:[^'‘’\n]|['’](?=\w)){1,80}['’](?!\w)"""
    r"|https?://\S{0,400}[\w/]|[$€£#@~]?\w+(?:[-'’´./@&]\w+|[:,]\d+|\+\w+@\w+)*[+#%]{0,2}|-{2,3}|\.{2,}|\S"
)
_ENDINGS = {"m": "am", "ve": "have", "ll": "will", "re": "are", "d": "would", "s": "is"}
_TAKES_IS = frozenset("it he she that there who what where here how when everything everyone".split())
_SPELLINGS = {
    short: full.split("+")
    for short, full in (
        pair.split("=")
        for pair in """i=I im=I+am ive=I+have iam=I+am i'ma=I+will imma=I+will cant=can+not can't=can+not cannot=can+not
        won't=will+not wont=will+not shan't=will+not dont=do+not doesnt=does+not didnt=did+not isnt=is+not arent=are+not
        wasnt=was+not havent=have+not hasnt=has+not couldnt=could+not wouldnt=would+not ain't=am+not gonna=going+to
        wanna=want+to gotta=got+to thats=that+is whats=what+is shes=she+is hes=he+is theyre=they+are youre=you+are
        weve=we+have let's=let+us lets=let+us u=you ur=your cuz=because coz=because bc=because tho=though rn=right+now
        fav=favorite fave=favorite luv=love yrs=years pls=please plz=please bday=birthday gf=girlfriend bf=boyfriend
        hubby=husband tmrw=tomorrow kinda=kind+of""".split()
    )
}
_AFTER_IT_IS = frozenset("a an the my been called okay ok going".split())
_AFTER_ILL = frozenset("be do go get have send take make try call check need start see".split())


@dataclass(slots=True)
class Token:
    """`word` is the text in lower case. A token that was supplied rather than spoken has no width."""

    text: str
    word: str
    start: int = 0
    end: int = 0
    spaced: bool = True

    @property
    def is_name(self) -> bool:
        return self.text[0].isupper() and self.word != "i"

    @property
    def is_word(self) -> bool:
        return len(self.text) > 1 or self.text.isalnum()

    @property
    def mid_sentence(self) -> "Token":
        """A sentence's first word as it is written elsewhere: "Tulips" loses its capital, and "Tarragona" keeps it."""
        is_common = self.text.istitle() and is_everyday(self.word) and not is_given_name(self.word)
        return self.becoming(self.word) if is_common and not place_rank(self.word) else self

    def becoming(self, text: str) -> "Token":
        return Token(text, text.lower(), self.start, self.end, self.spaced)


Tokens = list[Token]


def tokenize(text: str, start: int = 0, end: int | None = None) -> Tokens:
    """A quotation or a code span is one token, so nothing inside it is ever rewritten."""
    found = list(_TOKEN.finditer(text, start, len(text) if end is None else end))
    tokens: Tokens = []
    for index, match in enumerate(found):
        written, (first, last) = match.group(), match.span()
        word = written.lower().replace("’", "'").replace("´", "'")
        spaced = first == start or text[first - 1].isspace()
        if word in ("m", "ve", "ll") and tokens and tokens[-1].word == "i":  # the apostrophe was typed as a space
            tokens.append(Token(_ENDINGS[word], _ENDINGS[word], first, last))
        elif "'" in word or word in _SPELLINGS or word in ("ill", "its", "id"):
            parts = _written_out(
                written, word, [later.group().lower() for later in found[index + 1 : index + 3]], index
            )
            tokens += [Token(p, p.lower(), first, last, spaced or n > 0) for n, p in enumerate(parts)]
        else:
            tokens.append(Token(written, word, first, last, spaced))
    return tokens


def _written_out(written: str, word: str, following: list[str], index: int) -> list[str]:
    after = next((later for later in following if not verbs.is_adverb(later)), "")
    if word in _SPELLINGS and written not in ("U", "BC", "RN", "IM", "GF") and (word != "lets" or index == 0):
        return _SPELLINGS[word]
    if word == "ill" and after in _AFTER_ILL:
        return ["I", "will"]
    if word == "id" and after in ("like", "love", "rather", "prefer"):
        return ["I", "would"]
    if word == "its" and (after in _AFTER_IT_IS or following[:1] == ["not"]):
        return ["it", "is" if after != "been" else "has"]
    if word.endswith("n't"):
        return [written[:-3], "not"]
    stem, _, ending = word.partition("'")
    if not stem or ending not in _ENDINGS:
        return [written]
    head = "I" if stem == "i" else written[: len(stem)]
    if ending == "s" and after in (
        "been",
        "got",
        "had",
        "become",
        "gotten",
        "taken",
        "given",
        "helped",
        "made",
        "improved",
    ):
        return [head, "has"]
    if ending == "s" and stem not in _TAKES_IS and after not in ("a", "an", "the", "called", "in", "at", "from", "my"):
        return [written.replace("’", "'")]
    return [head, "had" if ending == "d" and (verbs.is_only_past(after) or after == "better") else _ENDINGS[ending]]


def supplied(text: str) -> Tokens:
    return [Token(word, word.lower()) for word in text.split()]


def words_of(tokens: Sequence[Token]) -> list[str]:
    return [token.word for token in tokens]


def render(tokens: Sequence[Token]) -> str:
    text = "".join(f" {token.text}" if token.spaced else token.text for token in tokens).strip()
    return text.replace("can not ", "cannot ").replace(" ,", ",")
