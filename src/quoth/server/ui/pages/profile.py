"""What an agent is told of a person or a project, whatever the prompt."""

from starlette.responses import Response

from quoth.records import TEAM
from quoth.server.ui.pages import paging
from quoth.server.ui.visit import Visit

BUDGET = 300


def show(visit: Visit) -> Response:
    subject, budget = visit.param("subject"), visit.number("budget") or BUDGET
    profile = visit.space.profile(subject, budget=budget, audience=visit.audience)
    known = visit.space.entities(limit=paging.SIZE, audience=visit.audience)
    # A speaker id tells namesakes apart.
    choices = {next(iter(each.speaker_ids), each.name): each.name for each in known if each.kind == "person"}
    choices[TEAM] = "The team"
    if subject:
        choices.setdefault(subject, subject)
    return visit.show("profile", profile=profile, budget=budget, choices=choices)
