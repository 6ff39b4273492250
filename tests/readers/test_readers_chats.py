"""Exports of chats between people, meetings, tables and plain transcripts."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from export_files import Read, captions, write


def test_slack_resolves_names_markup_and_threads_across_days(tmp_path):
    def message(ts, text, **fields):
        return {"type": "message", "ts": ts, "user": "U1", "text": text} | fields

    root = "1770000000.000100"
    rich = [{"type": "rich_text", "elements": [{"elements": [{"text": "Ask "}, {"type": "user", "user_id": "U1"}]}]}]
    write(tmp_path, "users.json", [{"id": "U1", "name": "ik", "profile": {"real_name": "Ines Kask"}}])
    write(tmp_path, "channels.json", [{"id": "C9", "name": "ops", "members": ["U1", "U2"]}])
    first_day = [
        message(root, "<!here> see <https://example.org|the plan> in <#C9|ops> &amp; &lt;b&gt;", thread_ts=root),
        message("1770000001.000000", "<@U1> has joined", subtype="channel_join"),
        message("1770000002.000000", "", attachments=[{"text": "Someone else's words"}]),
    ]
    second_day = [
        message("1770090000.000000", "", user="U2", blocks=rich, thread_ts=root, subtype="thread_broadcast"),
        {"type": "message", "subtype": "bot_message", "ts": "1770090001.0", "username": "ci", "text": "Green"},
    ]
    write(tmp_path, "ops/2026-02-02.json", first_day)
    write(tmp_path, "ops/2026-02-03.json", second_day)
    got = Read(tmp_path)
    assert got.said == [
        ("Ines Kask", "@here see the plan (https://example.org) in #ops & <b>"),
        ("U2", "Ask @Ines Kask"),
        ("ci", "Green"),
    ]
    assert {(each.session, *each.participants) for each in got.conversations} == {("slack:C9", "U1", "U2")}
    assert got.messages[1]["metadata"] == {"thread": root, "channel": "ops"} and got.messages[0]["id"] == root
    assert got.column("role")[2] == "assistant" and got.report.skipped == {"notice": 1, "forwarded": 1}


def discord(*messages):
    author = {"id": "5", "name": "ines_k", "nickname": "Ines", "isBot": False, "roles": []}
    base = {"type": "Default", "timestamp": "2026-02-02T10:00:00.5+01:00", "author": author, "content": ""}
    listed = [base | {"id": str(n)} | message for n, message in enumerate(messages)]
    return {"messages": listed, "guild": {"id": "1"}, "channel": {"id": "8", "name": "den"}}


def test_discord(tmp_path):
    export = discord(
        {"type": "Reply", "content": "Yes <@6> <:wave:12>", "mentions": [{"id": "6", "name": "mo"}]},
        {"type": "ChannelPinnedMessage", "content": "Pinned a message."},
        {"type": "46", "content": "Poll closed."},
        {"forwardedMessage": {"content": "I am rich."}},
        {"stickers": [{"id": "3"}]},
    )
    got = Read(write(tmp_path, "den.json", export))
    assert got.said == [("Ines", "Yes @mo :wave:")] and got.messages[0]["speaker_id"] == "5"
    assert got.file.skipped == {"notice": 2, "forwarded": 1, "media": 1}


def test_discord_with_no_text_names_the_cause(tmp_path):
    assert "content intent" in Read(write(tmp_path, "den.json", discord({}, {}))).file.error


def test_telegram(tmp_path):
    base = {"type": "message", "date": "2026-02-02T10:00:00", "from": "Ines", "from_id": 4}
    messages = [
        base | {"id": 1, "text": ["I ", {"type": "bold", "text": "sail"}, "."]},
        base | {"id": 2, "text": "I am rich.", "forwarded_from": None},
        base | {"id": 3, "text": "", "photo": "p.jpg"},
        {"id": 4, "type": "service", "actor": "Ines", "action": "pin_message", "text": ""},
        base | {"id": 5, "text": "Bye", "from": None, "from_id": "user9", "date_unixtime": "1770030000"},
    ]
    chat = {"id": 9, "type": "personal_chat", "messages": messages}
    export = {"chats": {"list": []}, "left_chats": {"list": [chat]}}
    got = Read(write(tmp_path, "result.json", export), timezone=ZoneInfo("Asia/Tokyo"))
    assert got.said == [("Ines", "I sail."), ("Deleted Account", "Bye")]
    assert got.column("at") == ["2026-02-02T10:00:00+09:00", "2026-02-02T20:00:00+09:00"]
    assert got.conversations[0].participants == ["user4", "user9"]
    assert got.file.skipped == {"forwarded": 1, "media": 1, "notice": 1}


@pytest.mark.parametrize(
    "header",
    [
        "25/03/2026, 21:05 - ",
        "3/25/26, 9:05\u202fPM - ",
        "25.03.26, 21:05 - ",
        "25/3/26 9:05\u00a0p.\u00a0m. - ",
        "25/03/2026 à 21:05 - ",
        "25-03-2026 21.05 - ",
        "25/3/2569 21:05 - ",
        "2026/3/25 下午9:05 - ",
        "٢٥/٣/٢٠٢٦، ٩:٠٥ م - ",
        "[25.03.26, 21:05:00] ",
        "\u200e[2026-03-25, 9:05:00 PM] ",
        "[21:05, 25/03/2026] ",
    ],
)
def test_whatsapp_headers_of_many_places(tmp_path, header):
    got = Read(write(tmp_path, "chat.txt", f"{header}Inès: Salut: ça va?\nBien.\n"))
    assert got.said == [("Inès", "Salut: ça va?\nBien.")] and got.column("at") == ["2026-03-25T21:05:00"]


def test_whatsapp_leaves_out_what_the_app_wrote(tmp_path):
    entries = [
        'Mo hat den Betreff zu "Plan: Ostern" geändert',
        "Mo: <Medien ausgeschlossen>",
        "Mo: IMG-20260325-WA0001.jpg (Datei angehängt)\nUnser Boot",
        "Mo: Diese Nachricht wurde gelöscht",
        "Mo: \u200eAppel vocal manqué",
        "~\u202fLea: Um acht <This message was edited>",
        "\u202a+49 30 5550\u202c: Schau:\n[01.01.20, 10:00:00] Uwe: eingefügt",
        "Mo: <3",
    ]
    got = Read(write(tmp_path, "chat.txt", "".join(f"25.03.26, 21:05 - {entry}\n" for entry in entries)))
    pasted = "Schau:\n[01.01.20, 10:00:00] Uwe: eingefügt"
    assert got.said == [("Mo", "Unser Boot"), ("Lea", "Um acht"), ("+49 30 5550", pasted), ("Mo", "<3")]
    assert got.file.skipped == {"notice": 3, "media": 1}


@pytest.mark.parametrize(
    ("dates", "order", "first"),
    [
        (["03/04/26", "13/04/26"], None, "2026-04-03"),
        (["03/04/26", "13/04/26"], "mdy", "2026-04-03"),
        (["03/04/26", "04/01/26"], None, "2026-03-04"),
        (["03/04/26"], "mdy", "2026-03-04"),
        (["03/04/26"], "ymd", "2003-04-26"),
        (["04/04/26"], None, "2026-04-04"),
    ],
)
def test_the_date_order_is_settled_for_the_whole_file(tmp_path, dates, order, first):
    path = write(tmp_path, "chat.txt", "".join(f"{date}, 10:00 - Mo: Hi\n" for date in dates))
    assert Read(path, date_order=order).messages[0]["at"].startswith(first)


def test_an_ambiguous_date_names_the_flag(tmp_path):
    got = Read(write(tmp_path, "chat.txt", "03/04/26, 10:00 - Mo: Hi\n03/05/26, 10:00 - Mo: Ho\n"))
    assert not got.messages and "--date-order" in got.file.error


def test_captions_merge_a_speakers_cues_and_keep_offsets(tmp_path):
    text = captions(
        "<v.loud Kask, Ines>We go A --> B,",
        "<v Kask, Ines>R&amp;D <i>first</i>.</v>",
        "[applause]",
        "Mo Diallo (he/him): Meet at 10:30: fine?",
        "The plan is this: we wait.",
        header="WEBVTT\n\nNOTE made by a robot\n\nNOTEBOOK-1\n",
    )
    got = Read(write(tmp_path, "GMT20260325-090000_Recording.transcript.vtt", text))
    assert got.said == [
        ("Kask, Ines", "We go A --> B, R&D first."),
        ("Mo Diallo (he/him)", "Meet at 10:30: fine? The plan is this: we wait."),
    ]
    assert got.column("metadata") == [{"offset": 0}, {"offset": 6}] and got.conversations[0].surface == "meeting"
    assert got.column("at")[1] == "2026-03-25T09:00:06+00:00"


def test_any_label_is_a_name_where_every_cue_has_one(tmp_path):
    got = Read(write(tmp_path, "z.vtt", captions("ines kask: Hi", "iPhone de Mo: Oui", "ines kask: Go")))
    assert got.said == [("ines kask", "Hi"), ("iPhone de Mo", "Oui"), ("ines kask", "Go")]


def test_srt_with_a_broken_cue_and_a_given_date(tmp_path):
    text = (
        "1\n00:00:01,500 --> 00:00:02,000\nOne\n\n2\n00:xx --> 00:03\nLost\n\n3\n01:00:00,000 --> 01:00:01,000\nTwo\n"
    )
    got = Read(write(tmp_path, "talk.srt", text), date=datetime.fromisoformat("2026-03-25T09:00"))
    assert got.said == [("Speaker", "One"), ("Speaker", "Two")] and got.column("at")[1] == "2026-03-25T10:00:00"
    assert got.file.problems == ["line 6: the cue's timing cannot be read"]


def test_rolling_captions_say_each_line_once(tmp_path):
    got = Read(
        write(tmp_path, "auto.vtt", captions("we <c>start</c>", "we start\nat nine", "at nine", "at nine\nsharp"))
    )
    assert got.column("content") == ["we start", "at nine", "sharp"]


@pytest.mark.parametrize(
    "table",
    [
        'timestamp,speaker,message\n2026-03-25T21:05:00,Inès,"Yes, I sail"\n2026-03-25T21:06:00,Mo,Good\n',
        "Export\n\nText ;Date;Time;Sender;\nYes, I sail;25.03.2026;21:05;Inès;\n\nGood;25.03.2026;21:06;Mo;\n;;;;\n",
        "From\tSent at\tBody\nMo\tMar 25, 2026 9:06 PM\tGood\nInès\t25 March 2026 21:05\tYes, I sail\n",
        "sep=,\nwhen, who, text\n46106.8784722, Inès, Yes, I sail\n46106.8791667, Mo, Good\n",
        'id,date,name,content\n7,3/25/26 9:05 pm,Inès,"Yes, I sail" \n7,25-Mar-26 21:06,Mo,Good',
    ],
)
def test_tables_in_many_spellings_read_alike(tmp_path, table):
    got = Read(write(tmp_path, "log.csv", table))
    assert got.said == [("Inès", "Yes, I sail"), ("Mo", "Good")]
    assert got.column("at") == ["2026-03-25T21:05:00", "2026-03-25T21:06:00"]
    assert len(set(got.column("id"))) == 2 and not got.file.problems


def test_a_broken_row_costs_only_itself(tmp_path):
    rows = 'role,text,at\nuser,"Open,2026-03-25\nuser,Bad time,soon\nsystem,Rules,\nagent,"Two\nlines",2026-03-25\n'
    got = Read(write(tmp_path, "log.csv", rows))
    assert got.said == [("assistant", "Two\nlines")]
    assert got.file.problems == ["line 2: a quotation mark is not closed", "line 3: its time cannot be read"]


def test_a_table_splits_by_conversation_and_offsets_make_a_meeting(tmp_path):
    rows = "conversation_id,start,speaker,text\n1,0.5,Mo,A\n2,1:05,MO,B\n1,3,Mo,C\n"
    got = Read(write(tmp_path, "calls.csv", rows))
    assert [(each.surface, len(each.messages)) for each in got.conversations] == [("meeting", 2), ("meeting", 1)]
    assert got.messages[2]["metadata"] == {"offset": 65} and set(got.column("name")) == {"Mo"}


@pytest.mark.parametrize(
    ("time", "at"),
    [("09:30", None), ("Wed 25 Mar 2026 9pm EST", "2026-03-25T21:00:00-05:00"), ("1774472700000", 1774472700)],
)
def test_a_time_column(tmp_path, time, at):
    got = Read(write(tmp_path, "log.csv", f"time,name,text\n{time},Mo,Hi\n"))
    assert got.column("at") == [at] and got.conversations[0].surface == "chat"


def test_a_table_without_the_columns_names_them(tmp_path):
    assert "column named message" in Read(write(tmp_path, "stock.csv", "item,count\nrope,3\n")).file.error


@pytest.mark.parametrize("label", ["{}: ", "**{}:** ", "**{}**: ", "{}：", "- {}:", "[14:02] {}: ", "{} (14:02): "])
def test_transcripts(tmp_path, label):
    ines, mo = label.format("Ines Kask"), label.format("Mo")
    text = f"Boat club\nAttendees: Ines, Mo\n\n{ines}Two things.\nNote: see https://example.org\n\n{mo}Yes: both.\n"
    got = Read(write(tmp_path, "notes.txt", text))
    assert got.said == [("Ines Kask", "Two things.\nNote: see https://example.org"), ("Mo", "Yes: both.")]
    assert got.column("undated") == [True, True]


def test_labels_in_an_assistants_reply_are_not_speakers(tmp_path):
    reply = "Compare.\nPros: fast\n```\nHost: a\n```"
    got = Read(write(tmp_path, "chat.md", f"System: Be kind.\nUser: Which?\nAssistant: {reply}\nUser: Ok\n"), me="Ines")
    assert got.said == [("Ines", "Which?"), ("assistant", reply), ("Ines", "Ok")]


@pytest.mark.parametrize("turns", ["[00:00:03] Mo: Hello\n[00:01:10] Lea: Hi\n", "Mo  0:03\nHello\n\nLea  1:10\nHi\n"])
def test_a_transcript_with_offsets_is_a_meeting_on_its_stated_date(tmp_path, turns):
    got = Read(write(tmp_path, "sync.txt", f"Date: 25 March 2026\n\n{turns}"))
    assert got.said == [("Mo", "Hello"), ("Lea", "Hi")] and got.conversations[0].surface == "meeting"
    assert got.column("at")[1] == "2026-03-25T00:01:10"
