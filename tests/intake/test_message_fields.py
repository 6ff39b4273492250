"""Who said a message and when, in the shapes that frameworks and files give them, and the limits on the rest."""

import json
from types import SimpleNamespace

import pytest

import quoth
from quoth.readers.ingest import ingest

pytestmark = pytest.mark.usefixtures("stand_in_models")


@pytest.fixture
def space(sqlite_store):
    return sqlite_store.space()


def said(space):
    return [(message.name, message.content) for message in space.messages()]


def imported(space, tmp_path, name, content):
    (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return ingest(space, [tmp_path / name], wait=False)


@pytest.mark.parametrize("together", [True, False])
def test_each_speaker_keeps_and_edits_their_own_words_under_a_shared_id(store, together):
    space = store.space()
    first = [{"id": 1, "name": "Uma", "content": "Goats."}, {"id": 1, "name": "Vik", "content": "Bees."}]
    for call in [first] if together else first:
        space.add(call, session="s", wait=False)
    space.add({"id": 1, "name": "Vik", "content": "Wasps."}, session="s", wait=False)
    assert space.add(first, session="s", wait=False).stored == 0
    assert said(space) == [("Uma", "Goats."), ("Vik", "Wasps.")]


def test_a_version_that_is_replaced_within_its_call_is_not_counted_as_stored(space):
    assert space.add([{"id": 1, "content": "Goats."}, {"id": 1, "content": "Bees."}], wait=False).stored == 1


def test_a_file_whose_messages_share_an_id_keeps_them_all(space, tmp_path):
    turns = [{"id": "c", "role": "user", "content": text} for text in ("Goats.", "Bees.", "Tea.")]
    report = imported(space, tmp_path, "chat.json", turns[:2])
    assert report.stored == 2 and report.files[0].warnings
    assert imported(space, tmp_path, "chat.json", turns).stored == 1
    assert [content for _, content in said(space)] == ["Goats.", "Bees.", "Tea."]


def test_a_file_that_was_once_stored_as_edits_brings_nothing_back(space, tmp_path):
    turns = [{"id": "c", "role": "user", "content": text, "session": "s"} for text in ("Goats.", "Bees.")]
    space.add(turns, session="s", wait=False)
    space.forget(session="s")
    assert imported(space, tmp_path, "chat.json", turns).stored == 0


@pytest.mark.parametrize("name", ["Developer", "System", "Tool"])
@pytest.mark.parametrize(
    ("file", "layout"),
    [
        ("call.txt", "Client: I need a shop.\n{0}: I use Django.\nClient: Great.\n{0}: Good.\n"),
        ("call.csv", "speaker,text\nClient,I need a shop.\n{0},I use Django.\n"),
        ("call.jsonl", '{{"speaker": "Client", "text": "Hi"}}\n{{"speaker": "{0}", "text": "I use Django."}}\n'),
        ("chat.txt", "25/03/2026, 09:00 - Client: Hi\n25/03/2026, 09:01 - {0}: I use Django.\n"),
    ],
)
def test_a_person_may_be_called_as_a_role_is(space, tmp_path, file, layout, name):
    imported(space, tmp_path, file, layout.format(name))
    assert said(space)[1] == (name, "I use Django.")


def test_developer_is_a_job_among_people_and_a_prompt_beside_an_assistant(space, tmp_path):
    imported(space, tmp_path, "team.csv", "name,role,message\nUma,Developer,I moved\nVik,Designer,So did I\n")
    imported(space, tmp_path, "chat.txt", "Developer: Be brief.\nUser: Hi\nAssistant: Hello\n")
    imported(space, tmp_path, "api.json", [{"role": "developer", "content": "Be brief."}])
    assert [content for _, content in said(space)] == ["I moved", "So did I", "Hi", "Hello"]


LANGCHAIN = {
    "flat": lambda kind: {"type": kind, "content": f"From {kind}."},
    "saved": lambda kind: {"type": kind, "data": {"content": f"From {kind}.", "id": None}},
    "dumped": lambda kind: {
        "type": "constructor",
        "id": ["langchain", "schema", "messages", f"{kind.title()}Message"],
        "kwargs": {"content": f"From {kind}."},
    },
    "chunk": lambda kind: {"type": f"{kind.title()}MessageChunk", "content": f"From {kind}."},
}
KINDS = ("system", "human", "ai", "tool")


@pytest.mark.parametrize(
    "shape", [*LANGCHAIN.values(), lambda kind: SimpleNamespace(type=kind, content="Hi"), lambda kind: (kind, "Hi")]
)
def test_langchains_messages_have_their_roles(space, shape):
    space.add([shape(kind) for kind in KINDS], session="s", wait=False)
    assert [message.role for message in space.messages()] == ["system", "user", "assistant", "tool"]


@pytest.mark.parametrize("shape", LANGCHAIN.values(), ids=LANGCHAIN)
def test_a_file_of_langchains_messages_gives_its_speech(space, tmp_path, shape):
    imported(space, tmp_path, "chat.json", [shape(kind) for kind in KINDS])
    assert [(m.role, m.content) for m in space.messages()] == [("user", "From human."), ("assistant", "From ai.")]


@pytest.mark.parametrize("key", ["createdAt", "sentAt", "create_time", "CreatedAt", "ts", "timestamp"])
def test_a_time_is_read_under_its_usual_names(space, tmp_path, key):
    space.add({"content": "Added.", key: "2024-03-16T09:05:00Z"}, wait=False)
    imported(space, tmp_path, "chat.json", [{"role": "user", "content": "Read.", key: 1710579900000}])
    assert [message.at.isoformat() for message in space.messages()] == ["2024-03-16T09:05:00+00:00"] * 2


def test_a_file_that_was_imported_without_its_times_is_known(space, tmp_path):
    imported(space, tmp_path, "chat.json", [{"role": "user", "content": "Hi"}])
    assert imported(space, tmp_path, "chat.json", [{"role": "user", "content": "Hi", "createdAt": 1710579900}]).known


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


@pytest.mark.parametrize(
    "value",
    [10**5000, -(10**200), {10**5000: 1}, [10**90] * 1000, [1 / 3] * 60_000, nested(5000), ["x" * 70_000]],
    ids=["huge", "negative", "key", "many", "floats", "deep", "long"],
)
def test_metadata_and_filters_have_limits(space, value):
    with pytest.raises(quoth.LimitError):
        space.add({"content": "x", "metadata": {"a": value}}, wait=False)
    with pytest.raises(quoth.InputError):
        space.recall("x", where={"a": value})
