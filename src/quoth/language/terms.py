"""Text as search terms. Stores keep the ids of these terms, so a change here must raise `spaces.DERIVED_BY`."""

import re
import struct
import unicodedata
import zlib
from functools import lru_cache

MAX_WORD = 48

STOP_WORDS = frozenset(
    """a about above after again all also am an and any are as at be because been before being below between both but
    by can cannot could did do does doing down during each few for from further had has have having he her here hers
    herself him himself his how i if im in into is it its itself ive just me might more most much must my myself no nor
    not of off on once only or other our ours ourselves out over really same shall she should so some such than that
    the their theirs them themselves then there these they this those through to too u under until up ur us very was we
    were what when where which while who whom whose why will with would you your yours yourself yourselves dont didnt
    doesnt isnt cant thats whats youre""".split()
)

_IRREGULAR = {
    form: forms[0]
    for forms in (
        entry.split()
        for entry in """become became, begin began begun, break broke broken, bring brought, build built, buy bought,
        catch caught, child children, choose chose chosen, come came, die died dying dies, draw drew drawn,
        drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought,
        find found, fly flew flown, foot feet, forget forgot forgotten, get got gotten, give gave given,
        go went gone goes going, grow grew grown, hear heard, hide hid hidden, hold held, keep kept, know knew known,
        lead led, learn learnt, leave left, lend lent, lose lost, make made, man men, mean meant, meet met,
        mouse mice, pay paid, ride rode ridden, run ran, say said, see saw seen seeing, sell sold, send sent,
        shoot shot, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood,
        steal stole stolen, swim swam swum, take took taken, teach taught, tell told, think thought,
        throw threw thrown, tooth teeth, understand understood, use used using uses, wake woke woken, wear wore worn,
        wife wives, win won, woman women, write wrote written, favorite favourite favourites fav fave favs faves,
        color colour colours, mother mom mum moms mums, father dad dads, movie movies, marry marriage""".split(",")
    )
    for form in forms[1:]
}

# An ending, what replaces it, and the letters that must stand before it. The first that fits is used.
_DERIVED = (
    ("ization", "", 4),
    ("isation", "", 4),
    ("ication", "i", 4),
    ("ational", "", 4),
    ("ation", "", 4),
    ("ically", "", 4),
    ("ical", "", 4),
    ("iness", "i", 3),
    ("ness", "", 3),
    ("ment", "", 5),
    ("fully", "", 4),
    ("ful", "", 4),
    ("ssion", "ss", 3),
    ("tion", "t", 3),
    ("ator", "", 4),
    ("ity", "", 5),
    ("ive", "", 5),
    ("ize", "", 4),
    ("ise", "", 5),
    ("ate", "", 4),
    ("ance", "", 5),
    ("ous", "", 5),
    ("ist", "", 5),
    ("ily", "i", 4),
    ("ly", "", 5),
    ("ic", "", 5),
    ("er", "", 5),
)

_HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_HANGUL = "\uac00-\ud7a3"
# Thai, Lao, Burmese, Khmer, kana, Han and Hangul: spaces do not mark off their words, so pairs of letters stand in.
_UNSPACED = f"\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005\u3041-\u30fa\u30fc{_HAN}{_HANGUL}"
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"  # Indic vowel signs are not in \w
# These two are slow to compile, and English needs neither.
_TOKEN = rf"([{_UNSPACED}]+)|({_LETTER}++(?:\+\+|#(?!\w))?)"
_WORD_ALONE = f"[{_HAN}{_HANGUL}]"
_ASCII_WORD = re.compile(r"[a-z0-9]+(?:\+\+|#(?!\w))?")
_CLITIC = re.compile(r"\b(?:ca|wo|sha|ai)n't\b|n't\b|(?<=\w)'(?:s|m|d|re|ve|ll)\b")
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u00ad\u200b-\u200d]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "♯": "#"})
_VOWEL = re.compile("[aeiouy]")
_ONE_SHORT_SYLLABLE = re.compile("[^aeiou]*[aeiou][^aeiouwxy]")


def terms(text: str) -> list[str]:
    """The text's words, folded and stemmed, in order and without stop words."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS]


def term_ids(text: str) -> bytes:
    """The terms as little-endian uint32s."""
    ids = [term_id(term) for term in terms(text)]
    return struct.pack(f"<{len(ids)}I", *ids)


def term_id(term: str) -> int:
    return zlib.crc32(term.encode())


def words(text: str) -> list[str]:
    """The text's words in lower case and without accents."""
    plain = _CLITIC.sub("", _folded(text))
    if plain.isascii():
        return [word[:MAX_WORD] for word in _ASCII_WORD.findall(plain)]
    found: list[str] = []
    for run, word in re.findall(_TOKEN, plain):
        found += _pieces(run) if run else [word[:MAX_WORD]]
    return found


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """A form that an English word shares with its inflections and its closest relatives."""
    word = _IRREGULAR.get(word, word)
    if len(word) < 3 or not (word.isascii() and word.isalpha()):
        return word
    word = _root(_uninflected(word))
    if word.endswith("y") and word[-2] not in "aeiou":
        return word[:-1] + "i" if len(word) < 6 else word[:-1]
    if word.endswith("i") and len(word) >= 6:
        return word[:-1]
    if word.endswith("e") and len(word) > 3 and not _ONE_SHORT_SYLLABLE.fullmatch(word[:-1]):
        return word[:-1]
    return word[:-1] if word.endswith("ll") and len(word) > 5 else word


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def _pieces(run: str) -> list[str]:
    """Each pair of neighbouring letters, and each letter that can be a word alone."""
    pairs = [run[at : at + 2] for at in range(len(run) - 1)]
    return pairs + re.findall(_WORD_ALONE, run) or [run]


def _uninflected(word: str) -> str:
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith("s") and len(word) > 3 and not word.endswith(("ss", "us", "is", "news")):
        word = word[:-1]
    if word.endswith("eed"):
        return word[:-1] if _VOWEL.search(word[:-3]) else word
    base = word[:-3] if word.endswith("ing") else word[:-2] if word.endswith("ed") else ""
    if len(base) < 3 or not _VOWEL.search(base):
        return word
    if base[-1] == base[-2] and base[-1] in "bdgmnprt" and len(base) > 3:
        return base[:-1]
    return base + "e" if _ONE_SHORT_SYLLABLE.fullmatch(base) or base.endswith(("at", "iz", "is", "iv")) else base


def _root(word: str) -> str:
    for ending, replacement, shortest in _DERIVED:
        if word.endswith(ending) and len(word) - len(ending) >= shortest:
            return word[: -len(ending)] + replacement
    return word
