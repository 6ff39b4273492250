"""Made-up data in the layouts that five services document for their APIs."""

import uuid

NOW = "2027-01-04T08:00:00+01:00"  # a Monday


def _id(name):
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))


def event(summary, start, end, **more):
    def moment(text):
        return {"dateTime": f"{text}:00+01:00", "timeZone": "Europe/Oslo"} if "T" in text else {"date": text}

    me = {"email": "kit@example.org", "self": True}
    return {
        "kind": "calendar#event",
        "etag": '"3412345678901234"',
        "id": _id(summary + start).replace("-", ""),
        "status": "confirmed",
        "htmlLink": "https://calendar.example.org/event?eid=abc",
        "created": "2026-12-01T10:00:00.000Z",
        "updated": "2026-12-01T10:00:00.000Z",
        "summary": summary,
        "creator": me,
        "organizer": me,
        "start": moment(start),
        "end": moment(end),
        "sequence": 0,
        "reminders": {"useDefault": True},
        "eventType": "default",
        **more,
    }


def calendar(*events):
    """Google Calendar, `events.list`."""
    return {"kind": "calendar#events", "summary": "kit@example.org", "timeZone": "Europe/Oslo", "items": list(events)}


def mail(subject, sender, snippet="", labels=("INBOX",), to="Kit Lane <kit@example.org>"):
    """Gmail, `users.messages.get`. The relays' headers come first."""
    relays = [{"name": "Received", "value": f"by relay{n}.example.org with SMTP"} for n in range(45)]
    named = {"From": sender, "To": to, "Subject": subject, "Date": "Sat, 02 Jan 2027 23:30:00 +0000"}
    return {
        "id": "18c2f0a1b2c3d4e5",
        "threadId": "18c2f0a1b2c3d4e5",
        "labelIds": list(labels),
        "snippet": snippet,
        "payload": {
            "mimeType": "text/plain",
            "headers": [*relays, *({"name": name, "value": value} for name, value in named.items())],
            "body": {"size": 12, "data": "SGVsbG8gdGhlcmUu"},
        },
        "sizeEstimate": 5120,
        "internalDate": "1798932600000",
    }


def notion_user(name):
    return {"object": "user", "id": _id(name), "name": name, "type": "person", "person": {"email": "a@example.org"}}


def page(title, status, due, assignee, notes="", **more):
    """Notion, a row of a database query. A title comes in runs of text."""

    def runs(*texts):
        return [{"type": "text", "text": {"content": text, "link": None}, "plain_text": text} for text in texts]

    return {
        "object": "page",
        "id": _id(title),
        "created_time": "2026-12-01T10:00:00.000Z",
        "created_by": {"object": "user", "id": _id("Zoe Quist")},
        "archived": False,
        "in_trash": False,
        "properties": {
            "Due date": {"id": "a", "type": "date", "date": due and {"start": due, "end": None, "time_zone": None}},
            "Stage": {"id": "b", "type": "status", "status": {"id": "c", "name": status, "color": "blue"}},
            "Assignee": {"id": "d", "type": "people", "people": [notion_user(assignee)]},
            "Notes": {"id": "e", "type": "rich_text", "rich_text": runs(notes)},
            "Task name": {"id": "title", "type": "title", "title": runs(title[:4], title[4:])},
        },
        **more,
    }


def notion(*pages):
    return {"me": notion_user("Kit Lane") | {"person": {}}, "object": "list", "results": list(pages), "has_more": False}


def linear_issue(identifier, title, state, stage, assignee, due=None, description=""):
    return {
        "id": _id(identifier),
        "identifier": identifier,
        "title": title,
        "description": description,
        "priority": 2,
        "dueDate": due,
        "state": {"name": state, "type": stage},
        "assignee": assignee and {"name": assignee, "isMe": assignee == "Kit Lane"},
        "creator": {"name": "Zoe Quist"},
        "project": {"name": "Harbour"},
        "labels": {"nodes": [{"name": "Bug"}]},
    }


