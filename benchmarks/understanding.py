"""The measures of what is kept, what changes and what is forgotten. `quality.py` runs them."""

import re
from collections import Counter
from collections.abc import Iterable
from statistics import mean
from typing import Any

import corpora
from scoring import Figures, cited, f1, fill, says, stems, words

RETIRED = ("superseded", "completed")


def facts(store: Any, data: corpora.Data) -> Figures:
    """LongMemEval: where the user spoke the answer, does a memory keep it, and at what size?"""
    kept, contents, spoken = [], [], 0
    for sessions, q, _ in corpora.longmemeval(data, "longmemeval_oracle"):
        said = [m for turns in sessions.values() for m in turns if m["role"] == "user"]
        sources = {m["id"] for m in said if m["id"] in q.evidence and says(m["content"], q.answer)}
        if not sources:
            continue
        users = {m["id"] for m in said}
        memories = [m for m in fill(store, sessions).memories(status=None) if users & set(cited(m))]
        kept.append(any(sources & set(cited(m)) and says(m.content, q.answer) for m in memories))
        contents += [m.content for m in memories]
        spoken += sum(len(words(m["content"])) for m in said)
    first_person = [bool(re.search(r"\b(I|[Mm]y|me)\b", c)) for c in contents] or [True]
    return {
        "n": len(kept),
        "answer_kept": mean(kept),
        "size": sum(len(words(c)) for c in contents) / spoken,
        "standalone": 1 - mean(first_person),
    }


def junk(store: Any, data: corpora.Data) -> Figures:
    """General question-and-answer sessions, which say next to nothing lasting about anyone."""
    filler = {
        origin[key]: turns
        for sessions, _, origin in corpora.longmemeval(data, "longmemeval_s")
        for key, turns in sessions.items()
        if origin[key].startswith(("sharegpt", "ultrachat"))
    }
    counts = [len(fill(store, {"s": turns}).memories(status=None)) for turns in list(filler.values())[:150]]
    return {"n": len(counts), "memories_per_session": mean(counts)}


def persona(store: Any, data: corpora.Data) -> Figures:
    """MSC: agreement, turn by turn, with what people chose to write down."""
    shared = ours = theirs = 0
    agreed: dict[bool, list[bool]] = {True: [], False: []}
    for messages, notes in corpora.msc(data):
        memories = fill(store, {"s": messages}).memories(status=None)
        for turn, note in notes.items():
            found = stems(" ".join(m.content for m in memories if cited(m)[0] == turn))
            wanted = stems(note)
            shared, ours, theirs = shared + len(found & wanted), ours + len(found), theirs + len(wanted)
            agreed[bool(note)].append(bool(found) == bool(note))
    return {
        "n": sum(map(len, agreed.values())),
        "word_f1": f1(shared / max(ours, 1), shared / theirs),
        "balanced_accuracy": mean(map(mean, agreed.values())),
    }


def meetings(store: Any, data: corpora.Data) -> Figures:
    """AMI: the brief against people's minutes, matched one to one by an item's first three citations."""
    matched: Counter[str] = Counter()
    listed: Counter[str] = Counter()
    for messages, minutes in corpora.ami(data):
        brief = fill(store, {"s": messages}, "meeting").brief("s")
        for part, items in (("actions", brief.action_items), ("decisions", brief.decisions)):
            unmatched = [set(item["evidence"]) for item in minutes.get(part, []) if item["evidence"]]
            listed[part] += len(items) + len(unmatched)
            for item in items:
                if match := next((turns for turns in unmatched if turns & set(cited(item)[:3])), None):
                    unmatched.remove(match)
                    matched[part] += 1
    return {f"{part}_f1": 2 * matched[part] / listed[part] for part in listed}


def carries(content: str, note: corpora.Note) -> bool:
    text = " " + " ".join(words(re.sub(r"n['’]t\b|(?<=can)not\b", " not", content)))
    return all(any(" " + " ".join(words(stem)) in text for stem in group) for group in note["needs"])


def against_notes(store: Any, chats: Iterable[tuple[corpora.Sessions, list[corpora.Note]]]) -> Figures:
    """A memory is right if it cites a note's turn and has its key words. Grammar is not seen: read them too."""
    right, found, lost, sizes = [], [], [], []
    for sessions, listed in chats:
        memories = fill(store, sessions).memories(status=None)
        fits = [[n for n in listed if set(n["turns"]) & set(cited(m)) and carries(m.content, n)] for m in memories]
        right += map(bool, fits)
        found += [any(note in fit for fit in fits) for note in listed if note["must"]]
        lasting = [m for m, fit in zip(memories, fits, strict=True) if fit and not any(n["ends"] for n in fit)]
        lost += [m.status in RETIRED for m in lasting]
        sizes += [len(words(m.content)) for m in memories]
    precision, recall = mean(right or [0]), mean(found)
    figures = {"precision": precision, "recall": recall, "f1": f1(precision, recall)}
    return {"n": len(found), **figures, "wrongly_retired": mean(lost or [0]), "words": mean(sizes or [0])}


def notes(store: Any, data: corpora.Data) -> Figures:
    """REALTALK: memories from real people's chats, against model-written notes."""
    return against_notes(store, corpora.noted(data))


def coding(store: Any, data: corpora.Data) -> Figures:
    """The same on real prompts to a coding agent."""
    return against_notes(store, [corpora.coding(data)])


def changes(store: Any, data: corpora.Data) -> Figures:
    """Memora: likes and tasks are learned, end when they are taken back or done, and otherwise stay."""
    learned, ended, lost, chatter, tasks = [], [], [], [], Counter[str]()
    for sessions, script in corpora.memora(data):
        memories = fill(store, sessions).memories(status=None)
        standing: dict[str, tuple[str, list[Any]]] = {}
        for name, step in script.items():
            here = [m for m in memories if any(e.session == name and e.speaker == "User" for e in m.evidence)]
            if earlier := standing.pop(step["ends"], ("", []))[1]:
                ended.append(any(m.status in RETIRED for m in earlier))
            if item := step["starts"]:
                standing[item] = (
                    step["kind"],
                    [m for m in here if 2 * len(stems(item) & stems(m.content)) > len(stems(item))],
                )
                learned.append(bool(standing[item][1]))
            if step["kind"] == "no_memory":
                chatter.append(len(here))
        lost += [all(m.status in RETIRED for m in kept) for _, kept in standing.values() if kept]
        judged = {name for name, step in script.items() if step["kind"] in ("task", "no_memory")}
        listed = [
            m for m in memories if (m.category, m.status) == ("task", "active") and m.evidence[0].session in judged
        ]
        to_do = [kept for kind, kept in standing.values() if kind == "task"]
        tasks.update(both=sum(any(m in listed for m in kept) for kept in to_do), listed=len(listed) + len(to_do))
    return {
        "n": len(ended),
        "learned": mean(learned),
        "ended": mean(ended or [0]),
        "wrongly_retired": mean(lost or [0]),
        "open_tasks_f1": 2 * tasks["both"] / tasks["listed"],
        "memories_per_idle_chat": mean(chatter),
    }


def updates(store: Any, data: corpora.Data) -> Figures:
    """LongMemEval's knowledge updates: does the later answer retire a memory from the turn with the earlier one?"""
    kinds = [q["question_type"] for q in data.records("longmemeval_oracle.json", "longmemeval_oracle.json.gz")]
    retired = []
    for kind, (sessions, q, _) in zip(kinds, corpora.longmemeval(data, "longmemeval_oracle"), strict=True):
        turns = [m["id"] for said in sessions.values() for m in said if m["id"] in q.evidence]
        if kind == "knowledge-update" and len(turns) > 1:
            memories = fill(store, sessions).memories(status=None)
            later = {m.id for m in memories if turns[-1] in cited(m)}
            retired.append(any(turns[0] in cited(m) and m.superseded_by in later for m in memories))
    return {"n": len(retired), "superseded": mean(retired)}


def forgetting(store: Any, data: corpora.Data) -> Figures:
    """REALTALK, each chat as one session: what else goes when every tenth memory is forgotten, up to 25."""
    blanked, gone = [], []
    for sessions, _ in list(corpora.realtalk(data))[:2]:
        space = fill(store, {"s": [m for turns in sessions.values() for m in turns]})
        texts, memories = {m.id: m.content for m in space.messages()}, space.memories(status=None)
        for memory in memories[::10][:25]:
            if memory.id not in {m.id for m in memories}:
                continue
            space.forget(memory.id)
            before, texts = texts, {m.id: m.content for m in space.messages()}
            apart = {m.id for m in memories if not set(cited(m)) & set(cited(memory))}
            memories = space.memories(status=None)
            blanked.append(sum(texts.get(id) != text for id, text in before.items() if id not in cited(memory)))
            gone.append(len(apart - {m.id for m in memories}))
    return {"n": len(gone), "other_messages_blanked": mean(blanked), "other_memories_lost": mean(gone)}


MEASURES = (notes, coding, facts, junk, persona, meetings, changes, updates, forgetting)
