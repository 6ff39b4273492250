"""Telling a secret value from a word that only describes one, or stands in for one."""

import re
from collections.abc import Callable, Iterator

from quoth.language.scanning import lazy, one_of
from quoth.privacy.credentials.keys import kind_of_key
from quoth.records.clean import BLANK

Find = tuple[int, int, str]
Finder = Callable[[str, str], Iterator[Find]]  # takes the text, and the same text folded

FUNCTION_WORDS = frozenset(
    """a about after again all already also always am an and another any anything
    anymore are as at back be because btw lol
    been before being both but by can can't cannot could did didn't do does doesn't don't down each either else even
    ever every for from get gets getting go going gonna had has have he her here hers him his how i i'd i'll i'm i've
    if in inside into is isn't it it's its just kind kinda less let like me might mine more most much must my need
    needs neither never no nobody none nor not nothing now of off often on once one only onto or other our ours out
    over per please pretty probably quite rather really she should so some someone something somewhere sort still such
    than that that's the their theirs them then there these they this those though through to too under until up us
    usually very via was wasn't way we were what whatever when where which while who why will with within without
    won't would you your yours""".split()
)
_DESCRIBING = frozenset(
    """absent active afterwards alright available awful bad basic better blank broken case-sensitive changing clear
    common complex confidential confusing correct crap current dead default different difficult done due dumb easy
    elsewhere empty enough error everywhere expiring failing fake false fine forgotten garbage given gone good great
    hard hidden identical important incorrect insecure invalid junk kept key known later leaking live long longer lost
    lowercase mandatory missing necessary new next nil null numeric obvious ok okay old online optional plain plaintext
    present private public random ready real required reset right rubbish safe safer same secret secure sensitive sent
    set short shown silly simple solid soon stale stolen strong stronger stupid temporary terrible today tomorrow
    tonight tricky true undefined unique unknown unsafe unset uppercase valid weak weird working written wrong
    yesterday above below alphanumeric annoying personal mismatch pending work login continue proceed access connect
    str string int bool boolean bytes text varchar any object number secretstr env bcrypt scrypt argon hash
    monday tuesday wednesday thursday friday saturday sunday yes sure thanks sorry""".split()
)
_DESCRIBING_END = re.compile(r"[a-z-]{3}(?:[^e]ed|[ai]ble|less|ally|[^aeioufl]ly)$")
_STAND_IN = lazy(
    r"""[*x•.#_?-]+ | <[^<>]+>? | \{.* | \$[{(].* | \$[A-Z_][A-Z_0-9]* | \$[a-z_]+ | %[\w(].*[%s] | \[[a-zA-Z _-]*\]?
    | (?i:(?:your|insert|enter|replace|example|placeholder|redacted)[a-z_ -]*|[a-z_ -]*[_ -]here|.*(?:x{5}|\*{3}).*)
    | (?:https?://|\.{0,2}/[a-z]+/|~/).*""",
    re.VERBOSE,
)
_CODE = lazy(
    r"[A-Za-z_][\w.]*(?:\(.*|\[[\"'a-zA-Z].*|<[A-Za-z].*|[\[(])|[A-Za-z_]+(?:(?:\??\.|->|::)[A-Za-z_]+)+!?"
    r"|[A-Z]+(?:_[A-Z]+)+|[a-z_]{3,}=[A-Za-z_.]+"
)
_TECHNICAL = lazy(
    one_of(
        r"""sha-?\d+ md5 argon2\w* pbkdf2\S* aes-?\d+\S* rsa-?\d+ [hre]s\d{3} ed25519 base\d\d utf-?\d+ oauth2?\S* 2fa
        1password auth0 wpa\d\S* fido2 x\.?509 s3 ec2 k8s u?int\d+ ipv[46] v?\d+(?:\.\d+)+ v\d+ \d{4}-\d\d-\d\d
        \d{1,4}(?:st|nd|rd|th|am|pm|[smhdkx]|ms|[kmg]b|\+) \d+(?:-\d+)?-?(?:char|digit|bit|byte|day|hour|min|word)\w*
        [a-z]{2,8}-\d{1,5}(?<![a-z]{7}-\d\d)(?<=-\d{3}) \S+@\S+\.[a-z]{2,}
        \S+\.(?:py|js|ts|json|ya?ml|txt|pem|env|md)"""
    ),
    re.IGNORECASE,
)
_CLOSERS = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’", "«": "»"}
_NO_PASSWORD = re.compile(r"^[/^.]|[|\\]|\{\d|\d\.\d")  # paths, patterns and versions
_PLAIN_WORD = re.compile(r"[^\W_]+(?:[-_][^\W_]+)*!?")
_RUN = re.compile(r"\S{1,4096}")


