"""mem0's `Memory`, on a Quoth store: `from quoth.mem0 import Memory`."""

from typing import NoReturn

from quoth.mem0.memory import Memory

__all__ = ["Memory"]

_INSTEAD = {
    "AsyncMemory": "call Memory through asyncio.to_thread, or use quoth.aio",
    "MemoryClient": "for a service, use Memory(store=quoth.open(url, token=...))",
    "AsyncMemoryClient": "for a service, use quoth.aio.open(url, token=...)",
}


def __getattr__(name: str) -> NoReturn:
    if name in _INSTEAD:
        raise ImportError(f"Quoth does not support mem0's `{name}`: {_INSTEAD[name]}")
    raise AttributeError(f"module 'quoth.mem0' has no attribute {name!r}")
