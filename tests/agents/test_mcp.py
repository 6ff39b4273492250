import asyncio
import os
import sys
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from serving import serving

from quoth.agents.mcp_tools import Seat, create_server

pytestmark = pytest.mark.usefixtures("stand_in_models")


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


@asynccontextmanager
async def over_http(service, secret, query=""):
    headers = {"Authorization": f"Bearer {secret}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=120, trust_env=False) as http,
        Client(streamable_http_client(f"{service.url}/mcp{query}", http_client=http)) as client,
    ):
        yield client


async def use_every_tool(connecting, space):
    space.add(
        [{"name": "Ines", "content": "We decided to move the launch to Friday."}], session="sync", surface="meeting"
    )
    space.end("sync")
    async with connecting as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        reading = {"recall", "context", "profile", "tasks", "brief"}
        assert {name for name, t in tools.items() if t.annotations.read_only_hint} == reading
        assert {name for name, t in tools.items() if t.annotations.destructive_hint} == {"correct", "forget"}
        assert not {"space", "org", "audience", "request"} & {
            k for t in tools.values() for k in t.input_schema["properties"]
        }

        kept = await call(client, "remember", content="Ines lives in Porto.")
        assert space.get(kept["id"]).content == "Ines lives in Porto."
        best = (await call(client, "recall", query="Where does Ines live?"))["hits"][0]
        assert (best["id"], best["evidence"][0]["quote"]) == (kept["id"], "Ines lives in Porto.")
        assert "Porto" in (await call(client, "context", query="Where does Ines live?"))["result"]
        assert (await call(client, "recall", query="Where does Ines live?", min_score=1))["hits"] == []
        assert "Friday" in str((await call(client, "brief"))["decisions"])
        assert "Porto" in (await call(client, "profile", subject="Ines"))["result"]
        task = space.remember("Ines will sweep the yard.", category="task", subject="Ines")
        assert task.id in [each["id"] for each in (await call(client, "tasks", owner="Ines"))["tasks"]]
        assert "'sync'" in await refusal(client, "brief", session="standup")
        right = await call(client, "correct", id=kept["id"], content="Ines lives in Braga.")
        assert space.get(kept["id"]).status == "superseded"
        assert (await call(client, "forget", id=right["id"]))["memories"] == 2
        assert "no memory with that id" in await refusal(client, "forget", id=right["id"])
        assert "empty" in await refusal(client, "remember", content=" ")
        space.sync("todo", [{"title": "Wax the skis", "due": "2027-01-08"}])
        assert (await call(client, "recall", query="skis"))["hits"][0]["evidence"][0]["json_path"] == "$[0].title"


async def be_a_stranger(connecting, space):
    space.add({"name": "Ines", "content": "I live in Porto."}, session="own")
    (hidden,) = space.memories()
    async with connecting as client:
        assert (await call(client, "recall", query="Where does Ines live?", audience=["Ines"]))["hits"] == []
        assert (await call(client, "context", query="Where does Ines live?"))["result"] == ""
        assert (await call(client, "profile", subject="Ines"))["result"] == ""
        assert "own" not in await refusal(client, "brief")
        await refusal(client, "correct", id=hidden.id, content="Ines lives in Braga.")
        await refusal(client, "forget", id=hidden.id)
        kept = await call(client, "remember", content="Ines lives in Braga.")
        assert [cited["speaker"] for cited in kept["evidence"]] == ["kofi"]
    assert space.get(hidden.id).status == "active"


@pytest.fixture
def service(sqlite_store):
    with serving(sqlite_store) as running:
        yield running


def test_every_tool_over_stdio(sqlite_store, tmp_path):
    arguments = ["-m", "quoth", "mcp", "--db", str(tmp_path / "store" / "quoth.db"), "--space", "ines"]
    client = Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ)))
    asyncio.run(use_every_tool(client, sqlite_store.space("ines")))


def test_a_project_s_server_has_the_hooks_space_until_the_project_opts_out(sqlite_store, tmp_path, stand_in_models):
    (project := tmp_path.resolve() / "orchard").mkdir()
    sqlite_store.space(f"project:{project.as_posix()}").remember(
        "Migrations must be reversible.", category="constraint"
    )
    arguments = ["-m", "quoth", "mcp", "--db", str(tmp_path / "store" / "quoth.db"), "--project", "."]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ), cwd=project)

    async def ask_twice():
        async with Client(server) as client:
            before = await client.call_tool("profile", {})
            (project / ".noquoth").touch()
            return before, await client.call_tool("profile", {})

    before, after = asyncio.run(ask_twice())
    assert "reversible" in before.content[0].text
    assert after.is_error and "opted out" in after.content[0].text


def test_every_tool_over_http(service):
    client = over_http(service, service.token(org="acme", spaces=["ines"]))
    asyncio.run(use_every_tool(client, service.store.space("ines", org="acme")))


def test_a_configured_audience_binds_the_model(sqlite_store):
    seat = Seat.at(sqlite_store, "ines", "default", ["kofi"], None)
    asyncio.run(be_a_stranger(Client(create_server(lambda _: seat)), sqlite_store.space("ines")))


def test_a_token_s_listener_binds_the_model(service):
    client = over_http(service, service.token(listener="kofi"), "?space=ines")
    asyncio.run(be_a_stranger(client, service.store.space("ines")))


def test_http_needs_a_live_token_for_the_space_and_the_scope(service):
    def status(secret, query=""):
        return service.http(secret).post(f"/mcp{query}", json={}).status_code

    two = service.token(spaces=["ines", "kofi"])
    assert [status(None), status("wrong"), status(two), status(two, "?space=other")] == [401, 401, 422, 404]

    async def write_with_a_reader():
        async with over_http(service, service.token("memory:read")) as client:
            return await refusal(client, "remember", content="Ines lives in Porto.")

    assert "memory:write" in asyncio.run(write_with_a_reader())


def test_http_refuses_pages_of_other_origins(sqlite_store, monkeypatch):
    monkeypatch.setenv("QUOTH_UI_HOSTS", "memory.example")
    own = ["http://localhost:6274", "http://127.0.0.1:8765", "https://memory.example"]
    foreign = ["https://other.example", "http://localhost.example", "null", "http://["]
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    with serving(sqlite_store) as service:
        http = service.http(service.token())
        statuses = [http.post("/mcp", json=ping, headers={"Origin": origin}).status_code for origin in own + foreign]
    assert statuses == [200] * len(own) + [403] * len(foreign)


def test_the_service_runs_without_its_tools_beside_version_1_of_the_sdk(sqlite_store, tmp_path, monkeypatch):
    (info := tmp_path / "site" / "mcp-1.30.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: mcp\nVersion: 1.30.0\n")
    monkeypatch.syspath_prepend(info.parent)
    with serving(sqlite_store) as service:
        assert service.http(service.token()).post("/mcp", json={}).status_code == 404
