"""ShareGPT data sets. Every record is another person, so none of them is the user of `--me`."""

from collections.abc import Iterator
from itertools import islice

from quoth.readers.conversation import Conversation, Reading, Turn, digest
from quoth.readers.fields import Json, Record, first_of, is_array, keyword, label, objects, records_in, string
from quoth.readers.roles import role_of, unspoken

NAME = "ShareGPT"


def recognises(fields: Json) -> bool:
    return any("from" in turn and "value" in turn for turn in islice(objects(_turns_of(fields)), 5))


def _turns_of(fields: Json) -> object:
    return first_of(fields, "conversations", "items", "conversation", "messages")


def read(records: Iterator[Record], reading: Reading) -> Iterator[Conversation]:
    for place, record in records:
        if not is_array(_turns_of(record)):
            reading.report.broken(place, "it has no conversations array")
            continue
        turns = list(_spoken(records_in(_turns_of(record), place, reading.report), reading))
        # Ids such as "0" recur from one data set to the next, so the opening words are part of the name.
        identity = label(record.get("id"))
        person = digest(identity, *(turn.content for turn in (turns[:2] if identity else turns)))
        for turn in turns:
            if turn.role == "user":
                turn.name, turn.speaker_id = f"User {person[:8]}", f"sharegpt:{person}"
        yield from reading.conversation(f"sharegpt:{person}", turns)


def _spoken(turns: Iterator[Record], reading: Reading) -> Iterator[Turn]:
    for place, turn in turns:
        role = role_of(keyword(turn.get("from")))
        if role is None or not isinstance(turn.get("value"), str):
            reading.report.broken(place, "it needs a known `from` and a text `value`")
        elif reason := unspoken(role):
            reading.report.skip(reason)
        else:
            yield Turn(place=place, role=role, content=string(turn["value"]))
