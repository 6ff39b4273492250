"""Credentials in code, where the name and the value stand apart: arguments, defaults, and name and value fields."""

import re
from collections.abc import Iterator

from quoth.language.scanning import lazy, one_of
from quoth.privacy.credentials.keys import kind_of_key
from quoth.privacy.credentials.values import (
    Find,
    could_be_password,
    is_stand_in,
    looks_like_password,
    looks_secret,
    value_at,
)

_HINT = re.compile(r"pass|pw|secret|token|key|auth|cred|pin|psk")
_PAIR_HINT = re.compile(r"auth|credential|log_?in|sign_?in|mysql|pdo|getconnection|ldap|btoa|b64encode|userpwd")
_KEY = r"(?<![\w.-])(?P<key>[\w.-]{2,80}+)"
_QUOTE = r"[\"'`]"
_STRING = r"(?:[bur@]|\w{1,20}\()?(?=[\"'`])"  # up to the opening quote, past `b` or `SecretStr(`
_GAP = r"\s{0,40}+"

# What may stand between a credential's name and its value. The value follows the match.
_ARGUMENT = rf"{_QUOTE}{_GAP},{_GAP}(?:(?:default|fallback) ?[=:] ?)?{_STRING}(?!.\w{{1,20}}. ?[:=])"  # f('KEY', 'v')
_FALLBACK = rf"{_QUOTE}?[)\]]? ?(?:(?:\|\|=?|\?\?=?|\?:|or ) ?|\.(?:unwrap_or|orElse|getOrElse)\(){_STRING}"
_EXPANSION = r":?[-=](?=[^\s{}]{1,200}\})|:(?=[^\s{}?+]{1,200}\})"  # ${KEY:-v}
_DECLARATION = (  # password: SecretStr = "v", char password[] = "v"
    rf"(?:(?:: ?[\w&\[\]|?. ]{{1,40}}?| string|\[\d{{0,4}}\])? ?=| <-| [=!]==?) ?"
    rf"(?:Field\((?:default=)?(?=[\"'])|(?:SecretStr|Secret|String::from|Some)\(|[bur@])?(?={_QUOTE})"
)
_SETTER = rf"\({_STRING}"  # setPassword("v")
_WORD = r"[\"']?[ \t]{1,40}+(?=\S)"  # ENV KEY v
_FIELD = (  # name: KEY, value: v
    rf"{_QUOTE}?(?:</(?:name|key)>{_GAP}<(?:value|string)>"
    rf"|(?:,| \{{)?{_GAP}(?:--)?{_QUOTE}?(?:[Pp]arameter)?(?:[Vv]alue|default){_QUOTE}?(?: {{0,20}}(?:=>|[:=])| ) ?"
    r"|(?<=[\"'])>(?=[^<\n]{1,200}</))"
)
_BLOCK = r": [|>][+-]?\r?\n[ \t]{1,40}+(?=\S{1,200}\r?(?:\n|\Z))"  # a YAML block of one word
_LINK = lazy(
    rf"(?P<argument>{_ARGUMENT})|(?P<field>{_FIELD})|(?P<fallback>{_FALLBACK})|(?P<declaration>{_DECLARATION})"
    rf"|(?P<setter>{_SETTER})|(?P<block>{_BLOCK})|(?P<expansion>{_EXPANSION})|(?P<word>{_WORD})",
    re.ASCII,
)
_HINTED_NAME = lazy(rf"(?<![\w.-])[\w.-]{{0,80}}?(?:{_HINT.pattern})[\w.-]{{0,80}}+", re.ASCII)
# What must stand before the name, for the links that are common in other code.
_BEFORE = {
    "field": lazy(r"(?i)(?:name|key|id)[\"']? {0,20}(?:=>|[:=> ]) ?[\"']?[\w/]{0,40}$|variable \"$"),
    "argument": lazy(r"\w\(\s{0,20}[\"'`]#?$"),
    "expansion": lazy(r"\$\{$"),
    "word": lazy(r"(?:\b(?:ENV|setenv|SetEnv|setx|fastcgi_param|(?:config|secrets?|env) set)|#define|set -g?x) \"?$"),
}
_STORES = lazy(r"(?i)(?:define|env\w{0,20}|get|fetch|config|set\w{0,20}|put|property|default)\(\s{0,20}.$")
_LAST_ARGUMENT = lazy(r"[\"'`]\s{0,20}(?:\)|, ?(?:true|false|\w{1,20}=))")
_VALUE_FIRST = lazy(
    r"(?:- |[{<][\w ]{0,20})\"?value\"?[:=] ?(?P<value>\S{1,200}?),?\s{1,40}\"?(?:name|key)\"?[:=] ?[\"']?" + _KEY
)

