import asyncio
import inspect
import io
import runpy
import threading
from pathlib import Path

import pytest
from kit import Parrot
from model_server import ModelServer, Say
from serving import serving

import quoth
import quoth.aio

pytestmark = pytest.mark.usefixtures("stand_in_models")

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(("blocking", "facade"), [("Space", quoth.aio.AsyncSpace), ("Store", quoth.aio.AsyncStore)])
def test_every_public_method_has_its_async_twin(blocking, facade):
    names = {name for name in vars(getattr(quoth, blocking)) if not name.startswith("_")}
    assert names == {name for name in vars(facade) if not name.startswith("_")}
    for name in names - {"space", "settings"}:
        assert inspect.iscoroutinefunction(twin := getattr(facade, name)) or inspect.isasyncgenfunction(twin)


async def exercise(store):
    space = store.space("ines")
    await asyncio.gather(*(space.add(f"I keep {kind}.", session=kind) for kind in ("bees", "goats", "geese")))
    assert "bees" in (await space.recall("Who keeps bees?"))[0].text
    assert [each.name for each in await store.spaces()] == ["ines"]
    assert "geese" in str([record async for record in store.export()])
    with pytest.raises(quoth.NotFoundError):
        await space.get("nothing")


def test_it_works_on_a_database(location):
    async def main():
        async with quoth.aio.open(location) as store:
            await exercise(store)

    asyncio.run(main())


def test_it_works_on_a_service(sqlite_store):
    async def main(service):
        store = await quoth.aio.open(service.url, token=service.token("admin"))
        await exercise(store)
        await store.close()

    with serving(sqlite_store) as service:
        asyncio.run(main(service))


def test_the_loop_runs_during_a_call_and_a_cancelled_worker_stops(tmp_path):
    loop_ran = threading.Event()

    async def main():
        extractor = Parrot(before=lambda window: loop_ran.wait(60) or 1 / 0)
        async with quoth.aio.open(tmp_path / "quoth.db", extractor=extractor) as store:
            worker = asyncio.create_task(store.work(watch=True))
            asyncio.get_running_loop().call_soon(loop_ran.set)
            assert (await store.space().add("I keep bees.")).status == "ok"
            worker.cancel()

    asyncio.run(main())  # which waits for its threads


@pytest.mark.parametrize("sdk", ["openai", "anthropic"])
def test_a_chat_example_remembers_between_runs(sdk, sqlite_store, tmp_path, monkeypatch, capsys):
    with ModelServer(default=Say("Noted.")) as server:
        monkeypatch.setenv("QUOTH_DB", str(tmp_path / "store" / "quoth.db"))
        monkeypatch.setenv(f"{sdk.upper()}_BASE_URL", server.settings(sdk)["base_url"])
        monkeypatch.setenv(f"{sdk.upper()}_API_KEY", "test-key")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        for typed in ("My dog is called Biscuit.\n\nThanks.\n", "What is my dog called?\n"):
            monkeypatch.setattr("sys.stdin", io.StringIO(typed))
            runpy.run_path(str(EXAMPLES / f"chat_{sdk}.py"), run_name="__main__")
    assert ["Biscuit" in call.system for call in (server.calls[0], server.calls[-1])] == [False, True]
    assert capsys.readouterr().out == "Noted.\n" * 3
    assert len(sqlite_store.space("chat-example").messages()) == 6
