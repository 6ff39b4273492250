"""One program written for mem0. Run as a script, it prints what the installed mem0 answers: see `.ci/check-mem0`.

`test_mem0_memory.py` runs it on Quoth, and compares the answers with those in `answers.json`.
"""

import inspect
import json
import os
import tempfile
import zlib
from datetime import datetime

CALLS = ("add", "search", "get", "get_all", "update", "delete", "delete_all", "history", "from_config")
# What either extractor makes of these words.
SCRIPT = {
    "I keep bees": "User keeps bees.",
    "I play the cello": "User plays the cello.",
    "I grow tomatoes": "User grows tomatoes.",
    "I drive a tractor": "User drives a tractor.",
}
FILTERS = [
    {"topic": "farm"},
    {"topic": ["farm", "music"]},
    {"topic": {"ne": "farm"}},
    {"topic": {"in": ["music"]}},
    {"topic": {"nin": ["music"]}},
    {"topic": {"contains": "farm"}},
    {"tags": "outdoors"},
    {"year": {"gte": 2020, "lt": 2024}},
    {"AND": [{"topic": "farm"}, {"year": {"gt": 2020}}]},
    {"OR": [{"topic": "music"}, {"year": {"lte": 2019}}]},
    {"NOT": [{"topic": "farm"}]},
    {"agent_id": "coach"},
    {"agent_id": "coach", "run_id": "r2"},
]


def run(memory):
    """Each call's answer, by a name for it."""
    answers, alice = {}, {"user_id": "alice"}

    def listed(filters, **options):
        return sorted(memory.get_all(filters=filters, **options)["results"], key=lambda result: result["memory"])

    def texts(filters, **options):
        return [result["memory"] for result in listed(filters, **options)]

    chat = [{"role": "user", "content": "I keep bees."}, {"role": "assistant", "content": "Lovely!"}]
    answers["add"] = memory.add(chat, **alice, metadata={"topic": "farm", "year": 2019, "tags": ["outdoors", "pets"]})
    bees = answers["add"]["results"][0]["id"]
    answers["add again"] = memory.add(chat, **alice)
    answers["add nothing"] = memory.add("Hello there", **alice)
    answers["add a text"] = memory.add(
        "I play the cello.", **alice, agent_id="coach", run_id="r1", metadata={"topic": "music", "year": 2021}
    )
    memory.add(
        {"role": "user", "content": "I grow tomatoes."},
        **alice,
        agent_id="coach",
        run_id="r2",
        metadata={"topic": "farm", "year": 2024, "user_id": "bob"},
    )
    memory.add("I drive a tractor.", user_id=" bob ", agent_id="coach")
    notes = [{"role": "system", "content": "Be brief."}, {"role": "user", "name": "Bo", "content": "Bo owns a kayak."}]
    answers["add as it is"] = memory.add(notes, user_id="bob", infer=False)
    memory.add("The gate code changes monthly.", agent_id="porter", infer=False)
    memory.add("The meeting room is booked.", run_id="r3", infer=False)
    memory.add("Bo has a guest pass.", user_id="bob", infer=False, expiration_date="2020-01-01")

    answers["get"] = memory.get(bees)
    answers["get an unknown id"] = memory.get("00000000-0000-0000-0000-000000000000")
    answers["get_all"] = listed(alice)
    answers["get_all with expired"] = listed({"user_id": "bob"}, show_expired=True)
    answers["get_all without expired"] = texts({"user_id": "bob"})
    answers["get_all of top_k"] = len(texts(alice, top_k=2))
    for ids in ({"agent_id": "coach"}, {"agent_id": "porter"}, {"run_id": "r3"}, {"user_id": "porter"}):
        answers[f"get_all {ids}"] = texts(ids)
    for filters in FILTERS:
        answers[f"get_all {filters}"] = texts(alice | filters)
    answers["search"] = memory.search("cello", filters=alice, top_k=1)
    answers["search an agent"] = memory.search("tractor", filters={"agent_id": "coach"}, top_k=1)
    answers["search filtered"] = memory.search("tomatoes", filters=alice | {"year": {"gt": 2021}}, rerank=True)
    answers["search nobody"] = memory.search("cello", filters={"user_id": "carol"})

    answers["update"] = memory.update(bees, "User keeps wasps.")
    memory.update(bees, data="User keeps hornets.")
    answers["get updated"] = memory.get(bees)
    answers["get_all updated"] = texts(alice | {"topic": "farm"})
    answers["search updated"] = memory.search("hornets", filters=alice, top_k=1)
    answers["history"] = memory.history(bees)
    answers["history of an unknown id"] = memory.history("00000000-0000-0000-0000-000000000000")
    answers["delete"] = memory.delete(bees)
    answers["get deleted"] = memory.get(bees)
    answers["get_all deleted"] = texts(alice)

    mistakes = {
        "delete twice": lambda: memory.delete(bees),
        "update deleted": lambda: memory.update(bees, "User keeps ants."),
        "update with nothing": lambda: memory.update(answers["add a text"]["results"][0]["id"]),
        "search with no id": lambda: memory.search("cello"),
        "search for nothing": lambda: memory.search(" ", filters=alice),
        "search with a threshold of 2": lambda: memory.search("cello", filters=alice, threshold=2),
        "get_all with a top_k of -1": lambda: memory.get_all(filters=alice, top_k=-1),
        "add with a bad date": lambda: memory.add("Hello", **alice, expiration_date="soon"),
        "delete_all with no id": lambda: memory.delete_all(),
    }
    answers["mistakes"] = {name: _outcome(mistake) for name, mistake in mistakes.items()}

    answers["delete_all of a run"] = [memory.delete_all(**alice, run_id="r1"), texts(alice)]
    memory.delete_all(agent_id="coach")
    answers["delete_all of an agent"] = [texts(alice), texts({"user_id": "bob"})]
    answers["delete_all of nobody"] = memory.delete_all(user_id="carol")
    memory.delete_all(**alice)
    answers["add after delete_all"] = memory.add(chat, **alice)
    return _comparable(answers, {})


