"""Spoken and hastily typed words made regular: no fillers, no stutters, no contractions."""

import re

FILLER = re.compile(
    r"(?<![\w'-])(?<!\d )(?!(?-i:[A-Z]{2})\b)(?:u+h+m*|u+m+|e+rm*|a+h+|eh|h+m+|m+h?m+(?:-hmm)?)(?![\w'-])[,.]?", re.I
)
_ASIDE = re.compile(
    r"(?:,|^) ?(?:like|sort of|kind of|basically),|\[[a-z ]{1,20}\]|,? ?\bI mean\b(?! (?:it|to|by)\b),?|, I guess\b"
    r"|, you know,|(?<!\bdo )(?<!\bdid )(?<!\bif )(?<!\bas )(?<!\blet )\byou know\b(?! (?:wh\w+|how|if|that|about)\b),?"
    r"|(?:(?<=\bhave)|(?<=\bfor)|(?<=\bof)|(?<=\bwith)|(?<=\bneed)|(?<=\bjust)) like\b(?! (?:it|that|this)\b)"
    r"|(?<=[a-z] )(?-i:th|wh|sh)(?= [a-z]{2})",
    re.I,
)
_MARKUP = re.compile(r"^(?:[-*•>#]+|\d{1,2}[.)]) +(?:\[[ x]\] )?|\*\*|(?<!\w)@(?=\w)")
_SHORT_WORDS = frozenset(
    "a i am an as at be by do go he hi if in is it me my no of oh ok on or so to up us we the for you our not".split()
)
_LONGHAND = [
    (re.compile(rf"\b(?:{short})(?![\w'])", re.I), long)
    for short, long in {
        "can'?t|can not": "cannot",
        "won'?t": "will not",
        "shan't": "shall not",
        "(do|does|did|is|are|was|were|has|have|should|would|could)n'?t": r"\1 not",
        r"(\w+)'ll": r"\1 will",
        r"(\w+)'re": r"\1 are",
        r"(\w+)'ve": r"\1 have",
        "(i|we|you|that|it|they|he|she)'d": r"\1 would",
        "i'm|(?-i:[Ii]m)": "I am",
        "^ill|(?<=, )ill|(?<=ok )ill|(?<=and )ill": "I will",
        "(it|that|there|here|what|who|where|when|how|he|she|everyone|nobody)'s": r"\1 is",
        "(that|what)s": r"\1 is",
        "^lets|(?<=, )lets|(?<=ok )lets|(?<=so )lets|let us(?! know)": "let's",
        "gonna": "going to",
        "wanna": "want to",
        "gotta": "have to",
        "lemme": "let me",
        "pls|plz": "please",
        "(?<=can )u|(?<=could )u": "you",
        "(?-i:i)(?![./-]\\w)": "I",
    }.items()
]


def tidy(text: str) -> str:
    text = _MARKUP.sub("", " ".join(text.replace("’", "'").split()))
    text = " ".join(_without_stutters(_ASIDE.sub(" ", FILLER.sub(" ", text)).split()))
    for short, long in _LONGHAND:
        text = short.sub(long, text)
    return text.lstrip(",. ")


def _without_stutters(words: list[str]) -> list[str]:
    kept: list[str] = []
    for word in words:
        if kept and _is_false_start(kept[-1], word):
            kept.pop()
        kept.append(word)
        for size in (1, 2, 3):
            tail = [said.lower().rstrip(",") for said in kept[-2 * size :]]
            if tail[:size] == tail[size:] and not any(map(str.isdigit, tail)):
                del kept[-2 * size : -size]
    return kept


def _is_false_start(fragment: str, word: str) -> bool:
    """As in "the pro- product" and "the p product"."""
    stem = fragment.rstrip("-")
    broken = stem != fragment or (len(stem) <= 2 and stem.islower() and stem not in _SHORT_WORDS)
    return broken and stem.isalpha() and word.lower().startswith(stem.lower())
