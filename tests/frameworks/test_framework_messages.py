"""`add` reads each framework's own messages, as the framework really makes them."""

from datetime import UTC, datetime

import pytest
from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.load import dumpd
from langchain_core.messages import AIMessage, HumanMessage, messages_to_dict
from pydantic_ai import messages as ai
from scripted_agents import USE_TOOL, LangChainAgent, OpenAIAgent, PydanticAgent, Script, langchain_model
from serving import serving

import quoth

ROLES = ["user", "assistant", "user", "tool", "tool", "assistant"]


def talked(framework, store):
    agent = framework(Script("Lovely.", USE_TOOL, "An island."), store.space("elsewhere"))
    agent.say("I keep bees.")
    agent.say("What does that page say?")
    return agent


def said(space):
    return [(message.role, message.content) for message in space.messages()]


@pytest.mark.parametrize("framework", [LangChainAgent, PydanticAgent, OpenAIAgent])
def test_a_history_has_its_roles_and_is_known_again_in_its_saved_form(framework, space, sqlite_store):
    agent = talked(framework, sqlite_store)
    space.add(agent.history, session="s")

    assert [role for role, _ in said(space)] == ROLES
    assert [content for role, content in said(space) if role == "assistant"] == ["Lovely.", "An island."]
    assert [memory.content for memory in space.memories()] == ["User keeps bees."]
    assert space.add(agent.saved(), session="s").stored == 0


@pytest.mark.parametrize("framework", [LangChainAgent, PydanticAgent, OpenAIAgent])
def test_a_history_goes_through_a_service(framework, space, sqlite_store):
    agent = talked(framework, sqlite_store)
    with serving(sqlite_store) as service:
        service.open().space(space.name).add(agent.history, session="s")
    assert [role for role, _ in said(space)] == ROLES


@pytest.mark.parametrize("save", [messages_to_dict, dumpd])
def test_langchains_other_saved_forms(save, space, sqlite_store):
    space.add(save(talked(LangChainAgent, sqlite_store).history), session="s", wait=False)
    assert [role for role, _ in said(space)] == ROLES


def test_langchains_summary_is_not_the_users(space):
    summarizer = SummarizationMiddleware(
        langchain_model(Script("I keep bees.")), trigger=("messages", 3), keep=("messages", 1)
    )
    history = [HumanMessage("Hi"), AIMessage("Hello."), HumanMessage("Go on.")]
    space.add(summarizer.before_model({"messages": history}, None)["messages"], session="s")
    assert [role for role, _ in said(space)] == ["system", "user"]
    assert space.memories() == []


def test_the_agents_sdks_run_items_and_wordless_items(space, sqlite_store):
    wordless = [{"type": "compaction", "encrypted_content": "x"}, {"type": "item_reference", "id": "1"}]
    space.add([*wordless, *talked(OpenAIAgent, sqlite_store).result.new_items], session="s", wait=False)
    assert [role for role, _ in said(space)] == ["tool", "tool", "assistant"]


def test_pydantic_ais_parts(space):
    at = datetime(2025, 5, 6, 10, tzinfo=UTC)
    prompt = ["I keep bees.", ai.BinaryContent(b"\xff", media_type="image/png"), ai.TextContent("Two hives.")]
    opening = [ai.SystemPromptPart("I am a pirate.", timestamp=at), ai.UserPromptPart(prompt, timestamp=at)]
    space.add(ai.ModelRequest(opening, instructions="I am brief."), session="s")
    later = [
        ai.ModelResponse([ai.ThinkingPart("I wonder."), ai.TextPart("Let me look."), ai.ToolCallPart("look")]),
        ai.ModelRequest(
            [ai.ToolReturnPart("look", {"photo": b"\xff", "of": object()}), ai.UserPromptPart("I am a caption.")]
        ),
        ai.ModelRequest([ai.SpeechPart(speaker="user", transcript="I play the cello.")]),
    ]
    space.add(later, session="s")

    assert [(role, content) for role, content in said(space) if role != "tool"] == [
        ("system", "I am a pirate."),
        ("user", "I keep bees.\nTwo hives."),
        ("assistant", "Let me look."),
        ("user", "I play the cello."),
    ]
    assert [memory.content for memory in space.memories()] == ["User keeps bees.", "User plays the cello."]
    assert space.memories()[0].evidence[0].at == at


@pytest.mark.parametrize("parts", [None, "Hi", ["Hi"], [{"part_kind": "user-prompt", "content": 7}]])
def test_broken_parts_are_refused(parts, space):
    with pytest.raises(quoth.InputError, match="message 2"):
        space.add(["Hi", {"kind": "request", "parts": parts}])
    assert said(space) == []


def test_a_listeners_token_speaks_only_as_its_listener_in_any_shape(space, sqlite_store):
    own = sqlite_store.with_token(sqlite_store.create_token(listener="pavel").secret).space(space.name)
    for message in (
        {"kind": "response", "parts": [{"part_kind": "text", "content": "Hi"}]},
        {"type": "ai", "content": "Hi"},
        {"type": "human", "data": {"content": "Hi", "speaker_id": "ines"}},
        {"type": "human", "data": {"type": "human", "data": {"content": "Hi", "speaker_id": "ines"}}},
    ):
        with pytest.raises((quoth.AccessError, quoth.InputError)):
            own.add(message)
    own.add([HumanMessage("Hi"), ai.ModelRequest([ai.UserPromptPart("Hello")])], wait=False)
    assert [(message.role, message.speaker_id) for message in space.messages()] == [("user", "pavel")] * 2
