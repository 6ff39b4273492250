"""Which field names hold credentials."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_PASSWORDS = ("password", "passwd", "passphrase", "passcode", "passwort", "mnemonic")
_TOKENS = ("token", "secret", "credential", "apikey", "accesskey", "secretkey", "privatekey", "privkey", "sessionid")
_SHORT_PASSWORDS = frozenset({"pass", "pw", "pwd", "psk", "pin", "otp", "totp", "cvv", "cvc"})
_SHORT_TOKENS = frozenset({"auth", "authorization", "bearer", "jwt", "cookie", "creds", "sig", "hmac", "pat"})
_KEY_KINDS = frozenset(
    """access account admin aes api app application auth client consumer crypto decryption deploy encryption gpg hmac
    jwt licence license master pgp priv private recovery role root rsa secret server service session shared sign
    signing ssh stream subscription tls wallet webhook write""".split()
)
_CODE_KINDS = frozenset("access alarm auth authorization backup door mfa pin recovery security verification".split())
_PAIRS = frozenset({("seed", "phrase"), ("recovery", "phrase"), ("card", "number"), ("security", "answer")})
_ALSO_SENSITIVE = frozenset({"oauth", "authentication", "authorisation", "csrf", "xsrf", "ssn", "iban", "keystore"})
_NOT_A_PASSWORD = frozenset("boarding bus day first second render season ski single map drop gpio led".split())


@lru_cache(maxsize=4096)
def is_sensitive_key(key: str) -> bool:
    """Whether a field of app data may hold a credential, itself or anywhere below it."""
    words = _words(key)
    if not _ALSO_SENSITIVE.isdisjoint(words) or words[-2:] in (["session", "id"], ["connection", "string"]):
        return True
    # "pass" and "pin" mean other things ahead of another word: pass_rate, pin_to_top.
    ends = [end for end, word in enumerate(words, 1) if end == len(words) or word not in ("pass", "pin", "pat")]
    return any(_kind(words[:end]) for end in ends)


def kind_of_key(key: str) -> str | None:
    """What a setting of this name holds, if a credential. `password_length` holds none: the last word decides."""
    words = _words(key)
    while len(words) > 1 and words[-1] in ("value", "hash", "base", "prod", "dev", "staging", "confirmation"):
        words.pop()
    return _kind(words) if words else None


def _words(key: str) -> list[str]:
    words = [word.lower() for word in _WORD.findall(key[:200])]
    return [word if word.endswith("ss") or word == "creds" else word.removesuffix("s") for word in words]


def _kind(words: list[str]) -> str | None:
    before, last = ["", *words][-2:]
    if last.endswith(_PASSWORDS) or (last in _SHORT_PASSWORDS and before not in _NOT_A_PASSWORD):
        return "password"
    if (last == "code" and before in _CODE_KINDS) or (before, last) in _PAIRS:
        return "password"
    if last.endswith(_TOKENS) or last in _SHORT_TOKENS or (last == "key" and before in _KEY_KINDS):
        return "token"
    return None
