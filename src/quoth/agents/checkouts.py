"""The Git checkout around a folder, and what it is known by wherever it lies. Git itself is never run."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from quoth.client.spool.folder import fingerprint

_ORIGIN = re.compile(r'^[ \t]*\[remote "origin"\][^\[]*?^[ \t]*url[ \t]*=[ \t]*"?([^"\r\n]+)', re.MULTILINE)
_SCHEME_USER_PORT = re.compile(r"^[a-z+]+://(?:[^/]*@)?([^/:]*)(?::\d+)?|^(?:[^/]*@)?([^/:]{2,}):/?")
_MOST_READ = 2**16


class Checkout(NamedTuple):
    """`origin` and `birth` are digests, since a URL can hold a password. Either is "" where there is none."""

    root: str
    origin: str  # the same in every clone of a repository
    birth: str  # the first line of its reflog, which moves with the folder

    def is_same_as(self, other: "Checkout") -> bool:
        """Whether they are one repository, by more than their place."""
        return bool((self.birth and self.birth == other.birth) or (self.origin and self.origin == other.origin))


def checkout_of(folder: Path) -> Checkout:
    root = root_of(folder)
    if root == Path.home().resolve():
        return Checkout(root.as_posix(), "", "")
    origin = _ORIGIN.search(_opening(root / ".git" / "config"))
    birth = _opening(root / ".git" / "logs" / "HEAD").partition("\n")[0]
    return Checkout(root.as_posix(), fingerprint(_address(origin[1])) if origin else "", birth and fingerprint(birth))


def root_of(folder: Path) -> Path:
    """The repository around a folder, or else the folder. A repository of dotfiles at home is no project."""
    folder = folder.resolve()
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


def _address(url: str) -> str:
    """The same for a repository's SSH and HTTPS addresses."""
    bare = _SCHEME_USER_PORT.sub(lambda found: found[1] if found[2] is None else f"{found[2]}/", url.strip().lower())
    return bare.rstrip("/").removesuffix(".git")


def _opening(path: Path) -> str:
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.read(_MOST_READ)
    except OSError:
        return ""
