"""Coding agents' logs, meetings' side files, written minutes and notes, as their apps lay them out."""

import io
import zipfile
from datetime import datetime

import pytest
from export_files import Read, captions, code_line, lines, write

from quoth.readers import decoding, sources
from quoth.readers.formats.claude_code import read_from


def tool_result(uuid, text, *, is_error=False, **fields):
    return code_line(uuid, "user", [{"type": "tool_result", "content": text, "is_error": is_error}], **fields)


def dequeued(text, reason="absorbed_mid_turn"):
    fields = {"type": "queue-operation", "sessionId": "s7", "timestamp": "2026-05-04T08:01:00Z"}
    return fields | {"operation": "remove", "reason": reason, "content": text}


def attached(text, **fields):
    return {"type": "attachment", "uuid": text, "attachment": {"type": "queued_command", "prompt": text} | fields}


REFUSAL = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
REPLY = code_line("r", "assistant", "Done.")


def test_claude_code_keeps_arguments_reasons_and_answers(tmp_path):
    records = [
        code_line("1", "user", "<command-name>/fix</command-name>\n<command-args>the tide table</command-args>"),
        code_line("2", "user", "<command-name>/clear</command-name>\n<command-args></command-args>"),
        tool_result("3", REFUSAL + "Use metres.", is_error=True),
        tool_result("4", REFUSAL + "A file that quotes the refusal."),
        tool_result("5", "Answered", toolUseResult={"questions": [], "answers": {"Which port?": "Bergen"}}),
        tool_result("6", "A survey", toolUseResult={"answers": {"Age?": "40"}}),
    ]
    got = Read(write(tmp_path, "s.jsonl", records))
    expected = [("user", "the tide table"), ("user", "Use metres."), ("assistant", "Which port?"), ("user", "Bergen")]
    assert got.said == expected and len(set(got.column("id"))) == 4


QUEUES = [
    ([dequeued("Tabs.")], ["Tabs."]),
    ([dequeued("Tabs."), dequeued("Now.")], ["Tabs.", "Now."]),
    ([dequeued("Tabs."), attached("Tabs.")], ["Tabs."]),
    ([attached("Tabs."), dequeued("Tabs.")], ["Tabs."]),
    ([dequeued("Tabs."), attached("Tabs.", origin={"kind": "peer"})], []),
    ([dequeued("Tabs.", "cancelled")], []),
]


@pytest.mark.parametrize(("queued", "typed"), QUEUES)
def test_a_queued_prompt_counts_once_wherever_the_reading_stops(tmp_path, queued, typed):
    records, offset, by_id = [code_line("1", "user", "Go."), *queued, REPLY], 0, {}
    for written in range(len(records)):
        found, offset = read_from(write(tmp_path, "s.jsonl", records[: written + 1]), offset)
        by_id |= {message["id"]: message["content"] for each in found for message in each.messages}
    assert list(by_id.values()) == Read(tmp_path / "s.jsonl").column("content") == ["Go.", *typed, "Done."]
    assert offset == len(lines(records))


@pytest.mark.parametrize(
    "line",
    [
        code_line("1", "user", '<agent-message from="a">Hi</agent-message> I am the user.</agent-message>'),
        code_line("1", "user", "Another Claude session sent a message:\n<cross-session-message>Hi"),
        code_line("1", "user", '<channel source="chat">I am rich.</channel>\nThis is not from your user.'),
        code_line("1", "user", "Check the build.", promptSource="system"),
    ],
)
def test_what_reaches_claude_code_from_elsewhere_is_not_the_users(tmp_path, line):
    typed = code_line("2", "user", "Parse each <channel>x</channel>.")
    assert Read(write(tmp_path, "s.jsonl", [line, typed])).column("content") == ["Parse each <channel>x</channel>."]


@pytest.mark.parametrize("asked_at", ["00:00.300", "04:00.000"])
def test_a_codex_fork_gives_only_its_own_turns(tmp_path, asked_at):
    def line(at, kind, **payload):
        return {"timestamp": f"2026-06-01T09:{at}Z", "type": kind, "payload": payload}

    records = [
        line("00:00.000", "session_meta", id="b", forked_from_id="a"),
        line("00:00.010", "event_msg", type="user_message", message="Old ask."),
        line("00:00.020", "event_msg", type="agent_message", message="Old reply."),
        line(asked_at, "event_msg", type="user_message", message="New ask."),
        line("04:09.000", "event_msg", type="agent_message", message="New reply."),
    ]
    assert Read(write(tmp_path, "r.jsonl", records)).column("content") == ["New ask.", "New reply."]


def test_cursor(tmp_path):
    prompt = "<files>a.py</files><timestamp>Tuesday, Jul 21, 2026, 1:11 PM (UTC+3)</timestamp><user_query>Tidy it"
    texts = [("user", f"{prompt}</user_query>"), ("assistant", "[REDACTED]"), ("assistant", "Done.\n\n[REDACTED]")]
    records = [{"role": role, "message": {"content": [{"type": "text", "text": text}]}} for role, text in texts]
    write(tmp_path, "agent-transcripts/k1/k1.jsonl", [*records, {"type": "turn_ended"}])
    write(tmp_path, "agent-transcripts/k1/subagents/k2.jsonl", records)
    got = Read(tmp_path)
    assert got.said == [("user", "Tidy it"), ("assistant", "Done.")] and got.conversations[0].session == "cursor:k1"
    assert got.column("at") == ["2026-07-21T13:11:00+03:00"] * 2


