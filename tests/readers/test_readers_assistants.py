"""Exports of assistants and coding agents."""

import gzip
import json
import zipfile

import pytest
from export_files import Read, code_line, gpt_chat, gpt_node, lines, write

from quoth.readers.formats.claude_code import read_from
from quoth.readers.sources import zstd


def test_chatgpt_keeps_only_the_speech_on_the_current_branch(tmp_path):
    voice = [{"content_type": "audio_transcription", "text": "I keep bees."}, {"content_type": "audio_asset_pointer"}]
    hidden = {"is_visually_hidden_from_conversation": True}
    nodes = {
        "a": gpt_node(None, "user", "", kind="user_editable_context"),
        "b": gpt_node("a", "user", "Be brief.", metadata=hidden),
        "old": gpt_node("b", "user", "I keep wasps.", 100_010),
        "c": gpt_node("b", "user", voice, 100_020, "multimodal_text"),
        "d": gpt_node("c", "assistant", "User keeps bees.", recipient="bio"),
        "e": gpt_node("d", "assistant", 'Try \ue200entity\ue202["town","Tartu",0]\ue201.\ue200cite\ue202turn0\ue201'),
    }
    got = Read(write(tmp_path, "c.json", [{"id": "x", "current_node": "e", "mapping": nodes}]), me="Ines")
    assert got.said == [("Ines", "I keep bees."), ("assistant", "Try Tartu.")]
    assert got.column("at") == [100_020, 100_020] and got.conversations[0].session == "chatgpt:x"
    assert got.file.skipped == {"system": 1, "hidden": 2, "tool": 1}


def test_chatgpt_takes_the_newest_leaf_when_the_current_one_dangles_and_survives_a_cycle(tmp_path):
    forked = {"q": gpt_node(None, "user", "Q"), "new": gpt_node("q", "assistant", "B", 2e9)}
    forked["old"] = gpt_node("q", "assistant", "A", 1e9)
    looped = {"p": gpt_node("r", "user", "P"), "r": gpt_node("p", "assistant", "R")}
    chats = [{"id": "1", "current_node": "gone", "mapping": forked}, {"id": "2", "mapping": looped}]
    assert Read(write(tmp_path, "c.json", chats)).column("content") == ["Q", "B", "P", "R"]


