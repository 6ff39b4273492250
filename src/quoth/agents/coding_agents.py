"""What each coding agent calls the moments of a session, and where its events hold the words."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from quoth.readers.formats import claude_code, codex, cursor, gemini_cli

Moment = Literal["start", "prompt", "reply", "compaction", "end"]


class Agent(NamedTuple):
    """`name` opens the names of its sessions, as it does when its transcripts are imported."""

    name: str
    title: str
    moments: Mapping[str, Moment]  # by the name of the event
    prompt_text: Callable[[str], str]  # what its transcript will give for a prompt
    turn_field: str  # tells a turn from another with the same words
    reply_field: str = "last_assistant_message"
    session_field: str = "session_id"
    folder_variable: str = ""  # holds the folder that the session began in
    resumes_context: bool = True  # whether a resumed session still has what the hooks gave it


# Both start again after a compaction, so they need no hook for that.
_COMMON: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "Stop": "reply",
    "SessionEnd": "end",
}

CLAUDE_CODE = Agent(
    name="claude-code",
    title="Claude Code",
    moments=_COMMON,
    prompt_text=claude_code.prompt_text,
    turn_field="prompt_id",
    folder_variable="CLAUDE_PROJECT_DIR",
)
CODEX = Agent(name="codex", title="Codex", moments=_COMMON, prompt_text=codex.prompt_text, turn_field="turn_id")
GEMINI_CLI = Agent(
    name="gemini-cli",
    title="Gemini CLI",
    moments={
        "SessionStart": "start",
        "BeforeAgent": "prompt",
        "AfterAgent": "reply",
        "PreCompress": "compaction",
        "SessionEnd": "end",
    },
    prompt_text=gemini_cli.prompt_text,
    turn_field="timestamp",
    reply_field="prompt_response",
    resumes_context=False,
)
CURSOR = Agent(
    name="cursor",
    title="Cursor",
    moments={
        "sessionStart": "start",
        "beforeSubmitPrompt": "prompt",
        "afterAgentResponse": "reply",
        "preCompact": "compaction",
        "sessionEnd": "end",
    },
    prompt_text=cursor.prompt_text,
    turn_field="generation_id",
    reply_field="text",
    session_field="conversation_id",
    folder_variable="CURSOR_PROJECT_DIR",
)
AGENTS = {agent.name: agent for agent in (CLAUDE_CODE, CODEX, GEMINI_CLI, CURSOR)}
