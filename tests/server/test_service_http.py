"""The service as an HTTP client meets it: answers, pages, bad input, outages and logs."""

import json
import logging
import signal
import socket
import sqlite3
import subprocess
import sys
import uuid
from pathlib import Path

import httpx2
import pytest
from kit import run
from serving import eventually, serving, shared_service
from typer.testing import CliRunner

import quoth
from quoth.cli.app import app
from quoth.records.wire import MAX_BODY
from quoth.storage import sqlite_files

pytestmark = pytest.mark.usefixtures("stand_in_models")

WORDS = "marmalade on the ceiling"
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with shared_service("sqlite", tmp_path_factory.mktemp("http")) as running:
        yield running


@pytest.fixture
def org():
    return uuid.uuid4().hex


@pytest.fixture
def client(service, org):
    return service.http(service.token("admin", org=org, name="Importer"))


def test_a_message_is_committed_with_its_job_before_the_202(service, client, org):
    answer = client.post("/v1/messages", json={"messages": {"name": "Ines", "content": "I live in Trieste."}})
    assert (answer.status_code, answer.json()["status"]) == (202, "queued")
    assert [message.content for message in service.store.space(org=org).messages()] == ["I live in Trieste."]
    job = f"/v1/jobs/{answer.json()['job_id']}"
    assert client.get(job).json()["status"] == "queued"
    assert client.post("/v1/work").json()["ok"] == 1
    assert client.get(job).json()["status"] == "ok"


def test_a_finished_memory_is_taken_once_and_cites_its_caller(client):
    body = {"session_id": "s/1", "content": "Ines prefers trains.", "labels": ["preference"], "confidence": 0.7}
    body |= {"valid_from": "2025-01-01T00:00:00Z", "valid_until": "2999-01-01T00:00:00Z"}
    first, again = (client.post("/v1/memories", json=body, headers={"Idempotency-Key": "k1"}) for _ in range(2))
    memory = first.json()
    assert (first.status_code, again.json()) == (201, memory)
    assert (memory["labels"], memory["confidence"], memory["extraction_count"]) == (["preference"], 0.7, 1)
    assert memory["valid_until"] == body["valid_until"]
    assert [(cited["speaker"], cited["session"]) for cited in memory["evidence"]] == [("Importer", "s/1")]
    assert client.post("/v1/memories", json=body).json()["error"]["field"] == "id"

    client.delete(f"/v1/memories/{memory['id']}")
    assert client.post("/v1/memories", json=body | {"idempotency_key": "k1"}).status_code == 410
    assert client.get("/v1/memories", params={"status": "all"}).json()["items"] == []


def pages(client, path, between=lambda: None):
    cursor = {}
    while True:
        page = client.get(path, params={"limit": 2, **cursor}).json()
        yield page["items"]
        if not page["next_cursor"]:
            return
        cursor = {"cursor": page["next_cursor"]}
        between()


def test_pages_follow_on_while_the_list_shifts(service, client, org):
    space = service.store.space(org=org)
    for n in range(5):
        space.add({"id": n, "content": f"Turn {n}", "at": f"2025-05-0{n + 1}"}, session=f"s{n}", wait=False)
    assert [[m["id"] for m in page] for page in pages(client, "/v1/messages")] == [["0", "1"], ["2", "3"], ["4"]]

    def add_a_later_session():
        space.add("Later.", session=uuid.uuid4().hex, wait=False)

    listed = [session["id"] for page in pages(client, "/v1/sessions", add_a_later_session) for session in page]
    assert listed == ["s4", "s3", "s2", "s1", "s0"]
    listing = pages(client, "/v1/messages")
    next(listing)
    space.forget(session="s0")
    assert [m["id"] for m in next(listing)] == ["2", "3"]


def test_memories_can_be_forgotten_page_by_page(service, client, org):
    space, fruits = service.store.space(org=org), ["figs", "plums", "mangoes", "cherries", "limes"]
    kept, listed = [space.remember(f"Ines likes {fruit}.").id for fruit in fruits], []
    for page in pages(client, "/v1/memories"):
        listed += [memory["id"] for memory in page]
        client.delete(f"/v1/memories/{listed[-1]}")
    assert listed == kept


