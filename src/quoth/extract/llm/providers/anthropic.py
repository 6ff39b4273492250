"""Anthropic's Messages API, through its SDK."""

import inspect
from typing import Any

import anthropic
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

DEFAULT_MODEL = "claude-haiku-4-5"
KEY_VARIABLE = "ANTHROPIC_API_KEY"
_NO_KEY = f"anthropic needs a key: set {KEY_VARIABLE} or QUOTH_API_KEY"
# Only later releases of the SDK trace their calls, and know this keyword.
_TRACES = "open_telemetry" in inspect.signature(anthropic.Anthropic).parameters
_NO_TRACING: dict[str, Any] = {"open_telemetry": False} if _TRACES else {}
_ENDINGS: dict[str | None, Ending] = {
    "end_turn": "complete",
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "refusal": "refused",
}


class _Block(BaseModel):
    type: str
    text: str = ""


class _Usage(BaseModel):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None


class _Message(BaseModel):
    """The SDK builds its own types without checking them, so the part that is used is checked here."""

    content: list[_Block]
    stop_reason: str | None
    usage: _Usage = _Usage()


class AnthropicProvider:
    def __init__(self, settings: Settings) -> None:
        self.model = settings.model or DEFAULT_MODEL
        try:
            self._client = anthropic.Anthropic(
                api_key=connection.key(settings, KEY_VARIABLE),
                **connection.sdk_address(connection.address(settings)),
                timeout=settings.timeout,
                max_retries=0,
                **_NO_TRACING,
                http_client=anthropic.DefaultHttpxClient(follow_redirects=False),
            )
        except anthropic.AnthropicError:
            raise ProviderPausedError(_NO_KEY) from None
        if not (self._client.api_key or self._client.auth_token or self._client.credentials):
            raise ProviderPausedError(_NO_KEY)

    def send(self, request: Request) -> Reply | Fault:
        try:
            with connection.unlogged():
                response = self._client.messages.with_raw_response.create(
                    model=self.model,
                    max_tokens=request.max_tokens,
                    system=request.system,
                    messages=[{"role": "user", "content": request.data}],
                    output_config={"format": {"type": "json_schema", "schema": request.schema}},
                )
            return _reply(_Message.model_validate_json(response.http_response.content))
        except anthropic.APIStatusError as error:
            return fault_of(error.response, f"{KEY_VARIABLE} or QUOTH_API_KEY")
        except anthropic.APIConnectionError as error:
            return TIMED_OUT if isinstance(error, anthropic.APITimeoutError) else DISCONNECTED
        except anthropic.AnthropicError:  # what is left is about credentials; older SDKs have no narrower class
            return Fault("pause", "credentials", f"has credentials that cannot be used: set {KEY_VARIABLE}")
        except ValidationError:
            return GARBLED


def _reply(message: _Message) -> Reply:
    usage = message.usage
    cached = (usage.cache_read_input_tokens or 0) + (usage.cache_creation_input_tokens or 0)
    return Reply(
        text="".join(block.text for block in message.content if block.type == "text"),
        ending=_ENDINGS.get(message.stop_reason, "invalid"),
        input_tokens=usage.input_tokens + cached,
        output_tokens=usage.output_tokens,
    )
