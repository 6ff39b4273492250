"""Ollama's native endpoint. Its OpenAI-style one cannot set the context length, and silently drops what overflows."""

import httpx2
from pydantic import BaseModel, ValidationError

from quoth.errors import ProviderPausedError
from quoth.extract.llm.providers import connection
from quoth.extract.llm.providers.exchange import (
    DISCONNECTED,
    GARBLED,
    TIMED_OUT,
    Ending,
    Fault,
    Reply,
    Request,
    fault_of,
)
from quoth.settings import Settings

OWN_SERVER = httpx2.URL("http://localhost:11434")
_ENDINGS: dict[str | None, Ending] = {"stop": "complete", "length": "cut_off"}


class _Message(BaseModel):
    content: str


class _Chat(BaseModel):
    message: _Message
    done_reason: str | None = None
    prompt_eval_count: int = 0
    eval_count: int = 0


class OllamaProvider:
    def __init__(self, settings: Settings) -> None:
        if not settings.model:
            raise ProviderPausedError("ollama needs a model: set QUOTH_MODEL to a name that `ollama list` shows")
        self.model = settings.model
        self._context_tokens = settings.context_tokens
        url, key = connection.address(settings) or OWN_SERVER, connection.key(settings)
        self._url = url.copy_with(path=url.path.rstrip("/").removesuffix("/v1").removesuffix("/api") + "/api/chat")
        self._client = httpx2.Client(
            headers={"Authorization": f"Bearer {key}"} if key else None,
            timeout=settings.timeout,
            limits=httpx2.Limits(max_connections=None),
        )

    def send(self, request: Request) -> Reply | Fault:
        try:
            with connection.unlogged():
                response = self._client.post(self._url, json=self._body(request))
            if not response.is_success:
                return fault_of(response, "QUOTH_API_KEY")
            chat = _Chat.model_validate_json(response.content)
        except httpx2.RequestError as error:
            return TIMED_OUT if isinstance(error, httpx2.TimeoutException) else DISCONNECTED
        except ValidationError:
            return GARBLED
        return Reply(
            text=chat.message.content,
            ending=_ENDINGS.get(chat.done_reason, "invalid"),
            input_tokens=chat.prompt_eval_count,
            output_tokens=chat.eval_count,
        )

    def _body(self, request: Request) -> dict[str, object]:
        return {
            "model": self.model,
            "messages": [{"role": "system", "content": request.system}, {"role": "user", "content": request.data}],
            "format": request.schema,
            "stream": False,
            "think": False,
            "truncate": False,
            "shift": False,
            "options": {"num_ctx": self._context_tokens, "num_predict": request.max_tokens, "temperature": 0},
        }
