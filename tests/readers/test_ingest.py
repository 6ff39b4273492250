"""Importing into a real store: once, whatever happens to the file."""

import io
import json

import pytest
from export_files import captions, code_line, gpt_chat, lines, write

import quoth
from quoth.readers import Options
from quoth.readers import ingest as importing
from quoth.readers.ingest import ingest, watch

pytestmark = pytest.mark.usefixtures("stand_in_models")


def take(space, *origins, **options):
    return ingest(space, origins, Options(**options), wait=False)


def contents(space):
    sessions = {}
    for message in space.messages():
        sessions.setdefault(message.session, []).append(message.content)
    return sorted(sessions.values())


def whatsapp(first, last, people=("Mo", "Lea")):
    return "".join(f"25/03/2026, 10:{n:02} - {people[n % 2]}: Buoy {n}\n" for n in range(first, last))


def transcript(*texts):
    return "".join(f"{('Mo', 'Lea')[n % 2]}: {text}\n" for n, text in enumerate(texts))


def numbered(*texts):
    return json.dumps([{"id": n, "role": "user", "content": text} for n, text in enumerate(texts, 1)])


def table(*texts):
    return "speaker,text\n" + "".join(f"Mo,{text}\n" for text in texts)


def meeting(*texts):
    return captions(*transcript(*texts).splitlines())


ANONYMOUS = pytest.mark.parametrize("shape", [transcript, numbered, table, meeting])


@ANONYMOUS
def test_a_file_that_grew_moved_or_was_saved_again_stores_nothing_twice(space, tmp_path, shape):
    assert take(space, write(tmp_path, "a/chat", shape("Hi", "Yes", "Yes"))).stored == 3
    longer = shape("Hi", "Yes", "Yes", "Yes", "Bye")
    grown = take(space, write(tmp_path, "b/renamed", longer.replace("\n", "\r\n").encode("utf-16")))
    assert (grown.stored, grown.known) == (2, 3)
    assert take(space, tmp_path / "a/chat", io.BytesIO(longer.encode())).stored == 0
    assert contents(space) == [["Hi", "Yes", "Yes", "Yes", "Bye"]]


@ANONYMOUS
def test_different_files_of_one_name_stay_apart_even_if_they_open_alike(space, tmp_path, shape):
    talks = [["Hi", "Hello", "I sail"], ["Hi", "Hello", "I ski"], ["Oh", "Hello", "I sail"]]
    for _ in range(2):
        for talk in talks:
            take(space, write(tmp_path, "chat", shape(*talk)))
    assert contents(space) == talks


@pytest.mark.parametrize("together", [True, False])
def test_overlapping_exports_join_in_either_order(space, tmp_path, together):
    spans = [(5, 12), (9, 15), (0, 8)]
    paths = [write(tmp_path, f"{n}.txt", whatsapp(*span)) for n, span in enumerate(spans)]
    for batch in [paths] if together else [[path] for path in paths]:
        take(space, *batch)
    assert contents(space) == [[f"Buoy {n}" for n in range(15)]]


def test_one_message_sent_to_two_chats_does_not_join_them(space, tmp_path):
    take(space, write(tmp_path, "a.txt", whatsapp(1, 3)), write(tmp_path, "b.txt", whatsapp(2, 4, ("Mo", "Uwe"))))
    assert contents(space) == [["Buoy 1", "Buoy 2"], ["Buoy 2", "Buoy 3"]]


def test_two_recordings_put_in_one_session_do_not_overwrite_each_other(space, tmp_path):
    take(space, write(tmp_path, "1.vtt", meeting("Before")), write(tmp_path, "2.vtt", meeting("After")), session="s")
    assert contents(space) == [["Before", "After"]]


def test_a_turn_of_a_live_meeting_that_grew_is_an_edit(space, tmp_path):
    cues = ["Mo: Ready?", "Lea: The pump", "Lea: is fixed."]
    take(space, write(tmp_path, "live.vtt", captions(*cues[:2])))
    take(space, write(tmp_path, "live.vtt", captions(*cues)))
    assert contents(space) == [["Ready?", "The pump is fixed."]]


@pytest.mark.parametrize("what", ["speaker", "session"])
def test_importing_again_does_not_bring_back_what_was_forgotten(space, tmp_path, what):
    take(space, write(tmp_path, "chat.txt", whatsapp(0, 6)))
    space.forget(**{what: "Lea" if what == "speaker" else space.sessions()[0].id})
    assert take(space, write(tmp_path, "chat.txt", whatsapp(0, 7))).stored == 1
    assert not any("Buoy 3" in message.content for message in space.messages())


