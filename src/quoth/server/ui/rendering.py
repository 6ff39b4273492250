"""Templates, and how values are worded in them."""

from datetime import date, datetime, time
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup
from starlette.responses import HTMLResponse

from quoth.records.clean import printable
from quoth.server.ui import links, searches


def _inert(value: object) -> object:
    """Escaping stops markup. This stops stored text from reordering what stands around it."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _date(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


@pass_context
def _day(context: Context, at: date | None) -> str:
    """Every time is shown in the space's zone, whatever offset it was said in."""
    if isinstance(at, datetime):
        at = at.astimezone(context["visit"].zone)
    return _date(at) if at else "undated"


@pass_context
def _named_day(context: Context, at: datetime) -> str:
    """A day that someone named is kept as its midnight where they were. In another zone it is still that day."""
    return _date(at) if at.time() == time() else _day(context, at)


@pass_context
def _moment(context: Context, at: datetime | None) -> str:
    if at is None:
        return "undated"
    there = at.astimezone(context["visit"].zone)
    return f"{_date(there)}, {there:%H:%M %Z}"


def _counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _sentence(message: str) -> str:
    return f"{message[:1].upper()}{message[1:].rstrip('.')}."


_templates = Environment(
    loader=PackageLoader("quoth.server.ui"),
    autoescape=True,
    finalize=_inert,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {"day": _day, "named_day": _named_day, "moment": _moment}
_templates.filters |= {"counted": _counted, "spaced": _spaced, "sentence": _sentence}
_templates.globals |= {"longest_search": searches.MAX_LENGTH, "pages": links.PAGES}


def render(template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(f"{template}.html").render(values), status)
