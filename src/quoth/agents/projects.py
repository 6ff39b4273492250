"""A space for each project.

It is named by the path at which the project was first seen. A note in the spool lists the checkouts of each space,
so that one that was moved or cloned again finds it.
"""

from collections.abc import Callable, Collection
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from quoth.agents.checkouts import Checkout, checkout_of, root_of
from quoth.client.spool.folder import Spool, fingerprint
from quoth.intake.limits import MAX_NAME
from quoth.records.stored import PROJECT

if TYPE_CHECKING:
    from quoth import Store

OPT_OUT = ".noquoth"
_NOTE = "checkouts"

Seen = dict[Checkout, str]  # the space of each


def has_opted_out(folder: Path) -> bool:
    """The file counts for everything beneath it, and for the worktrees of a checkout."""
    starts = (folder.resolve(), root_of(folder))
    return any((place / OPT_OUT).exists() for start in starts for place in (start, *start.parents))


def is_in(store: "Store", org: str, name: str) -> bool:
    return any(space.name == name for space in store.spaces(org=org))


def space_of(folder: Path, spool: Spool, org: str, exists: Callable[[str], bool | None]) -> str:
    """`exists` says whether the store has a space, or None if it cannot tell. It is asked only for a new checkout."""
    here = checkout_of(folder)
    seen: Seen = {Checkout(*checkout): space for *checkout, space in spool.note(_NOTE, org) or ()}
    if here in seen:
        return seen[here]
    if before := _in_this_place(here, seen):
        space = seen.pop(before)
    else:
        space = _unused_name(here.root, set(seen.values()))
        if relative := _elsewhere(here, seen):
            # A clone that already has memories under its own path keeps them.
            if (has_own := exists(space)) is None:
                return seen[relative]
            space = space if has_own else seen[relative]
            if relative.birth == here.birth and checkout_of(Path(relative.root)) != relative:
                del seen[relative]  # it has moved, and another project may take its place
    spool.keep_note([[*checkout, name] for checkout, name in {**seen, here: space}.items()], _NOTE, org)
    return space


def _in_this_place(here: Checkout, seen: Seen) -> Checkout | None:
    """This folder as it was, before it got an origin or a first commit, or its reflog was pruned."""
    earlier = [each for each in seen if each.root == here.root]
    if same := next(filter(here.is_same_as, earlier), None):
        return same
    if _elsewhere(here, seen):
        return None
    return next((each for each in earlier if not (each.origin and here.origin)), None)


def _elsewhere(here: Checkout, seen: Seen) -> Checkout | None:
    """This checkout before it was moved, or else another clone."""
    return min(filter(here.is_same_as, seen), key=lambda each: each.birth != here.birth, default=None)


def _unused_name(root: str, used: Collection[str]) -> str:
    """The path's own name may have gone with a project that moved away."""
    names = (_shortened(f"{PROJECT}{root}" if n == 1 else f"{PROJECT}{n}:{root}") for n in count(1))
    return next(name for name in names if name not in used)


def _shortened(name: str) -> str:
    return name if len(name) <= MAX_NAME else f"{PROJECT}{fingerprint(name)}/{name[-100:]}"
