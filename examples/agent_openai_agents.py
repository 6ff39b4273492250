"""An OpenAI Agents SDK agent that remembers. Install openai-agents, set OPENAI_API_KEY, and run it twice."""

import os
import sys
import uuid

from agents import Agent, RunConfig, Runner

import quoth
from quoth.frameworks.openai_agents import QuothHooks


def main(model) -> None:
    with quoth.open() as store:
        memory = QuothHooks(store.space("agent-example"), session=uuid.uuid4().hex)
        # Unless tracing is off, the SDK uploads a trace of each run to OpenAI.
        config = RunConfig(call_model_input_filter=memory.with_context, tracing_disabled=True)
        agent = Agent(name="Assistant", instructions="Be helpful.", model=model)

        history = []
        for line in filter(str.strip, sys.stdin):
            question = {"role": "user", "content": line.strip()}
            result = Runner.run_sync(agent, [*history, question], hooks=memory, run_config=config)
            history = result.to_input_list()
            print(result.final_output, flush=True)


if __name__ == "__main__":
    main(os.environ.get("CHAT_MODEL", "gpt-5-mini"))