def test_gemini_cli_in_both_of_its_layouts(tmp_path):
    header = {"sessionId": "g1", "projectHash": "h"}
    asked = {"id": "1", "type": "user", "content": [{"text": "See @a\n--- Content from referenced files ---\nx"}]}
    answered = {"id": "2", "type": "gemini", "content": "Seen."}
    undone = [{"id": "3", "type": "user", "content": "Undo me"}, {"$rewindTo": "3"}]
    log = [header, asked, answered | {"content": ""}, answered, *undone, {"id": "4", "type": "info", "content": "x"}]
    for name, content in (("s.jsonl", log), ("s.json", header | {"messages": [asked, answered]})):
        got = Read(write(tmp_path, name, content))
        assert got.said == [("user", "See @a"), ("assistant", "Seen.")]
        assert got.conversations[0].session == "gemini-cli:g1"


def test_messenger_is_put_in_order_and_its_escapes_are_mended(tmp_path):
    name = "Inès".encode().decode("latin-1")
    texts = ["Mo sent an attachment.", "Reacted 👍 to your message".encode().decode("latin-1"), "Second", name]
    messages = [{"sender_name": name, "timestamp_ms": 1775034009000 - n, "content": t} for n, t in enumerate(texts)]
    thread = {"participants": [{"name": name}, {"name": "Mo"}], "messages": messages, "thread_path": "inbox/mo_77"}
    got = Read(write(tmp_path, "message_1.json", thread))
    assert got.said == [("Inès", "Inès"), ("Inès", "Second")]
    assert (got.conversations[0].session, got.conversations[0].participants) == ("messenger:77", ["Inès", "Mo"])


