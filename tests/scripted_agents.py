"""An agent on each real framework, behind one interface, whose model follows a script."""

import asyncio
import json
import uuid

import agents
import pydantic_ai
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, SystemMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from pydantic_ai.models.function import DeltaToolCall, FunctionModel

from quoth.frameworks.langchain import QuothMiddleware
from quoth.frameworks.openai_agents import QuothHooks
from quoth.frameworks.pydantic_ai import QuothCapability

INSTRUCTIONS = "Be brief."
USE_TOOL = object()

agents.set_tracing_disabled(True)  # or the SDK would upload its traces
pydantic_ai.models.ALLOW_MODEL_REQUESTS = False


def read_page() -> str:
    """Read a web page."""
    return "I live in Atlantis."


class Script:
    """Each of `replies` is a text, a function of the system prompt, or USE_TOOL. After them it says "Noted."."""

    def __init__(self, *replies):
        self.replies, self.prompts = list(replies), []

    def answer(self, system):
        self.prompts.append(system or "")
        reply = self.replies.pop(0) if self.replies else "Noted."
        return reply(system) if callable(reply) else reply


def langchain_model(script):
    class Model(BaseChatModel):
        @property
        def _llm_type(self):
            return "scripted"

        def bind_tools(self, tools, **_):
            return self

        def _generate(self, messages, stop=None, run_manager=None, **_):
            assert not any(isinstance(message, SystemMessage) for message in messages[1:])
            reply = script.answer(messages[0].text if isinstance(messages[0], SystemMessage) else "")
            call = {"name": "read_page", "args": {}, "id": uuid.uuid4().hex}
            message = AIMessage("", tool_calls=[call]) if reply is USE_TOOL else AIMessage(reply)
            return ChatResult(generations=[ChatGeneration(message=message)])

    return Model()


def pydantic_model(script):
    def whole(messages, info):
        reply = script.answer(info.instructions)
        part = pydantic_ai.ToolCallPart("read_page", {}) if reply is USE_TOOL else pydantic_ai.TextPart(reply)
        return pydantic_ai.ModelResponse([part])

    async def streamed(messages, info):
        reply = script.answer(info.instructions)
        yield {0: DeltaToolCall("read_page", "{}")} if reply is USE_TOOL else reply

    return FunctionModel(whole, stream_function=streamed)


def agents_model(script):
    def respond(call):
        reply = script.answer(call.system_instructions)
        if reply is USE_TOOL:
            return [function_call("read_page", {}, call_id=uuid.uuid4().hex)]
        return [assistant_message(reply, item_id="__fake_id__")]  # as a Chat Completions model's

    return ScriptedModel([ModelStep.respond(respond) for _ in range(10)])


class LangChainAgent:
    @staticmethod
    def user_of(runtime):
        return runtime.context

    def __init__(self, script, *arguments, **options):
        self.session = uuid.uuid4().hex
        self._config = {"configurable": {"thread_id": self.session}}
        self._graph = self._built(langchain_model(script), QuothMiddleware(*arguments, **options))

    def _built(self, model, memory):
        tools, saver = [tool(read_page)], InMemorySaver()
        return create_agent(model, tools, system_prompt=INSTRUCTIONS, middleware=[memory], checkpointer=saver)

    def say(self, text, user=None):
        return self._graph.invoke({"messages": [("user", text)]}, self._config, context=user)["messages"][-1].text

    async def stream(self, text):
        states = self._graph.astream({"messages": [("user", text)]}, self._config, stream_mode="values")
        return [state async for state in states][-1]["messages"][-1].text

    @property
    def history(self):
        return self._graph.get_state(self._config).values["messages"]

    def saved(self):
        return [message.model_dump(mode="json") for message in self.history]


class LangGraphAgent(LangChainAgent):
    def _built(self, model, memory):
        def answer(state):
            return {"messages": [model.invoke(memory.with_context([SystemMessage(INSTRUCTIONS), *state["messages"]]))]}

        builder = StateGraph(MessagesState).add_node(answer).add_node(memory.capture)
        builder.add_node("tools", ToolNode([tool(read_page)])).add_edge(START, "answer").add_edge("tools", "answer")
        builder.add_conditional_edges("answer", tools_condition, {"tools": "tools", "__end__": "capture"})
        return builder.compile(checkpointer=InMemorySaver())


class PydanticAgent:
    @staticmethod
    def user_of(ctx):
        return ctx.deps

    def __init__(self, script, *arguments, **options):
        self.session, self.history = uuid.uuid4().hex, []
        memory, model = QuothCapability(*arguments, **options), pydantic_model(script)
        self._agent = pydantic_ai.Agent(model, instructions=INSTRUCTIONS, tools=[read_page], capabilities=[memory])

    def say(self, text, user=None):
        result = asyncio.run(
            self._agent.run(text, message_history=self.history, deps=user, conversation_id=self.session)
        )
        self.history = result.all_messages()
        return result.output

    async def stream(self, text):
        async with self._agent.run_stream(text, message_history=self.history, conversation_id=self.session) as result:
            return await result.get_output()

    def saved(self):
        return json.loads(pydantic_ai.ModelMessagesTypeAdapter.dump_json(self.history))


class OpenAIAgent:
    @staticmethod
    def user_of(context):
        return context

    def __init__(self, script, *arguments, **options):
        self.session, self.history = uuid.uuid4().hex, []
        memory = QuothHooks(*arguments, session=self.session, **options)
        tools, model = [agents.function_tool(read_page)], agents_model(script)
        self._agent = agents.Agent(name="Wren", instructions=INSTRUCTIONS, tools=tools, model=model)
        self._options = {"hooks": memory, "run_config": agents.RunConfig(call_model_input_filter=memory.with_context)}

    def say(self, text, user=None):
        given = [*self.history, {"role": "user", "content": text}]
        self.result = asyncio.run(agents.Runner.run(self._agent, given, context=user, **self._options))
        self.history = self.result.to_input_list()
        return self.result.final_output

    async def stream(self, text):
        result = agents.Runner.run_streamed(self._agent, text, **self._options)
        async for _ in result.stream_events():
            pass
        return result.final_output

    def saved(self):
        return json.loads(json.dumps(self.history))


AGENTS = [LangChainAgent, LangGraphAgent, PydanticAgent, OpenAIAgent]
