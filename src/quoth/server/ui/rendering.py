"""Templates, and how values are worded in them."""

from datetime import date, datetime
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from starlette.responses import HTMLResponse

from quoth.records.clean import printable


def _inert(value: object) -> object:
    """Escaping stops markup. This stops stored text from reordering what stands around it."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _day(at: date | None) -> str:
    return f"{at.day} {at:%b %Y}" if at else "undated"


def _moment(at: datetime | None) -> str:
    return f"{_day(at)}, {at:%H:%M}" if at else "undated"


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
_templates.filters |= {"day": _day, "moment": _moment, "counted": _counted, "spaced": _spaced, "sentence": _sentence}


def render(template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(f"{template}.html").render(values), status)
