"""A LangChain agent that remembers. Install langchain[openai], set OPENAI_API_KEY, and run it twice."""

import os
import sys
import uuid

from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver

import quoth
from quoth.frameworks.langchain import QuothMiddleware


def main(model) -> None:
    with quoth.open() as store:
        memory = QuothMiddleware(store.space("agent-example"))
        agent = create_agent(model, system_prompt="Be helpful.", middleware=[memory], checkpointer=InMemorySaver())

        thread = {"configurable": {"thread_id": uuid.uuid4().hex}}
        for line in filter(str.strip, sys.stdin):
            state = agent.invoke({"messages": [("user", line.strip())]}, thread)
            print(state["messages"][-1].text, flush=True)


if __name__ == "__main__":
    main(os.environ.get("CHAT_MODEL", "openai:gpt-5-mini"))
