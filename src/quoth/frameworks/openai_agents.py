"""Memory for the OpenAI Agents SDK."""

import asyncio
from dataclasses import replace
from typing import Any

from agents import Agent, AgentHookContext, RunHooks
from agents.run import CallModelData, ModelInputData

from quoth.frameworks.turns import BUDGET, AnySpace, PerRun, TurnMemory, joined

__all__ = ["QuothHooks"]


class QuothHooks(RunHooks[Any]):
    """As a run's `hooks`, it stores the finished turn. Its `with_context` is the run's `call_model_input_filter`.

    Both belong to the run, so they follow a handoff. `space`, `name` and `session` may be functions of the run's
    `context` object.
    """

    def __init__(
        self,
        space: PerRun[AnySpace],
        *,
        name: PerRun[str | None] = None,
        session: PerRun[str | None] = None,
        budget: int = BUDGET,
        wait: bool = True,
    ) -> None:
        self._memory = TurnMemory(space, name, session, budget, wait)

    async def with_context(self, call: CallModelData[Any]) -> ModelInputData:
        """Adds the profile and context to the instructions, which the SDK keeps out of the history."""
        given = call.model_data
        block = await asyncio.to_thread(self._memory.recall, given.input, call.context)
        return replace(given, instructions=joined(given.instructions, block)) if block else given

    async def on_agent_end(self, context: AgentHookContext[Any], agent: Agent[Any], output: Any) -> None:
        reply = output if isinstance(output, str) else ""  # a structured answer is data, and not speech
        await asyncio.to_thread(self._memory.capture_reply, context.turn_input, reply, context.context)
