"""The export format: JSON records that rebuild a space in any store, on either engine, with nothing lost."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import date
from typing import Any

from sqlalchemy import Connection, Table
from sqlalchemy.exc import DataError, IntegrityError

from quoth.api.views import memories, sessions
from quoth.api.views.reader import Reader
from quoth.errors import InputError
from quoth.storage import facts, jobs, spaces, whole_spaces
from quoth.storage.database import Database
from quoth.storage.schema.ledger import jobs as job_table
from quoth.storage.schema.log import spaces as space_table
from quoth.storage.spaces import SpaceRow

FORMAT = 1
BATCH = 500
Record = dict[str, Any]


def export(conn: Connection, chosen: Sequence[SpaceRow], *, whole_store: bool = False) -> Iterator[Record]:
    yield {"quoth_export": FORMAT, "encoder": facts.get(conn, facts.ENCODER)}
    sources: list[tuple[Table, int | None]] = [
        (table, space.id) for space in chosen for table in (space_table, *whole_spaces.SPACE_TABLES.values())
    ]
    sources += [(table, None) for table in whole_spaces.STORE_TABLES.values() if whole_store]
    count = 0
    for table, space_id in sources:
        for row in whole_spaces.rows_of(conn, table, space_id):
            count += 1
            yield {"table": table.name, "row": row}
    yield {"rows": count}


def export_view(reader: Reader) -> Iterator[Record]:
    """What a listener may hear, for reading. It leaves out the bookkeeping, so it cannot be imported."""
    yield {"quoth_export": FORMAT, "view": True}
    for message in sessions.listed_messages(reader, None):
        yield {"message": _plain(asdict(message))}
    for memory in memories.listed(reader, memories.Filter(status=None)):
        yield {"memory": _plain(asdict(memory))}


def _plain(record: Record) -> Any:
    return json.loads(json.dumps(record, default=lambda day: day.isoformat() if isinstance(day, date) else None))


def restore(db: Database, records: Iterable[Mapping[str, Any]]) -> int:
    """All or nothing. Returns the number of spaces that were new to the store."""
    numbered = enumerate(records, 1)
    with db.begin() as conn:
        _check_header(conn, next(numbered, (1, None))[1])
        restorer = _Restorer(db, conn)
        for number, record in numbered:
            try:
                if "rows" in record:
                    return restorer.finish(record["rows"])
                restorer.take(record["table"], record["row"])
            except InputError:
                raise
            except (KeyError, TypeError, ValueError, OverflowError, DataError, IntegrityError):
                raise InputError(f"the export is damaged at or before line {number}; nothing was imported") from None
        raise InputError("the export is cut off; nothing was imported")


def _check_header(conn: Connection, header: object) -> None:
    if not isinstance(header, Mapping) or not isinstance(header.get("quoth_export"), int):
        raise InputError("this is not a Quoth export; to read a conversation, use `quoth ingest`")
    if header["quoth_export"] > FORMAT:
        raise InputError("this export was written by a newer release of Quoth; upgrade Quoth to import it")
    if header.get("view"):
        raise InputError("this export is one audience's view; only an export made with no audience can be imported")
    theirs, ours = header.get("encoder"), facts.get(conn, facts.ENCODER)
    if isinstance(theirs, str) and ours is None:
        facts.put(conn, facts.ENCODER, theirs)
    elif isinstance(theirs, str) and ours is not None:
        from quoth.jobs.encoding import same_encoder

        if not same_encoder(theirs, ours):
            raise InputError(
                "the export's vectors come from another encoder than this store's; import it into a new store"
            )


class _Restorer:
    def __init__(self, db: Database, conn: Connection) -> None:
        self.db, self.conn = db, conn
        self.space_id: int | None = None  # None while passing over a space that the store already has
        self.rows = self.spaces = 0
        self.job_ids: dict[int, int] = {}
        self.waiting: dict[Table, list[Record]] = {}

    def take(self, name: str, given: Mapping[str, Any]) -> None:
        self.rows += 1
        if name == space_table.name:
            self._start_space(whole_spaces.parse_row(space_table, given))
        elif (table := whole_spaces.STORE_TABLES.get(name)) is not None:
            if not whole_spaces.has_row(self.conn, table, row := whole_spaces.parse_row(table, given)):
                whole_spaces.add_rows(self.conn, table, [row])
        elif self.space_id is not None:
            table = whole_spaces.SPACE_TABLES[name]
            self._add(table, whole_spaces.parse_row(table, given) | {"space_id": self.space_id})

    def _start_space(self, row: Record) -> None:
        there = spaces.find(self.conn, row["org"], row["name"], lock=True)
        if there and there.secret == row["secret"] and there.counter >= row["counter"]:
            self.space_id = None
            return
        if there and there.counter:
            raise InputError(f"the space {there.name!r} already holds other data; import into a store that lacks it")
        if there:
            whole_spaces.drop_unused_space(self.conn, there.id)
        self.space_id = whole_spaces.add_row(self.conn, space_table, row)
        self.spaces += 1

    def _add(self, table: Table, row: Record) -> None:
        if table is job_table:
            self.job_ids[row["id"]] = whole_spaces.add_row(self.conn, table, row)
            if row["state"] in jobs.OPEN_STATES:
                self.db.dispatch(self.conn, row["space_id"], row["lane"], row["due_at"])
            return
        if "job_id" in row:
            row["job_id"] = self.job_ids.get(row["job_id"])
        self.waiting.setdefault(table, []).append(row)
        if len(self.waiting[table]) == BATCH:
            whole_spaces.add_rows(self.conn, table, self.waiting.pop(table))

    def finish(self, expected: object) -> int:
        if expected != self.rows:
            raise InputError("the export has lost or gained lines; nothing was imported")
        for table, rows in self.waiting.items():
            whole_spaces.add_rows(self.conn, table, rows)
        return self.spaces
