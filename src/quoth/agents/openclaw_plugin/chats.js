// Which conversation an event belongs to, and who hears it. OpenClaw's events do not say whether it is a group.

const GROUP = /(?:^|:)(?:group|channel|room):|@g\.us$|(?:^|:)#/;
const DIRECT = /:(?:direct|dm):/;
const REMEMBERED = 2000;

function bare(address, channel) {
  const text = String(address ?? "");
  return (text.startsWith(`${channel}:`) ? text.slice(channel.length + 1) : text).replace(/^(?:user|direct|dm):/, "");
}

function chatOf(key, channel, peer, place, isGroup) {
  // One session, such as the main one, can serve many conversations. Quoth keeps them apart.
  const ownsKey = GROUP.test(key) || DIRECT.test(key);
  const conversation = `${channel}:${isGroup ? bare(place, channel) || key : peer}`;
  return {
    channel,
    isGroup,
    conversation,
    session: `openclaw:${ownsKey ? key : [key, conversation].filter(Boolean).join(":")}`,
    person: `${channel}:${peer}`,
  };
}

export class Chats {
  #known = new Map();

  received(event, context) {
    const details = event.metadata ?? {};
    const channel = context.channelId ?? details.provider ?? "openclaw";
    const key = event.sessionKey ?? context.sessionKey ?? "";
    const sender = event.senderId ?? context.senderId ?? details.senderId;
    const isGroup = [key, event.from].some((name) => GROUP.test(name ?? "")) || Boolean(details.guildId);
    const peer = bare(sender ?? event.from, channel) || "user";
    const chat = chatOf(key, channel, peer, context.conversationId ?? event.from, isGroup);
    this.#remember(["in", key, channel, bare(context.conversationId, channel)], chat);
    // A prompt cannot always be traced to one of a sender's conversations, so a group of theirs is not forgotten.
    const from = ["from", key, channel, String(sender ?? "")];
    const before = this.#recall(from);
    this.#remember(from, before?.isGroup && before.conversation !== chat.conversation ? unplaced(channel) : chat);
    return chat;
  }

  sent(event, context) {
    const channel = context.channelId ?? "openclaw";
    const key = event.sessionKey ?? context.sessionKey ?? "";
    const place = context.conversationId ?? event.to;
    const isGroup = GROUP.test(key) || (!DIRECT.test(key) && GROUP.test(place ?? ""));
    const known = this.#recall(["in", key, channel, bare(place, channel)]);
    return known ?? chatOf(key, channel, bare(event.to, channel), place, isGroup);
  }

  /** A run that cannot be traced to a message is heard by nobody whom Quoth knows. */
  prompted(context) {
    const channel = context.channel ?? context.messageProvider ?? "openclaw";
    const key = context.sessionKey ?? "";
    const sender = String(context.senderId ?? "");
    const place = bare(context.chatId ?? context.channelId, channel);
    const isReply = (context.trigger ?? "user") === "user";
    const here = this.#recall(["in", key, channel, place]);
    if (here?.isGroup) return here;
    if (GROUP.test(key)) return this.#groupOf(key, channel, sender) ?? chatOf(key, channel, sender, place, true);
    if (!isReply) return unplaced(channel);
    if (sender && (DIRECT.test(key) || place === sender)) return chatOf(key, channel, bare(sender, channel), place, false);
    if (here?.person === `${channel}:${bare(sender, channel)}`) return here;
    return this.#recall(["from", key, channel, sender]) ?? unplaced(channel);
  }

  #groupOf(key, channel, sender) {
    const chat = this.#recall(["from", key, channel, sender]);
    return chat?.isGroup ? chat : undefined;
  }

  #recall(parts) {
    return this.#known.get(JSON.stringify(parts));
  }

  #remember(parts, chat) {
    const name = JSON.stringify(parts);
    this.#known.delete(name);
    this.#known.set(name, chat);
    if (this.#known.size > REMEMBERED) this.#known.delete(this.#known.keys().next().value);
  }
}

function unplaced(channel) {
  return { channel, isGroup: true };
}
