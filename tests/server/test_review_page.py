import logging
import re
import uuid
from html import unescape

import httpx2
import pytest
from browsing import Visitor, marks, quoth_ui, statements
from kit import Chat, Parrot
from serving import serving, shared_service

import quoth

pytestmark = pytest.mark.usefixtures("stand_in_models")

GOATS, SECRET = "Noor keeps goats.", "Keep this between us: I'm interviewing at Brightwater."


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def service(request, tmp_path_factory):
    with shared_service(request.param, tmp_path_factory.mktemp("page")) as served:
        yield served


@pytest.fixture
def space(service):
    return service.store.space("home", org=uuid.uuid4().hex)


@pytest.fixture
def sign_in(service, space):
    return lambda *scopes, **options: Visitor(service, service.token(*scopes, org=space.org, **options), space="home")


@pytest.fixture
def owner(sign_in):
    return sign_in("admin")


@pytest.fixture
def goats(chat):
    chat.say("Good morning. I keep goats. How are you?")
    return chat.one("goats")


def pages_of(visitor, memory, **params):
    asked = [("", {}), ("memories", {"status": "any"}), ("sessions", {}), ("entities", {}), ("backlog", {})]
    asked += [("memory", {"id": memory.id}), ("forget", {"id": memory.id}), ("entity", {"name": memory.subject})]
    asked += [("session", {"name": memory.evidence[0].session}), ("profile", {}), ("tasks", {})]
    return [visitor.get(page, **own, **params) for page, own in asked]


def test_a_memory_shows_its_quote_in_the_conversation_with_its_votes_and_history(chat, owner):
    chat.say("I live in Ghent.", on="2024-01-05", session="winter")
    chat.reply("Anything new?", on="2025-05-06T09:00:00Z")
    chat.say("Well. I live in Porto now. Thanks for asking!")
    chat.say("I live in Porto.", on="2025-06-01", session="summer")
    page = owner.get("memory", id=chat.one("Porto").id)
    assert re.search(r"Well\. <mark>I live in Porto now\.?</mark>", page.text) and "Anything new?" in page.text
    assert "Said 2 times" in page.text and statements(page)[1] == "Noor lives in Ghent."
    assert "Thanks for asking" not in owner.get("memory", id=chat.one("Porto").id, quote=1).text
    assert statements(owner.get("entity", name="Noor")) == statements(page)
    assert statements(owner.get("entity", name="Ghent")) == ["Noor lives in Ghent."]
    assert statements(owner.get("memories", as_of="2024-06-01")) == ["Noor lives in Ghent."]
    assert statements(owner.get("memories", status="superseded", session="winter")) == ["Noor lives in Ghent."]
    assert statements(owner.get("memories", category="task")) == []


def test_a_search_is_paged_both_ways_and_its_words_are_in_no_address_or_log(space, owner, caplog, monkeypatch):
    monkeypatch.setattr("quoth.server.ui.pages.paging.SIZE", 2)
    lockers = [f"Locker {code} holds the Zither." for code in ("A1", "B2", "C3", "D4", "E5")]
    for day, text in enumerate([*lockers, "The kettle is new."], 1):
        space.remember(text, at=f"2025-01-0{day}", subject=text[:9])
    caplog.set_level(logging.DEBUG)
    pages = [owner.post("search", {"words": " zither  LOCKER", "order": "oldest"})]
    while following := owner.follow(pages[-1], "next"):
        pages.append(following)
    assert [statements(page) for page in pages] == [lockers[:2], lockers[2:4], lockers[4:]]
    second = owner.follow(pages[2], "prev")
    first = owner.follow(second, "prev")
    assert (statements(first), statements(second), owner.follow(first, "prev")) == (lockers[:2], lockers[2:4], None)
    assert statements(owner.post("search", {"words": "What boils water?", "by": "meaning"}))[0] == "The kettle is new."
    assert "/memories 200" in caplog.text and "search=" in caplog.text  # the client's log has the whole addresses
    assert "zither" not in "\n".join(line for line in caplog.messages if "set-cookie" not in line.lower()).lower()
    assert "no longer in this browser" in owner.get("memories", search="unknown").text


