"""Telling what a correction put right from what a later change merely replaced."""

import secrets

from quoth.reconcile.changes import MemoryChanges
from quoth.records.stored import Statement, StoredMemory
from quoth.storage import stored_memories

_OPENING = "quoth-corrects-"  # opens the id of a correction's message


def message_id_for(memory_id: str) -> str:
    return f"{_OPENING}{memory_id}-{secrets.token_hex(4)}"


def corrected_by(changes: MemoryChanges, said: Statement) -> list[Statement]:
    """The statements whose wording this one put right, if it is a correction."""
    target = _target(said)
    if target is None:
        return []
    retired = changes.load(stored_memories.ids_retired_by(changes.tx.conn, changes.tx.space.id, [said.id]))
    return [
        earlier
        for memory in retired
        if _is_meant(memory, target)
        for earlier in memory.statements
        if earlier.passage.message.no < said.passage.message.no
    ]


def may_have_corrected(note: Statement, retired: StoredMemory) -> bool:
    """The first release did not record what a correction was for. It only locked the statements that it replaced."""
    target = _target(note)
    return _is_meant(retired, target) if target else any(said.locked for said in retired.statements)


def _is_meant(memory: StoredMemory, target: str) -> bool:
    """A memory that has since been merged is still known by its first statement."""
    return target == memory.id or any(target == old.id for old in memory.statements)


def _target(said: Statement) -> str | None:
    return corrected_id(said.passage.message.id)


def corrected_id(message_id: str) -> str | None:
    """The id of the memory that this message corrects, if it is a correction."""
    return message_id.removeprefix(_OPENING).partition("-")[0] if message_id.startswith(_OPENING) else None
