"""What it takes to undo an action. It travels in the address of the page that follows, and holds no stored text.

It is signed, so that a link from elsewhere cannot offer an "Undo" that would make a secret public.
"""

import hmac
from collections.abc import Sequence
from typing import NamedTuple

from quoth.server.ui import guards

WORDING = "wording"  # its values are the ids of the memories that are so worded


class Step(NamedTuple):
    memory_id: str
    field: str
    before: str
    after: str


def ticket(key: str, steps: Sequence[Step]) -> str | None:
    written = "~".join(".".join(step) for step in steps)
    return f"{_signature(key, written)}~{written}" if steps else None


def steps_of(key: str, given: str) -> list[Step]:
    """No steps, if the ticket is not from this sign-in."""
    signature, _, written = given.partition("~")
    if not guards.is_same(signature, _signature(key, written)):
        return []
    return [Step(*step.split(".")) for step in written.split("~")]


def _signature(key: str, written: str) -> str:
    return hmac.new(key.encode(), written.encode(errors="replace"), "sha256").hexdigest()[:32]