def test_a_meeting_shows_its_brief(space, owner):
    said = [("Ida", "Let's go with Kafka."), ("Raj", "Agreed."), ("Raj", "I'll draft the rollout plan by Friday.")]
    space.add([{"name": name, "content": text} for name, text in said], session="sync", surface="meeting")
    space.end("sync")
    brief, page = space.brief("sync"), owner.get("session", name="sync")
    assert statements(page)[:2] == [brief.decisions[0].text, brief.action_items[0].task]
    assert statements(owner.get("sessions")) == ["Let's go with Kafka."]


def test_correct_pin_restrict_and_forget(space, goats, owner):
    refused = owner.post("correct", {"content": "  "}, id=goats.id)
    assert refused.status_code == 422 and 'role="alert"' in refused.text and space.memories() == [goats]
    assert "Corrected." in owner.post("correct", {"content": "Noor keeps sheep."}, id=goats.id).text
    (sheep,) = space.memories()
    owner.post("update", {"pinned": "yes"}, id=sheep.id)
    owner.post("update", {"visibility": "private"}, id=sheep.id)
    assert [(m.content, m.pinned, m.visibility) for m in space.memories()] == [("Noor keeps sheep.", True, "private")]
    assert "cannot be undone" in owner.get("forget", id=sheep.id).text and space.get(sheep.id)
    assert "Forgotten." in owner.post("forget", id=sheep.id).text
    assert space.memories() == [] and owner.get("memory", id=sheep.id).status_code == 404


def test_a_correction_sent_twice_or_from_a_stale_tab_lands_once(space, goats, owner):
    for content, status in (("Noor keeps sheep.", 200), ("Noor keeps sheep.", 200), ("Noor keeps cows.", 409)):
        page = owner.post("correct", {"content": content, "successor": ""}, id=goats.id)
        assert page.status_code == status and content in page.text
    assert [memory.content for memory in space.memories(status=None)] == [GOATS, "Noor keeps sheep."]


def test_an_undo_is_honoured_only_as_it_was_given_and_only_once(space, goats, owner, sign_in):
    ticket = re.search('name="undo" value="(.+?)"', owner.post("update", {"visibility": "private"}, id=goats.id).text)[
        1
    ]
    for visitor, given in ((owner, ticket.replace("trusted", "public")), (owner, "é"), (sign_in(), ticket)):
        assert "Nothing was undone" in visitor.post("undo", {"undo": given}).text
        assert space.get(goats.id).visibility == "private"
    assert "Undone." in owner.post("undo", {"undo": ticket}).text and space.get(goats.id).visibility == "trusted"
    assert "Nothing was undone" in owner.post("undo", {"undo": ticket}).text


def test_a_listeners_token_sees_the_owners_times_and_no_list_of_people(space, chat, sign_in):
    space.configure(timezone="Asia/Tokyo")
    chat.say("I keep goats.", on="2025-05-06T20:30:00Z")
    chat.say("Hello.", by="Vik", session="other")
    page = sign_in(listener="Noor").get("sessions").text
    assert "7 May 2025, 05:30 JST" in page and "Vik" not in page


@pytest.mark.parametrize("fixed", [False, True])
def test_a_listener_sees_nothing_private_on_any_page(space, chat, sign_in, owner, fixed):
    space.trust("Ben")
    chat.say(f"I keep goats. {SECRET}")
    chat.say("The weather is fine.")
    goats, secret = chat.one("goats"), chat.one("Brightwater")
    # A fixed listener who asks for another's view gains nothing by it.
    ben, view = (sign_in(listener="Ben"), {"as": "Noor"}) if fixed else (owner, {"as": "Ben"})
    pages = pages_of(ben, goats, **view) + pages_of(ben, secret, **view)
    pages += [ben.post("search", {"words": "interviewing", "by": by}, **view) for by in ("", "meaning")]
    pages += [ben.post("prompt", {"prompt": "Where is Noor interviewing?", "profile": "on"}, **view)]
    assert not any("Brightwater" in page.text for page in pages)
    assert [page.status_code for page in pages[:11]] == [200, 200, 200, 200, 403, *[200] * 6]
    assert marks(pages[5]) == [goats.evidence[0].quote] and "1 message" in pages[2].text
    assert "already forgotten" in ben.post("forget", id=secret.id, **view).text  # as of one that never was
    assert sum("Brightwater" in page.text for page in pages_of(owner, secret)) == 8


