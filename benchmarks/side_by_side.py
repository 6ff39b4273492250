"""Quoth beside mem0 and MemPalace on LoCoMo, in one run, with no LLM and the same MiniLM encoder.

    python benchmarks/side_by_side.py --data FOLDER --output benchmarks/data/peers.json
    python benchmarks/chart.py benchmarks/data/peers.json docs/images/peers.svg

Each system is installed in an environment of its own (this needs uv, and Linux or macOS), and then runs offline with
telemetry off. peers/with_*.py show how each is set up. The figures:

    evidence_at_10   the share of a question's evidence turns among ten hits; retrieval, not the accuracy of answers
    recall_ms        the median time of a search
    messages_per_s   ingest, with the models loaded, until the first search has answered
    cold_start_s     a new process until its first answer, on the first conversation's store; the median of three
    environment_mb   the installed packages
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean, median

import corpora
from peers.environments import SYSTEMS, Environment, offline_variables

WORKER = Path(__file__).parent / "peers" / "worker.py"
COLD_STARTS = 3

Chats = list[tuple[corpora.Sessions, list[corpora.Question]]]


def measure(environment: Environment, chats: Chats) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        variables = offline_variables(Path(folder))
        command = [environment.python, WORKER, environment.system, f"{folder}/stores"]
        given = [{"sessions": sessions, "questions": [q.text for q in questions]} for sessions, questions in chats]
        done = subprocess.run(
            [*command, "run"], input=json.dumps(given).encode(), stdout=subprocess.PIPE, env=variables, check=True
        )
        starts = [cold_start([*command, "ask", given[0]["questions"][0]], variables) for _ in range(COLD_STARTS)]
    result = json.loads(done.stdout)
    runs = result["runs"]
    shares = [
        [len(q.evidence & set(found[:10])) / len(q.evidence) for q, found in zip(questions, run["found"], strict=True)]
        for (_, questions), run in zip(chats, runs, strict=True)
    ]
    return {
        "version": result["version"],
        "evidence_at_10": round(mean(share for row in shares for share in row), 3),
        "evidence_by_conversation": [round(mean(row), 3) for row in shares],
        "recall_ms": round(1000 * median(latency for run in runs for latency in run["latencies"]), 1),
        "messages_per_s": round(count_messages(chats) / sum(run["ingest"] for run in runs), 1),
        "cold_start_s": round(median(starts), 2),
        "environment_mb": round(environment.megabytes()),
    }


def cold_start(command: list, variables: dict[str, str]) -> float:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=variables) as process:
        answer = process.stdout.readline()
        took = time.perf_counter() - start
    if process.returncode or not json.loads(answer):
        raise SystemExit("a new process found nothing in the store")
    return took


def count_messages(chats: Chats) -> int:
    return sum(len(messages) for sessions, _ in chats for messages in sessions.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds LoCoMo")
    parser.add_argument("--output", type=Path, required=True, help="the JSON file to write")
    parser.add_argument("--conversations", type=int, metavar="N", help="only the first N")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    parser.add_argument("--environments", type=Path, default=Path.home() / ".cache" / "quoth-peers", metavar="FOLDER")
    args = parser.parse_args()
    data = corpora.Data(args.data, args.conversations)
    names, chats = [sample["sample_id"] for sample in data.records(*corpora.LOCOMO_FILES)], list(corpora.locomo(data))
    if not chats:
        parser.error("no conversations to run")
    environments = [Environment(system, args.environments.resolve()) for system in args.systems]
    for environment in environments:
        environment.prepare()
    results = {
        "conversations": names,
        "quoth_tuned_on": [name for name in names if name in corpora.LOCOMO_TUNED_ON],
        "messages": count_messages(chats),
        "questions": sum(len(questions) for _, questions in chats),
        "cores": os.cpu_count(),
        "load_at_start": round(os.getloadavg()[0], 1),
        "systems": {},
    }
    for environment in environments:
        results["systems"][environment.system] = figures = measure(environment, chats)
        print(environment.system, json.dumps(figures), file=sys.stderr)
    args.output.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()
