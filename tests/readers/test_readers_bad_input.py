"""Files as they really arrive: in other encodings, damaged, too large, or no conversation at all."""

import gzip
import io
import json
import zipfile

import pytest
from export_files import Read, captions, code_line, gpt_chat, lines, write
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth.readers import json_records, sources

WORDS = "Le café est à côté"
FILES = {
    "m.json": json.dumps([{"role": "user", "content": WORDS}], indent=1, ensure_ascii=False),
    "m.jsonl": lines([{"type": "summary"}, code_line("1", "user", WORDS)]),
    "m.csv": f"speaker,text\nMo,{WORDS}\n",
    "m.vtt": captions(f"Mo: {WORDS}"),
    "m.txt": f"Mo: {WORDS}\n",
    "w.txt": f"25/03/2026, 21:05 - Mo: {WORDS}\n",
}
RESAVINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").replace("é", "e\u0301").encode(),
    "blanks": lambda text: ("\n \n" + text.replace("\n", " \n") + "\n\n").encode(),
}


@pytest.mark.parametrize("resave", RESAVINGS.values(), ids=RESAVINGS)
@pytest.mark.parametrize("name", FILES)
def test_a_file_saved_again_reads_the_same(tmp_path, name, resave):
    clean = Read(write(tmp_path, name, FILES[name]))
    assert clean.column("content") == [WORDS]
    assert Read(write(tmp_path, "other.name", resave(FILES[name]))).messages == clean.messages