def test_an_interrupted_import_resumes(space, tmp_path, monkeypatch):
    def interrupt(report):
        raise KeyboardInterrupt

    monkeypatch.setattr(importing, "CHUNK_MESSAGES", 4)
    path = write(tmp_path, "chat.txt", whatsapp(0, 10))
    with pytest.raises(KeyboardInterrupt):
        ingest(space, [path], wait=False, progress=interrupt)
    resumed = take(space, path)
    assert (resumed.known, resumed.stored, len(contents(space))) == (4, 6, 1)


def test_a_message_that_intake_refuses_costs_only_itself(space, tmp_path):
    records = [{"role": "user", "content": text} for text in ("One", "x" * 1_000_001, "Three", "Four")]
    records[2]["name"] = "n" * 600
    report = take(space, write(tmp_path, "m.jsonl", records))
    assert contents(space) == [["One", "Four"]] and not report.errors
    assert [problem.split(":")[0] for problem in report.files[0].problems] == ["line 2", "line 3"]


def test_a_file_whose_every_message_is_refused_is_an_error(space, tmp_path):
    report = take(space, write(tmp_path, "m.json", [{"role": "user", "content": "x" * 1_000_001}]))
    assert "longer than" in report.errors[0]


def test_an_export_becomes_cited_memories(space, tmp_path):
    path = write(tmp_path, "conversations.json", [gpt_chat("c", "I work as a harbour pilot in Bergen.", "Nice.")])
    report = ingest(space, [path], Options(me="Ines"))
    memory = next(memory for memory in space.memories() if "pilot" in memory.content)
    assert report.added and memory.subject == "Ines"
    assert (memory.evidence[0].session, memory.evidence[0].at.year) == ("chatgpt:c", 2025)


def test_batch_mode_does_not_leave_an_import_waiting(tmp_path):
    path = write(tmp_path, "chat.txt", "Ines: I work as a harbour pilot in Bergen.\n")
    with quoth.open(tmp_path / "q.db", mode="batch") as store:
        report = ingest(store.space("ines"), [path])
    assert report.added and not report.queued


def test_a_meeting_is_ended_and_its_brief_cites_the_recording(space, tmp_path):
    text = captions("Mo: Right, the regatta.", "Lea: I'll order the new sails by Friday.", "Mo: Great, thanks.")
    (session,) = ingest(space, [write(tmp_path, "crew 2026-03-24.vtt", text)]).briefs
    (action,) = space.brief(session).action_items
    assert (action.owner, str(action.deadline), action.evidence[0].offset) == ("Lea", "2026-03-27", 2)


def test_mem0_memories_are_kept_as_they_are(space, tmp_path):
    memory = {"id": "k1", "memory": "Keeps two goats", "user_id": "ines", "created_at": "2025-05-05T10:00:00-07:00"}
    path = write(tmp_path, "mem0.json", {"results": [memory]})
    assert (take(space, path).stored, take(space, path).known) == (1, 1)
    (kept,) = space.memories()
    assert (kept.content, kept.subject, kept.extraction_count) == ("Keeps two goats", "ines", 1)
    assert (kept.evidence[0].session, kept.evidence[0].message_id) == ("mem0:ines", "k1")


def test_watching_reads_what_appears_or_changes(space, tmp_path):
    folder, first = tmp_path / "logs", lines([code_line("1", "user", "One")])
    write(folder, "a.jsonl", first)
    write(folder, "notes.txt", "Nothing here.")
    passes = watch(space, [folder], Options(), wait=False, interval=0)
    assert next(passes).stored == 1
    write(folder, "a.jsonl", first + lines([code_line("2", "assistant", "Two")]))
    second = next(passes)
    assert (second.stored, second.known, len(second.files), second.errors) == (1, 1, 1, [])


def test_a_slack_channel_is_ended_once_after_its_last_day(space, tmp_path, monkeypatch):
    write(tmp_path, "slack/channels.json", [{"id": "C1", "name": "ops"}])
    for day in (1, 2, 3):
        message = {"type": "message", "ts": f"177{day}000000.1", "user": "U1", "text": "Hi"}
        write(tmp_path, f"slack/ops/2026-02-0{day}.json", [message])
    end, stored_at_end = space.end, []

    def noting_end(self, session, *, wait):
        stored_at_end.append(len(self.messages()))
        return end(session, wait=wait)

    monkeypatch.setattr(type(space), "end", noting_end)
    assert take(space, tmp_path / "slack").briefs == ["slack:C1"]
    assert stored_at_end == [3] and space.sessions()[0].surface == "team"
