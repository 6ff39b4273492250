"""Passwords that a command takes on its standard input, or as an argument with no telling name."""

import re
from collections.abc import Iterator

from quoth.language.scanning import lazy, one_of
from quoth.privacy.credentials.values import Find, is_stand_in, looks_secret, value_at

_HINT = re.compile(
    r"passw|sudo -s|pass:|net user|securestring|ldap|sqlcmd|smbclient|zip |useradd|usermod|storepass|requirepass"
    r"|rabbitmqctl"
)
_OPTIONS = r"[^\n|;]{0,120}?"
_NAME = r"[\w.@\\-]{1,64}"
_READS_A_PASSWORD = one_of(r"passwd\b smbpasswd\b sudo~-S\b [^\n|;]{0,120}?--password-stdin")
_PIPED = lazy(
    r"\b(?:echo|printf)(?: -[en]{1,2}| ['\"]%s(?:\\n)?['\"])? (?P<words>[^\n|]{1,200}+)\| ?"
    rf"(?:(?:sudo )?(?:/usr/sbin/)?(?P<pairs>chpasswd)|(?:sudo )?{_READS_A_PASSWORD})"
)
_FED = lazy(r"\bchpasswd(?: -\w)? ?<<(?:< ?(?P<string>[^\n]{1,200})|-? ?\S{1,20}\r?\n(?P<lines>(?:\S+:\S+\r?\n?)++))")
_PAIR = lazy(r"(?<![\w.@-])[\w.@${}-]{1,64}+:((?:(?!\\n)[^\s'\"])++)")
# The password follows the match.
_ARGUMENT = lazy(
    "\\b"
    + one_of(
        rf"""htpasswd(?=(?:~-\w{{1,5}}){{0,2}}~-[a-zA-Z]{{0,4}}b)(?:~-\w{{1,5}}){{1,3}}(?:~[^\s|>]{{1,200}}(?=~[^\s|>])){{2}}~
        htpasswd~-(?=\w{{0,4}}n)(?=\w{{0,4}}b)\w{{2,5}}~{_NAME}~
        mysqladmin\b{_OPTIONS}~password~(?=['\"]) pass(?:in|out)?~pass: ldap[a-z]{{3,8}}~{_OPTIONS}(?<=~)-w~
        (?:sqlcmd|zip|unzip)~{_OPTIONS}(?<=~)-P~ user(?:add|mod)~{_OPTIONS}(?<=~)-p~
        smbclient~{_OPTIONS}(?<=~)-U~?{_NAME}% ConvertTo-SecureString~(?:-String~)?(?=['\"])
        (?<=-)(?:src|dest)?storepass~ rabbitmqctl~(?:add_user|change_password)~{_NAME}~"""
    )
    + rf"|\b(?P<also_prose>net user {_NAME} |requirepass )"
)


def find_in_commands(text: str, folded: str) -> Iterator[Find]:
    if not _HINT.search(folded):
        return
    for start, end in (*_on_standard_input(text), *_in_arguments(text)):
        if not is_stand_in(text[start:end]) and not text[start:end].startswith(("$", "-", "/")):
            yield start, end, "password"


def _on_standard_input(text: str) -> Iterator[tuple[int, int]]:
    for match in _PIPED().finditer(text):
        if match["pairs"]:
            yield from (pair.span(1) for pair in _PAIR().finditer(text, *match.span("words")))
        else:
            yield value_at(text, match.start("words"))[:2]
    for match in _FED().finditer(text):
        yield from (pair.span(1) for pair in _PAIR().finditer(text, *match.span(match.lastgroup or 0)))


def _in_arguments(text: str) -> Iterator[tuple[int, int]]:
    for match in _ARGUMENT().finditer(text):
        start, end, quoted = value_at(text, match.end())
        if not match["also_prose"] or quoted or looks_secret(text[start:end]):
            yield start, end