def test_a_token_keeps_to_its_org_spaces_and_scopes(service, space, goats, sign_in):
    service.store.space("work", org=space.org).remember("The safe is behind the map.")
    reader = sign_in("memory:read", spaces=["home"])
    assert statements(reader.get("")) == ["home"] and reader.get("memories", space="work").status_code == 404
    assert "Put it right" not in reader.get("memory", id=goats.id).text
    for action in ("correct", "update", "undo", "forget", "replay", "work"):
        assert reader.post(action, {"content": "No.", "pinned": "yes"}, id=goats.id).status_code == 403
    assert reader.post("rename", {"name": "Nur"}, id=space.entities()[0].id).status_code == 403
    outsider = Visitor(service, service.token("admin", org="elsewhere"), space="home")
    assert not any("goats" in p.text for org in ("", space.org) for p in pages_of(outsider, goats, org=org))
    assert space.memories() == [goats]


def test_signing_in_and_out(service, space, goats):
    http, token = service.http(), service.store.create_token(org=space.org)
    assert http.get("/ui").headers["location"] == "/ui/"
    asked = http.get("/ui/memory", params={"space": "home", "id": goats.id})
    action = unescape(re.search('action="(.+?)"', asked.text)[1])
    assert asked.status_code == 401 and "goats" not in asked.text
    for wrong in ("", "quoth_é", service.token("memory:write")):
        assert http.post(action, data={"token": wrong}).status_code == 401 and not http.cookies
    entered = http.post(action, data={"token": token.secret}, follow_redirects=True)
    assert GOATS in entered.text and token.secret not in entered.text
    assert entered.history[0].headers["set-cookie"].endswith("HttpOnly; Path=/ui/; SameSite=strict")
    leaving = Visitor(service, token.secret)
    assert leaving.post("leave").status_code == 401 and not leaving.http.cookies
    service.store.revoke_token(token.id)
    assert http.get(entered.url).status_code == 401


def test_forms_from_elsewhere_change_nothing(service, space, goats, owner, sign_in):
    foreign = [{"Origin": "http://other.test"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}]
    for headers in foreign:
        assert owner.post("forget", headers=headers, id=goats.id).status_code == 403
        assert service.http().post("/ui/enter", data={"token": service.token()}, headers=headers).status_code == 403
    for key in ("", "é", sign_in().form_key):
        assert owner.post("forget", {"form_key": key}, id=goats.id).status_code == 403
    assert owner.get("update", id=goats.id, pinned="yes").status_code == 405 and space.memories() == [goats]
    assert owner.post("forget", headers={"Origin": service.url}, id=goats.id).status_code == 200


def test_a_redirect_never_leaves_the_page(service, owner):
    for target in ("//other.test", "https://other.test/", "/\\other.test", "../v1/spaces"):
        entered = service.http().post("/ui/enter", params={"to": target}, data={"token": service.token()})
        assert entered.headers["location"] == "/ui/"
        assert owner.post("preview", back=target).url.path == "/ui/memories"


def test_only_known_host_names_are_answered(sqlite_store, monkeypatch):
    monkeypatch.setenv("QUOTH_UI_HOSTS", "Memory.test, other-name.test")
    with serving(sqlite_store) as service:
        expected = {"localhost:1": 401, "[::1]:1": 401, "memory.test": 401, "other.test": 400, "localhost.test": 400}
        expected |= {"other.test@localhost": 400, "localhost/x": 400, "[": 400}
        http = service.http()
        assert {host: http.get("/ui/", headers={"Host": host}).status_code for host in expected} == expected


