"""What a model is sent: a fixed prompt from a file, and the conversation as JSON, which no turn can break out of."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Literal

from quoth.extract.llm.parts import Part, Piece, estimate_tokens
from quoth.privacy.credentials import redact_secrets
from quoth.records.extraction import KnownMemory, Window

PromptName = Literal["extract", "minutes", "summary"]

MAX_KNOWN_CHARACTERS = 300
ASK_AGAIN = "Your last reply was not valid. Reply with one JSON object in exactly the form above, and nothing else."
_IN_MEETINGS = "Minutes are taken separately: leave out decisions, positions, tasks and open questions."
_EXAMPLE_WORDS = re.compile(r"\b(?:ottoline|bees|zennor)\b")


@cache
def fixed_prompt(name: PromptName) -> str:
    return (files(__package__) / "prompts" / f"{name}.txt").read_text(encoding="utf-8").strip()


def system_prompt(name: PromptName, window: Window) -> str:
    """The fixed prompt comes first, so that servers can cache it."""
    sections = [fixed_prompt(name)]
    if name == "extract" and window.surface != "chat":
        sections.append(_IN_MEETINGS)
    if name == "extract" and window.categories:
        sections.append(f"Further categories, to be preferred where they fit: {', '.join(window.categories)}.")
    if window.instructions:
        sections.append(f"The owner of this memory adds:\n{redact_secrets(window.instructions)}")
    return "\n\n".join(sections)


def label_known(memories: Sequence[KnownMemory], tokens: int) -> dict[str, KnownMemory]:
    """As many as fit, under short ids that a model can copy."""
    labelled: dict[str, KnownMemory] = {}
    for memory in memories:
        label = f"m{len(labelled) + 1}"
        tokens -= estimate_tokens(as_data(_known(label, memory)))
        if tokens < 0:
            break
        labelled[label] = memory
    return labelled


def transcript(part: Part, known: Mapping[str, KnownMemory]) -> str:
    sections = {
        "known_memories": [_known(label, memory) for label, memory in known.items()],
        "earlier_turns": [_turn(number, piece) for number, piece in enumerate(part.earlier, -len(part.earlier))],
        "turns": [_turn(number, piece) for number, piece in enumerate(part.pieces)],
    }
    return as_data({name: rows for name, rows in sections.items() if rows})


def as_data(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def copies_example(content: str, part: Part) -> bool:
    """Whether a statement has a word of the prompts' examples that nobody said."""
    borrowed = _EXAMPLE_WORDS.findall(content.lower())
    said = " ".join(f"{piece.speaker} {piece.text}" for piece in (*part.earlier, *part.pieces)) if borrowed else ""
    return any(word.removesuffix("s") not in said.lower() for word in borrowed)


def _known(label: str, memory: KnownMemory) -> dict[str, str]:
    return {"id": label, "subject": memory.subject, "key": memory.key, "content": memory.content[:MAX_KNOWN_CHARACTERS]}


def _turn(number: int, piece: Piece) -> dict[str, object]:
    return {"turn_index": number, "speaker": piece.speaker, "role": piece.turn.role, "text": piece.text}
