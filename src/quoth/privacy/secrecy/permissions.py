"""A speaker's leave to share what they say, and their standing default."""

import re
from collections.abc import Iterator

from quoth.language.scanning import lazy, one_of
from quoth.language.sentences import passages
from quoth.records import Visibility

_HINT = re.compile(
    r"public|privat|confiden|secret|between us|yourself|the record|trust|share|repeat|who knows"
    r"|(?:can|may) (?:know|hear|see)"
    r"|(?:tell|to) (?:any|every|the world|whoever)"
)

_SAY = one_of("say tell~you share write post")
_ALL_I_SAY = one_of(
    rf"""(?:everything|anything|whatever|all|what)(?:~that)?~i~(?:ever~)?{_SAY}(?:~here|~to~you|~with~you)?
    all~(?:of~)?(?:my|our)~(?:messages|conversations|chats|memories|info\w*|data) everything~about~me"""
)
_FROM_NOW = one_of("from~(?:now|here)~on(?:~out)? going~forward by~default in~(?:the~)?future always")
_ALL_FROM_NOW = rf"{_ALL_I_SAY}(?: {_FROM_NOW})?"
_ANYONE = r"(?:any(?:one|body)|every(?:one|body)|the world|whoever asks)(?: who asks| you (?:like|want))?"
_THIS = r"(?:this|that|it)"
_YOU_MAY = (
    r"(?:feel free to|you(?: can| may|'re (?:free|welcome) to| are (?:free|welcome) to)"
    r"|(?:it's |i'm )?(?:ok|okay|fine|happy)(?: for you)? to|go ahead and)"
)
_OPENS = rf"(?:^\W{{0,3}}|[,;:(—–-] ?|\b(?:and|so|please|btw|fyi) )(?:{_FROM_NOW},? )?"
_ENDS = (
    rf"(?: {_FROM_NOW})?(?:,? (?:please|thanks|too|if you (?:like|want)))?(?:\s*(?:$|[.!:)—–])| - |, (?:i|my|we|so)\b)"
)


def _open_to_all(what: str) -> str:
    return (
        rf"{_YOU_MAY} (?:share|repeat|tell|mention) {what} (?:(?:with|to) {_ANYONE}|publicly|freely)"
        rf"|{what}(?: is|'s| are| can be| should be)(?: all| totally)? (?:public(?: knowledge| info\w*)?"
        rf"|(?:(?:fine|ok|okay) to share|shared) (?:with {_ANYONE}|publicly|freely))"
        rf"|(?:treat|consider|mark|make) {what}(?: as)? public|{_ANYONE} (?:can|may) (?:know|hear|see) {what}"
    )


_PUBLIC = lazy(
    rf"{_OPENS}(?:{_open_to_all(_THIS)}|{_YOU_MAY} (?:tell {_ANYONE}(?: (?:about )?{_THIS})?|share {_THIS})"
    rf"|{_ANYONE} (?:can|may) know"
    rf"|i don'?t (?:mind|care) who knows(?: {_THIS})?){_ENDS}"
)
_SET_DEFAULT = (
    r"(?:(?:set|make|change) my default(?: visibility| privacy)?(?: to)?|my default(?: visibility| privacy)? "
    r"(?:is|should be))"
)
_STANDING: dict[Visibility, str] = {
    "private": (
        rf"(?:keep|treat|consider|mark|make) (?:{_ALL_I_SAY}|everything(?=.{{0,40}}{_FROM_NOW}))(?: {_FROM_NOW})?"
        r"(?: as| strictly)? (?:private|confidential|secret|between us|to yourself)"
        rf"|{_FROM_NOW},? (?:please )?(?:keep|treat) (?:everything|it all|things|my \w+)(?: as)? "
        r"(?:private|confidential|between us)"
        rf"|{_ALL_I_SAY}(?: {_FROM_NOW})? (?:is|are|stays?|remains?|(?:should|must) (?:be|stay|remain))"
        r"(?: kept| strictly)? (?:private|confidential|between us|off the record)"
        r"|(?:never|don'?t|do not)(?: ever)? (?:share|repeat|tell anyone) (?:anything|whatever) i (?:say|tell)"
        rf"|{_SET_DEFAULT} private"
    ),
    "trusted": (
        rf"{_OPENS}(?:(?:only share|{_YOU_MAY} share|share) {_ALL_I_SAY} (?:only )?with (?:my )?"
        r"(?:trusted \w+|people i trust)(?: only)?"
        rf"|{_ALL_I_SAY} is (?:only )?for (?:trusted \w+|people i trust)(?: only)?|{_SET_DEFAULT} trusted){_ENDS}"
    ),
    "public": rf"{_OPENS}(?:{_open_to_all(_ALL_FROM_NOW)}|{_SET_DEFAULT} public){_ENDS}",
}
_STANDING_PATTERNS = {visibility: lazy(pattern) for visibility, pattern in _STANDING.items()}
_NOT_PLAIN = lazy(
    r"\?|[\"“”`]|\b(?:not|never|nothing|no|if(?! you (?:like|want))|unless|except|once|when|until|said|says|told"
    r"|wrote|thinks?|claims?"
    r"|suppose|imagine|pretend|maybe|kidding|repo\w*|method|function|class|bucket|endpoint|api|field|park|beach"
    r"|school|library)\b"
    r"|(?:n't|\b(?:do|ca|wo|is)nt)\b(?! (?:mind|care) who)"
)
_UNDONE = lazy(
    r"(?:\b(?:not|never|stop|no need to)|n'?t(?: have to| need to)?|\b(?:said|says|wrote)\W*|[\"“])\s?(?:\w+ )?$"
)


def read_permissions(text: str, folded: str) -> tuple[bool, Visibility | None]:
    """Whether the message may be shared with anyone, and the standing default that it sets."""
    if not _HINT.search(folded):
        return False, None
    public = False
    standing: Visibility | None = None
    for sentence in _own_sentences(text, folded):
        private = _STANDING_PATTERNS["private"]().search(sentence)
        if private and not _UNDONE().search(sentence[: private.start()]):
            return False, "private"
        if not private and not _NOT_PLAIN().search(sentence):
            public = public or bool(_PUBLIC().search(sentence))
            standing = next((one for one, says in _STANDING_PATTERNS.items() if says().search(sentence)), standing)
    return public, standing


def _own_sentences(text: str, folded: str) -> Iterator[str]:
    """Not quotations, code or pasted text."""
    return (folded[start:end] for start, end, own in passages(text, "user") if own)
