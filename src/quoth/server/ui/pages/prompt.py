"""The block that an agent would get for a prompt, and why each line is in it. The prompt is kept nowhere."""

from starlette.responses import Response

from quoth.server.ui.visit import Visit, whole_number

BUDGET = 1000


def show(visit: Visit) -> Response:
    prompt = visit.form.get("prompt", "").replace("\r\n", "\n")
    budget = whole_number(visit.form.get("budget", ""), "budget") or BUDGET
    with_profile = "profile" in visit.form
    explained = None
    if prompt.strip():
        explained = visit.space.explain(prompt, budget=budget, profile=with_profile, audience=visit.audience)
    return visit.show("prompt", prompt=prompt, budget=budget, with_profile=with_profile, explained=explained)
