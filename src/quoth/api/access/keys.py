"""Issuing, checking and revoking tokens."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Iterable

from quoth.api import arguments
from quoth.errors import AccessError, InputError, NotFoundError
from quoth.intake.limits import checked_name
from quoth.records.times import moment_at, now_micros
from quoth.records.tokens import ADMIN, SCOPES, NewToken, Token
from quoth.storage import tokens
from quoth.storage.database import Database

MAX_SPACES = 1000
_SECRET = re.compile(r"quoth_([0-9a-f]{12})_[0-9a-f]{64}")


def _digest(secret: str) -> bytes:
    # The secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).digest()


def create(
    db: Database, org: str, scopes: Iterable[str], spaces: Iterable[str] | None, listener: str | None, name: str | None
) -> NewToken:
    asked = set(arguments.names(scopes, "scopes", 100))
    if not asked or not asked.issubset(SCOPES):
        raise InputError(f"scopes must be one or more of {', '.join(SCOPES)}")
    if ADMIN in asked and listener is not None:
        raise InputError("a listener's token cannot have the scope admin")
    only = None if spaces is None else sorted(set(arguments.names(spaces, "spaces", MAX_SPACES)))
    if only == []:
        raise InputError("spaces is empty: name the spaces, or leave it out for all of the org's")
    token_id = secrets.token_hex(6)
    token = NewToken(
        id=token_id,
        name=arguments.optional_name(name, "name"),
        org=checked_name(org, "org"),
        scopes=[scope for scope in SCOPES if scope in asked],
        spaces=only,
        listener=arguments.optional_name(listener, "listener"),
        created_at=moment_at(now_micros()),
        secret=f"quoth_{token_id}_{secrets.token_hex(32)}",
    )
    with db.begin() as conn:
        tokens.add(conn, token, _digest(token.secret))
    return token


def check(db: Database, secret: str) -> Token:
    """The store is asked every time, so that a revocation holds at once on every host."""
    if shaped := _SECRET.fullmatch(secret):
        with db.explained(), db.engine.connect() as conn:  # one statement needs no transaction's round trips
            found = tokens.find(conn, shaped[1])
        if found and hmac.compare_digest(found[1], _digest(secret)) and found[0].revoked_at is None:
            return found[0]
    raise AccessError("the token is unknown or revoked")


def revoke(db: Database, token_id: str, org: str | None) -> Token:
    token_id = checked_name(token_id, "the token's id")
    with db.begin() as conn:
        tokens.revoke(conn, token_id)
        found = tokens.find(conn, token_id)
        if found is None or org not in (None, found[0].org):
            raise NotFoundError("there is no token with that id")  # and the revocation is rolled back
    return found[0]
