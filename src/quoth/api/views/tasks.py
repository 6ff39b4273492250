"""The list of tasks."""

from datetime import date, datetime

from quoth.api.views.memories import subjects_called
from quoth.api.views.reader import Reader
from quoth.records import Status, Task
from quoth.records.times import micros


def listed(
    reader: Reader, owner: str | None, status: Status | None, due_by: date | None, as_of: datetime | None
) -> list[Task]:
    from quoth.recall import Scope, tasks

    found = tasks.listed(reader.conn, Scope(reader.space, reader.gate), micros(as_of) if as_of else None, status)
    owners = None if owner is None else subjects_called(reader, owner)
    return [
        task
        for owner_no, task in found
        if owners is None or owner_no in owners
        if due_by is None or (task.deadline is not None and task.deadline <= due_by)
    ]
