"""A Pydantic AI agent that remembers. Install pydantic-ai-slim[openai], set OPENAI_API_KEY, and run it twice."""

import os
import sys

from pydantic_ai import Agent

import quoth
from quoth.frameworks.pydantic_ai import QuothCapability


def main(model) -> None:
    with quoth.open() as store:
        memory = QuothCapability(store.space("agent-example"))
        agent = Agent(model, instructions="Be helpful.", capabilities=[memory])

        history = []
        for line in filter(str.strip, sys.stdin):
            result = agent.run_sync(line.strip(), message_history=history)
            history = result.all_messages()
            print(result.output, flush=True)


if __name__ == "__main__":
    main(os.environ.get("CHAT_MODEL", "openai:gpt-5-mini"))
