"""mem0's memories, as `get_all` and its hosted API list them. They are finished, and are kept as they are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from quoth.readers.conversation import BrokenRecordError, Conversation, Reading, digest, tidy
from quoth.readers.fields import Json, Record, first_of, label, mapping, objects, records_in, string
from quoth.readers.times import Calendar

NAME = "mem0"

_DEFAULT_PAGE = 20
_KEPT = ("user_id", "agent_id", "run_id", "categories", "updated_at")


def recognises(fields: Json) -> bool:
    return _is_memory(fields) or any(map(_is_memory, islice(objects(_page(fields)), 20)))


def _is_memory(fields: Json) -> bool:
    return isinstance(fields.get("memory"), str) and bool(fields.keys() & {"hash", "created_at", "user_id", "id"})


def _page(fields: Json) -> object:
    return first_of(fields, "results", "memories")


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    memories: list[Record] = []
    last: Json = {}
    for record in records:
        last = record.fields
        listed = _page(last)
        memories += [record] if listed is None else records_in(listed, record.place, reading.report, "memory")
    if last.get("next"):
        reading.report.warn("this is one page of several; fetch and ingest the others too")
    elif len(memories) == _DEFAULT_PAGE and "count" not in last:
        reading.report.warn(f"it holds exactly {_DEFAULT_PAGE} memories, the default of get_all; raise top_k for more")
    return conversations(memories, reading)


def conversations(memories: Iterable[Record], reading: Reading) -> Iterator[Conversation]:
    """A session for each of mem0's users, which every memory then cites."""
    owners: dict[str, list[Record]] = defaultdict(list)
    for place, memory in memories:
        with reading.record(place):
            owner = label(first_of(memory, "user_id", "agent_id"))
            note = _note(memory, owner, reading)
            owners[owner].append(Record(place, note))
    for owner, notes in owners.items():
        yield Conversation(
            session=reading.options.session or (f"mem0:{owner}" if owner else "mem0"),
            messages=[note.fields for note in notes],
            places=[note.place for note in notes],
            report=reading.report,
            finished=True,
            owner=owner,
        )


def _note(memory: Json, owner: str, reading: Reading) -> Json:
    content = tidy(string(memory.get("memory")))
    if not content:
        raise BrokenRecordError("it has no memory text")
    calendar = Calendar(preferred=reading.options.date_order)
    at, until = calendar.read(memory.get("created_at")), calendar.read(memory.get("expiration_date"))
    kept = {key: memory[key] for key in _KEPT if memory.get(key)}
    note = {
        "content": content,
        "id": label(memory.get("id")) or digest(content),
        "name": owner or reading.options.me,
        "at": at and reading.time(at),
        "valid_until": until and reading.time(until),
        "metadata": {"source": NAME} | mapping(memory.get("metadata")) | kept,
    }
    return {key: value for key, value in note.items() if value}
