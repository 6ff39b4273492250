"""What an import read and what it left out. It holds counts and places, and never anyone's words."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

MAX_PROBLEMS = 20

Reason = Literal[
    "notice", "tool", "system", "hidden", "injected", "forwarded", "media", "empty", "duplicate", "opted_out", "broken"
]


@dataclass
class FileReport:
    """One file. `error` fails the import; `passed_over` says why a file in a folder or a zip was not read."""

    file: str
    format: str | None = None
    conversations: int = 0
    messages: int = 0
    skipped: Counter[Reason] = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    passed_over: str | None = None
    error: str | None = None

    def skip(self, reason: Reason, count: int = 1) -> None:
        if count:
            self.skipped[reason] += count

    def broken(self, place: str, cause: str) -> None:
        """Count a record that could not be taken. Only the first few are listed."""
        self.skip("broken")
        if len(self.problems) < MAX_PROBLEMS:
            self.problems.append(f"{place}: {cause}")

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


@dataclass
class Report:
    """A whole import. `stored` and `known` count messages; `added`, `reinforced` and `superseded` count memories."""

    files: list[FileReport] = field(default_factory=list)
    stored: int = 0
    known: int = 0
    added: int = 0
    reinforced: int = 0
    superseded: int = 0
    queued: bool = False
    waiting_for: str | None = None
    briefs: list[str] = field(default_factory=list)
    spaces: list[str] = field(default_factory=list)  # those that an export's users were given

    def open(self, name: str) -> FileReport:
        self.files.append(FileReport(name))
        return self.files[-1]

    @property
    def errors(self) -> list[str]:
        return [f"{file.file}: {file.error}" for file in self.files if file.error]

    @property
    def skipped(self) -> Counter[Reason]:
        return sum((file.skipped for file in self.files), Counter())

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"files": [vars(file) for file in self.files], "skipped": self.skipped}