def test_bad_addresses_get_a_page_that_cannot_be_framed_or_cached(goats, owner):
    pages = [owner.get("nowhere"), owner.get("memory"), owner.get("memory", id="x"), owner.get("session", name="x")]
    pages += [owner.get("sessions", **{"from": start}) for start in ("-1", "²", "9" * 5000)]
    pages += [owner.get("memories", **{name: "\x00"}) for name in ("status", "as_of", "space", "as")]
    pages += [owner.post("search", {"words": "x" * 201}), owner.post("update", {"visibility": "x"}, id=goats.id)]
    assert all(400 <= page.status_code < 500 and 'role="alert"' in page.text for page in pages)
    for page in (*pages, owner.get("memories")):
        assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
        assert page.headers["cache-control"] == "no-store"


def test_a_fault_of_ours_is_a_page_and_a_log_line_without_text(owner, monkeypatch, caplog):
    words = "Marmoset"

    def broken(*_, **__):
        raise RuntimeError(words)

    monkeypatch.setattr("quoth.api.views.sessions.listed", broken)
    page = owner.get("sessions")
    assert page.status_code == 500 and "on our side" in page.text and words not in page.text + caplog.text


def test_the_backlog_shows_failures_and_replays_only_its_own_space(location):
    faults = [quoth.ExtractionError("the model's reply was cut off")]

    def fail(_):
        if faults:
            raise faults[0]

    with quoth.open(location, extractor=Parrot(fail)) as store, serving(store) as service:
        own, other = (store.space(name).add("I keep goats.").job_id for name in ("home", "work"))
        admin = Visitor(service, service.token("admin"), space="home")
        page = admin.post("replay", job=own)
        assert "Some jobs failed" in page.text and "reply was cut off" in page.text and f"Job {other}" not in page.text
        faults.clear()
        assert "All caught up" in admin.post("replay").text and [job.id for job in store.failures()] == [other]
        store.space("home").add("I grow leeks.", wait=False)
        assert "has waited since" in admin.get("backlog").text and "All caught up" in admin.post("work").text


def test_a_long_message_is_shortened_and_can_be_read_whole(chat, owner):
    chat.say("I play the oboe.")
    chat.say(f"{'la ' * 2000}The end.")
    short = owner.get("memory", id=chat.one("oboe").id)
    whole = owner.http.get(unescape(re.search('href="([^"]+)">Read the whole message', short.text)[1]))
    assert "The end." not in short.text and "The end." in whole.text


def test_quoth_ui_lets_in_only_the_first_holder_of_its_link(sqlite_store, tmp_path):
    Chat(sqlite_store.space("home")).say("I keep goats.")
    options = {"follow_redirects": True, "timeout": 120, "trust_env": False}
    with (
        quoth_ui("--db", tmp_path / "store" / "quoth.db") as (process, link),
        httpx2.Client(**options) as first,
        httpx2.Client(**options) as second,
    ):
        assert link.startswith("http://127.0.0.1:") and second.get(link.replace("key=", "key=x")).status_code == 401
        page = first.get(link)
        assert statements(page) == [GOATS]
        assert [second.get(url).status_code for url in (link, page.url)] == [401, 401]
        (cookie,) = first.cookies.jar
        assert len(cookie.path) > 16 and cookie.path not in link + second.get(link).text
        assert first.get(page.url, headers={"Host": "other.test"}).status_code == 400
        renewed = next(line.split()[-1] for line in process.stderr if "key=" in line)
        assert statements(second.get(renewed)) == [GOATS]
    assert process.returncode == 0


def test_a_synced_entry_and_a_shared_first_name_have_their_pages(space, owner):
    space.sync("todo", [{"title": "Wax the <skis> first", "due": "2027-01-08"}])
    found = owner.post("search", {"words": "skis", "by": "meaning"}).text
    assert "Wax the &lt;skis&gt;" in found and "$[0].title" in found
    for name in ("Carlos Vega", "Carlos Ruiz"):
        space.remember(f"{name} keeps bees.", subject=name)
    assert len(statements(owner.get("entity", name="Carlos"))) == 2
