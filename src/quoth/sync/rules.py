"""The rules that every payload meets: what its keys say, what the user's own sentences say, and who is named."""

import re
from collections.abc import Iterator, Sequence

from quoth.language.scanning import fold, lazy, one_of
from quoth.language.sentences import passages
from quoth.sync.entities import entities_in
from quoth.sync.fields import (
    FINISHED,
    WRAPPERS,
    Bucket,
    Field,
    Item,
    Records,
    key_words,
    plain_key,
    records_of,
    word_set,
)

# Whole words of a key, so that "dislikes" is never taken for "likes". The first bucket to match wins.
_KEYS: dict[Bucket, frozenset[str]] = {
    "constraints": word_set(
        """constraint constraints restriction restrictions limitation limitations availability unavailable blocked
        blocker blockers blackout dnd disturb quiet allergy allergies dietary
        budget deadline deadlines ooo vacation hours"""
    ),
    "goals": word_set(
        "goal goals objective objectives okr okrs target targets milestone milestones todo todos task tasks priorities"
        " resolutions issues tickets"
    ),
    "preferences": word_set(
        """preference preferences prefs preferred prefers setting settings favorite favorites favourite favourites likes
        dislikes interests timezone language locale theme units currency pronouns"""
    ),
}
_TITLES = word_set("title name summary text content subject plaintext value label description goal objective task")
_DUE = word_set("due duedate dueon dueat deadline targetdate by")
_STATES = word_set("status state statuscategory resolution")
_DONE_FLAGS = word_set(
    "done completed iscompleted checked closed archived deleted trashed completedat closedat achieved"
)
_NOISE = word_set(
    "id ids uid uuid etag kind url uri href link icon avatar color colour created updated modified object count"
)
_SECTIONS = word_set(
    "preference preferences prefs setting settings constraint constraints goal goals item items data value values"
)

_I = r"(?:\b(?:i|we)(?: (?:really|also|usually|always|generally|still|strongly|just|do))?"
_SAYS: dict[Bucket, str] = {
    "constraints": (
        rf"{_I} (?:can'?t(?! wait| believe)|cannot|can only|must(?: not)?|won'?t be|never|only"
        r"|do(?:n'?t| not) (?:take|work|do|eat|drink|travel))"
        r"|\b(?:i'm|i am|we're|we are) (?:not available|unavailable|unable|allergic|away|out of|off|on leave|only)"
        r"|^(?:no (?:meetings|calls)|(?:do not|don'?t|never) (?:schedule|book|call|disturb)|not available|unavailable"
        r"|out of (?:the )?office|must|cannot|can'?t(?! wait)|avoid|allergic))\b"
    ),
    "preferences": (
        rf"{_I} (?:prefer|like|love|enjoy|hate|dislike|do(?:n'?t| not) like|would rather)|\bi'd (?:rather|prefer)"
        r"|\bmy (?:favou?rite|preferred|preference)|^(?:prefers?|likes|dislikes))\b"
    ),
    "goals": (
        rf"{_I} (?:want|plan|aim|hope|intend|need|have) to|\b(?:i'm|i am|we're|we are) (?:going to|planning"
        r"|trying to|working (?:on|towards?)"
        r"|aiming|training for|saving)|\bi(?:'d| would) like to|\b(?:my|our) (?:\w+ )?(?:goal|aim|objective|target"
        r"|priority|plan)"
        r"|^(?:goal|objective|to-?do|target)(?=:)|^\[ \] \w+|^(?:need|want|plan) to)\b"
    ),
}
_SENTENCES = {bucket: lazy(pattern) for bucket, pattern in _SAYS.items()}
# A snippet has a mail's lines run together, and a reply's subject is the first writer's.
_QUOTED_MAIL = lazy(
    rf"(?m)\bOn [^\n]{{5,120}} wrote:|\bFrom: |-{{2,20}} ?{one_of('Original Forwarded')}|\A(?i:re|fwd?|aw): "
    r"|\bOn \w{3}, [\w ]{5,7},? \d{4}"
)


def common_rules(fields: Sequence[Field]) -> Iterator[Item]:
    records = records_of(fields)
    for field in fields:
        yield from entities_in(field, records)
        if field.own and not _is_done(field, records) and not _is_noise(field):
            yield from list(_by_key(field, records)) or _by_wording(field)


def _is_done(field: Field, records: Records) -> bool:
    for depth in range(1, len(field.path)):
        for key, other in records.get(field.path[:depth], {}).items():
            if (key in _STATES and str(other.value).lower() in FINISHED) or (key in _DONE_FLAGS and _is_set(other)):
                return True
    return any(isinstance(step, str) and FINISHED.intersection(key_words(step)[:1]) for step in field.path[:-1])


def _is_set(flag: Field) -> bool:
    return flag.value is True or (isinstance(flag.value, str) and flag.value[:4].isdigit())


