"""An entry is one event, task, issue or e-mail of an app, cut down to what a line of a prompt needs."""

import json
from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime, tzinfo
from typing import Literal

BUCKET = "entries"  # of the items whose text is an entry as JSON
LABELS = ("at", "with", "assigned to", "in", "milestone", "from", "sent to", "a draft to")  # within details
Kind = Literal["event", "task", "issue", "email", "entry"]


@dataclass(frozen=True, kw_only=True)
class Entry:
    """`start` and `end` are ISO dates or times. `start` is also when a task is due, or when an e-mail was sent."""

    kind: Kind
    title: str
    key: str = ""  # such as ENG-12 or #7
    start: str = ""
    end: str = ""
    status: str = ""
    details: str = ""  # its place, people and project
    repeats: str = ""
    has_guests: bool = False
    done: bool = False  # or cancelled, or declined
    theirs: bool = False  # a task that is known not to be the user's

    def packed(self) -> str:
        return json.dumps({name: value for name, value in asdict(self).items() if value}, ensure_ascii=False)

    @classmethod
    def unpacked(cls, text: str) -> "Entry":
        return cls(**json.loads(text))

    @property
    def is_work(self) -> bool:
        return self.kind in ("task", "issue")

    @property
    def gist(self) -> str:
        """What is encoded. Dates are compared as dates."""
        return f"{'Meeting' if self.has_guests else self.kind.capitalize()}: {self.title}"

    def kinds(self, now: datetime) -> str:
        """What its layout shows it to be. An event with guests is a meeting, and an issue is a task too."""
        shown = {
            "calendar event": self.kind == "event",
            "meeting": self.has_guests,
            "task": self.is_work,
            "issue": self.kind == "issue",
            "due": self.is_work and bool(self.start),
            "overdue": self.is_overdue(now),
            "email mail": self.kind == "email",
        }
        return " ".join(name for name, holds in shown.items() if holds)

    def days(self, zone: tzinfo | None) -> tuple[date, date] | None:
        if not self.start:
            return None
        return _local(self.start, zone).date(), _local(self.end or self.start, zone).date()

    def is_overdue(self, now: datetime) -> bool:
        days = self.days(now.tzinfo)
        return bool(self.is_work and not self.done and days and days[1] < now.date())

    def line(self, now: datetime) -> str:
        """The title is quoted, since anyone may have written it."""
        title = self.title.replace('"', "'")
        head = " ".join(filter(None, (self.kind.capitalize(), self.key, f'"{title}"')))
        parts = (head, self._when(now.tzinfo), "overdue" * self.is_overdue(now), self.status, self.details)
        return ", ".join(filter(None, parts))

    def _when(self, zone: tzinfo | None) -> str:
        if not self.start:
            return ""
        start, end = _local(self.start, zone), _local(self.end or self.start, zone)
        words = _spoken(start, not is_day(self.start))
        if end.date() != start.date():
            words += f" to {_spoken(end, not is_day(self.end))}"
        elif self.end and not is_day(self.end) and end != start:
            words += f" to {end:%H:%M}"
        if start.tzinfo:
            words += f" {start.tzname()}"
        if self.repeats:
            return f"first on {words}, repeats {self.repeats}"
        return f"due {words}" if self.is_work else words


def _local(iso: str, zone: tzinfo | None) -> datetime:
    """A time in UTC is the server's way of writing it. Any other offset is the user's own, and stays."""
    moment = datetime.fromisoformat(iso)
    return moment.astimezone(zone or UTC) if moment.tzinfo and not moment.utcoffset() else moment


def _spoken(moment: datetime, with_time: bool) -> str:
    weekday = "Mon Tue Wed Thu Fri Sat Sun".split()[moment.weekday()]  # strftime would follow the locale
    return f"{weekday} {moment.date()}" + (f" {moment:%H:%M}" if with_time else "")


def is_day(iso: str) -> bool:
    return "T" not in iso
