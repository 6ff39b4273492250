import os

import pytest


@pytest.fixture(autouse=True)
def _nothing_leaves_the_machine(monkeypatch):
    monkeypatch.setenv("PYDANTIC_AI_NO_BANNER", "1")  # the banner comes with a check for new releases
    for name in [name for name in os.environ if name.startswith(("LANGSMITH_", "LANGCHAIN_"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def space(sqlite_store, stand_in_models):
    return sqlite_store.space("ines")
