"""Labels for public text. The text stays with its publishers: `text/public/` holds only places and labels.

`=== NAME` opens a session of LongMemEval-S (Wu et al., MIT) or a meeting of the AMI corpus (CC BY 4.0). `TURN > first
words ... last words` marks a statement, and a label line follows it as in `notes_guide.md`. `read TURN:OFFSET ...`
lists the places that were labelled because the model found something there, rightly or not.
"""

import gzip
import json
import random
import re
from functools import cache
from pathlib import Path

from conversations import Conversation, Said, annotate

# The labeller saw the user's part of a session's first turns, each cut to this length.
TURNS_SEEN, CHARACTERS_SEEN = 5, 700
ASSISTANT_SHARE = 0.15  # these assistants only advise, so a share of their turns serves as rows that give nothing
UNMINUTED_SHARE = 0.03  # of the lines that AMI's annotators linked to no decision or action

_PLACE = re.compile(r"(\w+) ?> ?(.+?)(?: \.\.\. (.+))?")


def read(path: Path, data: Path, faults: list[tuple[int, str]]) -> list[Conversation]:
    found: list[Conversation] = []
    turns: dict[str, Said] = {}
    turn = None
    for number, line in enumerate(path.read_text().splitlines(), 1):
        try:
            if line.startswith("==="):
                source = path.name.partition("_")[0]
                turns = {"ami": _meeting, "flagged": _whole_session}.get(source, _session)(data, line[3:].strip())
                found.append(Conversation(source == "ami", list(turns.values())))
            elif line.startswith("read "):
                for name, offset in re.findall(r"(\w+):(\d+)", line):
                    turns[name].labelled = True
                    turns[name].flagged.append(int(offset))
            elif place := _PLACE.fullmatch(line.strip()):
                turn = turns[place[1]]
                turn.labelled = True
                turn.spans.append(_span(turn.content, place[2], place[3]))
            elif line.strip() and turn and not turn.faulty:
                annotate(turn, line, number)
        except (ValueError, KeyError) as error:
            faults.append((number, str(error)))
            if turn:
                turn.faulty = True
    return found


def words_of_turn(data: Path, name: str, turn: str) -> str:
    if name in meetings(data):
        return next(line["text"] for line in meetings(data)[name]["utterances"] if line["id"] == turn)
    return _sessions(data)[name][int(turn)]["content"]


def _span(text: str, opening: str, closing: str | None) -> tuple[int, int]:
    pattern = re.escape(opening) + (f".*?{re.escape(closing)}" if closing else "")
    if found := re.search(pattern, text, re.S):
        return found.span()
    raise ValueError("these words are not in the turn")


def _session(data: Path, name: str) -> dict[str, Said]:
    chance = random.Random(name)
    turns = {}
    for index, turn in enumerate(_sessions(data)[name][:TURNS_SEEN]):
        is_user = turn["role"] == "user"
        text = turn["content"][:CHARACTERS_SEEN] if is_user else turn["content"]
        labelled = is_user or chance.random() < ASSISTANT_SHARE
        turns[str(index)] = Said(turn["role"].title(), turn["role"], text, labelled=labelled, names_labelled=False)
    return turns


def _whole_session(data: Path, name: str) -> dict[str, Said]:
    return {
        str(index): Said(turn["role"].title(), turn["role"], turn["content"], labelled=False, names_labelled=False)
        for index, turn in enumerate(_sessions(data)[name])
    }


def _meeting(data: Path, name: str) -> dict[str, Said]:
    meeting, chance = meetings(data)[name], random.Random(name)
    minuted = {line for part in ("actions", "decisions") for item in meeting.get(part, []) for line in item["evidence"]}
    return {
        line["id"]: Said(
            line["speaker"],
            "user",
            line["text"],
            labelled=line["id"] not in minuted and chance.random() < UNMINUTED_SHARE * min(len(line["text"]) / 50, 2),
            names_labelled=False,
        )
        for line in meeting["utterances"]
    }


@cache
def _sessions(data: Path) -> dict[str, list[dict]]:
    return {
        name: turns
        for question in _load(data, "longmemeval_s")
        for name, turns in zip(question["haystack_session_ids"], question["haystack_sessions"], strict=True)
    }


@cache
def meetings(data: Path) -> dict[str, dict]:
    return {meeting["meeting"]: meeting for meeting in _load(data, "ami_train")}


def _load(data: Path, name: str) -> list[dict]:
    return json.loads(gzip.decompress((data / f"{name}.json.gz").read_bytes()))
