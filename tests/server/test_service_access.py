"""Every route, walked with no token, with the wrong scope, and with another tenant's token."""

import json
import uuid
from dataclasses import asdict

import pytest
from serving import shared_service

import quoth
from quoth.testing import ScriptedExtractor

pytestmark = pytest.mark.usefixtures("stand_in_models")

READ, WRITE, ADMIN = "memory:read", "memory:write", "admin"
SESSION = {"session": "harbour"}
OF_MEMORY = "/v1/memories/{id}"
# The least scope that each route takes, and fields that make a valid call.
ROUTES = {
    ("GET", "/metrics"): (ADMIN, None),
    ("GET", "/v1/token"): (None, None),
    ("GET", "/v1/tokens"): (ADMIN, {}),
    ("POST", "/v1/tokens"): (ADMIN, {}),
    ("DELETE", "/v1/tokens/{id}"): (ADMIN, {}),
    ("GET", "/v1/spaces"): (READ, {}),
    ("GET", "/v1/status"): (READ, {}),
    ("GET", "/v1/jobs/{id}"): (None, {}),
    ("GET", "/v1/failures"): (READ, {}),
    ("GET", "/v1/org/export"): (ADMIN, {}),
    ("GET", "/v1/export"): (READ, {"audience": "Ines"}),
    ("GET", "/v1/messages"): (READ, {}),
    ("GET", "/v1/sessions"): (READ, {}),
    ("GET", "/v1/sessions/brief"): (READ, SESSION),
    ("GET", "/v1/sessions/digest"): (READ, SESSION),
    ("GET", "/v1/memories"): (READ, {}),
    ("POST", "/v1/memories/search"): (READ, {"contains": "Ines"}),
    ("GET", OF_MEMORY): (READ, {}),
    ("GET", f"{OF_MEMORY}/history"): (READ, {}),
    ("POST", "/v1/recall"): (READ, {"query": "Where does Ines live?"}),
    ("POST", "/v1/context"): (READ, {"query": "Where does Ines live?"}),
    ("POST", "/v1/context/explain"): (READ, {"query": "Where does Ines live?"}),
    ("GET", "/v1/listeners"): (READ, {}),
    ("POST", "/v1/profile"): (READ, {}),
    ("POST", "/v1/tasks/search"): (READ, {}),
    ("GET", "/v1/working-memory"): (READ, {}),
    ("GET", "/v1/entities"): (READ, {}),
    ("GET", "/v1/vocabulary"): (READ, {}),
    ("GET", "/v1/config"): (READ, {}),
    ("POST", "/v1/replay"): (ADMIN, {"wait": True}),
    ("POST", "/v1/work"): (ADMIN, None),
    ("POST", "/v1/maintain"): (ADMIN, {"now": "2100-01-01"}),
    ("POST", "/v1/org/forget"): (ADMIN, {"speaker": "Ines"}),
    ("POST", "/v1/sessions/end"): (WRITE, SESSION),
    ("POST", "/v1/sessions/extract"): (WRITE, {"agent_id": "default", "session_id": "harbour"}),
    ("POST", f"{OF_MEMORY}/correct"): (WRITE, {"content": "She lives in Ghent."}),
    ("PATCH", OF_MEMORY): (WRITE, {"pinned": True}),
    ("DELETE", OF_MEMORY): (WRITE, {}),
    ("POST", "/v1/forget"): (WRITE, SESSION),
    ("POST", "/v1/entities/rename"): (WRITE, {"entity": "Ines", "name": "Agnes"}),
    ("POST", "/v1/entities/merge"): (WRITE, {"entity": "Ines", "into": "Pavel"}),
    ("POST", "/v1/trust"): (WRITE, {"speaker_id": "Eve"}),
    ("POST", "/v1/untrust"): (WRITE, {"speaker_id": "Pavel"}),
    ("PATCH", "/v1/config"): (ADMIN, {"timezone": "Asia/Tokyo"}),
    ("POST", "/v1/reextract"): (ADMIN, {}),
    ("POST", "/v1/syncs"): (WRITE, {"skill": "notes", "payload": {"goal": "Swim"}}),
    ("POST", "/v1/messages"): (WRITE, {"messages": "Hello there.", **SESSION}),
    ("POST", "/v1/memories"): (WRITE, {"content": "Eve likes rain.", "id": "1"}),
}
NOT_FOUND_ELSEWHERE = {key for key in ROUTES if "{id}" in key[1]} | {
    ("GET", "/v1/sessions/brief"),
    ("GET", "/v1/sessions/digest"),
    ("POST", "/v1/forget"),
    ("POST", "/v1/org/forget"),
    ("POST", "/v1/entities/rename"),
    ("POST", "/v1/entities/merge"),
}
SCRIPT = ScriptedExtractor({"live in Trieste": "{speaker} lives in Trieste."})


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def service(request, tmp_path_factory):
    with shared_service(request.param, tmp_path_factory.mktemp("access"), extractor=SCRIPT) as running:
        yield running