def _outcome(call):
    try:
        call()
    except ValueError:
        return "ValueError"
    return "no error"


def _comparable(value, ids, key=None):
    """Ids are numbered as they first appear. Of a time or a score, only its form is kept."""
    if isinstance(value, dict):
        return {name: _comparable(value[name], ids, name) for name in sorted(value)}
    if isinstance(value, list):
        return [_comparable(item, ids) for item in value]
    if key in ("id", "memory_id"):
        return ids.setdefault(value, f"id {len(ids)}")
    if key in ("created_at", "updated_at") and value is not None:
        return f"a time at UTC+{datetime.fromisoformat(value).utcoffset()}"
    return "a score" if key == "score" and value is not None and 0 < value <= 1 else value


class _ScriptedLLM:
    said = ""

    def generate_response(self, **_):
        return json.dumps({"memory": [{"text": text} for quote, text in SCRIPT.items() if quote in self.said]})


class _BagOfWords:
    def __init__(self, llm):
        self._llm = llm

    def embed(self, text, memory_action=None):
        self._llm.said = text  # mem0 embeds the new messages just before it asks the LLM about them
        places = {zlib.crc32(word.strip(".").encode()) % 256 for word in text.lower().split()}
        return [float(place in places) for place in range(256)]

    def embed_batch(self, texts, memory_action=None):
        return [self.embed(text) for text in texts]


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": folder}
        from mem0 import Memory

        never_called = {"provider": "openai", "config": {"api_key": "unused"}}
        vectors = {"provider": "qdrant", "config": {"path": f"{folder}/qdrant", "embedding_model_dims": 256}}
        with Memory.from_config({"llm": never_called, "embedder": never_called, "vector_store": vectors}) as memory:
            memory.llm = _ScriptedLLM()
            memory.embedding_model = _BagOfWords(memory.llm)
            parameters = {call: list(inspect.signature(getattr(memory, call)).parameters) for call in CALLS}
            print(json.dumps({"parameters": parameters, "answers": run(memory)}, indent=1))
            memory.vector_store.client.close()


if __name__ == "__main__":
    main()
