"""Credentials in sentences: "the wifi password is ...", "4821 is the door code", a wallet's seed phrase."""

import re
from collections.abc import Iterator

from quoth.language.scanning import lazy, one_of
from quoth.privacy.credentials.values import (
    FUNCTION_WORDS,
    Find,
    is_code,
    is_ordinary,
    is_stand_in,
    looks_random,
    looks_secret,
    value_at,
)
from quoth.records.clean import BLANK

PASSWORD = one_of(
    r"""pass[~-]?words? pass[~-]?phrase passwd pswd pwd pw passwort contraseña mot~de~passe senha
    (?:wi-?fi|wlan|wpa2?|network)~(?:key|pass) (?:secret|safe|code)~?(?:word|phrase) security~answer"""
)
CODE = one_of(
    r"""pin(?:~?code|~number)? pass~?code otp totp cv[vc]2? puk combination combo
    (?:door|gate|alarm|garage|safe|lock|unlock|lockbox|padlock|keypad|entry|access|security|verification|2fa|mfa|sms
    auth|authentication|authenticator|login|log-in|sign-in|one[~-]time|two[~-]factor|backup|recovery|reset|secret
    building|locker|wi-?fi|voicemail|digit)~codes?
    code(?=~(?:for|to|on)~(?:\w+~){0,3}(?:door|gate|alarm|safe|lock|lockbox|padlock|garage|building|locker|phone))
    code(?=~(?:they|you|it|\w+~\w+)~(?:just~)?(?:sent|texted))"""
)
KEY = one_of(
    r"""(?:api|access|secret|private|licen[cs]e|product|encryption|signing|recovery|master|activation)[~_-]?key
    token secret key credentials?"""
)
SEED = one_of(r"(?:seed|recovery|backup|mnemonic|wallet)~(?:phrase|words) mnemonic seed")
_LOGIN = one_of(
    "logins? log-in creds credentials (?:log|sign)~?in(?:~to~\\S+)?~(?:with|as|using) user(?:name)?/pass\\w*"
)

_HINT = re.compile(
    r"pass|pw|pswd|pin|code|key|token|secret|otp|cv[vc]|puk|comb|seed|phrase|mnemonic|log ?-?in|sign ?in|cred|words?\b"
    r"|senha|contraseña|security answer"
)
_CUE = lazy(
    rf"(?<![\w/.-])(?:(?P<password>{PASSWORD})|(?P<code>{CODE})|(?P<seed>{SEED})|(?P<login>{_LOGIN})|(?P<token>{KEY})"
    r"|(?P<bare>pass|code))(?![\w/=>-])"
)
# After these the cue only describes another noun: "my password manager is ...".
_COMPOUND = lazy(
    " "
    + one_of(
        """managers? polic(?:y|ies) fields? hash\\w* lengths? rules? requirements? strength prompts? box input forms?
        pages? screens? files? columns? hints? expir\\w+ validat\\w+ protect\\w+ auth\\w* flows? e-?mails? links?
        reset(?!~to) counts? limits? usage budget costs? ids? names? points? takeaways? features? headers? lifetime"""
    )
    + r"\b"
)
_VERB = one_of(
    r"""is was are 's will~be would~be should~be ist es est remains reads becomes
    (?:(?:has|have)~been~|is~|was~|got~)?(?:set|changed|reset|updated)~to"""
)
_ADVERB = one_of("now still just actually currently simply literally probably always already again something~like")
_OF_WHAT = r"(?: (?:for|to|on|of|at|in|from|i|we|you|they|that)(?: [^\s,;:?!]{1,40}(?<!\.)){1,7}?)??"
_LINK = lazy(
    rf"(?:\*\*)?(?:(?:{_OF_WHAT}(?: {_ADVERB}| here| today)? ?(?P<verb>{_VERB})(?: {_ADVERB})?(?::|\.\.\.|,)?\s{{1,4}})"
    rf"|{_OF_WHAT} ?(?P<sign>:|(?<= )=|->|→| [-–—])(?:\*\*)?\s{{0,4}})"
)
_CHANGED = lazy(r"\b(?:chang|set|reset|updat|switch|mak|made|rotat)\w{0,4}(?: \S{1,30}){0,4} $")
_CHANGED_TO = lazy(rf"{_OF_WHAT}(?: from (?P<old>\S{{1,64}}))? (?:to|as):? ")
_LATER = lazy(r"(?:\b(?:is|was|it'?s|to|now|use|try|using|be|with|one's)|[:,?→]| [-–—])\s{1,4}(?=\S)")
_SENTENCE_BREAK = lazy(r"[.!?\n]\s+(?!\s|it'?s\b|it is\b|(?:the )?new one\b|use\b|try\b)(?=\S+ )")
_CLAUSE_END = lazy(
    r"[ \t]*(?:[.,;!?)(\n—–]|- |\Z)| (?:and|but|if|so|for|by the way|btw|now|in case|all|with|no|then|or|lol)\b"
)
_PLAIN_WORDS = lazy(r"[^\W\d_]{2,20}(?: [^\W\d_]{2,20}){1,11}")
_JOINED_WORDS = lazy(r"[^\W\d_]{4,20}(?:-[^\W\d_]{4,20}){2,11}")
_DIGITS = lazy(
    r"[#*]?(?:\d{3,10}(?:[ -]\d{3,6}){0,3}|\d\d?(?:[ -]\d\d?){2,7})[#*]?"
    r"(?![\w%]|[.,:/-]\d| (?:char|digit|bit|byte|day|time|line|people|user|token|second|minute))"
)
_NAMED_AFTER = lazy(r"(\S{3,100}) (?:is|was|as|for) (?:the|my|our|your|his|her|their|a)(?: [\w'-]{1,20}){0,3} $")
_PAIR = lazy(rf"{_OF_WHAT}(?: (?:is|are))?:? [\w.@+-]{{2,64}}(?: ?[/:] ?| and |, )(?=\S)")
_MORE = lazy(r",? (?:and |or )?(?=\S)|\n")
_SEED_WORDS = lazy(r"\b(?:(?:\d\d?[.)] ?)?[a-z]{3,8}\b[, \n-]{0,3}){12,30}")
_NOT_SEED = frozenset("the and was for you are but not with have from your been were its has had our".split())
_REACH = 90


