"""Playing a host: running the hooks as processes, and waiting for the work that they leave behind."""

import io
import json
import os
import subprocess
import uuid
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock
from kit import run

from quoth.agents import background, command
from quoth.agents.call import Call
from quoth.client.spool import Spool


class Background:
    """Holds the place in line, so that no hook's own worker starts its work, and runs that work on demand."""

    def __init__(self, location):
        self.spool = Spool(str(location))
        self._place = FileLock(self.spool.part(".") / "next.lock")

    def __enter__(self):
        self._place.acquire()
        return self

    def __exit__(self, *_):
        self._place.release()

    def __call__(self):
        background.work(self.spool)


def message_hook(location, text, *, verb="message", **variables):
    done = run("hook", verb, "--db", location, input=text, env={**os.environ, **variables})
    assert done.returncode == 0
    return done


class ClaudeSession:
    """`fire` is given an event, and returns what the hook printed."""

    def __init__(self, project, fire):
        self.project, self.fire, self.id = Path(project), fire, str(uuid.uuid4())
        self.project.mkdir(parents=True, exist_ok=True)
        self.transcript = self.project.parent / f"{self.id}.jsonl"
        self.space = f"project:{self.project.resolve().as_posix()}"

    def event(self, name, **fields):
        common = {"session_id": self.id, "transcript_path": str(self.transcript), "cwd": str(self.project)}
        printed = self.fire(json.dumps({**common, "hook_event_name": name, **fields}))
        return json.loads(printed)["hookSpecificOutput"]["additionalContext"] if printed else ""

    def write(self, role, text):
        line = {"type": role, "uuid": str(uuid.uuid4()), "parentUuid": None, "sessionId": self.id}
        line |= {"timestamp": datetime.now(UTC).isoformat(), "message": {"content": [{"type": "text", "text": text}]}}
        with self.transcript.open("a") as file:
            file.write(json.dumps(line) + "\n")

    def turn(self, prompt, reply="Understood."):
        """The transcript gets the prompt with what was injected, as Claude Code saves it."""
        injected = self.event("UserPromptSubmit", prompt=prompt)
        self.write("user", f"{prompt}\n<system-reminder>{injected}</system-reminder>" if injected else prompt)
        self.write("assistant", reply)
        self.event("Stop", last_assistant_message=reply)
        return injected


class Host:
    """Runs the hook in this process, which spares each turn the start of two others."""

    def __init__(self, location, folder, monkeypatch):
        self.location, self.folder, self.monkeypatch = location, folder, monkeypatch
        monkeypatch.setattr("quoth.agents.call.RECALL_SECONDS", 300)

    def fire(self, event, agent="claude-code"):
        self.monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(event.encode())))
        return command.HOOKS[agent](Call(["--db", self.location]))

    def session(self, project="orchard"):
        return ClaudeSession(self.folder / "work" / project, self.fire)

    def settle(self):
        background.work(Spool(self.location))
        assert not Spool(self.location).failures(since=0)

    def say(self, prompt, project="orchard"):
        session = self.session(project)
        session.turn(prompt)
        self.settle()
        return session

    def injected(self, prompt, project):
        return self.session(project).event("UserPromptSubmit", prompt=prompt)


def through_shell(command):
    def fire(event):
        done = subprocess.run(command, shell=True, input=event, capture_output=True, text=True, timeout=300)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return fire
