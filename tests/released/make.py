"""Make the store and the export that the upgrade tests open. Run it with the release that they should come from.

PYTHONPATH=RELEASE/src python tests/released/make.py tests/released/format1
"""

import gzip
import json
import sys
import tempfile
from pathlib import Path

import quoth
from quoth.testing import ScriptedExtractor

SCRIPT = {
    "I live in Tartu": "{speaker} lives in Tartu.",
    "I live in Riga": "{speaker} lives in Riga.",
    "I keep goats": "{speaker} keeps goats.",
    "I play the lute": "{speaker} plays the lute.",
    "I own a canoe called Brindle": "{speaker} owns a canoe called Brindle.",
    "I am interviewing at Dunmore": "{speaker} is interviewing at Dunmore.",
    "I drive a Volvo": "{speaker} drives a Volvo.",
}
SAID = [
    "I live in Tartu.",
    "I keep goats.",
    "I play the lute.",
    "I own a canoe called Brindle.",
    "I keep goats.",
    "Keep this between us: I am interviewing at Dunmore.",
]


def message(number):
    return {"id": f"m{number}", "name": "Noor", "content": SAID[number], "at": f"2025-03-0{number + 1}"}


def fill(store):
    space = store.space()
    space.trust("Ben")
    for number in range(len(SAID)):
        space.add(message(number), session="chat")
    space.forget(space.memories(contains="canoe")[0].id)
    space.correct(space.memories(contains="lute")[0].id, "Noor plays the flute.")
    space.update(space.memories(contains="goats")[0].id, pinned=True)
    space.add({"name": "Noor", "content": "I drive a Volvo.", "at": "2025-04-01"}, session="queued", wait=False)
    store.revoke_token(store.create_token(name="backup").id)


def reads(store):
    """What the owner and a listener are shown."""
    space, shown = store.space(), {"tokens": [token.name for token in store.tokens()]}
    for listener in (None, "Ben"):
        audience = listener and [listener]
        shown[listener or "owner"] = {
            "messages": [[said.id, said.content] for said in space.messages(audience=audience)],
            "memories": [
                [memory.id, memory.content, memory.status, memory.pinned, [cited.quote for cited in memory.evidence]]
                for memory in space.memories(status=None, audience=audience)
            ],
        }
    return shown


def main(out):
    out.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        with quoth.open(db := Path(folder, "quoth.db"), extractor=ScriptedExtractor(SCRIPT)) as store:
            fill(store)
            (out / "reads.json").write_text(json.dumps(reads(store)) + "\n")
            export = "".join(json.dumps(record) + "\n" for record in store.export())
        (out / "store.sqlite.gz").write_bytes(gzip.compress(db.read_bytes(), mtime=0))
        (out / "export.jsonl.gz").write_bytes(gzip.compress(export.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