def _is_noise(field: Field) -> bool:
    words = key_words(field.key)
    bare = isinstance(field.value, str) and re.fullmatch(r"https?://\S+|\[REDACTED:\w+\]", field.value)
    return bool(bare) or bool(_NOISE.intersection(words[-1:])) or words[-1:] == ("at",)


def _by_key(field: Field, records: Records) -> Iterator[Item]:
    """The nearest key that names a bucket decides."""
    record = records[field.path[:-1]]
    is_due = plain_key(field.key) in _DUE and bool(_TITLES & record.keys())
    for depth in reversed(range(0 if is_due else len(field.path))):
        step = field.path[depth]
        words = {*key_words(step), plain_key(step)} if isinstance(step, str) else set()
        if bucket := next((bucket for bucket, keys in _KEYS.items() if keys & words), None):
            if bucket == "goals":
                yield from _goal(field, depth, record)
            elif not (
                isinstance(field.value, int) and words & {"likes", "dislikes", "favorites", "hours"} and depth > 1
            ):
                yield from _setting(bucket, field, depth, record)
            return
    if plain_key(field.key) in ("summary", "title", "subject") and _blocks_time(record):
        yield Item("constraints", f"{field.value}{_dates(record)}", field, 1.5)


def _goal(field: Field, depth: int, record: dict[str, Field]) -> Iterator[Item]:
    below = [step for step in field.path[depth + 1 :] if isinstance(step, str) and plain_key(step) not in WRAPPERS]
    title = next(
        (record[key] for key in ("title", "summary", "name", "content", "text", "description") if key in record), None
    )
    stated = not {"issues", "tickets", "task", "tasks"}.intersection(key_words(str(field.path[depth])))
    weight = 2.0 if stated else 1.0
    if isinstance(field.value, str) and (not below or (field is title and below[:-1] in ([], ["fields"]))):
        due = next((other.value for key, other in record.items() if key in _DUE), None) if below else None
        urgent = "priority" in record and str(record["priority"].value).lower().startswith(("high", "urgent", "crit"))
        yield Item(
            "goals", f"{field.value} (due {due})" if due else field.value, field, weight + 0.3 * (bool(due) + urgent)
        )
    elif stated and title is None and len(below) <= 1:
        yield Item("goals", _labelled(field, depth), field, weight - 0.5)


def _setting(bucket: Bucket, field: Field, depth: int, record: dict[str, Field]) -> Iterator[Item]:
    """`{"id": "weekStart", "value": 1}` is one setting, as is `{"start": "09:00", "end": "17:00"}`."""
    label = next((record[key] for key in ("name", "key", "id") if key in record and "value" in record), None)
    key = plain_key(field.path[-1])
    opening, closing = next(
        (pair for pair in (("start", "end"), ("from", "to")) if set(pair) <= record.keys()), ("", "")
    )
    if label:
        if field is record["value"]:
            yield Item(bucket, f"{' '.join(key_words(str(label.value)))}: {field.value}", field, 1.5)
    elif opening and key == opening:
        whole = Field(field.path[:-1], f"{field.value} to {record[closing].value}", field.own)
        yield Item(bucket, _labelled(whole, depth), whole, 2.0)
    elif not closing or key != closing:
        # A switch says less than a value, and a field of every event less than a setting of the user's.
        in_list = any(isinstance(step, int) for step in field.path[:depth])
        weight = 0.5 if in_list else 1.0 if isinstance(field.value, bool) else 2.0
        yield Item(bucket, _labelled(field, depth), field, weight)


def _labelled(field: Field, depth: int) -> str:
    names = (
        step for step in field.path[depth:] if isinstance(step, str) and plain_key(step) not in _SECTIONS | {"text"}
    )
    label = " ".join(word for name in names for word in key_words(name))
    value = {True: "yes", False: "no"}[field.value] if isinstance(field.value, bool) else field.value
    return f"{label}: {value}" if label else str(value)


def _blocks_time(record: dict[str, Field]) -> bool:
    kinds = (plain_key(record[key].value) for key in ("eventtype", "showas") if key in record)
    return any(kind in ("outofoffice", "focustime", "oof") for kind in kinds)


def _dates(record: dict[str, Field]) -> str:
    return f" ({record['start'].value} to {record['end'].value})" if {"start", "end"} <= record.keys() else ""


def _by_wording(field: Field) -> Iterator[Item]:
    if not isinstance(field.value, str) or " " not in field.value:
        return
    text = _QUOTED_MAIL().split(field.value, maxsplit=1)[0]
    for start, end, own in passages(text, "user"):
        sentence = text[start:end].lstrip("-*• ")
        if own and not sentence.endswith("?"):
            folded = fold(sentence)
            if bucket := next((bucket for bucket, says in _SENTENCES.items() if says().search(folded)), None):
                yield Item(bucket, sentence.removeprefix("[ ] "), field, 1.8)
