"""The page's own addresses. Names travel in the query, where any character is safe, and never in the path."""

from collections.abc import Mapping
from urllib.parse import urlencode

from starlette.responses import RedirectResponse

HOME = ""
PAGES = frozenset(
    {HOME, "memories", "memory", "forget", "profile", "tasks", "sessions", "session"}
    | {"entities", "entity", "merge", "prompt", "backlog"}
)


def link(root: str, page: str, params: Mapping[str, object]) -> str:
    query = urlencode({name: value for name, value in params.items() if value})
    return f"{root}/{page}?{query}" if query else f"{root}/{page}"


def redirect(url: str) -> RedirectResponse:
    return RedirectResponse(url, 303)


def onward(root: str, params: Mapping[str, str]) -> RedirectResponse:
    """Go on to the page that `to` names. It is one of ours or else the first: a caller never supplies a URL."""
    rest = {name: value for name, value in params.items() if name not in ("to", "key")}
    return redirect(link(root, params["to"] if params.get("to") in PAGES else HOME, rest))
