"""How fast the review page lists and searches a large space.

    python benchmarks/page.py [--memories 100000] [--db FILE] [--cpu]

The space is grown as in scale.py, unless --db names one that is there already. Each figure is a whole request over
loopback HTTP, with its sign-in check and its HTML; a search is the posted form and the page that it leads to.
It exits with 1 if a median of the first group is over the target.
"""

import argparse
import re
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import unescape
from pathlib import Path

import httpx2
import uvicorn
from scale import SEED_MESSAGES, SPEAKERS, Grower, seed
from upkeep import counts

import quoth
from quoth.server import running
from quoth.server.app import create_app

TARGET_MS, ROUNDS = 300, 7
Fetch = Callable[[], httpx2.Response]


def build(path: str, memories: int) -> None:
    seed(path)
    grower, in_seed = Grower(path), sum(counts(path).values())
    grower.grow_to(-(-memories // in_seed) * SEED_MESSAGES)
    grower.db.close()


@contextmanager
def signed_in(store: quoth.Store) -> Iterator[httpx2.Client]:
    with running.listen("127.0.0.1", 0) as listener:
        server = uvicorn.Server(running.config_for(lambda: create_app(store)))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        url = running.url_of(listener)
        with httpx2.Client(base_url=url, follow_redirects=True, timeout=300, trust_env=False) as client:
            client.post("/ui/enter", data={"token": store.create_token().secret}).raise_for_status()
            yield client
        server.should_exit = True
        thread.join()


def requests(client: httpx2.Client, space: quoth.Space) -> tuple[dict[str, Fetch], dict[str, Fetch]]:
    """Those that the target is for, and those that may read the whole space."""

    def get(page: str, **params: str) -> Fetch:
        return lambda: client.get(f"/ui/{page}", params={"space": space.name, **params})

    def search(words: str, by: str = "", **params: str) -> Fetch:
        form = {"words": words, "by": by, "form_key": form_key}
        return lambda: client.post("/ui/search", params={"space": space.name, **params}, data=form)

    first = get("memories")().text
    form_key, second = re.findall(r'name="form_key" value="(\w+)"', first)[0], re.findall(r'"next" href="(.+?)"', first)
    early, stranger = space.memories(limit=100)[-1], {"as": "a stranger"}
    listing = {
        "first page": get("memories"),
        "second page": lambda: client.get(unescape(second[0])),
        "a page near the end": get("memories", after=early.id),
        "one category": get("memories", category="preference"),
        "superseded only": get("memories", status="superseded"),
        "as of a date": get("memories", as_of="2025-01-10"),
        "as a participant": get("memories", **{"as": SPEAKERS[0]}),
        "as a stranger": get("memories", **stranger),
        "sessions": get("sessions"),
        "entities": get("entities"),
        "search, common word": search(SPEAKERS[0]),
        "search, two words": search("the new"),
        "search, no match": search("xylophonist"),
        "search, no match, not ASCII": search("Ærøskøbing"),
        "search as a participant": search("work", **{"as": SPEAKERS[0]}),
    }
    others = {
        "recall by meaning": search("Is there any news on the new job?", "meaning"),
        "rare status as a listener": get("memories", status="archived", **{"as": SPEAKERS[0]}),
        "one memory": get("memory", id=early.id),
        "one session": get("session", name=early.evidence[0].session),
        "a timeline": get("entity", name=SPEAKERS[0]),
        "spaces": get(""),
        "backlog": get("backlog"),
    }
    return listing, others


def median_ms(name: str, fetch: Fetch, clock: Callable[[], float], rounds: int) -> float:
    times = []
    for _ in range(rounds):
        started = clock()
        page = fetch().raise_for_status().text
        times.append(1000 * (clock() - started))
    median, shown = statistics.median(times), page.count('class="statement"')
    print(f"{name:<28} median {median:7.1f} ms   first {times[0]:7.1f} ms   {shown:>2} shown", flush=True)
    return median


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--db", help="a file in which to keep the store, or which holds it from an earlier run")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a busy machine")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    args = parser.parse_args()
    clock = time.process_time if args.cpu else time.perf_counter
    with tempfile.TemporaryDirectory() as folder:
        if not Path(path := args.db or f"{folder}/page.db").exists():
            build(path, args.memories)
        print(f"{sum(counts(path).values()):,} memories")
        with quoth.open(path) as store, signed_in(store) as client:
            listing, others = requests(client, store.space())
            slowest = max(median_ms(name, fetch, clock, args.rounds) for name, fetch in listing.items())
            print(f"The slowest listing or search: {slowest:.0f} ms, against {TARGET_MS} ms. The rest:")
            for name, fetch in others.items():
                median_ms(name, fetch, clock, min(args.rounds, 2))
    sys.exit(slowest > TARGET_MS)


if __name__ == "__main__":
    main()
