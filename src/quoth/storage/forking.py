"""Making an open store safe to inherit across `fork`, which Gunicorn and Celery do by default.

A child gets its parent's connections and locks, but none of the threads that were using them, and none of its locks on
files. So a fork waits until other threads are out of their short critical work, and the child replaces the rest.
"""

import os
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakSet

PATIENCE_SECONDS = 10


class Inheritable:
    """Something that a child process cannot use as it is. It takes part once it is given to `watch`."""

    def before_fork(self) -> None:
        """Runs in the parent, while other threads are kept out of `postponed` blocks."""

    def after_fork(self) -> None:
        """Runs in the child, while it has one thread."""


class _Process:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.open_blocks: Counter[int] = Counter()  # by thread
        self.waiting_forks = 0


_process = _Process()
_watched: WeakSet[Inheritable] = WeakSet()


def watch(part: Inheritable) -> None:
    with _process.changed:
        _watched.add(part)


@contextmanager
def postponed() -> Iterator[None]:
    """Another thread's fork waits for the end of this block. Blocks may nest."""
    process, thread = _process, threading.get_ident()
    with process.changed:
        while process.waiting_forks and thread not in process.open_blocks:
            process.changed.wait()
        process.open_blocks[thread] += 1
    try:
        yield
    finally:
        with process.changed:
            process.open_blocks[thread] -= 1
            if not process.open_blocks[thread]:
                del process.open_blocks[thread]
            if process.waiting_forks:
                process.changed.notify_all()


def _before() -> None:
    _process.changed.acquire()
    _process.waiting_forks += 1
    _process.changed.wait_for(lambda: _process.open_blocks.keys() <= {threading.get_ident()}, PATIENCE_SECONDS)
    for part in list(_watched):
        part.before_fork()


def _in_parent() -> None:
    _process.waiting_forks -= 1
    _process.changed.notify_all()
    _process.changed.release()


def _in_child() -> None:
    global _process
    _process = _Process()
    for part in list(_watched):
        part.after_fork()


if hasattr(os, "register_at_fork"):  # Windows has no fork
    os.register_at_fork(before=_before, after_in_parent=_in_parent, after_in_child=_in_child)
