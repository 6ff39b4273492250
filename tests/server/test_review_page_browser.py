import os
import shutil
import uuid

import pytest
from browsing import quoth_ui
from kit import Chat
from serving import shared_service

QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
MARKUP = "<img src=x onerror=alert(1)></textarea><script>alert(2)</script> {{ 7*7 }} &amp; \"'"
ODD_NAME = "../a/b?c=d&e#f %2F+<i>\n名"


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        if os.environ.get("QUOTH_TEST_REQUIRE_BROWSER"):
            pytest.fail("this run requires a browser, but chromium is not on PATH")
        pytest.skip("browser: put chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET.split())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("browser")


@pytest.fixture(scope="module")
def service(folder):
    with shared_service("sqlite", folder) as served:
        yield served


@pytest.fixture
def space(service):
    return service.store.space(ODD_NAME, org=uuid.uuid4().hex)


@pytest.fixture
def page(browser):
    """Fails its test if anything was refused by the policy, opened a dialog, or was asked of another host."""
    context, trouble = browser.new_context(), []
    context.set_default_timeout(120_000)
    page = context.new_page()
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda line: "Content Security Policy" in line.text and trouble.append(line.text))
    page.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:")) or trouble.append(sent.url))
    yield page
    context.close()
    assert trouble == []


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name).first.click()


def enter(page):
    with page.expect_navigation():
        page.keyboard.press("Enter")


def tab_to(page, text):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.name || document.activeElement.innerText") == text:
            assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
            return
    pytest.fail(f"the keyboard never reaches {text}")


def sign_in(page, service, space):
    page.goto(f"{service.url}/ui")
    page.get_by_label("Your token").fill(service.token("admin", org=space.org))
    enter(page)
    press(page, "a/b", "link")


def test_from_the_link_to_a_correction_and_a_forget_by_keyboard_alone(page, folder, space, chat):
    chat.say("Hello there. I keep goats. I play the oboe.")
    with quoth_ui("--db", folder / "quoth.db", "--space", space.name, "--org", space.org) as (_, link):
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
        assert page.locator(".statement").all_inner_texts() == ["Noor plays the oboe."]


def test_odd_text_stays_text_and_fits_a_phone_on_every_page(page, service, space):
    text = f"{MARKUP} {'wide' * 60}"
    space.remember(text, session=ODD_NAME, name="<b>Noor</b>", subject="<b>Noor</b>")
    page.set_viewport_size({"width": 340, "height": 700})
    sign_in(page, service, space)
    route = [("onerror", "link"), ("Pin", "button"), ("Forget…", "link"), ("Keep it", "link")]
    route += [("Read the whole conversation", "link"), ("Search its memories", "link"), ("Sessions", "link")]
    route += [("a/b?c=d&e#f", "link"), ("Entities", "link"), ("<b>Noor</b>", "link"), ("Backlog", "link")]
    for name, role in route:
        with page.expect_navigation() as arrived:
            page.get_by_role(role, name=name).locator("visible=true").nth(-1 if "a/b" in name else 0).click()
        assert arrived.value.status == 200, name
        assert page.locator("main :is(img, script, b, i)").count() == 0, name
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, name
        if name == "Pin":
            assert page.locator("h1").inner_text() == page.locator("textarea").input_value() == text
    assert space.memories()[0].pinned


def test_viewing_as_a_listener_follows_a_change_of_visibility(page, service, space):
    Chat(space).say("I keep goats. I play the oboe.")
    sign_in(page, service, space)
    press(page, "Noor keeps goats.", "link")
    press(page, "Public")
    page.get_by_text("View as…").click()
    page.get_by_label("speaker id").fill("Ben")
    enter(page)
    assert "Ben" in page.locator(".listening").inner_text() and "oboe" not in page.content()
    press(page, "Memories", "link")
    assert page.locator(".statement").all_inner_texts() == ["Noor keeps goats."]
    press(page, "Back to your own view", "link")
    assert page.locator(".statement").count() == 2


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_has_enough_contrast(page, service, scheme):
    def luminance(name):
        colour = page.evaluate(f"getComputedStyle(document.body).getPropertyValue('--{name}')")
        shares = [byte / 255 for byte in bytes.fromhex(colour[1:] if len(colour) == 7 else colour[1] * 6)]
        linear = [share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    page.emulate_media(color_scheme=scheme)
    page.goto(f"{service.url}/ui/")
    assert (luminance("paper") < luminance("ink")) == (scheme == "dark")
    pairs = [(text, ground) for text in ("soft", "accent", "danger", "calm") for ground in ("paper", "panel")]
    for pair in [*pairs, ("ink", "marker"), ("ink", "wash")]:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair
