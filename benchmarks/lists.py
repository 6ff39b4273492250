"""How fast the review page lists the sessions and the entities of a large space.

    python benchmarks/lists.py [--memories 100000] [--db FILE_OR_URL] [--cpu]

The rows are made up and written straight to the tables, so no model runs. Each memory has a message of its own, as
wide as a real one, that mentions its speaker and one of 5,000 other names. There are 25 messages to a session and 20
speakers. Each figure is a whole request over loopback HTTP. It exits with 1 if one of the owner's lists misses the
target.
"""

import argparse
import random
import sys
import tempfile
import time
from collections import defaultdict
from datetime import UTC, datetime
from functools import partial
from typing import Any

from page import ROUNDS, TARGET_MS, median_ms, signed_in
from sqlalchemy import Table, insert

import quoth
from quoth.records.gate import TRUSTED
from quoth.records.times import SECOND, micros
from quoth.storage import sessions
from quoth.storage.database import Transaction, connect
from quoth.storage.entities import ID_PREFIX, name_lookup
from quoth.storage.schema import log, memory

SESSION_LENGTH, SESSIONS_TO_A_COMMIT = 25, 200
SPEAKERS = [f"Speaker{number}" for number in range(20)]
OTHERS = [f"Friend{number}" for number in range(5000)]
START = micros(datetime(2025, 1, 1, tzinfo=UTC))
TWO_SENTENCE_VECTORS = bytes(2 * 384)

Rows = dict[Table, list[dict[str, Any]]]


def build(location: str, memories: int) -> None:
    db, chance = connect(location), random.Random(0)
    with db.write(("default", "default")) as tx:
        numbers = {name: tx.next_no() for name in (*SPEAKERS, *OTHERS)}
        lookups = [(name_lookup(name), no) for name, no in numbers.items()]
        lookups += [(ID_PREFIX + name, numbers[name]) for name in SPEAKERS]
        people = [{"no": no, "name": name, "kind": "person", "named_by_owner": False} for name, no in numbers.items()]
        write(tx, {memory.entities: people, memory.aliases: [{"lookup": key, "entity_no": no} for key, no in lookups]})
    for first in range(0, count := -(-memories // SESSION_LENGTH), SESSIONS_TO_A_COMMIT):
        with db.write(("default", "default")) as tx:
            rows: Rows = defaultdict(list)
            for _ in range(first, min(count, first + SESSIONS_TO_A_COMMIT)):
                add_session(tx, rows, numbers, chance)
            write(tx, rows)
    if db.engine.dialect.name == "postgresql":
        with db.begin() as conn:
            conn.exec_driver_sql("ANALYZE")  # which the server would do within a minute
    db.close()


def write(tx: Transaction, rows: Rows) -> None:
    for table, values in rows.items():
        tx.conn.execute(insert(table).values(space_id=tx.space.id), values)


def add_session(tx: Transaction, rows: Rows, numbers: dict[str, int], chance: random.Random) -> None:
    pair = [SPEAKERS[0], chance.choice(SPEAKERS[1:])]
    session = sessions.SessionRow(
        tx.next_no(), f"{chance.getrandbits(64):x}", "chat", pair, sessions.circle_of(tx, pair)
    )
    sessions.create(tx, session)
    for turn in range(SESSION_LENGTH):
        no, speaker = tx.next_no(), pair[turn % 2]
        other = OTHERS[int(len(OTHERS) * chance.random() ** 3)]  # a few names are common, and most are rare
        quote, content = f"{other} lent me book number {no}.", f"{other} lent {speaker} book number {no}."
        heard = {"visibility": TRUSTED, "circle": session.circle}
        when = {"said_at": START + no * 60 * SECOND, "rev": no}
        about = {"subject_no": numbers[speaker], "content": content, "category": "fact"}
        rows[log.messages].append(
            {"no": no, "session_no": session.no, "id": str(no), "role": "user", "kind": "speech", **heard, **when}
            | {"speaker": speaker, "speaker_id": speaker, "utc_offset": 0, "dated": True, "metadata": {}, "terms": b""}
            | {
                "content": f"{quote} I mean to read it on the train, if there is a seat.",
                "vectors": TWO_SENTENCE_VECTORS,
            }
            | {"base_visibility": TRUSTED, "private_spans": []}
        )
        rows[memory.statements].append(
            {"id": f"m{no}", "memory_id": f"m{no}", "message_no": no, "start": 0, "end": len(quote), **heard, **about}
            | {
                "origin": "turn",
                "vote": True,
                "locked": False,
                "subject": speaker,
                "key": "",
                "value": "",
                "terms": b"",
            }
            | {"labels": ["factual"], "durability": "long_term", "confidence": 0.8, "basis": "firsthand"}
        )
        rows[memory.memories].append(
            {"id": f"m{no}", "pinned": False, "status": "active", "place": no, **when, **about}
        )
        for name, end in ((speaker, 0), (other, len(other))):
            mention = {"message_no": no, "entity_no": numbers[name], "name": name, "start": 0, "end": end}
            rows[memory.mentions].append(mention)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--db", help="where to keep the store, or one that an earlier run has filled")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a busy machine")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    args = parser.parse_args()
    clock = time.process_time if args.cpu else time.perf_counter
    with tempfile.TemporaryDirectory() as folder, quoth.open(location := args.db or f"{folder}/lists.db") as store:
        if not store.spaces():
            build(location, args.memories)
        print(f"{store.status().memories['active']:,} memories")
        with signed_in(store) as client:

            def timed(name: str, page: str, params: dict[str, object]) -> float:
                fetch = partial(client.get, f"/ui/{page}", params={"space": "default", **params})
                return median_ms(name, fetch, clock, args.rounds)

            lists, tenth_page = ("sessions", "entities"), {"from": 270}
            slowest = max(timed(page, page, {}) for page in lists)
            slowest = max(slowest, *(timed(f"{page}, tenth page", page, tenth_page) for page in lists))
            print(f"The slowest of the owner's lists: {slowest:.0f} ms, against {TARGET_MS} ms. The rest:")
            for page in lists:
                timed(f"{page} as a participant", page, {"as": SPEAKERS[1]})
            timed("one person", "entity", {"id": store.space().entities(limit=1)[0].id})
    sys.exit(slowest > TARGET_MS)


if __name__ == "__main__":
    main()
