"""Words as statements are compared by them: without case, accents or English endings."""

import re
import unicodedata
from functools import lru_cache
from itertools import takewhile

from quoth.language import terms

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = f"[^\\W_{UNSPACED}]"
# Combining marks are letters' parts in Indic scripts, Arabic and Hebrew, but `\w` leaves them out.
_PART = f"(?:{_LETTER}|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff])"
WORD = re.compile(f"{_PART}++(?:['’]{_LETTER}++)?|[{UNSPACED}]++")
_ASCII_WORD = re.compile(r"[a-z0-9]++(?:'[a-z0-9]++)?")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match
_ENDING = re.compile(r"(?<=...)[eiy]?(?:ation|ment|ing|er|ed|ly|e)?s?$")
_OTHER_FORMS = {"kid": "child", "puppy": "dog", "kitten": "cat", "choice": "choose", "decision": "decide"}

ENGLISH = terms.STOP_WORDS | frozenset(
    """mine whether never yes yeah ok okay don doesn didn isn aren wasn weren won haven hasn couldn wouldn shouldn still
    now currently anymore longer""".split()
)
FOREIGN = frozenset(
    """el la los las un una uno de del que y en es soy estoy tengo mi mis por para con su se al muy pero vivo gusta le
    les une des du et est je suis mon ma mes dans pour avec pas ne nous il elle au aux der die das den dem ein eine
    einen einem einer und ist ich bin habe mein meine nicht mit von zu bei auf wir seit als kein keine lo gli di che
    sono ho mio mia non nel eu um uma em meu minha sou nao da na os het een ik mijn niet van jeg og er har ikke jag och
    att inte min jest nie sie mam ve bir ben saya dan yang tidak""".split()
)
_ALSO_NAMES_OR_NOUNS = frozenset("al ben con dan den die mam mia min pour soy uno van yang".split())
SMALL = ENGLISH | (FOREIGN - _ALSO_NAMES_OR_NOUNS)
_SHARED = frozenset("a am an as do her in me no on so was will".split())  # small words of other languages too
# Words that frame a statement and say nothing of its matter: sharing one with a quote proves nothing.
_FRAMING = """like love enjoy prefer hate dislike want plan use live work go get make take think believe know say said
    name call own need try feel decide agree favourite favorite user assistant speaker team someone everyone people
    thing going age occupation preference goal action decision question open task position topic meeting""".split()


@lru_cache(maxsize=1 << 16)
def plain(word: str) -> str:
    """A word in lower case, without accents or what follows its apostrophe. In "l'eau" the word is "eau"."""
    head, _, tail = word.casefold().replace("’", "'").partition("'")
    word = tail if len(head) <= 2 < len(tail) else head
    if word.isascii() or _IS_UNSPACED(word):
        return word
    return "".join(part for part in unicodedata.normalize("NFKD", word) if not unicodedata.combining(part))


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """Looser than a search term: "baker" and "bakes" share it. It is cut short, for other languages' endings."""
    root = _ENDING.sub("", terms.stem(_OTHER_FORMS.get(word.removesuffix("s"), word)), count=1)
    if len(root) > 3 and root[-1] == root[-2]:
        root = root[:-1]
    return root[:5]


FRAMING = frozenset(map(stem, _FRAMING))


def split(text: str) -> list[str]:
    """Plain words. Scripts that are written without spaces give their pairs of characters."""
    if text.isascii():
        return list(map(plain, _ASCII_WORD.findall(text.lower())))
    words: list[str] = []
    for word in WORD.findall(text):
        if _IS_UNSPACED(word):
            words += [word[start : start + 2] for start in range(max(1, len(word) - 1))]
        else:
            words.append(plain(word))
    return words


def stems(words: list[str]) -> set[str]:
    """The stems of the words that carry meaning."""
    return {stem(word) for word in words if word not in SMALL}


def leaning(text: str) -> int:
    """English small words, less those of other languages and words in other alphabets. Names count for neither."""
    words = [word.casefold() for word in WORD.findall(text) if not word.istitle() or plain(word) in SMALL]
    foreign = sum(word in FOREIGN or not word.replace("’", "").isascii() for word in words)
    return sum(plain(word) in ENGLISH and word not in _SHARED for word in words) - foreign


def share_root(one: str, other: str) -> bool:
    """For languages whose endings `stem` does not know: "Warszawa" and "Warszawie", "fumo" and "fuma"."""
    if one[:3] != other[:3]:
        return False
    shared = sum(1 for _ in takewhile(bool, map(str.__eq__, one, other)))
    return shared >= max(3, min(len(one), len(other)) - 2) and max(len(one), len(other)) - shared <= 5


def is_english(text: str) -> bool:
    return leaning(text) >= 0
