"""A loopback server that speaks the Anthropic, OpenAI and Ollama protocols, and plays replies, delays and faults.

    with ModelServer() as server:
        server.play(Fail(429, headers={"Retry-After": "1"}), Say(found(memory("I row", "Ana rows."))))
        store = quoth.open(path, **server.settings("anthropic"))

Once the script runs out, `server.default` answers. A step may be a function of the `Call`.
"""

import json
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROVIDERS = ("anthropic", "openai", "vllm", "ollama")
_PROTOCOLS = {
    "/v1/messages": "anthropic",
    "/v1/chat/completions": "openai",
    "/v1/embeddings": "openai",
    "/api/chat": "ollama",
}


@dataclass
class Say:
    """A 200. `reply` is the model's text, or a value to give as JSON; `ending` is complete, cut_off or refused."""

    reply: object
    ending: str = "complete"
    delay: float = 0


@dataclass
class Fail:
    """An error status, in the protocol's own envelope."""

    status: int
    message: str = "scripted failure"
    code: str = "error"
    headers: dict = field(default_factory=dict)


@dataclass
class Json:
    """Just this body, in no envelope."""

    value: object
    status: int = 200


@dataclass
class Raw:
    """These bytes, and then the connection closes. With none, it is simply dropped."""

    data: bytes = b""
    delay: float = 0


@dataclass
class Call:
    protocol: str
    headers: dict
    body: dict
    query: str = ""

    @property
    def system(self):
        return self.body["system"] if self.protocol == "anthropic" else self.body["messages"][0]["content"]

    @property
    def data(self):
        return json.loads(self.body["messages"][-1]["content"])

    @property
    def texts(self):
        return [turn["text"] for turn in self.data["turns"]]

    @property
    def schema(self):
        if self.protocol == "anthropic":
            return self.body["output_config"]["format"]["schema"]
        return (
            self.body["response_format"]["json_schema"]["schema"] if self.protocol == "openai" else self.body["format"]
        )


def memory(quote, content, **fields):
    return {"quote": quote, "content": content, **fields}


def found(*memories, turn=0, **others):
    return {"turns": [{"turn_index": turn, "memories": list(memories), **others}]}


def nothing(call):
    """The empty answer to an extraction or to minutes."""
    return Say({name: [] for name in call.schema["properties"]})


def echo(call):
    """Keeps each turn whole, as a memory."""
    turns = [{"turn_index": index, "memories": [memory(text, text)]} for index, text in enumerate(call.texts)]
    return Say({"turns": turns}) if "turns" in call.schema["properties"] else nothing(call)


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, default=nothing):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.default = default
        self.calls = []
        self.script = deque()
        self.stopping = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def settings(self, provider="ollama", **others):
        """Keywords for `quoth.open`."""
        url = f"{self.url}/v1" if provider in ("openai", "vllm") else self.url
        return {"provider": provider, "model": "scripted", "base_url": url, "api_key": "test-key", **others}

    def play(self, *steps):
        self.script.extend(steps)

    def step_for(self, call):
        with self._lock:
            self.calls.append(call)
            step = self.script.popleft() if self.script else self.default
        return step(call) if callable(step) else step


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # a client that timed out has gone
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path, _, query = self.path.partition("?")
        protocol = _PROTOCOLS.get(path)
        if protocol is None:
            return self._send(404, {"error": "no such path"})
        headers = {name.lower(): value for name, value in self.headers.items()}
        step = self.server.step_for(Call(protocol, headers, body, query))
        if isinstance(step, Json):
            return self._send(step.status, step.value)
        if isinstance(step, Fail):
            return self._send(step.status, _error(protocol, step), step.headers)
        self.server.stopping.wait(step.delay)
        if isinstance(step, Raw):
            self.close_connection = True
            return self.wfile.write(step.data)
        text = step.reply if isinstance(step.reply, str) else json.dumps(step.reply)
        return self._send(200, _ENVELOPES[protocol](text, step.ending))

    def _send(self, status, value, headers=None):
        data = json.dumps(value).encode()
        self.send_response(status)
        for name, text in {"Content-Type": "application/json", "Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, str(text))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _error(protocol, step):
    if protocol == "anthropic":
        return {"type": "error", "error": {"type": step.code, "message": step.message}}
    if protocol == "openai":
        return {"error": {"message": step.message, "type": step.code, "param": None, "code": step.code}}
    return {"error": step.message}


def _anthropic(text, ending):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [{"type": "thinking", "thinking": "Let me see.", "signature": ""}, {"type": "text", "text": text}],
        "stop_reason": {"complete": "end_turn", "cut_off": "max_tokens", "refused": "refusal"}.get(ending, ending),
        "usage": {"input_tokens": 100, "output_tokens": 20},
    }


def _openai(text, ending):
    message = {"content": None, "refusal": text} if ending == "refused" else {"content": text, "refusal": None}
    reason = {"complete": "stop", "cut_off": "length", "refused": "stop"}.get(ending, ending)
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [{"index": 0, "message": {"role": "assistant", **message}, "finish_reason": reason}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120},
    }


def _ollama(text, ending):
    """Ollama has no mark for a refusal: it is prose like any other."""
    return {
        "model": "scripted",
        "message": {"role": "assistant", "content": text},
        "done": True,
        "done_reason": {"complete": "stop", "cut_off": "length", "refused": "stop"}.get(ending, ending),
        "prompt_eval_count": 100,
        "eval_count": 20,
    }


_ENVELOPES = {"anthropic": _anthropic, "openai": _openai, "ollama": _ollama}