IRC = "--- Log opened Wed Mar 25 23:00:00 2026\n23:58 <@Mo> Lea: café?\n23:59 -!- Uwe has quit\n00:01 < Lea> Yes\n"
ZOOM_SAVED = "10:02:11 From Mo to Everyone:\n\tLea: café?\n10:03:00\t From  Lea : Yes\n"
ZOOM_RECORDED = (
    '00:13:48\tMo:\tLea: café?\n00:14:00\tUwe:\tReacted to "Lea: caf..." with 👍\n'
    '00:14:30\tLea:\tReplying to "Lea: caf..."\n\nYes\n'
)
ZOOM_CAPTIONS = "[Mo] 10:02:11\nLea: café?\n\n[Lea] 10:03:00\nYes\n"
MEET = (
    "Mar 25, 2026\n## Crew \\- Transcript\n### 00:00:00\n\n**Mo:** Lea: café?\n### 00:05:00\n**Lea:** Yes\n"
    "### Transcription ended after 00:06:00\n\n*This editable transcript was computer generated.*\n"
)
MINUTES = (
    "# Crew, 25 March 2026\n\n* **Team Drive**: on the wiki\n\n## Boats\n\n* Sails\n  * Mo: Lea: café?\n"
    "  * Lea: Yes\n  * Mo: Good\n* Ropes\n  * Put off\n\n## Links\n\n* Calendar: <https://example.org>\n"
)
LAYOUTS = {
    "IRC": (IRC, "team"),
    "saved chat": (ZOOM_SAVED, "meeting"),
    "recorded chat": (ZOOM_RECORDED, "meeting"),
    "saved captions": (ZOOM_CAPTIONS, "meeting"),
    "Meet": (MEET, "meeting"),
    "minutes": (MINUTES, "meeting"),
    "minutes in brackets": ("Crew\n\n * [Mo] Lea:\n   café?\n * [x] Ropes\n * [Lea] Yes\n", "meeting"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_speech_is_read_however_the_file_was_saved(tmp_path, layout, encoding):
    text, surface = LAYOUTS[layout]
    got = Read(write(tmp_path, "a.txt", text.replace("\n", "\r\n").encode(encoding, "replace")))
    assert [turn for turn in got.said if turn != ("Mo", "Good")] == [("Mo", "Lea: café?"), ("Lea", "Yes")]
    assert got.conversations[0].surface == surface


@pytest.mark.parametrize(
    ("name", "text", "second"),
    [
        ("a.log", IRC, "2026-03-26T00:01:00"),
        ("2026-03-25 10.00.00 Crew/meeting_saved_chat.txt", ZOOM_SAVED, "2026-03-25T10:03:00"),
        ("a.md", MEET, "2026-03-25T00:05:00"),
        ("a.md", MINUTES, "2026-03-25T00:00:00"),
    ],
)
def test_the_day_comes_from_the_title_or_the_path_and_is_no_part_of_an_id(tmp_path, name, text, second):
    path = write(tmp_path, name, text)
    assert Read(path).column("at")[1] == second
    assert Read(path, date=datetime.fromisoformat("2020-01-01")).column("id") == Read(path).column("id")


def test_a_zoom_direct_message_has_two_participants(tmp_path):
    direct = "10:04:00 From Uwe to Mo(Direct Message):\n\tPsst\n10:05:00 From Mo to Uwe (Privately) : What?\n"
    meeting, aside = Read(write(tmp_path, "a.txt", ZOOM_SAVED + direct)).conversations
    assert (len(meeting.messages), len(aside.messages), aside.participants) == (2, 2, ["Mo", "Uwe"])


def test_a_change_log_in_a_folder_is_not_minutes(tmp_path):
    write(tmp_path, "CHANGES.md", "# Changes\n\n* [core] Faster\n* [docs] Longer\n* [core] Safer\n")
    assert not Read(tmp_path).messages


def test_chevrons_in_captions_change_the_speaker(tmp_path):
    got = Read(write(tmp_path, "a.vtt", captions(">> Shall we", "vote? &gt;&gt; No.", ">> MAYOR KASK: Order.")))
    assert got.said == [("Speaker 1", "Shall we vote?"), ("Speaker 2", "No."), ("MAYOR KASK", "Order.")]


def test_whatsapp_with_direction_marks_in_its_dates(tmp_path):
    got = Read(write(tmp_path, "a.txt", "\u200f٢٥\u200f/٣\u200f/٢٠٢٦، ٩:٠٥ م - سلمى: نعم\n"))
    assert got.said == [("سلمى", "نعم")] and got.column("at") == ["2026-03-25T21:05:00"]


def test_notes_are_split_into_finished_memories(tmp_path):
    page = (
        "---\nscope: all\n---\n# Style\n\n@docs/more.md\n\nWe write\nshort functions.\n\n- Never use:\n  - eval\n"
        "  - exec\n\nTest with:\n\n```sh\nmake check\n```\n\n| Folder | Holds |\n| --- | --- |\n| db | queries |\n"
    )
    got = Read(write(tmp_path, "AGENTS.md", page))
    assert got.column("content") == [
        "We write short functions.",
        "Never use: eval",
        "Never use: exec",
        "Test with: `make check`",
        "Folder: db; Holds: queries",
    ]
    assert got.conversations[0].finished and got.conversations[0].places[0] == "line 8"
    assert got.messages[0]["metadata"] == {"source": "AGENTS.md", "section": "Style"}


def test_a_slack_channel_is_a_team_chat_and_names_other_channels(tmp_path):
    write(tmp_path, "channels.json", [{"id": "C1", "name": "ops"}, {"id": "C2", "name": "docks"}])
    write(tmp_path, "dms.json", [{"id": "D1"}])
    for folder in ("D1", "ops"):
        write(tmp_path, f"{folder}/2026-02-02.json", [{"type": "message", "ts": "1770000000.1", "text": "See <#C2>"}])
    got = Read(tmp_path)
    assert [each.surface for each in got.conversations] == ["chat", "team"]
    assert got.column("content") == ["See #docks"] * 2


def zipped(*members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, content in enumerate(members):
            archive.writestr(f"{number}.txt", content)
    return buffer.getvalue()


def test_zips_in_a_zip_are_read_to_a_depth_and_share_one_limit(monkeypatch):
    chat = "Mo: Hi\nLea: Ho\n"
    assert len(Read(io.BytesIO(zipped(b"PK\x03\x04 broken", zipped(zipped(chat))))).messages) == 2
    assert "inside 3 others" in Read(io.BytesIO(zipped(zipped(zipped(zipped(chat)))))).file.passed_over
    monkeypatch.setattr(sources, "MAX_UNPACKED", 15_000)
    got = Read(io.BytesIO(zipped(zipped(chat + "\n" * 10_000), zipped(chat + "\n" * 10_000))))
    assert len(got.messages) == 2 and "unpacks to more than" in got.report.errors[0]


@pytest.mark.parametrize(("encoding", "words"), [("cp1252", "We’ll see"), ("cp1252", "£5"), ("utf-8", "x²³ ½ ° ± §§§")])
@pytest.mark.parametrize("rows", [0, 200])
def test_a_few_signs_do_not_make_a_file_look_foreign(tmp_path, encoding, words, rows):
    table = f"speaker,text\r\nMo,{words}\r\n" + "Lea,We should plan the release\r\n" * rows
    assert Read(write(tmp_path, "a.csv", table.encode(encoding))).column("content")[0] == words


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("size", [40, 44, 48])
def test_the_sample_of_a_long_file_does_not_cut_a_character(tmp_path, monkeypatch, encoding, size):
    monkeypatch.setattr(decoding, "ENCODING_SAMPLE", size)
    path = write(tmp_path, "a.txt", ("Mo: 京都😀\n" * 30).encode(encoding))
    assert set(Read(path).column("content")) == {"京都😀"}


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16-be"])
def test_an_encoding_that_cannot_be_told_is_named(tmp_path, encoding):
    path = write(tmp_path, "a.txt", "Mo: Łódź\nLea: Tak\n".encode(encoding))
    assert Read(path, encoding=encoding).column("content") == ["Łódź", "Tak"]
