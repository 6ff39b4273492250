"""Memory for LangChain's `create_agent`, and for graphs built with LangGraph."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AnyMessage, SystemMessage
from langgraph.config import get_config
from langgraph.runtime import Runtime, get_runtime

from quoth.frameworks.turns import BUDGET, AnySpace, PerRun, TurnMemory, joined

__all__ = ["QuothMiddleware"]


class QuothMiddleware(AgentMiddleware[Any, Any, Any]):
    """Adds the profile and context to each model call, and stores each finished turn under its `thread_id`.

    `space` and `name` may be functions of the run's `Runtime`. In a graph of your own, call `with_context` in the
    model's node, and add `capture` as the last node.
    """

    def __init__(
        self, space: PerRun[AnySpace], *, name: PerRun[str | None] = None, budget: int = BUDGET, wait: bool = True
    ) -> None:
        self._memory = TurnMemory(space, name, _thread_id, budget, wait)

    def with_context(self, messages: Sequence[AnyMessage]) -> list[AnyMessage]:
        """The messages for a model, with the block in their system message. Keep the result out of the state."""
        if not (block := self._memory.recall(messages, _runtime())):
            return list(messages)
        if messages and isinstance(messages[0], SystemMessage):
            return [_with_block(messages[0], block), *messages[1:]]
        return [_with_block(None, block), *messages]

    async def awith_context(self, messages: Sequence[AnyMessage]) -> list[AnyMessage]:
        return await asyncio.to_thread(self.with_context, messages)

    def capture(self, state: Any) -> None:
        """A node that stores the latest turn of the state's `messages`."""
        self._memory.capture(state["messages"] if isinstance(state, Mapping) else state.messages, _runtime())

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return handler(self._reminded(request))

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        return await handler(await asyncio.to_thread(self._reminded, request))

    def after_agent(self, state: Any, runtime: Runtime[Any]) -> None:
        self._memory.capture(state["messages"], runtime)

    async def aafter_agent(self, state: Any, runtime: Runtime[Any]) -> None:
        await asyncio.to_thread(self.after_agent, state, runtime)

    def _reminded(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        """Only the request changes, so the block reaches neither the state nor a checkpoint."""
        if not (block := self._memory.recall(request.messages, request.runtime)):
            return request
        if request.system_message is None and request.messages and isinstance(request.messages[0], SystemMessage):
            return request.override(messages=[_with_block(request.messages[0], block), *request.messages[1:]])
        return request.override(system_message=_with_block(request.system_message, block))


def _with_block(system: SystemMessage | None, block: str) -> SystemMessage:
    """One system message, as some providers take no second. A list of blocks keeps its cache marks."""
    if system is None:
        return SystemMessage(block)
    if isinstance(system.content, str):
        return system.model_copy(update={"content": joined(system.content, block)})
    return system.model_copy(update={"content": [*system.content, {"type": "text", "text": block}]})


def _runtime() -> Runtime[Any] | None:
    try:
        return get_runtime()
    except (RuntimeError, KeyError):  # outside a graph
        return None


def _thread_id(_: object) -> str | None:
    try:
        thread_id = get_config().get("configurable", {}).get("thread_id")
    except RuntimeError:  # outside a graph
        return None
    return None if thread_id is None else str(thread_id)