class Tenant:
    """An org with a memory, a dead job, a queued job and a token."""

    def __init__(self, service):
        self.service, self.org = service, uuid.uuid4().hex
        space = service.store.space(org=self.org)
        space.add(
            [{"name": "Pavel", "content": "Where?"}, {"name": "Ines", "content": "I live in Trieste."}], **SESSION
        )
        space.trust("Pavel")
        SCRIPT.fail()
        dead = space.add("Trieste is windy.", session="weather")
        space.add("Trieste has good coffee.", session="coffee", wait=False)
        token = service.store.create_token(org=self.org)
        self.ids = {"memories": space.memories()[0].id, "jobs": dead.job_id, "tokens": token.id}

    def call(self, client, verb, route, **more):
        fields = ROUTES[verb, route][1]
        path = route.format(id=self.ids[route.split("/")[2]]) if "{id}" in route else route
        where = "params" if verb in ("GET", "DELETE") else "json"
        return client.request(verb, path, **({} if fields is None else {where: fields | more}))

    def state(self):
        store = self.service.store
        return list(store.export(org=self.org)), store.tokens(org=self.org)


@pytest.fixture
def tenant(service):
    return Tenant(service)


def test_the_walk_covers_every_route(service):
    paths = service.http().get("/openapi.json").json()["paths"]
    documented = {(verb.upper(), path) for path, verbs in paths.items() for verb in verbs}
    assert documented == {*ROUTES, ("GET", "/healthz"), ("GET", "/readyz")}


def test_no_route_is_open_without_a_live_token(service, tenant):
    revoked = service.store.create_token(org=tenant.org, scopes=[ADMIN])
    service.store.revoke_token(revoked.id)
    live = service.token(ADMIN, org=tenant.org)
    before = tenant.state()
    for secret in (None, "nonsense", revoked.secret, live[:-1] + ("0" if live[-1] != "0" else "1")):
        client = service.http(secret)
        for route in ROUTES:
            answer = tenant.call(client, *route)
            assert (answer.status_code, answer.json()["error"]["code"]) == (401, "unauthenticated"), route
            assert answer.headers["www-authenticate"] == "Bearer"
    assert tenant.state() == before


@pytest.mark.parametrize("body", [b"", b"{", b'{"k": 0}', b"[" * 100_000], ids=len)
def test_the_token_is_judged_before_the_body(service, body):
    sent = {"content": body, "headers": {"Content-Type": "application/json"}}
    assert service.http().post("/v1/recall", **sent).status_code == 401
    assert service.http(service.token(WRITE)).post("/v1/recall", **sent).status_code == 403


def test_no_route_is_open_to_the_wrong_scope(service, tenant):
    lacking = {READ: [WRITE], WRITE: [READ], ADMIN: [READ, WRITE]}
    clients = {scope: service.http(service.token(*others, org=tenant.org)) for scope, others in lacking.items()}
    before = tenant.state()
    for route, (scope, _) in ROUTES.items():
        if scope:
            answer = tenant.call(clients[scope], *route)
            assert (answer.status_code, answer.json()["error"]["code"]) == (403, "forbidden"), route
    assert tenant.state() == before


def test_every_call_of_the_walk_is_a_valid_one(service):
    """So that the refusals above are for the token's sake."""
    tenant, erasing = Tenant(service), ("DELETE", "/v1/forget", "/v1/org/forget", "/v1/entities/rename")
    client = service.http(service.token(ADMIN, org=tenant.org))
    for verb, route in ROUTES:
        assert tenant.call(client, verb, route).is_success, route
        if verb in erasing or route in erasing:
            tenant = Tenant(service)
            client.headers["Authorization"] = f"Bearer {service.token(ADMIN, org=tenant.org)}"


