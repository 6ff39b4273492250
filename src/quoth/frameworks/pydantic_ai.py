"""Memory for Pydantic AI's agents."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from pydantic_ai import AgentRunResult, RunContext
from pydantic_ai.capabilities import AbstractCapability

from quoth.frameworks.turns import BUDGET, AnySpace, PerRun, TurnMemory

__all__ = ["QuothCapability"]


class QuothCapability(AbstractCapability[Any]):
    """Adds the profile and context to the instructions, and stores each finished turn under its `conversation_id`.

    `space` and `name` may be functions of the `RunContext`.
    """

    def __init__(
        self, space: PerRun[AnySpace], *, name: PerRun[str | None] = None, budget: int = BUDGET, wait: bool = True
    ) -> None:
        self._memory = TurnMemory(space, name, lambda ctx: ctx.conversation_id, budget, wait)

    @classmethod
    def get_serialization_name(cls) -> None:
        """An open space cannot be written in an agent's spec."""

    def get_instructions(self) -> Callable[[RunContext[Any]], Awaitable[str]]:
        """Unlike a system prompt, the instructions of earlier turns are not sent again."""

        async def recalled(ctx: RunContext[Any]) -> str:
            return await asyncio.to_thread(self._memory.recall, ctx.messages, ctx)

        return recalled

    async def after_run(self, ctx: RunContext[Any], *, result: AgentRunResult[Any]) -> AgentRunResult[Any]:
        await asyncio.to_thread(self._memory.capture, result.all_messages(), ctx)
        return result