def find_in_prose(text: str, folded: str) -> Iterator[Find]:
    if not _HINT.search(folded):
        return
    position = 0
    while cue := _CUE().search(folded, position):
        position = cue.end()
        if not _COMPOUND().match(folded, position):
            for find in _finds(text, cue):
                position = max(position, find[1])
                yield find


def _finds(text: str, cue: re.Match[str]) -> Iterator[Find]:
    if cue["seed"]:
        yield from _seed_words(cue)
    elif cue["login"]:
        yield from _login(text, cue)
    elif span := _stated(text, cue) or _stated_before(text, cue) or _stated_later(text, cue):
        kind = "token" if cue["token"] else "password" if cue["password"] else "code"
        yield *span, kind
        # "The backup codes are A, B and C."
        while cue[0].endswith("s") and (more := _MORE().match(text, span[1])):
            span = value_at(text, more.end())[:2]
            if not looks_secret(text[span[0] : span[1]]):
                break
            yield *span, kind


def _stated(text: str, cue: re.Match[str]) -> tuple[int, int] | None:
    """The value that the sentence gives as the cue's own."""
    folded, after = cue.string, cue.end()
    if (link := _LINK().match(folded, after)) and (span := _value(text, cue, link.end(), linked=True)):
        return span
    if _CHANGED().search(folded[max(0, cue.start() - 60) : cue.start()]):
        change = _CHANGED_TO().match(folded, after)
        if change and (span := _value(text, cue, change.end(), linked=True)):
            return change.start("old") if change["old"] else span[0], span[1]
    return _value(text, cue, after + 1) if folded[after : after + 1] == " " and cue[0] != "code" else None


def _value(text: str, cue: re.Match[str], position: int, linked: bool = False) -> tuple[int, int] | None:
    start, end, quoted = value_at(text, position)
    value = text[start:end]
    if is_stand_in(value) or (not quoted and is_code(value) and re.search(r"[=(\[]", text[position - 2 : end])):
        return None
    if cue["token"]:
        return (start, end) if _is_key(value, cue[0]) else None
    if digits := _DIGITS().match(cue.string, start):
        return digits.span() if _is_code(digits[0], cue, linked) else None
    if cue["bare"]:
        return (start, end) if cue[0] == "pass" and len(value) > 5 and looks_secret(value) else None
    if quoted:
        return (start, end) if linked or looks_secret(value) or not is_ordinary(value.split()[0]) else None
    if looks_secret(value) or (cue["password"] and _JOINED_WORDS().fullmatch(value)):
        return None if cue[0] in ("pin", "combo", "combination") and not linked else (start, end)
    return _plain_words(cue.string, start, end) if linked and (cue["password"] or "pass" in cue[0]) else None


