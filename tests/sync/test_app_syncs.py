import logging
from importlib import metadata

import pytest

import quoth
from quoth import sync
from quoth.sync import registry

pytestmark = pytest.mark.usefixtures("stand_in_models")

CALENDAR = {
    "timeZone": "America/Lima",
    "nextSyncToken": "CPDAlvWDx70CEPDAlvWDx70CGAU",
    "workingHours": {"start": "08:00", "end": "15:00"},
    "items": [
        {
            "summary": "Harbour review",
            "description": "I want to cut the budget in half.",
            "organizer": {"displayName": "Zoe Quist", "email": "zoe@example.org"},
            "attendees": [{"displayName": "Kit Lane", "self": True}, {"displayName": "Abe Moss"}],
        },
        {
            "summary": "Away",
            "eventType": "outOfOffice",
            "start": {"date": "2027-02-01"},
            "end": {"date": "2027-02-08"},
            "organizer": {"self": True},
        },
        {"summary": "Lunch with Zoe Quist", "description": "<p>I prefer the quiet table.</p>"},
    ],
}
MAIL = {
    "profile": {"emailAddress": "kit@example.org"},
    "messages": [
        {"from": "Zoe Quist <zoe@example.org>", "body": "My goal is to sell you a yacht."},
        {"from": "Kit <KIT@example.org>", "body": "I plan to learn Welsh.\n\nOn Monday, Zoe wrote:\nI hope to retire."},
        {
            "snippet": "I want to win the lottery",
            "payload": {"headers": [{"name": "From", "value": "Abe Moss <a@b.co>"}]},
        },
        {"labelIds": ["SENT"], "snippet": "I can't travel in August."},
    ],
}
TRACKER = {
    "viewer": {"login": "kit"},
    "issues": [
        {"title": "Speed up the importer", "state": "open", "assignee": {"login": "kit"}, "due_on": "2027-03-01"},
        {"title": "Repaint the shed", "state": "closed", "assignee": {"login": "kit"}},
        {"title": "Order biscuits", "state": "open", "assignee": {"login": "zoe"}, "author": {"login": "kit"}},
        {"key": "OPS-4", "fields": {"summary": "Rotate the logs", "status": {"name": "To Do"}, "assignee": "kit"}},
    ],
}


def document(space, kind, **options):
    return "\n".join(text for key, text in space.working_memory(**options).items() if key.endswith(kind))


@pytest.fixture
def own_rules(monkeypatch):
    monkeypatch.setattr(registry, "_registered", [])


def test_a_calendar(space):
    report = space.sync("Cal.v2", CALENDAR)
    assert (report.skill, report.status, report.sensitive_skipped, report.documents_persisted) == ("cal-v2", "ok", 1, 5)
    assert "- time zone: America/Lima ($.timeZone)" in document(space, "preferences")
    assert "I prefer the quiet table. ($.items[2].description)" in document(space, "preferences")
    assert "working hours: 08:00 to 15:00" in document(space, "constraints")
    assert "Away (2027-02-01 to 2027-02-08)" in document(space, "constraints")
    assert document(space, "entities").splitlines()[1].startswith("- Zoe Quist")
    assert "budget" not in document(space, "") and "Kit Lane" not in document(space, "entities")


def test_only_the_users_own_mail_gives_goals(space):
    space.sync("mail", MAIL)
    assert document(space, "goals").splitlines()[1:] == ["- I plan to learn Welsh. ($.messages[1].body)"]
    assert "travel in August" in document(space, "constraints")
    assert all(name in document(space, "entities") for name in ("Zoe Quist", "Abe Moss"))


def test_only_the_users_open_issues_are_goals(space):
    space.sync("tracker", TRACKER)
    assert document(space, "goals").splitlines()[1:] == [
        "- Speed up the importer (due 2027-03-01) ($.issues[0].title)",
        "- Rotate the logs ($.issues[3].fields.summary)",
    ]


def test_notes_and_dislikes(space):
    note = "Groceries are done.\n- [ ] Renew the lease\nNo meetings on Fridays.\nShould I aim to sleep more?"
    space.sync("notes", {"likes": ["figs"], "dislikes": ["okra"], "pages": [{"title": "Week", "body": note}]})
    assert "- likes: figs" in document(space, "preferences") and "- dislikes: okra" in document(space, "preferences")
    assert document(space, "goals").splitlines()[1:] == ["- Renew the lease ($.pages[0].body)"]
    assert "No meetings on Fridays." in document(space, "constraints")


def test_the_caps_keep_what_recurs_and_a_long_list_starves_nothing(space):
    events = [
        {"attendees": [{"name": f"Aaron {n}-{m}"} for m in range(35)], "location": "Zinc Hall"} for n in range(300)
    ]
    report = space.sync("cal", {"events": events, "zz": {"goals": ["Swim " + "far " * 200]}})
    assert (report.scalars_scanned, report.items["entities"]) == (1200, 12)
    assert document(space, "entities").splitlines()[1].startswith("- Zinc Hall")
    assert 150 < len(document(space, "goals").splitlines()[1].partition(" ($")[0]) <= 182


def test_nothing_sensitive_reaches_the_disk(sqlite_store, tmp_path):
    payload = {
        "settings": {"signing_key": "marker1", "oauth": {"scope": "marker2"}, "author": "Ines", "phone": 4155550132},
        "headers": [{"name": "X-Api-Key", "value": "marker3"}],
        "preferences": {"feed": "https://kit:marker4@example.org/a", "marker5@example.org": "muted"},
        "goals": ["x " * 85 + "marker6@example.org", "y " * 995 + "marker7@example.org " * 30],
        "blob": "Zq8" * 10,
    }
    assert sqlite_store.space("kit").sync("app", payload).sensitive_skipped == 5
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"Ines" in stored and not any(gone in stored for gone in (b"marker", b"4155550132", b"Zq8Zq8"))