@pytest.mark.parametrize("name", ["m.csv", "m.vtt", "m.txt", "w.txt"])
def test_colour_codes_and_no_break_spaces_from_copying_are_dropped(tmp_path, name):
    copied = "".join(f"\x1b[32m{line}\x1b[0m\n" for line in FILES[name].replace(" ", "\u00a0").splitlines())
    assert Read(write(tmp_path, name, copied)).column("content") == [WORDS]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "Я переехала в Казань прошлой весной и работаю врачом."),
        ("cp932", "私は去年の春に京都へ引っ越しました。"),
    ],
)
def test_older_encodings_of_other_scripts(tmp_path, encoding, words):
    got = Read(write(tmp_path, "m.txt", f"Mo: {words}\nLea: {words}\n".encode(encoding)))
    assert got.column("content") == [words, words] and "--encoding" in got.file.warnings[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("package.json", '{"name": "thing", "version": "1.0.0", "author": "Mo", "text": "x"}'),
        ("rows.json", '[{"title": "A", "author": "Mo", "content": "B"}]'),
        ("empty.json", "[]"),
        ("cut.json", '[{"role": "user", "content": "Mo: hi'),
        ("deep.json", "[" * 100_000),
        ("tools.jsonl", lines([code_line("1", "user", [{"type": "tool_result"}])])),
        ("empty.txt", ""),
        ("settings.yaml", "Image: nginx\nreplicas: 3\nrestart: always\n"),
        ("settings.txt", "colour: red\nsize: 3\nshape: round\n"),
        ("README.md", "# Tool\n\nIt does things.\n\nNote: it is new.\nUsage: tool FILE\nLicence: MIT\n"),
        ("notes.md", "# Plan\n\n- Storage: one file,\n  kept small,\n  and safe.\n- Jobs: queued,\n  then run.\n"),
        ("code.py", "def f(name, text):\n    return g(\n        name, text, 3\n    )\n\nx = 1\n"),
        ("mail.txt", "From: Mo\nTo: Lea\nSubject: Boats\n\nShall we?\n"),
        ("app.log", "2026-03-25 21:05:00 - app - INFO: started\n2026-03-25 21:05:01 - app - ERROR: failed\n"),
        ("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4),
        ("cut.zip", b"PK\x03\x04 and no more"),
        ("cut.gz", gzip.compress(b"Mo: hello\n" * 500)[:30]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 15 else "",
)
def test_a_file_with_no_conversation_is_an_error_that_names_it(tmp_path, name, content):
    got = Read(write(tmp_path, name, content))
    (error,) = got.report.errors
    assert not got.messages and name in error and "\n" not in error


def test_a_quoth_export_points_to_import(tmp_path):
    path = write(tmp_path, "all.jsonl", [{"quoth_export": 1}, {"role": "user", "content": "Hi"}])
    assert "quoth import" in Read(path).file.error


def test_a_folder_passes_over_unrelated_files_but_needs_one_conversation(tmp_path):
    write(tmp_path, "docs/LICENSE", "Copyright: Mo\nAll rights reserved.\n")
    write(tmp_path, ".git/chat.txt", "Mo: Hi\nLea: Ho\n")
    assert "no conversation" in Read(tmp_path).report.errors[0]
    write(tmp_path, "talks/chat.txt", "Mo: Hi\nLea: Ho\n")
    got = Read(tmp_path)
    assert len(got.messages) == 2 and not got.report.errors and got.file.passed_over


def test_a_missing_file_is_named(tmp_path):
    assert Read(tmp_path / "gone.json").report.errors == [f"{tmp_path / 'gone.json'}: no such file or directory"]


def test_broken_lines_are_counted_by_number_and_never_quoted(tmp_path):
    good = lines([{"role": "user", "content": "Fine"}])
    got = Read(write(tmp_path, "m.jsonl", f'{{"role": "us private\n{good}42\n{good}{{"role": "private'))
    assert got.column("content") == ["Fine", "Fine"] and len(set(got.column("id"))) == 2
    assert got.file.problems == [
        "line 1: it is not valid JSON",
        "line 3: it is not a JSON object",
        "line 5: it is cut off",
    ]


def test_json_pasted_by_hand(tmp_path):
    text = '```json\n// chat\n[{"role": "user", "content": "a,] \\ud83d\\u0000b",},]\n```\n'
    assert Read(write(tmp_path, "m.json", text)).column("content") == ["a,] \ufffdb"]


def test_a_cut_off_array_gives_what_came_before(tmp_path):
    whole = json.dumps([gpt_chat("a", "One"), gpt_chat("b", "Two")], indent=1)
    got = Read(write(tmp_path, "c.json", whole[:-60]))
    assert got.column("content") == ["One"] and "not valid JSON" in got.file.problems[0] and not got.file.error


TELEGRAM = {"id": 3, "messages": [{"id": 1, "type": "message", "from": "Mo", "text": "x" * 65_400 + "😀" * 40}]}


@pytest.mark.parametrize(
    "export",
    [
        [gpt_chat("a", "One \ud83d \\ud83d \ude00 😀"), gpt_chat("b", "Two")],
        {"conversations": [gpt_chat("a", "One")], "version": 2},
        dict(reversed(TELEGRAM.items())),
        {"about": "", "chats": {"list": [TELEGRAM]}},
    ],
)
def test_streaming_reads_what_parsing_whole_does(tmp_path, monkeypatch, export):
    path = write(tmp_path, "big.json", export)
    whole = Read(path)
    monkeypatch.setattr(json_records, "WHOLE_UP_TO", 0)
    streamed = Read(path)
    assert whole.messages and streamed.messages == whole.messages
    assert streamed.conversations[0].session == whole.conversations[0].session


def test_an_overlong_line_is_skipped(tmp_path, monkeypatch):
    monkeypatch.setattr(json_records, "MAX_LINE", 1000)
    records = [{"role": "user", "content": text} for text in ("One", "Two", "x" * 5000, "Three")]
    got = Read(write(tmp_path, "m.jsonl", records))
    assert got.column("content") == ["One", "Two", "Three"] and got.file.problems[0].startswith("line 3: it is longer")


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize("pack", [lambda data: zipped(chat=data), gzip.compress])
def test_unpacking_is_limited(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(sources, "FREE_UNPACKED", 1000)
    assert "unpacks to more than" in Read(write(tmp_path, "bomb", pack(b"Mo: a\n" * 200_000))).report.errors[0]


def test_a_zip_is_read_in_place_even_from_a_stream(tmp_path):
    data = zipped(**{"../_chat.txt": FILES["w.txt"], "__MACOSX/_chat.txt": "Mo: junk\nLea: junk", "a.jpg": "x"})
    assert Read(io.BytesIO(data)).column("content") == [WORDS]


def places_in(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places_in(value[key], (*path, key))


SHAPES = [
    [gpt_chat("a", "One", "Two")],
    [{"uuid": "u", "chat_messages": [{"uuid": "a", "sender": "human", "content": [{"type": "text", "text": "A"}]}]}],
    [code_line("1", "user", "A"), code_line("2", "user", [{"type": "text", "text": "B"}], origin={"kind": "human"})],
    [{"type": "session_meta", "payload": {"id": "r"}}, {"type": "event_msg", "payload": {"type": "user_message"}}],
    [{"type": "session", "id": "s", "cwd": "/"}, {"type": "message", "message": {"role": "user", "content": "A"}}],
    [{"type": "message", "ts": "1770000000.1", "user": "U", "text": "A", "subtype": "", "blocks": [{"elements": []}]}],
    [{"guild": {}, "channel": {"id": "1"}, "messages": [{"type": "Default", "content": "A", "author": {"id": "1"}}]}],
    [{"id": 1, "messages": [{"type": "message", "from": "Mo", "date": "2026-03-25", "text": ["A", {"text": "B"}]}]}],
    [{"conversations": [{"from": "human", "value": "A"}]}],
    [{"results": [{"id": "1", "memory": "A", "created_at": "2026-03-25", "metadata": {}}]}],
    [{"surface": "team", "participants": ["Mo"], "messages": [{"role": "user", "content": "A", "at": 1, "kind": ""}]}],
]
ODD = [None, True, -1, 1e308, float("nan"), 10**30, "", "\ud800", "9999-99-99", [], [[]], [None], {}, {"type": []}]


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_no_field_of_any_type_crashes_a_reader(data):
    export = json.loads(json.dumps(data.draw(st.sampled_from(SHAPES))))
    *parents, key = data.draw(st.sampled_from(list(places_in(export))[1:]))
    holder = export
    for parent in parents:
        holder = holder[parent]
    holder[key] = data.draw(st.sampled_from(ODD))
    got = Read(io.BytesIO(json.dumps(export).encode()))
    assert bool(got.messages) != bool(got.report.errors)
    assert all(isinstance(message["content"], str) and message["id"] for message in got.messages)