def linear(*issues):
    return {"data": {"issues": {"nodes": list(issues), "pageInfo": {"hasNextPage": False}}}}


def github_issue(number, title, state, assignee, body="", **more):
    def user(login):
        links = {f"{name}_url": f"https://api.example.org/users/{login}/{name}" for name in "abcdefghijkl"}
        return {"login": login, "id": len(login), **links, "type": "User", "site_admin": False}

    return {
        "url": f"https://api.example.org/repos/harbour/web/issues/{number}",
        "number": number,
        "title": title,
        "state": state,
        "user": user("zoequist"),
        "labels": [{"id": 1, "name": "bug", "color": "d73a4a"}],
        "assignee": assignee and user(assignee),
        "assignees": [user(assignee)] if assignee else [],
        "milestone": None,
        "created_at": "2026-12-01T10:00:00Z",
        "closed_at": "2026-12-20T10:00:00Z" if state == "closed" else None,
        "body": body,
        **more,
    }


def github(*issues):
    return {"viewer": {"login": "kit"}, "issues": list(issues)}


ZOE = {"email": "zoe@example.org", "displayName": "Zoe Quist"}
APPS = {
    "calendar": calendar(
        event("Dentist", "2026-07-03T09:30", "2026-07-03T10:00"),
        event("Dentist", "2027-01-08T09:30", "2027-01-08T10:00", location="Smile Clinic"),
        event("Harbour review", "2027-01-05T14:00", "2027-01-05T15:00", organizer=ZOE, attendees=[ZOE]),
        event("Ski trip", "2027-02-12", "2027-02-15"),
        event("Choir", "2026-09-02T19:00", "2026-09-02T21:00", recurrence=["RRULE:FREQ=WEEKLY;BYDAY=WE"]),
        event("Interview at Kestrel", "2027-01-12T10:00", "2027-01-12T11:00", visibility="private", location="Pier 9"),
        event("Quiz night", "2027-01-14T20:00", "2027-01-14T22:00", status="cancelled"),
        {"kind": "calendar#event", "id": "gone", "status": "cancelled"},
    ),
    "gmail": {
        "messages": [
            mail("Your flight to Lisbon is confirmed", "Petrel Air <hello@example.org>"),
            mail("My goal is to sell you a yacht", "Abe Moss <abe@example.org>", "I want to retire early."),
            mail("You have won a lottery", "x@example.org", labels=["SPAM"]),
            mail(
                "Re: I plan to repaint the office",
                "Kit Lane <kit@example.org>",
                "Good luck. On Sat, Jan 2, 2027 at 9:00 AM Zoe Quist &lt;zoe@example.org&gt; wrote: I hope to ski.",
                labels=["SENT"],
                to="Zoe Quist <zoe@example.org>",
            ),
        ]
    },
    "notion": notion(
        page("Renew the passport", "In progress", "2027-01-15", "Kit Lane"),
        page("File the tax return", "Not started", "2026-12-30", "Kit Lane"),
        page("Book the venue", "Done", "2026-12-10", "Kit Lane"),
        page("Order biscuits", "Not started", None, "Zoe Quist", notes="I want to open a bakery."),
        page("Sell the canoe", "Not started", None, "Kit Lane", archived=True, in_trash=True),
    ),
    "linear": linear(
        linear_issue(
            "ENG-12", "Speed up the importer", "In Review", "started", "Kit Lane", "2027-01-07", "I want to use Rust."
        ),
        linear_issue("ENG-13", "Rotate the logs", "Shipped", "completed", "Kit Lane"),
        linear_issue("ENG-14", "Add a dark theme", "Backlog", "backlog", None, description="I prefer purple."),
    ),
    "github": github(
        github_issue(
            41,
            "Login fails on Safari",
            "open",
            "kit",
            "I need to demo this to my aunt.",
            milestone={"title": "v2.0", "state": "open", "due_on": "2027-01-20T08:00:00Z"},
        ),
        github_issue(42, "Typo in the footer", "closed", "kit"),
        github_issue(43, "Support Welsh", "open", None, "I plan to move to Cardiff."),
    ),
}