def test_an_emptied_bucket_is_emptied(space):
    space.sync("app", {"goals": ["Learn the cello"]})
    space.sync("app", {"goals": []})
    assert len(space.working_memory()) == 5 and "cello" not in document(space, "")


def test_the_gate_holds_for_app_data(space):
    space.trust("Ben")
    space.sync("app", {"goals": ["Learn the cello", "Refill the insulin"], "constraints": {"allergies": ["sesame"]}})
    assert "insulin" in document(space, "goals") and "sesame" in document(space, "summary")
    heard = document(space, "", audience=["Ben"]) + space.context("insulin, sesame or cello?", audience=["Ben"])
    assert "cello" in heard and "insulin" not in heard and "sesame" not in heard and "goals 1," in heard
    assert space.working_memory(audience=["Stranger"]) == {}


def test_context_has_the_section_only_when_it_is_relevant(space):
    space.sync("app", {"goals": ["Run a marathon in spring"], "settings": {"currency": "NOK"}})
    block = space.context("How is my running training going?")
    assert "[User working memory]\n- Run a marathon" in block and "NOK" not in block
    assert "marathon" in space.context("What are my goals?")
    assert space.context("Who painted the Sistine Chapel?") == ""


def test_the_section_is_bounded(space):
    for skill in "abcde":
        space.sync(skill, {"goals": [f"Sail to island {n} " + "and beyond " * 12 for n in range(12)]})
    section = space.context("Where will I sail?", budget=5000).partition("[User working memory]")[2]
    assert 1000 < len(section) <= 2000 and sum(f"({skill}, goal)" in section for skill in "abcde") <= 3


def test_a_failed_extraction_is_reported_and_replayed(store, space, own_rules):
    broken = [True]

    def rule(fields):
        if broken:
            raise KeyError("cello")
        return [sync.Item("goals", f"Practise {field.value}", field) for field in fields if field.key == "instrument"]

    sync.register("music*", rule)
    report = space.sync("music-app", {"instrument": "cello"})
    assert (report.status, report.documents_failed) == ("dead", 5) and "cello" not in report.reason
    assert space.sync("other", {"instrument": "harp"}).status == "ok"
    broken.clear()
    store.replay()
    assert "- Practise cello ($.instrument)" in document(space, "goals") and "harp" not in document(space, "")


def test_replaying_an_older_payload_leaves_the_newer_documents(store, space, own_rules):
    sync.register("app", lambda fields: [1 / 0])
    space.sync("app", {"goals": ["Learn the cello"]})
    registry._registered.clear()
    space.sync("app", {"goals": ["Learn the harp"]})
    assert store.replay().skipped == 1
    assert "harp" in document(space, "goals") and "cello" not in document(space, "")


def installed_rule(fields):
    return [sync.Item("entities", f"{field.value} (ask kit@example.org)", field) for field in fields]


def test_an_entry_point_adds_rules_and_their_text_is_cleaned(space, monkeypatch):
    class Point:
        name = "boats-*"

        def load(self):
            return installed_rule

    monkeypatch.setattr(metadata, "entry_points", lambda group: [Point()] if group == "quoth.sync_rules" else [])
    space.sync("boats-" + space.name, ["Petrel"])
    assert "- Petrel (ask [REDACTED:email]) ($[0])" in document(space, "entities")


def test_the_history_is_bounded(sqlite_store, tmp_path):
    space = sqlite_store.space("kit")
    reports = [space.sync("app", {"goals": [f"Goal {n}"]}, wait=False) for n in range(13)]
    assert {report.status for report in reports} == {"queued"}
    done = sqlite_store.work()
    assert (done.skipped, done.ok) == (3, 10) and "Goal 12" in document(space, "goals")


def test_forgetting_a_skill(space):
    space.sync("app", {"goals": ["Learn the cello"]})
    space.forget(skill="App")
    assert space.working_memory() == {}


def test_one_log_line_has_the_counts_and_no_text(space, caplog):
    with caplog.at_level(logging.INFO, "quoth.sync"):
        space.sync("app", {"goals": ["Learn the cello"]})
    (line,) = [message for message in caplog.messages if message.startswith("[skills-working-memory]")]
    assert "goals=1" in line and "cello" not in line


def test_it_can_be_turned_off(tmp_path, monkeypatch):
    monkeypatch.setenv("QUOTH_WORKING_MEMORY_ENABLED", "false")
    with quoth.open(tmp_path / "off.db") as store:
        assert store.space("kit").sync("app", {"goals": ["Learn the cello"]}).status == "skipped"
        assert store.space("kit").working_memory() == {}


def test_bad_input_is_refused_and_stores_nothing(space):
    cycle, wide = [], []
    cycle.append(cycle)
    wide += [wide] * 3000
    for skill, payload in [
        ("", {}),
        ("a" * 101, {}),
        ("app", "text"),
        ("app", [{1, 2}]),
        ("app", cycle),
        ("app", wide),
    ]:
        with pytest.raises(quoth.InputError):
            space.sync(skill, payload)
    assert space.working_memory() == {}


def test_odd_values_are_cleaned(space):
    payload = {"goals": ["Row\x00 the \ud800 lake"], "k\x00\ud800": float("nan"), 7: 10**5000, "": [[], {}, None]}
    assert space.sync("app", payload).status == "ok" and "Row the" in document(space, "goals")
