"""A space for each project."""

from contextlib import suppress
from pathlib import Path

from quoth.client.spool.folder import fingerprint
from quoth.intake.limits import MAX_NAME
from quoth.records.stored import PROJECT


def space_of(folder: Path) -> str:
    name = f"{PROJECT}{_root(folder.resolve()).as_posix()}"
    return name if len(name) <= MAX_NAME else f"{PROJECT}{fingerprint(name)}/{name[-100:]}"


def _root(folder: Path) -> Path:
    """The repository around a folder, or else the folder. A repository of dotfiles at home is no project."""
    for candidate in (folder, *folder.parents):
        if candidate == Path.home().resolve():
            break
        if (candidate / ".git").exists():
            return _main_checkout(candidate)
    return folder


def _main_checkout(checkout: Path) -> Path:
    """A worktree's `.git` is a file that points into its main checkout."""
    with suppress(OSError, ValueError):
        target = (checkout / (checkout / ".git").read_text("utf-8").removeprefix("gitdir:").strip()).resolve()
        if target.parts[-3:-1] == (".git", "worktrees"):
            return target.parents[2]
    return checkout
