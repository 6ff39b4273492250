// Quoth's plugin for OpenClaw: it keeps what is received and sent, and recalls before each prompt is built.

import { randomUUID } from "node:crypto";

import { Chats } from "./chats.js";
import { HookRunner } from "./courier.js";

const RECALL_MS = 13_000; // OpenClaw waits 15 seconds
const chats = new Chats();

function variables(chat) {
  return {
    SOURCE_SESSION_ID: chat.session,
    SOURCE_CHANNEL_SESSION_ID: chat.conversation,
    IS_GROUP: String(chat.isGroup),
  };
}

function stamp(chat, event) {
  return {
    SOURCE_TIMESTAMP: String(event.timestamp ?? Date.now()),
    SOURCE_CHANNEL_TRANSCRIPT_ID: `${chat.channel}:${event.messageId || randomUUID()}`,
  };
}

export default {
  id: "quoth",
  name: "Quoth",
  description: "Long-term memory, where every memory cites who said it and in which words.",

  register(api) {
    const runner = new HookRunner((line) => api.logger?.warn(`quoth: ${line}`));

    api.on("gateway_start", () => runner.flush());

    api.on("message_received", (event, context = {}) => {
      const chat = chats.received(event, context);
      const details = event.metadata ?? {};
      return runner.deliver(event.content, {
        ...variables(chat),
        ...stamp(chat, { ...event, messageId: event.messageId ?? context.messageId ?? details.messageId }),
        SENDER_ID: chat.person,
        SENDER_NAME: details.senderName || details.senderUsername,
      });
    });

    api.on("message_sent", (event, context = {}) => {
      if (event.success === false) return undefined;
      const chat = chats.sent(event, context);
      return runner.deliver(event.content, {
        ...variables(chat),
        ...stamp(chat, event),
        SENDER_ROLE: "assistant",
        RECIPIENT_ID: chat.person,
      });
    });

    api.on("before_prompt_build", async (event, context = {}) => {
      const chat = chats.prompted(context);
      const prompt = event.currentUserMessage ?? event.prompt;
      const block = await runner.recall(prompt, { ...variables(chat), SENDER_ID: chat.person }, RECALL_MS);
      return block ? { prependContext: block } : undefined;
    });
  },
};
