"""What the installers share: the command that a host is to run, and careful changes to the host's files."""

import difflib
import json
import os
import stat
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from quoth.client.spool.folder import Spool, write_durably
from quoth.errors import InputError
from quoth.intake.limits import checked_name
from quoth.storage.location import store_location

Json = dict[str, Any]


def program() -> list[str]:
    """This installation, whatever the host's PATH holds."""
    script = Path(sysconfig.get_path("scripts")) / ("quoth.exe" if os.name == "nt" else "quoth")
    return [script.as_posix()] if script.is_file() else [sys.executable, "-P", "-m", "quoth"]


def hook_options(db: str | None, **names: str | None) -> list[str]:
    """The store is named in full, since a host need not share this shell's environment."""
    location = Spool(store_location(db)).location
    options = [word for flag, name in names.items() if name for word in (f"--{flag}", checked_name(name, f"--{flag}"))]
    if not has_password(location):
        return ["--db", location, *options]
    if db:
        raise InputError("--db holds a password, which would show in the list of processes; set QUOTH_DB instead")
    return options


def has_password(location: str) -> bool:
    try:
        address = urlsplit(location if "://" in location else "")
    except ValueError:
        raise InputError("the store's URL is not valid") from None
    return bool(address.password) or "password=" in address.query


@dataclass(frozen=True)
class Change:
    """A file and what it is to hold. None removes it. `shown` is the preview of a file that is not JSON."""

    path: Path
    text: str | None
    is_ours: bool = False
    shown: Sequence[str] = ()

    @property
    def before(self) -> str | None:
        return self.path.read_text("utf-8-sig", errors="replace") if self.path.exists() else None

    def preview(self) -> Iterator[str]:
        yield f"{'remove' if self.text is None else 'write'} {self.path}"
        yield from self.shown
        if not self.is_ours and not self.shown:
            # Both sides are laid out alike and no context is shown, because settings files hold keys.
            old, new = (
                _laid_out(json.loads(text)).splitlines() if text and text.strip() else []
                for text in (self.before, self.text)
            )
            changed = list(difflib.unified_diff(old, new, n=0, lineterm=""))[2:]
            gone, come = ({line[1:].rstrip(",") for line in changed if line[0] == sign} for sign in "-+")
            only_commas = {line for line in gone & come if ":" in line}
            yield from (line for line in changed if line[0] != "@" and line[1:].rstrip(",") not in only_commas)

    def apply(self) -> None:
        if self.text is None:
            self.path.unlink(missing_ok=True)
            return
        path = self.path.resolve()  # a link into someone's dotfiles stays a link
        path.parent.mkdir(parents=True, exist_ok=True)
        write_durably(path, self.text.encode(), stat.S_IMODE(path.stat().st_mode) if path.exists() else 0o600)


def read_settings(path: Path, advice: str = "") -> Json:
    try:
        text = path.read_text("utf-8-sig")
        settings = json.loads(text) if text.strip() else {}
    except FileNotFoundError:
        return {}
    except json.JSONDecodeError as error:
        raise untouched(path, f"line {error.lineno} is not valid JSON", advice) from None
    except (ValueError, RecursionError):
        raise untouched(path, "it is not JSON in UTF-8") from None
    except OSError as error:
        raise untouched(path, f"it cannot be read ({error.strerror})") from None
    if not isinstance(settings, dict):
        raise untouched(path, "it is not a JSON object")
    return settings


def member(path: Path, parent: Json, key: str, empty: Any) -> Any:
    """`parent[key]`, made if it is missing. It must be of the same type as `empty`."""
    if not isinstance(value := parent.setdefault(key, empty), type(empty)):
        raise untouched(path, f"its `{key}` is not {'an object' if isinstance(empty, dict) else 'a list'}")
    return value


def drop_empty(parent: Json, *keys: str) -> None:
    for key in keys:
        if key in parent and not parent[key]:
            del parent[key]


def settings_change(path: Path, settings: Json) -> list[Change]:
    return [] if settings == read_settings(path) else [Change(path, _laid_out(settings))]


def _laid_out(settings: Json) -> str:
    return json.dumps(settings, indent=2, ensure_ascii=False).encode(errors="backslashreplace").decode() + "\n"


def untouched(path: Path, cause: str, advice: str = "") -> InputError:
    return InputError(f"{path} was left untouched: {cause}{advice}")
