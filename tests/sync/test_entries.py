"""Events, tasks, issues and mail subjects, in the layouts of real apps."""

import random
from datetime import UTC, datetime, timedelta

import pytest
from apps import APPS, NOW, calendar, event, github, github_issue, mail
from kit import stored_bytes

import quoth
from quoth.errors import EncoderError
from quoth.sync.gathering import gather_entries


@pytest.fixture(scope="module")
def synced(tmp_path_factory):
    with quoth.open(tmp_path_factory.mktemp("apps") / "q.db") as store:
        space = store.space("kit")
        space.trust("Ben")
        for skill, payload in APPS.items():
            assert space.sync(skill, payload).status == "ok"
        yield space


def titles(space, query, **options):
    return [hit.evidence[0].quote for hit in space.recall(query, now=NOW, **options)]


def lines(payload):
    now = datetime.fromisoformat(NOW)
    return [found.entry.line(now) for found in gather_entries(payload, now)[0]]


@pytest.mark.parametrize(
    ("query", "line", "source"),
    [
        (
            "when is my dentist appointment?",
            'Event "Dentist", Fri 2027-01-08 09:30 to 10:00 UTC+01:00, at Smile Clinic',
            "calendar, $.items[1].summary",
        ),
        (
            "when am I going skiing",
            'Event "Ski trip", Fri 2027-02-12 to Sun 2027-02-14',
            "calendar, $.items[3].summary",
        ),
        (
            "what did Petrel Air send?",
            'Email "Your flight to Lisbon is confirmed", Sun 2027-01-03 00:30 UTC+01:00, from Petrel Air',
            "gmail, $.messages[0].payload.headers[47].value",
        ),
        (
            "when is the passport due?",
            'Task "Renew the passport", due Fri 2027-01-15, open (In progress), assigned to Kit Lane',
            'notion, $.results[0].properties["Task name"].title',
        ),
        (
            "status of eng-13",
            'Issue ENG-13 "Rotate the logs", done (Shipped), assigned to Kit Lane, in Harbour',
            "linear, $.data.issues.nodes[1].title",
        ),
        (
            "the Safari bug",
            'Issue #41 "Login fails on Safari", due Wed 2027-01-20, open, assigned to kit, milestone v2.0',
            "github, $.issues[0].title",
        ),
    ],
)
def test_an_entry_is_dated_and_cited(synced, query, line, source):
    hit = synced.recall(query, now=NOW)[0]
    assert (hit.text, f"{hit.evidence[0].speaker}, {hit.evidence[0].json_path}") == (line, source)
    block = synced.context(query, now=NOW)
    assert f"- {line} ({source})" in block and f"- {hit.evidence[0].quote} (" not in block


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("what's on tomorrow?", ["Harbour review"]),
        ("Am I free on Friday?", ["Dentist"]),
        ("what is on my calendar this week?", ["Harbour review", "Dentist"]),
        ("what is overdue?", ["File the tax return"]),
        (
            "my open tasks",
            ["Speed up the importer", "File the tax return", "Renew the passport", "Login fails on Safari"],
        ),
        ("thanks!", []),
        ("I'm tired today", []),
        ("write an event handler in React", []),
        ("the lottery or the canoe", []),
    ],
)
def test_days_and_kinds_list_what_fits_and_no_more(synced, query, expected):
    assert titles(synced, query) == expected


def test_other_peoples_words_are_not_the_users(synced):
    documents = synced.working_memory()
    about_user = " ".join(text for key, text in documents.items() if not key.endswith("entities"))
    assert "Speed up the importer" in about_user and "Login fails" in about_user
    theirs = "yacht retire repaint ski. bakery biscuits Rust purple theme aunt Cardiff Welsh v2.0 Rotate".split()
    told = about_user + synced.context("What are my goals?", now=NOW)
    assert [word for word in theirs if word in told] == []
    assert "assigned to Zoe Quist" in synced.recall("who orders the biscuits?")[0].text


def test_the_user_is_known_under_graphqls_data_and_is_not_an_issues_author(sqlite_store):
    space = sqlite_store.space("kit")
    issues = [
        {"title": "Tune the cache", "description": "I plan to profile it.", "creator": {"id": "kit"}},
        {"title": "Fix the feed", "description": "I plan to quit.", "creator": {"id": "zoe"}},
    ]
    space.sync("linear", {"data": {"viewer": {"id": "kit", "assignedIssues": {"nodes": issues}}}})
    space.sync("github", github_issue(43, "Support Welsh", "open", None, "I plan to move to Cardiff."))
    told = " ".join(space.working_memory().values())
    assert "Fix the feed" in told and "profile it" in told and "quit" not in told and "Cardiff" not in told


def test_the_gate_holds(synced):
    def heard(listener):
        queries = ("interview at Kestrel, Pier 9", "flight to Lisbon", "Harbour review")
        who = {"audience": [listener], "now": NOW}
        reads = [read(query, **who) for query in queries for read in (synced.recall, synced.context)]
        return repr([reads, synced.working_memory(audience=[listener])])

    assert titles(synced, "interview") == ["Interview at Kestrel"]
    assert "Harbour review" in heard("Ben") and "Harbour" not in heard("Stranger")
    assert [word for word in ("Kestrel", "Pier 9", "Lisbon") if word in heard("Ben")] == []


@pytest.mark.parametrize(
    "more",
    [{"summary": "Visit for chemo"}, {"description": "Don't tell anyone about this."}, {"location": "14 Mill Road"}],
)
def test_health_secrets_and_addresses_are_for_the_owner(sqlite_store, more):
    space = sqlite_store.space("kit")
    space.trust("Ben")
    space.sync("calendar", calendar(event("Visit", "2027-01-05T09:00", "2027-01-05T10:00") | more))
    assert titles(space, "visit") and not titles(space, "visit", audience=["Ben"])


