"""A chat that remembers, with the OpenAI SDK. Set OPENAI_API_KEY, and run it twice."""

import os
import sys
import uuid

from openai import OpenAI

import quoth

MODEL = os.environ.get("CHAT_MODEL", "gpt-5-mini")


def main() -> None:
    session, history = uuid.uuid4().hex, []
    with OpenAI() as client, quoth.open() as store:
        memory = store.space("chat-example")
        for line in filter(str.strip, sys.stdin):
            question = {"role": "user", "content": line.strip()}
            system = {"role": "system", "content": f"You are a helpful assistant.\n{memory.context(line)}"}
            reply = client.chat.completions.create(model=MODEL, messages=[system, *history, question])
            answer = {"role": "assistant", "content": reply.choices[0].message.content or ""}
            print(answer["content"], flush=True)
            history += [question, answer]
            memory.add(history, session=session)  # the turns that it already has are not stored again


if __name__ == "__main__":
    main()
