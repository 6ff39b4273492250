"""A LangGraph graph that remembers. Install langchain[openai], set OPENAI_API_KEY, and run it twice."""

import os
import sys
import uuid

from langchain.chat_models import init_chat_model
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph

import quoth
from quoth.frameworks.langchain import QuothMiddleware


def main(model) -> None:
    with quoth.open() as store:
        memory = QuothMiddleware(store.space("agent-example"))

        def answer(state: MessagesState) -> MessagesState:
            return {"messages": [model.invoke(memory.with_context(state["messages"]))]}

        builder = StateGraph(MessagesState).add_sequence([answer, memory.capture]).add_edge(START, "answer")
        graph = builder.compile(checkpointer=InMemorySaver())

        thread = {"configurable": {"thread_id": uuid.uuid4().hex}}
        for line in filter(str.strip, sys.stdin):
            state = graph.invoke({"messages": [("user", line.strip())]}, thread)
            print(state["messages"][-1].text, flush=True)


if __name__ == "__main__":
    main(init_chat_model(os.environ.get("CHAT_MODEL", "openai:gpt-5-mini")))