def test_filters_on_messages_leave_entries_out(synced):
    for narrowed in ({"as_of": "2026-01-01"}, {"where": {"repo": "web"}}, {"agent": "Wren"}):
        assert synced.recall("dentist", **narrowed) == []


def test_the_next_sync_replaces_them_and_forgetting_erases_them(space, location):
    space.sync(
        "calendar",
        calendar(event("Zither class", "2027-01-08", "2027-01-09"), event("Yoga", "2027-01-09", "2027-01-10")),
    )
    space.sync("calendar", calendar(event("Zither class", "2027-01-15", "2027-01-16")))
    assert [hit.text for hit in space.recall("zither or yoga")] == ['Event "Zither class", Fri 2027-01-15']
    assert b"zither" in stored_bytes(location)
    space.forget(skill="calendar")
    assert space.recall("zither") == [] and b"zither" not in stored_bytes(location)


def test_nothing_sensitive_in_an_entry_reaches_the_disk(sqlite_store, tmp_path):
    later = [github_issue(n, "Filler", "closed", None) for n in range(1, 45)]  # past what the scan reads
    payload = github(
        *later,
        github_issue(50, "Deploy with password=marker1x9", "open", "Zq8" * 10),
        mail("Write to marker2@example.org", "marker3@example.org"),
        event("Call", "2027-01-05", "2027-01-06", location="https://kit:marker4@example.org/room"),
    )
    payload |= {"oauth": {"tasks": [{"title": "marker5"}]}, "marker6@example.org": {"tasks": [{"title": "Sweep"}]}}
    assert sqlite_store.space("kit").sync("app", payload).entries == 48
    stored = stored_bytes(str(tmp_path / "store" / "quoth.db"))
    assert b"deploy with" in stored and b"marker" not in stored and b"zq8zq8" not in stored


def test_of_too_many_the_nearest_are_kept(sqlite_store):
    space, today = sqlite_store.space("kit"), datetime.now(UTC).date()
    days = [str(today + timedelta(days=n)) for n in range(-600, 300)]
    events = [event("Stand-up", f"{day}T09:00", f"{day}T09:15") for day in days]
    events[610]["summary"] = "Piano tuner " + "and more " * 100
    report = space.sync("calendar", calendar(*events))
    assert (report.entries, report.entries_dropped) == (250, 650)
    assert 150 < len(space.recall("piano tuner")[0].evidence[0].quote) <= 180
    assert [hit.evidence[0].metadata["start"][:10] for hit in space.recall("stand-up")] == days[600:603]
    assert len(space.context("my calendar this year?", budget=5000).partition("[User")[2]) < 2020


def test_without_an_encoder_they_are_found_by_words(sqlite_store, monkeypatch):
    def refuse(texts):
        raise EncoderError("there is no encoder")

    monkeypatch.setattr(sqlite_store._runtime.encoder, "encode", refuse)
    space = sqlite_store.space("kit")
    space.sync("calendar", APPS["calendar"])
    assert titles(space, "when is the ski trip?") == ["Ski trip"]


@pytest.mark.parametrize(
    ("record", "line"),
    [
        ({"title": "Dentist", "date": "8 January", "time": "2:30 pm"}, 'Entry "Dentist", Fri 2027-01-08 14:30'),
        ({"title": "Call", "start": "January 8, 2027 2:00 PM"}, 'Event "Call", Fri 2027-01-08 14:00'),
        (
            {"subject": "Call", "start": {"dateTime": "2027-01-08T09:00:00.0000000", "timeZone": "America/Lima"}},
            'Event "Call", Fri 2027-01-08 09:00 UTC-05:00',
        ),
        (
            event("Choir", "2027-01-06", "2027-01-07", recurrence=["RRULE:FREQ=WEEKLY"]),
            'Event "Choir", first on Wed 2027-01-06, repeats weekly',
        ),
        (
            event("Party", "2027-01-06", "2027-01-07", attendees=[{"self": True, "responseStatus": "declined"}]),
            'Event "Party", Wed 2027-01-06, declined',
        ),
        ({"title": "Pay", "due": "2027-01-08T00:00:00.000Z", "done": True}, 'Task "Pay", due Fri 2027-01-08, done'),
        ({"title": "Pay", "due": "9999-12-31"}, 'Task "Pay", open'),
        (
            {
                "key": "OPS-4",
                "fields": {"summary": "Pay", "status": {"name": "Live", "statusCategory": {"key": "done"}}},
            },
            'Issue OPS-4 "Pay", done (Live)',
        ),
        (
            {"subject": 'A "deal"', "from": "Abe <a@example.org>", "date": "Sat, 2 Jan 2027 10:00:00 -0500"},
            "Email \"A 'deal'\", Sat 2027-01-02 10:00 UTC-05:00, from Abe",
        ),
        ({"name": "Abe Moss", "state": "Ohio"}, None),
    ],
)
def test_other_layouts(record, line):
    assert lines([record]) == ([line] if line else [])


def test_a_value_of_the_wrong_type_anywhere_does_no_harm():
    chance = random.Random(0)
    odd = [
        None,
        True,
        -1,
        10**5000,
        1e300,
        "",
        "\ud800",
        "0001-01-01",
        "../x",
        [],
        [[1]],
        {},
        {"date": {}},
        {"name": [1]},
    ]

    def spoiled(value):
        if chance.random() < 0.06:
            return chance.choice(odd)
        if isinstance(value, dict):
            return {key: spoiled(held) for key, held in value.items()}
        return [spoiled(held) for held in value] if isinstance(value, list) else value

    assert sum(len(lines([spoiled(APPS)])) for _ in range(60)) > 300