def value_at(text: str, position: int) -> tuple[int, int, bool]:
    """The span of the value that starts here, and whether it is in quotes."""
    closer = _CLOSERS.get(text[position : position + 1])
    if closer:
        end = text.find(closer, position + 1, position + 4096)
        while end > 0 and text[end - 1] == "\\" and (later := text.find(closer, end + 1, position + 4096)) > 0:
            end = later
        if end > 0 and "\n" not in text[position:end]:
            return position + 1, end, True
        position += 1
    run = _RUN.match(text, position)
    word = run[0] if run else ""
    if word.startswith("**") and "**" in word[3:]:
        return position + 2, position + word.rindex("**"), True
    word = word.rstrip(".,;:?\"'`”’")
    return position, position + len(word if "(" in word else word.rstrip(")")), False


def is_stand_in(value: str) -> bool:
    """A placeholder, a variable's name in a template, or a value that is gone already."""
    return not value.strip() or value[0] == BLANK or bool(_STAND_IN().fullmatch(value[:200]))


def is_code(value: str) -> bool:
    return bool(_CODE().fullmatch(value[:200]))


def is_ordinary(word: str) -> bool:
    """A word that says what a password is like, rather than what it is."""
    word = word.lower().replace("’", "'").strip("!*_()")
    return not word or word in FUNCTION_WORDS or word in _DESCRIBING or bool(_DESCRIBING_END.search(word[-12:]))


def looks_secret(value: str) -> bool:
    """No word of any language: it mixes letters with digits or symbols, or is a long number."""
    if len(value) < 4 or is_stand_in(value) or is_code(value) or _TECHNICAL().fullmatch(value[:200]):
        return False
    if value.isdigit():
        return len(value) > 4 or not 1900 <= int(value) <= 2100 if value.isascii() else False
    inner = value.rstrip("!").strip("*_()")
    return any(map(str.isalpha, inner)) and any(char.isdigit() or char in "!@#$%^&*+=" for char in inner)


def looks_like_password(value: str) -> bool:
    """Stricter than `looks_secret`, for places with a weak cue: `address2`, `utf8mb4` and a commit's hash are not."""
    if len(value) < 6 or " " in value or not looks_secret(value) or _NO_PASSWORD.search(value[:200]):
        return False
    has_sign = any(char in "!@#$%^&*" for char in value.rstrip("!"))
    has_both_cases = value != value.lower() and value != value.upper()
    return has_sign or (any(map(str.isdigit, value)) and (has_both_cases or value.endswith("!")))


def could_be_password(value: str) -> bool:
    """Looser than `looks_secret`, for places that hold nothing but passwords: any word that does not describe one."""
    if looks_secret(value):
        return " " not in value
    is_word = len(value) >= 4 and bool(_PLAIN_WORD.fullmatch(value))
    return is_word and not (is_stand_in(value) or is_ordinary(value) or kind_of_key(value))


def looks_random(value: str) -> bool:
    """Generated, not written: a stretch of it changes often between digits, capitals and small letters."""
    stretch = max(re.split(r"[-_./]", value[:200]), key=_changes)
    return _changes(stretch) >= max(3, len(stretch) // 4) and not is_stand_in(value)


def _changes(stretch: str) -> int:
    return len(re.findall(r"\d+|[A-Z][a-z]{2,}|[A-Z]+|[a-z]+", stretch)) - 1
