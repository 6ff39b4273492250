"""Cleaning a store on the review page, in a browser."""

import pytest
from browsing import enter, press, sign_in
from serving import serving

pytestmark = pytest.mark.usefixtures("stand_in_models")


@pytest.fixture
def open_page(page, store, space):
    with serving(store) as service:
        yield lambda: sign_in(page, service, space)


def texts(page, selector=".statement"):
    return page.locator(selector).all_inner_texts()


def notice(page):
    return page.get_by_role("status").filter(has_text=".").inner_text()


def search(page, words):
    page.get_by_role("searchbox").fill(words)
    enter(page)


def other_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    return tab


def test_forgetting_shows_all_that_goes_and_happens_once(page, open_page, space, chat):
    chat.say("I work at Quorvex.")
    chat.reply("How is life at Quorvex?")
    chat.say("I keep goats.")
    space.correct(chat.one("goats").id, "Noor keeps sheep.")
    chat.say("I play the oboe.")
    open_page()
    for wording in ("Quorvex", "sheep"):
        page.get_by_role("checkbox", name=wording).check()
    press(page, "Forget…")
    assert "erases 3 memories, and words in 4 messages" in page.locator("main").inner_text()
    assert texts(page, "[aria-labelledby=others] li") == ["Noor keeps goats."]
    going = ["I work at Quorvex.", "How is life at Quorvex?", "I keep goats.", "Noor keeps sheep."]
    assert texts(page, "[aria-labelledby=going] mark") == going

    chat.reply("So you work at Quorvex?")  # while the preview is open
    press(page, "Forget them")
    assert "Nothing was erased" in notice(page) and "So you work at Quorvex?" in texts(page, "mark")
    stale = other_tab(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Forget them").evaluate("it => { it.click(); it.click() }")
    assert notice(page) == "Forgotten. That erased 3 memories, and words in 5 messages."
    assert texts(page) == ["Noor plays the oboe."] and "quorvex" not in chat.everything("work")
    press(stale, "Forget them")
    assert "already forgotten" in notice(stale) and texts(stale) == ["Noor plays the oboe."]


def test_twenty_memories_are_cleared_at_once_in_place_and_it_can_be_undone(page, open_page, space, chat):
    chat.say(" ".join(f"I own locker {number}." for number in range(70)))
    open_page()
    press(page, "Next", "link")
    second_page, boxes = texts(page), page.locator(".tick")
    boxes.nth(8).check()
    boxes.nth(27).click(modifiers=["Shift"])
    assert page.locator("output").inner_text() == "(20 selected)"
    page.evaluate("scrollTo(0, 900)")
    top = page.locator(".entries").bounding_box()["y"]
    stale = other_tab(page)
    press(page, "Archive")
    assert notice(page) == "Archived 20 memories." and texts(page)[:10] == second_page[:8] + second_page[28:]
    assert top < 0 and page.locator(".entries").bounding_box()["y"] == pytest.approx(top, abs=2)
    assert page.locator(".done").bounding_box()["y"] >= 0
    assert {memory.content for memory in space.memories(status="archived")} == set(second_page[8:28])

    stale.locator(".tick").nth(8).check()
    press(stale, "Archive")
    assert notice(stale).startswith("Nothing was changed.")
    press(page, "Undo")
    assert notice(page) == "Undone." and texts(page) == second_page and len(space.memories()) == 70

    # A memory's own page leads back to the same place, and a correction can be undone too.
    press(page, second_page[20], "link")
    stale.goto(page.url)
    for tab, wording in ((page, "Noor owns a shed."), (stale, "Noor owns a barn.")):
        tab.get_by_text("Correct the wording").click()
        tab.get_by_label("What it should say").fill(wording)
        press(tab, "Save the correction")
    assert "was not saved" in stale.get_by_role("alert").inner_text() and not chat.about("barn", status=None)
    press(page, "Undo")
    assert texts(page, "h1") == [second_page[20]] and not chat.about("shed")
    press(page, "← Back", "link")
    assert texts(page) == second_page

    press(page, "Memories", "link")
    for _ in range(3):
        page.get_by_label("Select all").check()
        press(page, "Archive")
    assert texts(page, ".empty h2") == ["All memories are archived or superseded"]
    press(page, "Show the archived ones", "link")
    assert len(texts(page)) == 30


def test_tasks_briefs_and_sessions_agree_on_statuses_and_times(page, open_page, space, chat):
    space.configure(timezone="Asia/Tokyo")
    meeting = {"session": "9f86d081884c", "surface": "meeting", "on": "2025-05-06T15:30:00-05:00"}
    chat.say("Hi.", by="Ida", **meeting)
    chat.say("Today is about the rollout in Ghent.", by="Ida", **meeting)
    chat.say("I'll draft the plan by Friday.", by="Raj", **meeting)
    chat.say("I'll book the room.", by="Ida", **meeting)
    space.end(meeting["session"])
    open_page()
    press(page, "Tasks", "link")
    assert texts(page) == ["draft the plan", "book the room"]
    assert texts(page, ".entry .meta")[:2] == ["Raj, by 9 May 2025 overdue", "Raj, 7 May 2025, in a conversation"]
    for task, action in (("draft", "Done"), ("book", "Archive")):
        page.get_by_role("checkbox", name=task).check()
        press(page, action)
    assert texts(page, ".empty h2") == ["No open tasks"]

    press(page, "Sessions", "link")
    when = "7 May 2025, 05:30 JST"
    assert texts(page) == ["Today is about the rollout in Ghent."]
    assert texts(page, ".entry div + div p") == ["Ida, Raj", when]
    press(page, "Today is about", "link")
    assert sorted(texts(page, ".brief .badge")) == ["archived", "done"] and when in texts(page, ".turn .meta")[0]
    press(page, "draft the plan", "link")
    assert texts(page, "h1") == ["Raj will draft the plan."] and texts(page, ".cited .meta") == [f"Raj {when}"]


def test_a_person_has_only_their_memories_and_can_be_found_renamed_and_merged(page, open_page, space, chat):
    chat.say("I keep goats. I play the oboe.", by="Ann")
    chat.say("I grow bananas for Annika. I sing with Ann.", by="Joanna")
    chat.say("I live in Porto.", by="Ann Lee")
    open_page()
    press(page, "Entities", "link")
    search(page, "lee")
    assert texts(page) == ["Ann Lee"]
    press(page, "Entities", "link")
    with page.expect_navigation():
        page.get_by_role("link", name="Ann", exact=True).click()
    assert texts(page) == ["Ann plays the oboe.", "Ann keeps goats."]
    press(page, "All that name them", "link")
    assert "Joanna sings with Ann." in texts(page) and "bananas" not in page.content()
    press(page, "Only those about them", "link")
    search(page, "goats")
    assert texts(page) == ["Ann keeps goats."]

    page.get_by_text("Merge…").click()
    assert texts(page, "#into option")[0].startswith("Ann Lee")
    press(page, "Continue")
    stale = other_tab(page)
    press(page, "Merge them")
    assert texts(page) == ["Ann Lee lives in Porto.", "Ann Lee plays the oboe.", "Ann Lee keeps goats."]
    press(stale, "Merge them")
    assert "already been merged" in notice(stale)
    page.get_by_text("Rename…").click()
    page.get_by_label("The right name").fill("Anne Li")
    enter(page)
    assert texts(page, "h1") == ["Anne Li"] and texts(page)[0] == "Anne Li lives in Porto."


def test_a_search_by_meaning_takes_filters_and_a_prompt_shows_its_block(page, open_page, space, chat):
    for text in ("I love espresso.", "I drink cappuccino every morning.", "I live in Porto.", "I keep goats."):
        chat.say(text, session=text)
    space.update(chat.one("goats").id, pinned=True)
    open_page()
    page.get_by_label("By meaning").check()
    search(page, "coffee")
    assert set(texts(page)[:2]) == {"Noor loves espresso.", "Noor drinks cappuccino every morning."}
    page.get_by_text("Filters").click()
    page.get_by_label("Category").select_option("preference")
    press(page, "Apply")
    assert texts(page) == ["Noor loves espresso."] and page.get_by_label("By meaning").is_checked()
    page.locator(".tick").check()
    press(page, "Archive")
    assert texts(page) == []
    page.get_by_label("Status").select_option("archived")
    press(page, "Apply")
    page.locator(".tick").check()
    press(page, "Restore")

    press(page, "Profile", "link")
    assert texts(page, ".block") == [space.profile().text]
    assert texts(page)[:2] == ["Noor keeps goats.", "Noor lives in Porto."]
    press(page, "Prompt", "link")
    prompt = "Does Noor like espresso?"
    page.get_by_label("What someone says").fill(prompt)
    press(page, "Show the block")
    assert texts(page, ".block") == [block := space.context(prompt)] and "espresso" not in page.url
    assert texts(page, ".entry code") == block.splitlines()[2:-1]
    pinned, matched, *_ = texts(page, ".reason")
    assert pinned.startswith("It is pinned") and matched.startswith("It shares words") and "espresso" in matched
    page.get_by_label("Start with the profile").check()
    press(page, "Show the block")
    assert texts(page, ".block") == [space.context(prompt, profile=True)] and "profile" in texts(page, ".reason")[1]
    press(page, "The memory", "link")
    assert texts(page, "h1") == ["Noor keeps goats."]
