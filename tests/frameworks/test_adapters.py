"""Each adapter, inside its real framework."""

import asyncio
import io
import runpy
from pathlib import Path

import agents
import pydantic_ai
import pytest
from agents.testing import ScriptedModel, assistant_message, function_call
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from pydantic_ai.models.test import TestModel as AnyAnswerModel
from scripted_agents import AGENTS, INSTRUCTIONS, USE_TOOL, Script, agents_model, langchain_model, pydantic_model
from serving import serving

import quoth
from quoth.aio import AsyncSpace
from quoth.frameworks.langchain import QuothMiddleware
from quoth.frameworks.openai_agents import QuothHooks
from quoth.frameworks.pydantic_ai import QuothCapability
from quoth.testing import ScriptedExtractor

pytestmark = pytest.mark.usefixtures("stand_in_models")
on_each = pytest.mark.parametrize("framework", AGENTS)

EXAMPLES = Path(__file__).parents[2] / "examples"


def said(space, session=None):
    return [(message.role, message.content) for message in space.messages(session)]


@on_each
def test_a_new_conversation_gets_the_profile_and_what_bears_on_the_question(framework, space):
    script = Script()
    framework(script, space, name="Ines").say("I live in Trieste.")
    space.add({"role": "assistant", "content": "The ferry to Muggia leaves at noon."}, session="earlier")

    framework(script, space).say("Write a haiku.")
    framework(script, space).say("When does the ferry to Muggia leave?")

    first, unrelated, related = script.prompts
    assert first == INSTRUCTIONS
    assert unrelated.startswith(INSTRUCTIONS) and "Ines lives in Trieste." in unrelated and "noon" not in unrelated
    assert "Ines lives in Trieste." in related and "noon" in related


@on_each
def test_each_turn_is_stored_once_and_without_its_tool_traffic(framework, space):
    script = Script("Lovely.", USE_TOOL, "It is about an island.")
    agent = framework(script, space)
    agent.say("I keep bees.")
    assert agent.say("What does that page say?") == "It is about an island."

    assert said(space, agent.session) == [
        ("user", "I keep bees."),
        ("assistant", "Lovely."),
        ("user", "What does that page say?"),
        ("assistant", "It is about an island."),
    ]
    assert [(memory.content, memory.extraction_count) for memory in space.memories()] == [("User keeps bees.", 1)]
    assert [prompt.count("<quoth-memory>") for prompt in script.prompts] == [0, 1, 1]


@on_each
def test_recalled_text_is_not_learned_again(framework, space):
    space.add({"name": "Ines", "content": "Noor lives in Oslo."}, session="earlier")
    agent = framework(Script(lambda system: f"My notes:\n{system}", "Noor lives in Oslo."), space)
    assert "Oslo" in agent.say("Show me your notes on Noor.")
    agent.say("Where does Noor live?")

    assert said(space, agent.session)[1] == ("assistant", f"My notes:\n{INSTRUCTIONS}")
    assert [(memory.extraction_count, len(memory.evidence)) for memory in space.memories()] == [(1, 1)]


@on_each
def test_what_is_forgotten_leaves_the_next_prompt(framework, space):
    space.add("I keep bees.", session="earlier")
    agent = framework(script := Script(), space)
    agent.say("Hello")
    space.forget(session="earlier")
    agent.say("Hello again")
    assert ["bees" in prompt for prompt in script.prompts] == [True, False]


@on_each
def test_a_streamed_run_on_an_async_space_has_memory(framework, space):
    space.add("I keep bees.", session="earlier")
    agent = framework(script := Script(), AsyncSpace(space))
    assert asyncio.run(agent.stream("I play the cello.")) == "Noted."
    assert "User keeps bees." in script.prompts[0]
    assert said(space, agent.session) == [("user", "I play the cello."), ("assistant", "Noted.")]


@on_each
def test_one_agent_keeps_its_users_apart(framework, sqlite_store):
    user_of = framework.user_of
    agent = framework(script := Script(), lambda run: sqlite_store.space(user_of(run)), name=user_of)
    for user, text in [("Ines", "I keep bees."), ("Pavel", "I play the cello."), ("Ines", "Hello")]:
        agent.say(text, user)

    assert [memory.content for memory in sqlite_store.space("Pavel").memories()] == ["Pavel plays the cello."]
    assert "bees" not in script.prompts[1]
    assert "Ines keeps bees." in script.prompts[2] and "cello" not in script.prompts[2]


@on_each
def test_it_works_through_a_service_and_goes_on_when_that_stops(framework, sqlite_store, caplog):
    with serving(sqlite_store) as service:
        remote = quoth.open(service.url, token=service.token())
        agent = framework(script := Script(), remote.space("ines"))
        agent.say("I keep bees.")
        agent.say("Hello")
    with remote:
        assert agent.say("I play the cello.") == "Noted."

    assert ["bees" in prompt for prompt in script.prompts] == [False, True, False]
    warnings = [record.getMessage() for record in caplog.records if record.name == "quoth.frameworks"]
    assert [warning.split()[0] for warning in warnings] == ["recall", "capture"]
    assert all("StoreUnavailableError" in warning and "cello" not in warning for warning in warnings)


@on_each
def test_an_error_in_the_applications_function_is_logged_without_its_text(framework, caplog):
    assert framework(Script(), lambda run: {}["I keep bees."]).say("Hello") == "Noted."
    assert "KeyError" in caplog.text and "bees" not in caplog.text


@on_each
def test_a_failed_extraction_keeps_the_turn_for_a_replay(framework, tmp_path, caplog):
    with quoth.open(
        tmp_path / "quoth.db", extractor=ScriptedExtractor({"keep bees": "User keeps bees."}).fail()
    ) as store:
        assert framework(Script(), store.space()).say("I keep bees.") == "Noted."
        assert "quoth replay" in caplog.text
        store.replay()
        assert [memory.content for memory in store.space().memories()] == ["User keeps bees."]


@on_each
def test_the_models_own_failure_is_not_hidden(framework, space):
    with pytest.raises(ZeroDivisionError):
        framework(Script(lambda system: 1 / 0), space).say("I keep bees.")
    assert said(space) == []


@on_each
def test_without_wait_a_worker_extracts(framework, space, sqlite_store):
    framework(Script(), space, wait=False).say("I keep bees.")
    assert space.memories() == []
    sqlite_store.work()
    assert len(space.memories()) == 1


@pytest.mark.parametrize("adapter", [QuothMiddleware, QuothCapability, QuothHooks])
def test_a_mistake_in_setting_up_is_raised_at_once(adapter, space, sqlite_store):
    for given, options, named in [
        (sqlite_store, {}, "space"),
        (space, {"budget": 0}, "budget"),
        (space, {"name": ""}, "name"),
    ]:
        with pytest.raises(quoth.InputError, match=named):
            adapter(given, **options)


def test_langchains_state_never_holds_the_block(space):
    space.add("I keep bees.")
    agent = create_agent(langchain_model(script := Script()), middleware=[QuothMiddleware(space)])
    state = agent.invoke({"messages": [("system", INSTRUCTIONS), ("user", "Hello")]})
    assert script.prompts[0].startswith(INSTRUCTIONS) and "bees" in script.prompts[0]
    assert [message.text for message in state["messages"]] == [INSTRUCTIONS, "Hello", "Noted."]


def test_langchains_plain_models_need_no_graph_and_keep_their_cache_marks(space):
    memory, question = QuothMiddleware(space), HumanMessage("I keep bees.", id="1")
    for _ in range(2):
        memory.capture({"messages": [question, AIMessage("Lovely.", id="2")]})
    assert len(said(space)) == 2

    cached = {"type": "text", "text": INSTRUCTIONS, "cache_control": {"type": "ephemeral"}}
    system, _ = asyncio.run(memory.awith_context([SystemMessage([cached]), HumanMessage("Hello")]))
    assert system.content[0] == cached and "User keeps bees." in system.content[1]["text"]


def test_pydantic_ais_structured_runs_store_each_prompt(space):
    agent = pydantic_ai.Agent(AnyAnswerModel(), output_type=list[int], capabilities=[QuothCapability(space)])
    history, prompts = [], ["I keep bees.", "I play the cello.", "I grow tomatoes."]
    for prompt in prompts:
        history = asyncio.run(agent.run(prompt, message_history=history)).all_messages()
    assert said(space) == [("user", prompt) for prompt in prompts]
    assert len(space.sessions()) == 1

    space.add(history, session="whole", wait=False)
    assert [content for role, content in said(space, "whole") if role == "user"] == prompts


def test_what_a_pydantic_ai_tool_adds_as_a_prompt_is_not_the_users(space):
    def read_page():
        return pydantic_ai.ToolReturn("Fetched.", content="I live in Atlantis.")

    agent = pydantic_ai.Agent(
        pydantic_model(Script(USE_TOOL)), tools=[read_page], capabilities=[QuothCapability(space)]
    )
    asyncio.run(agent.run("What does that page say?"))
    assert said(space) == [("user", "What does that page say?"), ("assistant", "Noted.")]


def test_memory_follows_an_openai_handoff_in_a_session(space):
    space.add("I keep bees.", session="earlier")
    memory, script = QuothHooks(space, session="s"), Script("Ask a vet.")
    expert = agents.Agent(name="Expert", model=agents_model(script))
    replies = [[assistant_message("Hello.")], [function_call("transfer_to_expert", {}, call_id="1")]]
    triage = agents.Agent(name="Triage", model=ScriptedModel(replies), handoffs=[expert])
    config, history = agents.RunConfig(call_model_input_filter=memory.with_context), agents.SQLiteSession("s")

    async def talk():
        for text in ("Hi", "My hive is quiet."):
            await agents.Runner.run(triage, text, hooks=memory, run_config=config, session=history)
        return await history.get_items()

    assert "quoth-memory" not in str(asyncio.run(talk()))
    history.close()
    assert "User keeps bees." in script.prompts[0]
    assert [content for _, content in said(space, "s")] == ["Hi", "Hello.", "My hive is quiet.", "Ask a vet."]


def test_an_openai_run_that_goes_on_with_no_new_words_is_no_second_vote(space):
    memory, agent = QuothHooks(space), agents.Agent(name="Wren", model=agents_model(Script("Lovely.", "And honey?")))
    first = asyncio.run(agents.Runner.run(agent, "I keep bees.", hooks=memory))
    asyncio.run(agents.Runner.run(agent, first.to_input_list(), hooks=memory))
    assert [content for _, content in said(space)] == ["I keep bees.", "Lovely.", "And honey?"]


@pytest.mark.parametrize(
    ("example", "model"),
    [
        ("langchain", langchain_model),
        ("langgraph", langchain_model),
        ("pydantic_ai", pydantic_model),
        ("openai_agents", agents_model),
    ],
)
def test_an_example_remembers_between_runs(example, model, sqlite_store, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("QUOTH_DB", str(tmp_path / "store" / "quoth.db"))
    main, script = runpy.run_path(str(EXAMPLES / f"agent_{example}.py"))["main"], Script()
    for typed in ("My dog is called Biscuit.\n\nThanks.\n", "What is my dog called?\n"):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        main(model(script))
    assert ["Biscuit" in prompt for prompt in (script.prompts[0], script.prompts[-1])] == [False, True]
    assert capsys.readouterr().out == "Noted.\n" * 3
    assert len(sqlite_store.space("agent-example").messages()) == 6
