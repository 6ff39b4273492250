"""A claim's text in the plain notation that the judge's patterns read.

Tokens are folded and parted by spaces. `@` is the subject and `@s` their possessive, `^oslo` is a name, `#20260302` a
date, and numbers are digits. "Ana hasn't lived in Oslo for two years" is `@ has not lived in ^oslo for 2 years`.
"""

import re
from datetime import UTC, datetime
from functools import lru_cache

from quoth.reconcile.relation.rules import rewritten
from quoth.text import lexicon
from quoth.text.dates import find_dates

MAX_CHARACTERS = 600
# Dates with no year only need to be told apart, so any leap year will do.
_ANCHOR = datetime(2000, 1, 1, tzinfo=UTC)

_TOKEN = re.compile(
    r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|(?i:s?he|they|xe|ze)/\w+|@s?|#\d{8}|\d+(?:[.,:/-]\d+)*|"
    r"\w+(?:[.&']\w+)*[+#]{0,2}|[,;$€£%]"
)
_CONTRACTIONS = [
    (re.compile(pattern, re.IGNORECASE), full)
    for pattern, full in (
        (r"\b(?:can't|cannot)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"'(?:m|re)\b", " is"),
        (r"'ve\b", " has"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"\b(he|she|it|that|there|who)'s\b", r"\1 is"),
        (r"'s\b|(?<=s)'(?!\w)", ""),
        (r" [-–—] |[—(:)](?!\d)", " , "),
        (r"[.!?] +(?=(?-i:[A-Z@]))(?<!\bDr\. )(?<!\bMr\. )(?<!\bMs\. )(?<!\bSt\. )(?<!\bMrs\. )", " ; "),
    )
]
_PLAIN_FORMS = (
    dict.fromkeys(("i", "we", "he", "she", "they", "me"), "@")
    | dict.fromkeys(("my", "our", "his", "her", "their"), "@s")
    | {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "an": "a", "never": "not"}
    | {"$": "dollars", "€": "euros", "£": "pounds", "%": "percent"}
)
_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_NUMBERS = {word: n for n, word in enumerate(_UNITS)} | {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_COMPOUND_NUMBER = re.compile(r"\b([2-9])0 ([1-9])\b(?![.:,/-]\d)")
_NAMESAKE = re.compile(r"\b(?:reports to|married to|with|called|named|manager is|name is) (?:April|May|June?|Jan)$")
_INTRODUCED = r"(?:^\w+'s (?:[a-z-]+ ){0,2}[a-z-]+,? (?=\0))?"  # "Ana's sister Lena", for Lena
_SUBJECT = re.compile(
    rf"{_INTRODUCED}(?<![a-z])(?:the )?(?:\0|^user|the user)(?: and others)?(?:('s)\b|(?![a-z]))", re.I
)
_QUOTED = re.compile(r"""^[^"]{1,120}, in [^"]{1,80}'s words: "(.*?)"?\.?$""")
_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3})+")


def notation(content: str, subject: str) -> str:
    # Only the quoted words are the claim: two decisions are no rivals for being in different people's words.
    text = _QUOTED.sub(r"\1", content[:MAX_CHARACTERS].replace("’", "'"))
    text = _with_subject_marked(text, subject.replace("’", "'"))
    for mention in reversed(find_dates(text, _ANCHOR, "future")):
        if not _NAMESAKE.search(text, 0, mention.end):
            text = f"{text[: mention.start]} #{mention.first:%Y%m%d} {text[mention.end :]}"
    for pattern, full in _CONTRACTIONS:
        text = pattern.sub(full, text)
    tokens = _TOKEN.findall(text)
    text = " ".join(_plain(token, index == 0 or tokens[index - 1] == ";") for index, token in enumerate(tokens))
    return rewritten(_COMPOUND_NUMBER.sub(r"\1\2", text), "phrases")


def _with_subject_marked(text: str, subject: str) -> str:
    """For the subject "Ana's sister", `@` is Ana: the sister is still there to be read as the clause's actor."""
    owner = subject.partition("'s ")[0].strip()
    if not owner:
        return text
    # The name is swapped for one character first, so that the long pattern is compiled once and not for every name.
    name = r"^team\b|(?<![a-z])the team\b" if owner == "team" else rf"(?<![a-z]){re.escape(owner)}(?![a-z])"
    marked = _SUBJECT.sub(lambda found: " @s " if found[1] else " @ ", re.sub(name, "\0", text, flags=re.I))
    return marked.replace(" @s  team's ", " @s ")  # it stands for "our"


@lru_cache(maxsize=50_000)
def _plain(token: str, opens_sentence: bool) -> str:
    word = lexicon.fold(token)
    if word in _NUMBERS:
        return str(_NUMBERS[word])
    if not word[0].isalpha():
        return word.replace(",", "") if _THOUSANDS.fullmatch(word) else _PLAIN_FORMS.get(word, word)
    if word in _PLAIN_FORMS:
        return _PLAIN_FORMS[word]
    if word.removesuffix("s") in lexicon.kinds()["weekday"] or word in lexicon.kinds()["language"]:
        return word
    is_capital = token[0].isupper() and len(word) > 1 and not opens_sentence
    is_known_name = token[0].isupper() and not lexicon.is_everyday(word) and lexicon.is_given_name(word)
    return f"^{word}" if is_capital or is_known_name or not lexicon.is_ordinary(word) else word