def _is_key(value: str, cue: str) -> bool:
    if cue == "key":
        return len(value) >= 20 and looks_random(value) and value.count("-") != 4
    if " " in value:
        return False
    return (len(value) >= 8 and looks_secret(value)) or (len(value) >= 16 and looks_random(value))


def _is_code(digits: str, cue: re.Match[str], linked: bool) -> bool:
    count = sum(map(str.isdigit, digits))
    if cue["bare"]:  # "your code is 482913", but not "the error code is 500100"
        owner = cue.string[max(0, cue.start() - 5) : cue.start()]
        return linked and 4 <= count <= 8 and owner.endswith(("the ", "your ", "my "))
    if re.fullmatch(r"\d{4}-\d\d-\d\d", digits) or (not linked and re.fullmatch(r"20[0-3]\d", digits)):
        return False
    return count >= (3 if cue[0].startswith(("cv", "security", "comb")) else 4)


def _plain_words(folded: str, start: int, end: int) -> tuple[int, int] | None:
    """A password made of words: all that is left of the clause, and no description."""
    if run := _PLAIN_WORDS().match(folded, start):
        words = run[0].split()
        count = next((n for n, word in enumerate(words) if word in FUNCTION_WORDS), len(words))
        stop = start + len(" ".join(words[:count]))
        if count >= 2 and sum(map(is_ordinary, words[:count])) * 3 <= count and _CLAUSE_END().match(folded, stop):
            return start, stop
    word = folded[start:end]
    plain = len(word) >= 4 and word[0].isalpha() and not is_ordinary(word) and not any(map(str.isdigit, word))
    return (start, end) if plain and _CLAUSE_END().match(folded, end) else None


def _stated_before(text: str, cue: re.Match[str]) -> tuple[int, int] | None:
    earliest = max(0, cue.start() - 160)
    before = cue.string[earliest : cue.start()]
    if cue["bare"] or not (" is " in before or " as " in before or " was " in before or " for " in before):
        return None
    named = _NAMED_AFTER().search(" ".join(before.split(" ")[-7:]))
    if not named:
        return None
    start, end, quoted = value_at(text, cue.start() - len(named[0]))
    value = text[start:end]
    if cue["token"]:
        return (start, end) if _is_key(value, cue[0]) else None
    return (start, end) if looks_secret(value) or (quoted and not is_stand_in(value)) else None


def _stated_later(text: str, cue: re.Match[str]) -> tuple[int, int] | None:
    """Further off, only a value that could be nothing else: "I reset the password last night, it's now Xk9!pq"."""
    if cue["bare"] or cue[0] in ("key", "secret", "combination", "combo"):
        return None
    reach = cue.string[cue.end() : cue.end() + _REACH].partition(BLANK)[0]
    stop = _SENTENCE_BREAK().search(reach)
    for link in _LATER().finditer(reach, 0, stop.end() if stop else _REACH):
        start, end, _ = value_at(text, cue.end() + link.end())
        value = text[start:end]
        if value.isdigit():
            if not cue["token"] and len(value) >= 4 and link[0].startswith(("it", "now")):
                return start, end
        elif len(value) >= 16 and looks_random(value) if cue["token"] else len(value) >= 6 and looks_secret(value):
            return start, end
    return None


def _login(text: str, cue: re.Match[str]) -> Iterator[Find]:
    """The second half of "admin / s3cret"."""
    if pair := _PAIR().match(cue.string, cue.end()):
        start, end, _ = value_at(text, pair.end())
        if looks_secret(text[start:end]) and not text[start:end].startswith("/"):
            yield start, end, "password"


def _seed_words(cue: re.Match[str]) -> Iterator[Find]:
    link = _LINK().match(cue.string, cue.end())
    position = link.end() if link else cue.end()
    run = _SEED_WORDS().search(cue.string, position, position + 400)
    if run and run.start() - position < 60:
        words = list(re.finditer("[a-z]+", run[0]))
        count = next((n for n, word in enumerate(words) if word[0] in _NOT_SEED), len(words))
        if count >= 12:
            yield run.start(), run.start() + words[count - 1].end(), "seed_phrase"
