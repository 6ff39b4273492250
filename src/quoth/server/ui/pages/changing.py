"""Setting the status, the pin or the visibility of one memory or of many, and undoing that."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from starlette.responses import Response

from quoth.errors import AccessError, InputError, NotFoundError
from quoth.records import Memory
from quoth.records.tokens import WRITE
from quoth.server.ui import links, undoing
from quoth.server.ui.undoing import Step
from quoth.server.ui.visit import Visit

# What a button can ask for, and the notice that follows.
CHANGES = {
    ("status", "archived"): "archived",
    ("status", "completed"): "completed",
    ("status", "active"): "restored",
    ("pinned", "yes"): "pinned",
    ("pinned", "no"): "unpinned",
    ("visibility", "public"): "public",
    ("visibility", "trusted"): "trusted",
    ("visibility", "private"): "private",
}


def update(visit: Visit) -> Response:
    """A memory that the change does not fit, as in a stale tab, is left alone and counted."""
    visit.grant.require(WRITE)
    asked = [(field, value) for field, value in CHANGES if visit.form.get(field) == value]
    if len(asked) != 1:
        raise InputError("that form must ask for one status, pin or visibility")
    if not (ids := visit.chosen_ids):
        return links.redirect(visit.back(done="none chosen"))
    field, value = asked[0]
    made = [list(_change(visit, memory_id, field, value)) for memory_id in ids]
    if not (count := sum(map(bool, made))):
        return links.redirect(_next_page(visit, done="unchanged"))
    ticket = undoing.ticket(visit.form_key, [step for steps in made for step in steps])
    return links.redirect(_next_page(visit, done=CHANGES[asked[0]], count=count, left=len(ids) - count, undo=ticket))


def undo(visit: Visit) -> Response:
    """Whatever has been changed again since is left as it is."""
    visit.grant.require(WRITE)
    steps = undoing.steps_of(visit.form_key, visit.form.get("undo", ""))
    undone = [memory for step in steps if (memory := _take_back(visit, step))]
    if not undone:
        return links.redirect(_next_page(visit, done="not undone"))
    if steps[0].field == undoing.WORDING:
        return links.redirect(visit.url("memory", id=undone[0].id, back=visit.param("back"), done="undone"))
    return links.redirect(_next_page(visit, done="undone", left=len(steps) - len(undone)))


def find(visit: Visit, memory_id: str) -> Memory | None:
    try:
        return visit.space.get(memory_id, audience=visit.audience)
    except NotFoundError:
        return None


def _next_page(visit: Visit, **notice: object) -> str:
    """A form on a memory's own page has the id in its address, and stays there for as long as the memory does."""
    if (memory_id := visit.param("id")) and find(visit, memory_id):
        return visit.url("memory", id=memory_id, back=visit.param("back"), **notice)
    return visit.back(**notice)


def _change(visit: Visit, memory_id: str, field: str, value: str) -> Iterator[Step]:
    memory = find(visit, memory_id)
    if memory is None or _value_of(memory, field) == value or (field == "status" and not _fits(visit, memory, value)):
        return
    # A summary's status and visibility are set on its parts, which may outlast it.
    is_summary = memory.key == "summary" and field != "pinned"
    linked = visit.space.history(memory.id, audience=visit.audience) if is_summary else []
    parts = [each for each in linked if each.status == "consolidated"]
    with suppress(NotFoundError, AccessError):  # forgotten this instant, or not a listener's to change
        _set(visit, memory.id, field, value)
        yield from (Step(each.id, field, _value_of(each, field), value) for each in parts or [memory])


def _fits(visit: Visit, memory: Memory, status: str) -> bool:
    if status == "active":
        return memory.status in ("archived", "completed")
    if status == "completed" and memory.category != "task":
        return False
    if memory.status == "superseded" and memory.category == "task":  # news of a new deadline leaves a task open
        return any(task.id == memory.id for task in visit.space.tasks(audience=visit.audience))
    return memory.status == "active"


def _take_back(visit: Visit, step: Step) -> Memory | None:
    if (memory := find(visit, step.memory_id)) is None:
        return None
    if step.field != undoing.WORDING:
        return _set(visit, memory.id, step.field, step.before) if _value_of(memory, step.field) == step.after else None
    if memory.status == "superseded" or (old := find(visit, step.before)) is None:
        return None
    return visit.space.correct(memory.id, old.content, name=visit.grant.name, audience=visit.audience)


def _value_of(memory: Memory, field: str) -> str:
    """As a form writes it. A part of a summary is active, as far as anything can be set."""
    if field == "pinned":
        return "yes" if memory.pinned else "no"
    value: str = getattr(memory, field)
    return "active" if value == "consolidated" else value


def _set(visit: Visit, memory_id: str, field: str, value: str) -> Memory:
    change: dict[str, Any] = {field: value == "yes" if field == "pinned" else value}
    return visit.space.update(memory_id, audience=visit.audience, **change)