def test_another_tenant_sees_and_changes_nothing(service, tenant):
    client, before = service.http(service.token(ADMIN, org=uuid.uuid4().hex)), tenant.state()
    for route in ROUTES:
        answer = tenant.call(client, *route)
        assert (answer.status_code == 404) if route in NOT_FOUND_ELSEWHERE else answer.is_success, route
        assert not any(word in answer.text for word in ("Trieste", "Ines", "Pavel", tenant.org)), route
        if ROUTES[route][1] is not None:
            naming = {"org_id" if route[1] == "/v1/sessions/extract" else "org": tenant.org}
            assert tenant.call(client, *route, **naming).status_code == 404, route
    assert client.post("/v1/replay", json={"id": tenant.ids["jobs"]}).status_code == 404
    assert tenant.state() == before


def test_a_token_for_one_space_reaches_no_other(service, tenant):
    client, before = service.http(service.token(ADMIN, org=tenant.org, spaces=["other"])), tenant.state()
    for route in ROUTES:
        answer = tenant.call(client, *route)
        if route[1] in ("/v1/token", "/v1/spaces", "/v1/failures", "/v1/work"):
            assert not answer.json().get("items"), route
        else:
            assert answer.status_code in (403, 404), route
    asked = {"space": "other", "query": "Where does Ines live?", "also": ["default"]}
    assert client.post("/v1/recall", json=asked).status_code == 404
    assert client.post("/v1/replay", json={"id": tenant.ids["jobs"], "space": "other"}).status_code == 404
    assert client.get("/v1/status", params={"space": "other"}).json()["messages"] == 0
    assert tenant.state() == before


def test_erasing_everything_and_the_owners_export_need_admin(service, tenant):
    space = service.open(org=tenant.org).space()
    for call in (lambda: space.forget(everything=True), space.export):
        with pytest.raises(quoth.AccessError, match="admin"):
            call()
    assert len(space.memories()) == 1


def test_a_token_that_only_writes_reads_nothing_back(service, tenant):
    space = service.open(WRITE, org=tenant.org).space()
    again = space.remember("Ines lives in Trieste.", subject="Ines")
    assert again.extraction_count == 2
    assert [cited.quote for cited in again.evidence] == ["Ines lives in Trieste."]
    assert "Trieste" not in json.dumps(asdict(space.update(again.id, pinned=True)), default=str)


def test_only_a_digest_of_the_secret_is_stored(service):
    token = service.store.create_token(name="Kiosk")
    dump = json.dumps(list(service.store.export()))
    assert token.id in dump
    assert token.secret[-64:] not in dump + repr(token) + repr(service.store.tokens())


def test_an_admin_manages_the_tokens_of_its_own_org(service):
    org = uuid.uuid4().hex
    admin = service.open(ADMIN, org=org)
    made = admin.create_token(scopes=[READ], spaces=["a/b"], listener="Ines")
    assert [(token.org, token.listener) for token in admin.tokens()] == [(org, None), (org, "Ines")]
    with quoth.open(service.url, token=made.secret) as holder:
        holder.ping()
        assert admin.revoke_token(made.id).revoked_at
        with pytest.raises(quoth.AccessError, match="revoked"):
            holder.ping()


@pytest.mark.parametrize(
    "options", [{"scopes": []}, {"scopes": ["root"]}, {"spaces": []}, {"scopes": [ADMIN], "listener": "Ines"}]
)
def test_a_token_that_makes_no_sense_is_refused(service, options):
    with pytest.raises(quoth.InputError):
        service.store.create_token(**options)


def test_metrics_tell_a_tenant_only_of_itself(service, tenant):
    Tenant(service).call(service.http(service.token(org="elsewhere")), "GET", "/v1/vocabulary")
    own = service.http(service.token(ADMIN, org=tenant.org))
    own.get("/v1/status")
    mine, whole = own.get("/metrics").text, service.http("for-the-operator").get("/metrics").text
    for line in ("quoth_backlog_jobs 1.0", 'quoth_jobs{outcome="dead"} 1.0', "quoth_messages 4.0", '"/v1/status"'):
        assert line in mine
    assert "/v1/vocabulary" not in mine
    assert "/v1/vocabulary" in whole
    assert f"quoth_messages {service.store.status().messages}.0" in whole
    assert tenant.org not in whole
    assert service.http("for-the-operator").get("/v1/status").status_code == 401