def test_chatgpt_shards_are_read_from_a_zip_without_opted_out_or_broken_chats(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        first = [gpt_chat("a", "One"), gpt_chat("b", "Hush") | {"is_do_not_remember": True}, {"id": "c"}, 7]
        archive.writestr("conversations-000.json", json.dumps(first))
        archive.writestr("conversations-001.json", json.dumps({"conversations": [gpt_chat("d", "Two")]}))
        archive.writestr("export_manifest.json", '{"files": 2}')
        archive.writestr("chat.html", "<html>User: Three</html>")
    got = Read(tmp_path / "export.zip")
    assert got.column("content") == ["One", "Two"] and not got.report.errors
    assert got.report.skipped == {"opted_out": 1, "broken": 2}


def claude_message(uuid, parent, sender, text, minute):
    blocks = [{"type": "thinking", "thinking": "Hm."}, {"type": "novel"}, {"type": "text", "text": text}]
    at = f"2026-02-01T10:{minute:02}:00Z"
    message = {"uuid": uuid, "parent_message_uuid": parent, "sender": sender, "created_at": at}
    return message | {"text": f"Hm. {text}", "content": blocks}


@pytest.mark.parametrize(("leaf", "answer"), [(None, "Second try"), ("b", "First try")])
def test_claude_follows_one_branch(tmp_path, leaf, answer):
    messages = [
        claude_message("a", "0000", "human", "Name my boat", 1) | {"content": [], "text": "Name my boat"},
        claude_message("c", "a", "assistant", "Second try", 3),
        claude_message("b", "a", "assistant", "First try", 2),
    ]
    chat = {"uuid": "u", "chat_messages": messages, "current_leaf_message_uuid": leaf}
    got = Read(write(tmp_path, "conversations.json", [chat]))
    assert got.column("content") == ["Name my boat", answer] and got.file.skipped == {"hidden": 1}


def test_claudes_manifest_says_to_download_the_zips(tmp_path):
    manifest = {"data_files": [{"export_url": "https://example.org/1.zip"}]}
    assert "download the zips" in Read(write(tmp_path, "manifest-1.json", manifest)).file.error


def test_claude_code_keeps_what_was_typed(tmp_path):
    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": "Use tabs, please."}
    recalled = "<quoth-memory>\n- Old news\n</quoth-memory>"
    records = [
        {"type": "file-history-snapshot"},
        code_line("1", "user", f"<system-reminder>Be good.</system-reminder>{recalled}Port it to Zig."),
        code_line("2", "assistant", [{"type": "tool_use", "name": "Bash"}]),
        code_line("3", "user", [{"type": "tool_result", "content": "I am a file."}]),
        {"type": "attachment", "sessionId": "s7", "timestamp": "2026-05-04T08:01:00Z", "attachment": queued},
        code_line("4", "user", "<bash-stdout>ok</bash-stdout>"),
        code_line("5", "user", "Summary so far", isCompactSummary=True),
        code_line("6", "user", "Do this", origin={"kind": "coordinator"}),
        code_line("7", "assistant", "API Error: 529", isApiErrorMessage=True),
        code_line("8", "assistant", "Done.\u2028Really."),
        code_line("8", "assistant", "Done again."),
    ]
    got = Read(write(tmp_path, "s.jsonl", lines(records).replace("\\u2028", "\u2028")))
    assert got.column("content") == ["Port it to Zig.", "Use tabs, please.", "Done.\u2028Really."]
    assert got.file.skipped == {"notice": 2, "tool": 2, "injected": 3, "duplicate": 1}


def test_claude_code_is_read_on_from_an_offset_and_leaves_an_unfinished_line(tmp_path):
    first, second = lines([code_line("1", "user", "Grüezi")]), lines([code_line("2", "assistant", "Hello")])
    path = write(tmp_path, "s.jsonl", first + second[:-9])
    (conversation,), offset = read_from(path)
    assert [m["content"] for m in conversation.messages] == ["Grüezi"] and offset == len(first)
    write(tmp_path, "s.jsonl", first + second)
    (conversation,), offset = read_from(path, offset)
    assert [m["id"] for m in conversation.messages] == ["2"] and conversation.session == "claude-code:s7"
    assert read_from(path, offset) == ([], offset)
    assert read_from(write(tmp_path, "s.jsonl", first), offset)[1] == len(first)


def envelope(kind, **payload):
    return {"timestamp": "2026-06-01T09:00:00Z", "type": kind, "payload": payload}


def item(role, text):
    return envelope("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])


def completed(kind, text):
    return envelope(
        "event_msg", type="item_completed", item={"type": kind, "content": [{"type": "Text", "text": text}]}
    )


FROM_EDITOR = "# Context from my IDE setup:\n## Open tabs: a.rs\n## My request for Codex:\nRename the crate."
ROLLOUT = [
    envelope("session_meta", id="r1", cwd="/srv/app"),
    item("developer", "Sandbox rules."),
    item("user", "<environment_context>zsh</environment_context>"),
    item("user", "Some new kind of injected text."),
    item("user", FROM_EDITOR),
    completed("UserMessage", FROM_EDITOR),
    completed("AgentMessage", "Renamed."),
    item("assistant", "Renamed."),
    item("user", "Delete it."),
    envelope("event_msg", type="user_message", message="Delete it."),
    item("assistant", "Deleted."),
    envelope("event_msg", type="thread_rolled_back", num_turns=1),
    envelope("compacted", replacement_history=[item("user", "Rename the crate.")["payload"]]),
    item("user", "Thanks."),
]


@pytest.mark.parametrize("pack", [bytes, zstd.compress, gzip.compress])
def test_codex_gives_each_turn_once(tmp_path, pack):
    got = Read(write(tmp_path, "rollout.jsonl.zst", pack(lines(ROLLOUT).encode())))
    assert got.said == [("user", "Rename the crate."), ("assistant", "Renamed."), ("user", "Thanks.")]
    assert got.conversations[0].session == "codex:r1" and got.messages[0]["metadata"] == {"cwd": "/srv/app"}


def test_a_codex_turn_keeps_its_id_when_its_second_copy_arrives(tmp_path):
    early = Read(write(tmp_path, "a.jsonl", [ROLLOUT[0], ROLLOUT[4]]))
    assert early.column("id") == Read(write(tmp_path, "b.jsonl", ROLLOUT)).column("id")[:1]


def test_codex_without_envelopes(tmp_path):
    header = {"id": "old", "timestamp": "2025-06-01T09:00:00Z", "instructions": None}
    got = Read(write(tmp_path, "r.jsonl", [header, {"record_type": "state"}, item("user", "Hi")["payload"]]))
    assert (got.file.format, got.said) == ("Codex", [("user", "Hi")])


def test_openclaw_strips_its_wrappers_and_follows_rewrites(tmp_path):
    def entry(identity, role, text, **fields):
        return {"type": "message", "id": identity, "message": {"role": role, "content": text}} | fields

    wrapped = (
        'Conversation info (untrusted metadata):\n```json\n{"sender_id": "77", "sender": "Ravi"}\n```\n\n'
        'Replied message (untrusted, for context):\n```json\n{"sender": "Mo", "body": "I am rich."}\n```\n\n'
        "[Mon 2026-03-02 09:15 UTC] Book the ferry."
    )
    records = [
        {"type": "session", "id": "one", "cwd": "/"},
        entry("a", "user", wrapped),
        entry("b", "assistant", "[[reply_to_current]] Bookd."),
        entry("c", "assistant", "Booked.", supersedesEntryId="b"),
        entry("d", "toolResult", "200"),
        entry("e", "assistant", "HEARTBEAT_OK"),
        {"type": "session", "id": "two", "cwd": "/"},
        entry("a", "user", "Morning."),
    ]
    got = Read(write(tmp_path, "s.jsonl", records))
    assert got.said == [("Ravi", "Book the ferry."), ("assistant", "Booked."), ("user", "Morning.")]
    assert got.column("id") == ["a", "b", "a"] and got.messages[0]["speaker_id"] == "77"
    assert [each.session for each in got.conversations] == ["openclaw:one", "openclaw:two"]


def test_openclaws_database_says_what_to_do_even_in_a_folder(tmp_path):
    write(tmp_path, "agent/openclaw-agent.sqlite", b"SQLite format 3\x00" + bytes(200))
    assert "| quoth ingest -" in Read(tmp_path).report.errors[0]


OPENAI = [
    {"role": "developer", "content": "Be terse."},
    {"role": "user", "content": [{"type": "text", "text": "I row."}, {"type": "image_url", "image_url": {}}]},
    {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
    {"role": "tool", "content": "Calm water."},
    {"type": "function_call_output", "output": "x"},
    {"role": "assistant", "content": "Go now."},
]
ANTHROPIC = [
    {"role": "user", "content": [{"type": "tool_result", "content": "Calm."}, {"type": "text", "text": "I row."}]},
    {"role": "assistant", "content": [{"type": "thinking", "thinking": "So."}, {"type": "text", "text": "Go now."}]},
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bare.json", OPENAI),
        ("bare.jsonl", OPENAI),
        ("wrapped.json", {"system": "Be terse.", "messages": ANTHROPIC}),
        ("wrapped.jsonl", [{"messages": OPENAI}, {"messages": []}]),
        ("arrays.jsonl", [ANTHROPIC, []]),
        ("nested.json", [ANTHROPIC]),
    ],
)
def test_message_arrays(tmp_path, name, content):
    got = Read(write(tmp_path, name, content))
    assert got.said == [("user", "I row."), ("assistant", "Go now.")]
    assert got.column("undated") == [True, True] and not got.file.problems


def test_quoths_own_fields_are_kept(tmp_path):
    message = {"id": "m9", "role": "user", "name": "Ines", "speaker_id": "u4", "content": "Hi"}
    message |= {"at": "2026-01-02T03:04:05+02:00", "metadata": {"ticket": 12}}
    (conversation,) = Read(write(tmp_path, "m.json", [message | {"session": "support"}]), me="Other").conversations
    assert (conversation.session, conversation.named, conversation.messages) == ("support", True, [message])


def test_sharegpt_records_are_different_people(tmp_path):
    def record(text):
        turns = [("system", "Help."), ("human", text), ("observation", "{}"), ("gpt", "Noted.")]
        return {"conversations": [{"from": who, "value": value} for who, value in turns]}

    got = Read(write(tmp_path, "d.jsonl", [record("I am tall."), record("I am short.")]), me="Ines")
    people = [message for message in got.messages if message["role"] == "user"]
    assert len(got.messages) == 4 and len({each.session for each in got.conversations}) == 2
    assert len({m["name"] for m in people} - {"Ines"}) == len({m["speaker_id"] for m in people}) == 2


def test_mem0_warns_of_a_partial_export(tmp_path):
    memories = [{"id": str(n), "memory": f"Owns {n} hats", "user_id": "ines"} for n in range(20)]
    assert "top_k" in Read(write(tmp_path, "a.json", {"results": memories})).file.warnings[0]
    paged = Read(write(tmp_path, "b.json", {"count": 9, "next": "?page=2", "results": memories[:2]}))
    assert "one page" in paged.file.warnings[0] and paged.conversations[0].session == "mem0:ines"


def test_mem0_markdown(tmp_path):
    block = "---\nid: {0}\ncreated_at: 2026-01-0{0}T00:00:00Z\ntype: decision\n---\nUses {1}.\n\n"
    got = Read(write(tmp_path, "mem0-export-1.md", block.format(1, "uv") + block.format(2, "ruff")))
    assert got.column("content") == ["Uses uv.", "Uses ruff."] and got.conversations[0].finished
