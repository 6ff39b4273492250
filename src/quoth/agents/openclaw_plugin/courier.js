// Runs `quoth hook`. The text goes on standard input and the rest in the environment, so no shell sees either.

import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdir, open, readdir, readFile, rename, rm } from "node:fs/promises";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const HERE = dirname(fileURLToPath(import.meta.url));
const COMMAND = JSON.parse(readFileSync(join(HERE, "command.json"), "utf8"));
const CAPTURE_MS = 20_000;
const OURS = /^(?:SENDER_|SOURCE_|RECIPIENT_ID$|IS_GROUP$)/;

/** What the hook printed, or undefined if it could not be run to its end. */
function run(words, text, variables, timeout) {
  const inherited = Object.entries(process.env).filter(([name]) => !OURS.test(name));
  const given = Object.entries(variables).filter(([, value]) => value);
  const cleaned = given.map(([name, value]) => [name, String(value).replaceAll("\0", "").slice(0, 512)]);
  const options = { env: Object.fromEntries([...inherited, ...cleaned]), timeout, killSignal: "SIGKILL" };
  const [program, ...rest] = [...COMMAND.program, "hook", ...words, ...COMMAND.options];
  return new Promise((resolve) => {
    const child = execFile(program, rest, options, (error, output) => resolve(error ? undefined : output.trim()));
    child.stdin?.on("error", () => {}); // a hook that has died is reported above
    child.stdin?.end(text);
  });
}

async function hand({ text, variables }) {
  return Boolean((await run(["message", "--json"], text, variables, CAPTURE_MS))?.includes('"done": true'));
}

export class HookRunner {
  #queue = Promise.resolve();
  #warn;

  constructor(warn) {
    this.#warn = warn;
  }

  /** Messages go one at a time, in order. One that Quoth's command does not accept is held, and sent again later. */
  deliver(text, variables) {
    if (typeof text !== "string" || !text.trim()) return undefined;
    return this.#inTurn(async () => {
      if ((await this.#sendHeld()) && (await hand({ text, variables }))) return;
      await this.#hold({ text, variables });
      this.#warn(`its command failed, so a message is held in ${COMMAND.held}`);
    });
  }

  flush() {
    return this.#inTurn(() => this.#sendHeld());
  }

  async recall(text, variables, timeout) {
    return typeof text === "string" && text.trim() ? run(["context"], text, variables, timeout) : undefined;
  }

  #inTurn(step) {
    this.#queue = this.#queue.then(step).catch((error) => this.#warn(`a delivery failed (${error.code ?? error.name})`));
    return this.#queue;
  }

  async #sendHeld() {
    const names = await readdir(COMMAND.held).catch(() => []);
    for (const name of names.filter((each) => each.endsWith(".json")).sort()) {
      const path = join(COMMAND.held, name);
      const message = await readFile(path, "utf8").then(JSON.parse).catch(() => undefined);
      if (message && !(await hand(message))) return false;
      if (message) await rm(path, { force: true });
    }
    return true;
  }

  async #hold(message) {
    await mkdir(COMMAND.held, { recursive: true, mode: 0o700 });
    const order = `${Date.now()}-${String(process.hrtime.bigint()).padStart(20, "0")}`;
    const path = join(COMMAND.held, `${order}-${randomUUID()}`);
    const file = await open(path, "wx", 0o600);
    try {
      await file.writeFile(JSON.stringify(message));
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(path, `${path}.json`);
  }
}