@pytest.mark.parametrize(
    ("path", "body", "status", "field"),
    [
        ("/v1/messages", f'{{"messages": "{WORDS}', 400, "body"),
        ("/v1/messages", b'{"messages": "\xff\xfe\xfd"}', 400, "body"),
        ("/v1/messages", '{"messages": ' + "9" * 5000 + "}", 400, "body"),
        ("/v1/syncs", '{"skill": "a", "payload": ' + "[" * 200 + "]" * 200 + "}", 400, "body"),
        ("/v1/syncs", "[" * 1_000_000, 400, "body"),
        ("/v1/messages", [WORDS], 422, "body"),
        ("/v1/messages", {"session": WORDS}, 422, "messages"),
        ("/v1/messages", {"messages": 7}, 422, "messages"),
        ("/v1/messages", {"messages": "Hi", "surface": WORDS}, 422, "surface"),
        ("/v1/messages", {"messages": "Hi", "sesion": WORDS}, 422, "sesion"),
        ("/v1/messages", {"messages": "Hi", WORDS: 1}, 422, "body"),
        ("/v1/messages", {"messages": "Hi", "session": WORDS * 100}, 413, "session"),
        ("/v1/messages", {"messages": {"content": "Hi", "at": WORDS}}, 422, "at"),
        ("/v1/messages", {"messages": {"content": WORDS * 50_000}}, 413, "content"),
        ("/v1/recall", {"query": WORDS, "k": 10**9}, 422, "k"),
        ("/v1/context", {"query": WORDS, "min_score": 2}, 422, "min_score"),
        ("/v1/recall", {"query": WORDS, "audience": []}, 422, "audience"),
        ("/v1/recall", {"query": WORDS, "as_of": WORDS}, 422, "as_of"),
        ("/v1/recall?audience=Ines", {"query": WORDS}, 422, "query"),
        ("/v1/context", {"query": WORDS, "budget": -1}, 422, "budget"),
        ("/v1/memories", {"content": WORDS, "id": "1", "confidence": 2}, 422, "confidence"),
        ("/v1/memories", {"content": WORDS, "id": "1", "evidence": [WORDS]}, 422, "evidence"),
        ("/v1/memories/search", {"limit": 10**9}, 422, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_bad_input_names_the_field_and_echoes_nothing(client, caplog, path, body, status, field):
    caplog.set_level(logging.INFO, "quoth")
    answer = client.post(path, content=body if isinstance(body, str | bytes) else json.dumps(body), headers=JSON)
    assert (answer.status_code, answer.json()["error"]["field"]) == (status, field)
    assert "marmalade" not in answer.text + caplog.text
    assert client.get("/v1/status").json()["messages"] == 0


def test_text_that_cannot_be_stored_is_cleaned(client):
    odd = "a\ud800\x00b"
    for path, body in (
        ("/v1/messages", {"messages": odd, "session": odd}),
        ("/v1/recall", {"query": odd, "audience": [odd]}),
    ):
        assert client.post(path, content=json.dumps(body | {"space": odd}), headers=JSON).is_success


def test_an_oversized_body_is_refused_unread(service, client):
    address = httpx2.URL(service.url)
    head = f"POST /v1/messages HTTP/1.1\r\nHost: here\r\nAuthorization: {client.headers['authorization']}\r\n"
    with socket.create_connection((address.host, address.port), timeout=60) as raw:
        raw.sendall(f"{head}Content-Length: {10**12}\r\n\r\n".encode())
        assert raw.recv(12) == b"HTTP/1.1 413"
    chunks = (b" " * 2**20 for _ in range(MAX_BODY // 2**20 + 1))
    assert client.post("/v1/messages", content=chunks, headers=JSON).json()["error"]["code"] == "too_large"


def test_unknown_routes_and_methods_have_the_same_shape(client):
    assert client.get("/v2/anything").json()["error"]["code"] == "not_found"
    assert client.put("/v1/recall").json()["error"]["code"] == "method_not_allowed"
    assert client.get("/v1/messages", params={"cursor": "zz"}).json()["error"]["field"] == "cursor"


def test_the_log_has_routes_and_no_names_or_content(service, client, caplog, monkeypatch):
    def fail(*_):
        raise ValueError(WORDS)

    caplog.set_level(logging.INFO, "quoth")
    caplog.set_level(logging.INFO, "uvicorn")
    client.get("/v1/memories/marmalade", params={"space": WORDS})
    monkeypatch.setattr(service.store._runtime.recaller, "recall", fail)
    answer = client.post("/v1/recall", json={"query": WORDS})
    assert (answer.status_code, answer.json()["error"]["code"]) == (500, "internal")
    eventually(lambda: "POST /v1/recall 500" in caplog.text)
    assert "GET /v1/memories/{id} 404" in caplog.text
    assert "ValueError" in caplog.text
    assert "marmalade" not in answer.text + caplog.text


def test_a_locked_database_is_a_503_that_passes(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite_files, "BUSY_SECONDS", 0.05)
    with quoth.open(tmp_path / "quoth.db") as store, serving(store) as service:
        client, other = service.http(service.token()), sqlite3.connect(tmp_path / "quoth.db", isolation_level=None)
        other.execute("BEGIN IMMEDIATE")
        answer = client.post("/v1/messages", json={"messages": "Hello."})
        assert (answer.status_code, answer.headers["retry-after"]) == (503, "2")
        assert str(tmp_path) not in answer.text
        other.close()
        assert client.post("/v1/messages", json={"messages": "Hello."}).json()["stored"] == 1


def test_a_postgres_outage_is_a_503_that_passes(postgres_url):
    import psycopg

    server, _, name = postgres_url.rpartition("/")
    with (
        quoth.open(postgres_url) as store,
        serving(store) as service,
        psycopg.connect(f"{server}/postgres", autocommit=True) as admin,
    ):
        client = service.http(service.token())
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = %s", [name])
        for answer in (client.post("/v1/messages", json={"messages": "Hello."}), client.get("/readyz")):
            assert (answer.status_code, answer.headers["retry-after"]) == (503, "2")
        assert client.get("/healthz").status_code == 200
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert client.get("/readyz").status_code == 200
        assert client.post("/v1/messages", json={"messages": "Hello."}).json()["stored"] == 1


def test_the_command_serves_runs_the_jobs_and_stops_cleanly(tmp_path, monkeypatch):
    db = tmp_path / "quoth.db"
    secret = run("token", "create", "--db", db, "--org", "acme").stdout.strip()
    command = [Path(sys.executable).with_name("quoth"), "serve", "--db", db, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:")
            monkeypatch.setenv("QUOTH_DB", url)
            monkeypatch.setenv("QUOTH_TOKEN", secret)
            with quoth.open() as remote:
                remote.space().add({"name": "Ines", "content": "I live in Trieste."}, wait=False)
                eventually(remote.space().memories)
            assert "Trieste" in json.loads(run("recall", "Where does Ines live?", "--json").stdout)[0]["text"]
        finally:
            server.send_signal(signal.SIGTERM)
        assert "Trieste" not in server.stderr.read()
    assert server.returncode == 0
    assert not db.with_name("quoth.db-wal").exists()


def test_the_token_commands(tmp_path):
    def token(*arguments):
        result = CliRunner().invoke(app, ["token", *arguments, "--db", str(tmp_path / "quoth.db")])
        assert result.exit_code == 0, result.output
        return result.stdout

    made = json.loads(token("create", "--scope", "memory:read", "--space", "a/b", "--listener", "u-1", "--json"))
    assert (made["scopes"], made["spaces"], made["listener"]) == (["memory:read"], ["a/b"], "u-1")
    token("revoke", made["id"])
    assert made["id"] in token("list")
    (listed,) = json.loads(token("list", "--json"))
    assert listed["revoked_at"]
    assert "secret" not in listed