_LITERAL = r"(?:\"[^\"\n]{0,200}\"|'[^'\n]{0,200}'|[\w$.]{1,60})"
_TAKES_A_PAIR = one_of(
    r"""auth[\"']?~?[=:]~?(?=[(\[]) (?:basic|digest|proxy|ntlm|plain)_?auth\w{0,14} credentials?(?:\.basic)?
    authenticate authenticationtoken log_?in sign_?in\w{0,24}"""
)
_TAKES_A_HOST_FIRST = one_of(r"mysqli?(?:_p?connect)? pdo getconnection ftp_login ldap_bind")
_SECOND_ARGUMENT = lazy(
    rf"(?:{_TAKES_A_PAIR}[(\[]|\b{_TAKES_A_HOST_FIRST}\({_GAP}{_LITERAL},){_GAP}{_LITERAL},{_GAP}{_STRING}"
)
_JOINED_PAIR = lazy(
    r"(?:(?:auth|userpwd|credentials)[\"']? ?(?:=>|[=:,]) ?|btoa\(|b64encode\(b?)[\"'][\w.@+-]{1,64}:"
    r"(?P<value>[^\s\"']{4,200})[\"']"
)
_SECRET_DATA = lazy(r"(?m)^( {0,20})(?:data|stringData):[ \r]{0,20}\n((?:\1 [^\n]*+\n?)++)")
_DATUM = lazy(r"(?m)^ ++[\w.-]{1,100}+: ++(?=[^\s|>])")
_SECRET_KIND = lazy(r"(?m)^ {0,20}kind: Secret\b")


def find_in_code(text: str, folded: str) -> Iterator[Find]:
    if _HINT.search(folded):
        yield from _after_names(text, folded)
        if "value" in text:
            yield from _before_names(text)
        if "kind: Secret" in text:
            yield from _in_kubernetes_secrets(text)
    if _PAIR_HINT.search(folded):
        yield from _joined_pairs(text, folded)
        yield from _in_pairs(text, folded)


def _after_names(text: str, folded: str) -> Iterator[Find]:
    for name in _HINTED_NAME().finditer(folded):
        key = text[name.start() : name.end()]
        if not (match := _LINK().match(text, name.end())) or not (kind := kind_of_key(key)):
            continue
        link = match.lastgroup or ""
        before = text[max(0, name.start() - 60) : name.start()]
        if link in _BEFORE and not _BEFORE[link]().search(before):
            continue
        start, end = _value(text, match.end())
        if link == "argument" and not _LAST_ARGUMENT().match(text, end):
            continue  # a list of fields
        if _is_credential(key, kind, text[start:end], _is_setting(key, link, before)):
            yield start, end, kind


def _value(text: str, position: int) -> tuple[int, int]:
    start, end, quoted = value_at(text, position)
    stop = None if quoted else re.search(r"</|\}", text[start:end])
    return start, start + stop.start() if stop else end


def _is_setting(key: str, link: str, before: str) -> bool:
    """Whether a plain word here is the value. Elsewhere it may be a label, a rule or another field's name."""
    if link == "argument":
        return key.isupper() and bool(_STORES().search(before))
    if link == "setter":
        return key.rpartition(".")[2].lower().startswith(("set", "with"))
    if link in ("field", "fallback"):
        return key.isupper() or not key.isalpha()
    return link != "declaration" or key.isupper()


def _is_credential(key: str, kind: str, value: str, is_setting: bool) -> bool:
    if value.isdigit():
        return kind == "password" and is_setting and looks_secret(value)
    if kind == "token" and not key.lower().endswith(("secret", "key")):  # a parser has tokens too
        is_likely = looks_secret(value) if is_setting else looks_like_password(value)
        return is_likely and len(value) >= 12 and " " not in value
    return looks_like_password(value) or (is_setting and could_be_password(value) and not _is_a_name(value))


def _is_a_name(value: str) -> bool:
    return not looks_secret(value) and len(value) < 40 and ("_" in value or value.isupper())


def _before_names(text: str) -> Iterator[Find]:
    for match in _VALUE_FIRST().finditer(text):
        if kind := kind_of_key(match["key"]):
            start, end = _value(text, match.start("value"))
            if _is_credential(match["key"], kind, text[start:end], match["key"].isupper()):
                yield start, end, kind


def _in_pairs(text: str, folded: str) -> Iterator[Find]:
    """A user and a password, side by side."""
    for match in _SECOND_ARGUMENT().finditer(folded):
        start, end, quoted = value_at(text, match.end())
        if quoted and could_be_password(text[start:end]) and not _is_a_name(text[start:end]):
            yield start, end, "password"


def _joined_pairs(text: str, folded: str) -> Iterator[Find]:
    for match in _JOINED_PAIR().finditer(folded):
        if looks_secret(text[match.start("value") : match.end("value")]):
            yield *match.span("value"), "password"


def _in_kubernetes_secrets(text: str) -> Iterator[Find]:
    """Every value of a Secret is one, whatever it is called."""
    offset = 0
    for document in text.split("\n---"):
        for data in _SECRET_DATA().finditer(document) if _SECRET_KIND().search(document) else ():
            for datum in _DATUM().finditer(document, *data.span(2)):
                start, end, _ = value_at(document, datum.end())
                if not is_stand_in(document[start:end]):
                    yield offset + start, offset + end, "secret"
        offset += len(document) + len("\n---")
