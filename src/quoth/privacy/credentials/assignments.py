"""Credentials in addresses, headers, settings, JSON and command lines."""

import re
from collections.abc import Iterator

from quoth.language.scanning import lazy
from quoth.privacy.credentials.keys import kind_of_key
from quoth.privacy.credentials.values import (
    Find,
    is_code,
    is_ordinary,
    is_stand_in,
    looks_random,
    looks_secret,
    value_at,
)

_USERINFO = lazy(r"://(?:[^\s:/@]{0,100}:(?!\d{1,5}[/?])([^\s/]{1,200}|[^\s@]{1,200})|([\w-]{20,200}))@(?=[\w\[])")
_HEADER = lazy(
    r"authorization[\"']?\s{0,3}[:=,]\s{0,3}[\"']?(?:bearer|basic|token|bot|apikey) ([\w.~+/=:-]{4,})"
    r"|\b(?:bearer|basic) ([\w.~+/=-]{12,})|\bcookie: ?([\w.-]{1,64}=[^\n\"']{4,})"
)
_COMMAND = lazy(
    r"\b(?:(?:mysql\w{0,5}|mariadb)\b[^\n|;]{0,120}? -p(?=\S)|(?:sshpass|docker login|mongo\w{0,7}|az login)\b"
    r"[^\n|;]{0,120}? ?(?<= )-p ?|redis-cli\b[^\n|;]{0,120}? -a "
    r"|curl\b[^\n|;]{0,200}? (?:-u ?|--user[ =])[\"']?[^\s:]{0,64}:"
    r"|(?:IDENTIFIED|identified) (?:(?:WITH|with) \w{1,30} )?(?:BY|by) (?=['\"]))"
)
_COMMAND_WORDS = ("mysql", "mariadb", "sshpass", " login", "mongo", "redis-cli", "curl", "identified ")
_KEY_HINT = re.compile(
    r"pass|pw|secret|token|key|auth|cred|cookie|pin|otp|cv[vc]|code|psk|jwt|sig|session|pat|mnem|phrase"
)
_ASSIGNMENT = lazy(
    r"(?<![\w.-])(?P<flag>--)?(?P<key>[\w.-]{2,80}+)"
    r"(?P<sign>(?:\\?[\"'`]|\*\*)?\]?[ \t]{0,20}(?:: ?(?:str|string) ?=|:=|=>|=(?!=)|:(?!:|//))(?:\*\* )?"
    r"|>(?=[^<\n]{1,200}</)"
    r"|(?(flag) |(?!)))[ \t]{0,20}\\?",
    re.ASCII,
)
_LINE_END = lazy(r"[ \t]*(?:[,;.})]|#|\r?\n|\Z)")
_QUERY_KEYS = ("key", "code", "signature", "x-amz-signature", "x-goog-signature")


def find_assignments(text: str, folded: str) -> Iterator[Find]:
    if "://" in text and "@" in text:
        yield from _in_userinfo(text)
    if "bearer " in folded or "basic " in folded or "authorization" in folded or "cookie:" in folded:
        yield from _in_headers(text, folded)
    if (" -" in text or "identified " in folded) and any(word in folded for word in _COMMAND_WORDS):
        yield from _in_commands(text)
    if ("=" in text or ":" in text or "--" in text or "</" in text) and _KEY_HINT.search(folded):
        yield from _in_settings(text)


def _in_userinfo(text: str) -> Iterator[Find]:
    for match in _USERINFO().finditer(text):
        if match[1] and not is_stand_in(match[1]):
            yield *match.span(1), "password"
        elif match[2] and looks_random(match[2]):
            yield *match.span(2), "token"


def _in_headers(text: str, folded: str) -> Iterator[Find]:
    for match in _HEADER().finditer(folded):
        start, end = match.span(match.lastindex or 0)
        value = text[start:end].rstrip(".")
        if looks_random(value) if match[2] else not (is_stand_in(value) or is_ordinary(value) or value == "token"):
            yield start, start + len(value), "token"


def _in_commands(text: str) -> Iterator[Find]:
    for match in _COMMAND().finditer(text):
        start, end, _ = value_at(text, match.end())
        if not is_stand_in(text[start:end]):
            yield start, end, "password"


def _in_settings(text: str) -> Iterator[Find]:
    position = 0
    while match := _ASSIGNMENT().search(text, position):
        position = match.end()
        kind = kind_of_key(match["key"])
        if not kind and not _may_be_key(match):
            continue
        start, end, quoted = _value_of(match)
        value = text[start:end]
        if _is_credential(match, kind, value, quoted, end) if kind else len(value) >= 16 and looks_random(value):
            yield start, end, kind or "token"
        position = max(position, end if len(value) > 100 else start)


def _may_be_key(match: re.Match[str]) -> bool:
    """`?key=` and `MAPS_KEY=` hold a credential only if the value looks like one."""
    key = match["key"]
    return key.endswith("_KEY") or (_in_query(match) and key.lower() in _QUERY_KEYS)


def _in_query(match: re.Match[str]) -> bool:
    return match.start() > 0 and match.string[match.start() - 1] in "?&"


def _value_of(match: re.Match[str]) -> tuple[int, int, bool]:
    text = match.string
    start, end, quoted = value_at(text, match.end())
    if quoted:
        return start, end - (text[end - 1] == "\\"), True
    stops = r"[&#\"'<>]" if _in_query(match) else r"</|[;&,]\w[\w ]{0,30}=|[\"'][,})]|\\n|}$"
    stop = re.search(stops, text[start:end])
    return start, start + stop.start() if stop else end, False


def _is_credential(match: re.Match[str], kind: str, value: str, quoted: bool, end: int) -> bool:
    if is_stand_in(value) or not any(map(str.isalnum, value)):
        return False
    key, sign = match["key"], match["sign"]
    setting = key.isupper() and sign == "="
    if not quoted and not setting and (is_code(value) or (kind_of_key(value) and not looks_secret(value))):
        return False  # password = args.password
    if value.isdigit():
        shortest = 3 if key.lower().startswith("cv") else 4 if kind == "password" else 8
        return len(value) >= shortest and not key.lower().endswith("tokens")
    if looks_secret(value) or (len(value) >= 16 and looks_random(value)):
        return True
    if key.lower() in ("pass", "pin", "pat", "sig", "auth", "authorization", "cookie", "cookies", "credentials"):
        return False  # everyday words, unless the value speaks for itself
    if setting or _in_query(match) or quoted:
        return len(value) >= 3 and value.lower() not in ("true", "false", "null", "none", "string", "required")
    if is_ordinary(value) or len(value) < 4 or (kind == "token" and key.lower() in ("secret", "token", "tokens")):
        return False
    return sign in ("=", ">") or bool(match["flag"]) or bool(_LINE_END().match(match.string, end))
