"""Each coding agent's events, in its own shapes, reach one space for the project."""

import json
import uuid

import pytest
from hosts import Host

from quoth import InputError
from quoth.client.spool import Spool
from quoth.readers import Options
from quoth.readers.ingest import ingest

pytestmark = pytest.mark.usefixtures("stand_in_models")

# The start, a prompt, a reply, the end, and the field that holds a reply.
NAMES = {
    "claude-code": ("SessionStart", "UserPromptSubmit", "Stop", "SessionEnd", "last_assistant_message"),
    "codex": ("SessionStart", "UserPromptSubmit", "Stop", "SessionEnd", "last_assistant_message"),
    "gemini-cli": ("SessionStart", "BeforeAgent", "AfterAgent", "SessionEnd", "prompt_response"),
    "cursor": ("sessionStart", "beforeSubmitPrompt", "afterAgentResponse", "sessionEnd", "text"),
}
TURN_FIELDS = {"claude-code": "prompt_id", "codex": "turn_id", "gemini-cli": "timestamp", "cursor": "generation_id"}
each_agent = pytest.mark.parametrize("agent", NAMES)


class Session:
    def __init__(self, host, agent, project="orchard"):
        self.host, self.agent, self.id = host, agent, str(uuid.uuid4())
        claude = host.session(project)
        self.folder, self.space = claude.project, claude.space
        self.starting, self.prompting, self.replying, self.ending, self.reply_field = NAMES[agent]

    def event(self, name, **fields):
        common = {"session_id": self.id, "cwd": str(self.folder), "transcript_path": None}
        if self.agent == "cursor":
            common = {"conversation_id": self.id, "workspace_roots": [str(self.folder)], "cursor_version": "3.20.17"}
        if not (printed := self.host.fire(json.dumps({**common, "hook_event_name": name, **fields}), self.agent)):
            return ""
        if self.agent == "cursor":
            return json.loads(printed)["additional_context"]
        (answer,) = json.loads(printed).values()
        assert answer["hookEventName"] == name
        return answer["additionalContext"]

    def start(self):
        return self.event(self.starting, source="startup")

    def turn(self, prompt, reply="Understood."):
        turn = {TURN_FIELDS[self.agent]: str(uuid.uuid4())}
        told = self.event(self.prompting, prompt=prompt, **turn)
        assert self.event(self.replying, **{self.reply_field: reply}, **turn) == ""
        return told


@pytest.fixture
def host(store, location, tmp_path, monkeypatch):
    return Host(location, tmp_path, monkeypatch)


@each_agent
def test_what_one_agent_is_told_briefs_every_other(host, store, agent):
    session = Session(host, agent)
    session.start()
    for prompt in ("I prefer rebasing over merge commits.", "yes", "yes"):
        session.turn(prompt)
    session.event(session.ending)
    host.settle()
    (kept,) = store.space(session.space).sessions()
    assert (kept.id, kept.messages, kept.ended) == (f"{agent}:{session.id}", 6, True)
    assert all("prefers rebasing" in Session(host, other).start() for other in NAMES)


@pytest.mark.parametrize(("agent", "compaction"), [("gemini-cli", "PreCompress"), ("cursor", "preCompact")])
def test_the_prompt_after_a_compaction_brings_the_briefing_back(host, agent, compaction):
    host.say("I prefer rebasing over merge commits.")
    session = Session(host, agent)
    assert "rebasing" in session.start() and session.turn("thanks!") == ""
    assert session.event(compaction, trigger="manual") == ""
    assert "rebasing" in session.turn("thanks!")


@each_agent
def test_private_tags_hold(host, store, agent):
    session = Session(host, agent)
    session.turn("I prefer tabs.\n<private>\nI love karaoke.\n</private>", "Tabs, and you love karaoke.")
    host.settle()
    space = store.space(session.space)
    assert space.messages()[0].visibility == "private"
    assert [memory.content for memory in space.memories() if memory.visibility != "private"] == ["User prefers tabs."]
    space.trust("Kofi")
    assert "karaoke" not in str(space.export(audience=["Kofi"]))
    at_home, elsewhere = Session(host, agent).start(), Session(host, agent, "harbour").turn("Do I love karaoke?")
    assert all("prefers tabs" in told and "karaoke" not in told for told in (at_home, elsewhere))


@each_agent
def test_a_project_that_opts_out_is_neither_kept_nor_told(host, agent):
    host.say("I prefer rebasing over merge commits.", "harbour")
    session = Session(host, agent, "clients/orchard")
    (session.folder.parent / ".noquoth").touch()
    assert session.start() == session.turn("I keep bees. Do I prefer rebasing?") == ""
    assert not Spool(host.location).waiting()


def test_opting_in_again_does_not_bring_what_was_said_meanwhile(host, store):
    session = host.session()
    (session.project / ".noquoth").touch()
    session.turn("I keep bees.")
    (session.project / ".noquoth").unlink()
    session.turn("Go on.", "Done.")
    host.settle()
    assert [message.content for message in store.space(session.space).messages()] == ["Go on.", "Done."]


def test_events_that_are_not_a_person_s_turn_with_this_agent_are_ignored(host):
    host.session().event("Stop", last_assistant_message="Cursor runs these hooks too.", cursor_version="3.20.17")
    Session(host, "codex").event("UserPromptSubmit", prompt="Search the code.", agent_id="subagent")
    Session(host, "cursor").event("beforeSubmitPrompt", prompt="No folder is open.", workspace_roots=[])
    assert not Spool(host.location).waiting()
    with pytest.raises(InputError, match="workspace_roots"):
        Session(host, "cursor").event("sessionStart", workspace_roots=[3])


def test_importing_a_transcript_adds_only_what_the_hooks_missed(host, store, tmp_path):
    session, prompt = Session(host, "codex"), "# Open tabs:\n- tides.py\n\n## My request for Codex:\nAdd a table."
    session.turn(prompt, "Done.")
    host.settle()
    lines = [{"type": "session_meta", "payload": {"id": session.id}}]
    for kind, text in (("user_message", prompt), ("agent_message", "Looking."), ("agent_message", "Done.")):
        lines.append({"type": "event_msg", "payload": {"type": kind, "message": text}})
    (rollout := tmp_path / "rollout.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    ingest(space := store.space(session.space), [rollout], Options())
    assert sorted(message.content for message in space.messages()) == ["Add a table.", "Done.", "Looking."]
