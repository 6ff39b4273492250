"""One event of a coding agent, as its hook is given it."""

import json
import os
import re
from pathlib import Path

from quoth.agents.coding_agents import CLAUDE_CODE, CODEX, CURSOR, Agent
from quoth.errors import InputError
from quoth.readers.conversation import tidy

_SLASH_BEFORE_DRIVE = re.compile(r"^/(?=[A-Za-z]:[/\\])")  # Cursor writes /c:/work on Windows


class Event:
    def __init__(self, agent: Agent, text: str) -> None:
        try:
            fields = json.loads(text)
        except (ValueError, RecursionError):
            raise InputError("the event is not valid JSON") from None
        if not isinstance(fields, dict):
            raise InputError("the event is not a JSON object")
        self.agent, self._fields = agent, fields
        self.name = self._required("hook_event_name")
        self.moment = agent.moments.get(self.name)

    def text(self, field: str) -> str:
        if not isinstance(value := self._fields.get(field) or "", str):
            raise InputError(f"the event's {field} is not text")
        return value

    def _required(self, field: str) -> str:
        if not (value := self.text(field)):
            raise InputError(f"the event has no {field}")
        return value

    @property
    def session(self) -> str:
        return f"{self.agent.name}:{self.text(self.agent.session_field) or self._required('session_id')}"

    @property
    def is_for_another(self) -> bool:
        """Cursor also runs Claude Code's hooks, and the prompts of Codex's subagents are written by a model."""
        if self.agent is CLAUDE_CODE:
            return "cursor_version" in self._fields
        return self.agent is CODEX and bool(self.text("agent_id"))

    @property
    def folder(self) -> Path | None:
        """None in a window of Cursor's with no folder open. Its hooks run in its own folder, which is no project."""
        named = os.environ.get(self.agent.folder_variable) or self.text("cwd")
        if self.agent is not CURSOR:
            return Path(named)
        roots = self._fields.get("workspace_roots") or [named]
        if not isinstance(roots, list) or not isinstance(roots[0], str):
            raise InputError("the event's workspace_roots is not a list of folders")
        return Path(_SLASH_BEFORE_DRIVE.sub("", roots[0])) if roots[0] else None

    @property
    def words(self) -> str:
        """Those of a prompt or a reply, exactly as reading the transcript will give them."""
        if self.moment == "prompt":
            return tidy(self.agent.prompt_text(self.text("prompt")))
        return tidy(self.text(self.agent.reply_field)) if self.moment == "reply" else ""

    @property
    def empties_context(self) -> bool:
        """Whether the model no longer has what it was given earlier in the session."""
        if self.moment == "start":
            return not (self.text("source") == "resume" and self.agent.resumes_context)
        return self.moment == "compaction"

    def answer(self, block: str) -> str:
        """What the hook prints to put a block before the model."""
        if not block:
            return ""
        if self.agent is CURSOR:
            going_on = {"continue": True} if self.moment == "prompt" else {}
            return json.dumps({**going_on, "additional_context": block})
        return json.dumps({"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": block}})
