"""The table of operations decides what a token may do. What it does not list is refused."""

import pytest

import quoth
from quoth.api.access.granted_space import GrantedSpace
from quoth.api.access.guard import guarded
from quoth.api.operations import OF_SPACE, OF_STORE, public_methods
from quoth.records.tokens import ADMIN, READ, SCOPES, WRITE


def test_every_public_method_is_declared():
    assert set(public_methods(quoth.Space)) == set(OF_SPACE)
    assert set(public_methods(quoth.Store)) == {*OF_STORE, "restore", "reencode"}


def test_a_method_that_is_not_declared_is_refused(sqlite_store):
    @guarded(OF_SPACE)
    class Extended(GrantedSpace):
        def count(self):
            return 0

    held = sqlite_store.with_token(sqlite_store.create_token(scopes=[ADMIN]).secret)
    for refused in (Extended(held._runtime, "default", held.grant).count, held.reencode, lambda: held.restore([])):
        with pytest.raises(quoth.AccessError, match="no token allows"):
            refused()


def refused(store, **token):
    """The check comes before the arguments are read, so a call that is allowed fails on having too many."""
    held = store.with_token(store.create_token(**token).secret)
    names = set()
    for target, table in ((held.space(), OF_SPACE), (held, OF_STORE)):
        for name, operation in table.items():
            with pytest.raises((quoth.AccessError, TypeError)) as raised:
                getattr(target, name)(*[None] * 9)
            if raised.type is quoth.AccessError:
                names.add(operation.method.__qualname__)
    return names


def test_a_token_is_held_to_its_scopes_its_listener_and_its_spaces(sqlite_store):
    assert refused(sqlite_store, scopes=SCOPES) == set()
    assert {"Space.add", "Space.forget", "Space.configure"} < refused(sqlite_store, scopes=[READ])
    assert {"Space.recall", "Space.export", "Store.spaces"} < refused(sqlite_store, scopes=[WRITE])
    only_listeners = refused(sqlite_store, listener="Noor") - refused(sqlite_store)
    assert {"Space.trust", "Space.sync", "Space.config", "Store.status"} < only_listeners
    assert refused(sqlite_store, scopes=[ADMIN], spaces=["default"]) == {
        "Store.forget",
        "Store.create_token",
        "Store.tokens",
        "Store.revoke_token",
    }


def test_a_tokens_store_keeps_to_its_org_its_spaces_and_its_listener(sqlite_store):
    for org, space in (("acme", "home"), ("acme", "work"), ("other", "home")):
        for name in ("Noor", "Vik"):
            sqlite_store.space(space, org=org).add({"name": name, "content": f"{org} {space}"}, wait=False)
    held = sqlite_store.with_token(sqlite_store.create_token(org="acme", spaces=["home"], listener="Vik").secret)
    assert [(space.org, space.name) for space in held.spaces()] == [("acme", "home")]
    assert [(message.name, message.content) for message in held.space("home").messages()] == [("Vik", "acme home")]
    for name, org in (("work", "acme"), ("home", "other")):
        with pytest.raises(quoth.NotFoundError):
            held.space(name, org=org).messages()


def test_a_wrong_or_revoked_secret_opens_no_store(sqlite_store):
    revoked = sqlite_store.create_token()
    sqlite_store.revoke_token(revoked.id)
    for secret in ("", "nonsense", revoked.secret):
        with pytest.raises(quoth.AccessError):
            sqlite_store.with_token(secret)
