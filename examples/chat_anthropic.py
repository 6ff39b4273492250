"""A chat that remembers, with the Anthropic SDK and asyncio. Set ANTHROPIC_API_KEY, and run it twice."""

import asyncio
import os
import sys
import uuid

from anthropic import AsyncAnthropic

import quoth.aio

MODEL = os.environ.get("CHAT_MODEL", "claude-haiku-4-5")


async def main() -> None:
    session, history = uuid.uuid4().hex, []
    async with AsyncAnthropic() as client, quoth.aio.open() as store:
        memory = store.space("chat-example")
        while line := await asyncio.to_thread(sys.stdin.readline):
            if not line.strip():
                continue
            history.append({"role": "user", "content": line.strip()})
            system = f"You are a helpful assistant.\n{await memory.context(line)}"
            reply = await client.messages.create(model=MODEL, max_tokens=1024, system=system, messages=history)
            answer = "".join(block.text for block in reply.content if block.type == "text")
            print(answer, flush=True)
            history.append({"role": "assistant", "content": answer})
            await memory.add(history, session=session)  # the turns that it already has are not stored again


if __name__ == "__main__":
    asyncio.run(main())
