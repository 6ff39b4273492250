import pytest
from browsing import enter, press, quoth_ui, sign_in
from kit import Chat
from serving import https_proxy, serving

pytestmark = pytest.mark.usefixtures("stand_in_models")

MARKUP = "<img src=x onerror=alert(1)></textarea><script>alert(2)</script> {{ 7*7 }} &amp; \"'"
ODD_NAME = "../a/b?c=d&e#f %2F+<i>\n名"


@pytest.fixture
def service(store):
    with serving(store) as served:
        yield served


@pytest.fixture
def space(store):
    return store.space(ODD_NAME, org="acme")


def tab_to(page, text):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.name || document.activeElement.innerText") == text:
            assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
            return
    pytest.fail(f"the keyboard never reaches {text}")


def test_from_the_link_to_a_correction_and_a_forget_by_keyboard_alone(page, location, space, chat):
    chat.say("Hello there. I keep goats. I play the oboe.")
    with quoth_ui("--db", location, "--space", space.name, "--org", space.org) as (_, link):
        page.goto(link)
        tab_to(page, "words")
        page.keyboard.type("goats")
        enter(page)
        assert page.locator(".statement").all_inner_texts() == ["Noor keeps goats."] and "goats" not in page.url
        tab_to(page, "Noor keeps goats.")
        enter(page)
        assert page.locator(".said mark").all_inner_texts() == [chat.one("goats").evidence[0].quote]
        tab_to(page, "Correct the wording")
        page.keyboard.press("Enter")
        tab_to(page, "content")
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.type("Noor keeps sheep.")
        tab_to(page, "Save the correction")
        enter(page)
        assert page.locator(".timeline .statement").all_inner_texts() == ["Noor keeps sheep.", "Noor keeps goats."]
        for control in ("Forget…", "Forget it"):
            assert chat.about("sheep")
            tab_to(page, control)
            enter(page)
        assert (
            "Forgotten." in page.locator(".done").inner_text()
            and page.get_by_role("searchbox").input_value() == "goats"
        )
    assert [memory.content for memory in space.memories(status=None)] == ["Noor plays the oboe."]


def test_odd_text_stays_text_and_fits_a_phone_on_every_page(page, service, space):
    text = f"{MARKUP} {'wide' * 60}"
    space.remember(text, session=ODD_NAME, name="<b>Noor</b>", subject="<b>Noor</b>")
    page.set_viewport_size({"width": 340, "height": 700})
    sign_in(page, service, space)
    route = [("onerror", "link"), ("Pin", "button"), ("Forget…", "link"), ("Keep it", "link")]
    route += [("Read the whole conversation", "link"), ("Search its memories", "link"), ("Sessions", "link")]
    route += [("onerror", "link"), ("Entities", "link"), ("<b>Noor</b>", "link"), ("Their profile", "link")]
    route += [("Tasks", "link"), ("Backlog", "link"), ("Prompt", "link"), ("Show the block", "button")]
    for name, role in route:
        if name == "Show the block":
            page.get_by_label("What someone says").fill(MARKUP)
        with page.expect_navigation() as arrived:
            page.get_by_role(role, name=name).locator("visible=true").first.click()
        assert arrived.value.status == 200, name
        assert page.locator("main :is(img, script, b, i)").count() == 0, name
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, name
        assert all(
            tab.bounding_box()["x"] + tab.bounding_box()["width"] <= 340 for tab in page.locator(".bar nav a").all()
        )
        if name == "Pin":
            assert page.locator("h1").inner_text() == page.locator("textarea").input_value() == text
    assert space.memories()[0].pinned and page.locator("textarea").input_value() == MARKUP


def test_viewing_as_a_known_person_holds_on_every_page_until_it_is_left(page, service, space):
    chat = Chat(space)
    chat.say("I keep goats. I play the oboe.")
    chat.reply("How nice.")
    chat.say("Hello.", by="Ben", speaker_id="U042", session="other")
    sign_in(page, service, space)
    press(page, "Noor keeps goats.", "link")
    press(page, "Public")
    for opener, field in (("Correct the wording", "textarea"), ("View as…", "select")):
        page.get_by_text(opener).click()
        page.locator(field).focus()
        page.keyboard.press("Escape")
        assert not page.locator(field).is_visible() and page.evaluate("document.activeElement.innerText") == opener
    page.get_by_text("View as…").click()
    assert page.locator("#as option").all_inner_texts() == ["Your own view", "Ben (U042)", "Noor", "A stranger"]
    page.locator("#as").select_option(label="Ben (U042)")
    press(page, "View")
    assert "what Ben may hear" in page.locator(".listening").inner_text() and "oboe" not in page.content()
    goats = page.url
    unheard = goats.replace(chat.one("goats").id, chat.one("oboe").id)
    for wrong in (unheard, goats.replace("/memory?", "/nowhere?"), goats.replace("/memory?", "/backlog?")):
        assert page.goto(wrong).status in (403, 404) and page.locator("#as").input_value() == "U042"
        press(page, "To the spaces", "link")
        press(page, "a/b", "link")
        assert page.locator(".statement").all_inner_texts() == ["Noor keeps goats."]
    press(page, "Back to your own view", "link")
    assert page.locator(".statement").count() == 2


def test_behind_an_https_proxy_forms_work_and_the_cookies_are_secure(page, service, space, chat, tmp_path):
    chat.say("I keep goats. I play the oboe.")
    with https_proxy(service.url, tmp_path) as url:
        sign_in(page, service, space, url)
        page.get_by_role("searchbox").fill("goats")
        enter(page)
        page.get_by_label("Select: Noor keeps goats.").check()
        press(page, "Archive")
        assert page.url.startswith(url) and [memory.content for memory in space.memories()] == ["Noor plays the oboe."]
        assert [cookie["secure"] for cookie in page.context.cookies()] == [True, True]
        press(page, "Sign out")
        assert page.url.startswith(url) and page.context.cookies() == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_enough_contrast(page, sqlite_store, scheme):
    def luminance(name):
        colour = page.evaluate(f"getComputedStyle(document.body).getPropertyValue('--{name}')")
        shares = [byte / 255 for byte in bytes.fromhex(colour[1:] if len(colour) == 7 else colour[1] * 6)]
        linear = [share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    page.emulate_media(color_scheme=scheme)
    with serving(sqlite_store) as service:
        page.goto(f"{service.url}/ui/")
    assert (luminance("paper") < luminance("ink")) == (scheme == "dark")
    pairs = [(text, ground) for text in ("soft", "accent", "danger", "calm") for ground in ("paper", "panel")]
    for pair in [*pairs, ("ink", "marker"), ("ink", "wash")]:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair
