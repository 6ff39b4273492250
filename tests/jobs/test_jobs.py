import logging
import threading

import pytest
from kit import Parrot, eventually

import quoth
from quoth.testing import ScriptedExtractor

pytestmark = pytest.mark.usefixtures("stand_in_models")


def failing(error):
    def fail(window):
        raise error

    return Parrot(fail)


def test_a_queued_message_is_found_by_keyword_and_extracted_by_work(store, space):
    receipt = space.add("I restore old radios.", wait=False)
    assert (receipt.status, space.memories()) == ("queued", [])
    assert space.recall("radios")[0].memory is None
    assert store.work().ok == 1 and store.job(receipt.job_id).status == "ok"
    assert space.recall("radios")[0].memory is not None and store.work().ok == 0


def test_nothing_to_keep_is_not_a_failure(space):
    assert [(r.status, r.reason) for r in map(space.add, ("Thanks!", "/help"))] == [
        ("ok", None),
        ("skipped", "nothing_to_extract"),
    ]


def test_a_failed_job_is_kept_without_its_text_and_replayed_with_its_own_time(location, caplog):
    caplog.set_level(logging.DEBUG)
    message = {"content": "Marmoset is my project.", "name": "Noor", "at": "2020-02-02T02:00:00Z", "id": "m"}
    with quoth.open(location, extractor=failing(RuntimeError("Marmoset broke it"))) as store:
        receipt = store.space().add(message)
        (dead,) = store.failures()
        assert (receipt.status, dead.attempts, dead.message_ids) == ("dead", 1, ["m"])
        assert "RuntimeError" in dead.reason and "Marmoset" not in repr(dead) + caplog.text
        assert store.space().recall("What am I working on, which project?")
    with quoth.open(location, extractor=Parrot()) as store:
        assert store.replay().ok == 1 and store.failures() == []
        (cited,) = store.space().memories()[0].evidence
        assert (cited.speaker, cited.at.year) == ("Noor", 2020)


def test_replay_gives_up_after_five_attempts_unless_the_job_is_named(location):
    with quoth.open(location, extractor=failing(quoth.ExtractionError("no"))) as store:
        job_id = store.space().add("I keep goats.").job_id
        assert [store.replay().dead for _ in range(5)] == [1, 1, 1, 1, 0]
        assert store.replay(job_id).dead == 1 and store.job(job_id).attempts == 6


def test_a_paused_provider_uses_no_attempt(location):
    with quoth.open(location, extractor=failing(quoth.ProviderPausedError("the key was refused"))) as store:
        receipt = store.space().add("I keep goats.")
        assert (receipt.status, receipt.reason) == ("queued", "the key was refused")
        assert store.work().paused == store.status().paused == "the key was refused"
        assert store.job(receipt.job_id).attempts == 0


def test_without_the_encoder_messages_wait_and_are_found_by_keyword(location, tmp_path):
    with quoth.open(location, encoder=str(tmp_path / "nowhere")) as store:
        receipt = store.space().add("I restore old radios.")
        assert receipt.status == "queued" and "QUOTH_ENCODER" in receipt.reason
        assert store.space().remember("Noor prefers green tea.").content == "Noor prefers green tea."
        assert store.space().recall("radios") and store.space().recall("tea")
    with quoth.open(location) as store:
        assert store.work().ok == 2 and len(store.space().memories()) == 2
        assert "tea" in store.space().recall("Which hot drink does she like?")[0].text


def test_batch_mode_makes_one_call_when_the_session_ends(location):
    parrot = Parrot()
    with quoth.open(location, extractor=parrot, mode="batch") as store:
        space = store.space("agent", org="acme")
        for text in ("I keep goats.", "I play darts."):
            assert space.add(text, session="s").status == "queued"
        assert store.work().ok == 0
        assert store.extract_session("acme", "agent", "s").reason == "session_not_ready"
        assert store.extract_session("other", "agent", "s").reason == "session_not_found"
        assert space.end("s").added == 2 and parrot.windows == [["I keep goats.", "I play darts."]]
        assert store.extract_session("acme", "agent", "s").reason == "no_unprocessed_turns"


def test_turns_given_to_the_batch_task_are_a_completed_session(store):
    turns = [
        {"turn_index": 1, "role": "assistant", "content": "Lovely."},
        {"turn_index": 0, "role": "user", "content": "I keep goats."},
    ]
    first, again = (store.extract_session("acme", "agent", "s", turns) for _ in range(2))
    assert (first.status, first.stored, first.added) == ("ok", 2, 1)
    assert (again.status, again.reason, again.known) == ("skipped", "no_unprocessed_turns", 2)


def test_an_abandoned_meeting_still_gets_its_minutes(location):
    with quoth.open(location, mode="batch", idle_seconds=0) as store:
        said = {"name": "Uma", "content": "I'll send the budget to finance by Thursday."}
        store.space().add([said, {"name": "Vik", "content": "Thanks."}], session="s", surface="meeting")
        store.work()
        assert [item.owner for item in store.space().brief("s").action_items] == ["Uma"]


def test_sessions_run_side_by_side_and_each_in_order(location):
    everyone = threading.Barrier(4, timeout=60)
    parrot = Parrot(lambda window: everyone.wait())
    with quoth.open(location, extractor=parrot, concurrency=4) as store:
        for turn in ("first", "second"):
            for session in "abcd":
                store.space().add(f"The {turn} turn of {session}{session}", session=session, wait=False)
        assert store.work().ok == 8
    assert [window[0].split()[1] for window in parrot.windows] == ["first"] * 4 + ["second"] * 4


def test_a_watching_worker_takes_up_new_jobs_and_stops_when_asked(store, space):
    stop = threading.Event()
    worker = threading.Thread(target=store.work, kwargs={"watch": True, "stop": stop})
    worker.start()
    try:
        for count, text in enumerate(("I keep goats.", "I play darts."), 1):
            space.add(text, wait=False)
            eventually(lambda count=count: len(space.memories()) == count)
    finally:
        stop.set()
        worker.join(60)
    assert not worker.is_alive()


def test_a_message_edited_in_flight_leaves_no_memory_of_the_old_text(location):
    def edit(window):
        if "goats" in window.turns[0].content:
            store.space().add({"id": "m", "content": "I keep sheep."}, wait=False)

    with quoth.open(location, extractor=Parrot(edit)) as store:
        store.space().add({"id": "m", "content": "I keep goats."})
        store.work()
        assert [memory.content for memory in store.space().memories(status=None)] == ["I keep sheep."]


def test_reextracting_changes_the_wording_but_not_what_people_decided(location):
    with quoth.open(location) as store:
        space = store.space()
        space.add([{"name": "Noor", "content": text} for text in ("I keep goats.", "I play darts.", "I own a kayak.")])
        goats, darts, _ = space.memories()
        space.forget(goats.id)
        space.correct(darts.id, "Noor plays snooker.")
        before = space.memories(status=None)
        assert space.reextract().added == 0 and space.memories(status=None) == before
    with quoth.open(location, extractor=Parrot()) as store:
        assert store.space().reextract(dry_run=True).calls == 1
        store.space().reextract()
        assert {memory.content for memory in store.space().memories()} == {"I own a kayak.", "Noor plays snooker."}


def test_an_unknown_job_is_an_error_in_any_other_org(store):
    job_id = store.space(org="acme").add("ok").job_id
    with pytest.raises(quoth.NotFoundError):
        store.job(job_id, org="other")


def test_dead_work_is_not_reported_as_nothing_to_do(location):
    with quoth.open(location, extractor=ScriptedExtractor().fail(times=1)) as store:
        space, message = store.space(), {"id": "m", "content": "I keep goats."}
        assert [space.add(message, session="s").status for _ in "ab"] == ["dead", "dead"]
        assert space.end("s").status == "dead"
        space.forget(session="s")
        assert store.failures() == []
