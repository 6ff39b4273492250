"""Reading a model's reply. Whatever cannot be read for certain is refused: it never counts as an empty result."""

import json
import re
from typing import TypeVar

from pydantic import BaseModel, ValidationError

Contract = TypeVar("Contract", bound=BaseModel)

_THOUGHT_OPENS = re.compile(r"\s*<(?:think|thinking|reasoning)>")
_THOUGHT_CLOSES = re.compile(r"</(?:think|thinking|reasoning)>")
_OBJECT_OPENS = re.compile(r'\{\s*+"')


def parse(text: str, contract: type[Contract]) -> Contract | None:
    """The reply, if it is the contract's JSON and nothing else."""
    try:
        return contract.model_validate_json(text)
    except ValidationError:  # its message quotes the reply, so it goes no further
        return None


def unwrap(text: str) -> str:
    """The only JSON object among think blocks, fences and prose; or "", as with two there is no telling which."""
    if closing := _THOUGHT_CLOSES.search(text):  # some chat templates swallow the opening tag
        text = text[closing.end() :]
    elif _THOUGHT_OPENS.match(text):
        return ""
    opening = _OBJECT_OPENS.search(text)
    if opening is None:
        return ""
    try:
        _, end = json.JSONDecoder().raw_decode(text, opening.start())
    except (ValueError, RecursionError):
        return ""
    return "" if _OBJECT_OPENS.search(text, end) else text[opening.start() : end]
