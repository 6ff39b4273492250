"""OpenAI's Chat Completions API, and servers that speak it (vLLM, llama.cpp), through OpenAI's SDK."""

from functools import partial

import httpx2
import openai
from pydantic import BaseModel, Field, ValidationError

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
    fault_from,
    fault_of,
)
from quoth.extract.llm.providers.options import Options
from quoth.settings import Settings

DEFAULT_MODEL = "gpt-6-luna"
KEY_VARIABLE = "OPENAI_API_KEY"
OWN_SERVER = httpx2.URL("http://localhost:8000/v1")
THINKING_TOKENS = 25_000  # what OpenAI advises keeping free for a model that reasons
_PLAIN_HEADERS = frozenset(  # the SDK reads the last one back from its own request
    {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent", "x-stainless-raw-response"}
)
_ENDINGS: dict[str | None, Ending] = {"stop": "complete", "length": "cut_off", "content_filter": "refused"}


class _Error(BaseModel, extra="allow"):
    code: int | str | None = None


class _Failed(BaseModel):
    error: _Error | None = None
    finish_reason: str | None = None


class _Envelope(_Failed):
    """OpenRouter sends its 200 before the model runs, so a later failure is in the body or in its choice."""

    choices: list[_Failed] | None = None

    def failure(self) -> _Error | None:
        for part in (self, *(self.choices or ())):
            if part.error or part.finish_reason == "error":
                return part.error or _Error()
        return None


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None


class _Usage(BaseModel):
    prompt_tokens: int = 0
    completion_tokens: int = 0


class _Completion(BaseModel):
    """The SDK builds its own types without checking them, so the part that is used is checked here."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class OpenAiProvider:
    def __init__(self, settings: Settings) -> None:
        self._is_hosted = settings.provider == "openai"
        # With no name, vLLM answers with the model that it serves; llama.cpp always does.
        self.model = settings.model or (DEFAULT_MODEL if self._is_hosted else "")
        self._client = _hosted_client(settings) if self._is_hosted else _own_client(settings)
        self._key_variable = f"{KEY_VARIABLE} or QUOTH_API_KEY" if self._is_hosted else "QUOTH_API_KEY"
        if self._is_hosted:
            # Unless told not to, OpenAI keeps each exchange if the project logs calls.
            self._options = Options(store=[False], reasoning_effort=["none", "low"])
        else:
            self._options = Options(temperature=[0], chat_template_kwargs=[{"enable_thinking": False}])

    def send(self, request: Request) -> Reply | Fault:
        options = self._options.current()
        try:
            with connection.unlogged():
                return self._read(self._post(request, options))
        except openai.APIStatusError as error:
            fault = fault_of(error.response, self._key_variable)
            if fault.remedy == "give_up" and self._options.step_back(options, error.response.text):
                return Fault("resend", "option_refused", "does not take one of the request's options")
            return fault
        except openai.APIConnectionError as error:
            return TIMED_OUT if isinstance(error, openai.APITimeoutError) else DISCONNECTED
        except ValidationError:
            return GARBLED

    def _read(self, response: httpx2.Response) -> Reply | Fault:
        error = _Envelope.model_validate_json(response.content).failure()
        if error is None:
            return _reply(_Completion.model_validate_json(response.content))
        status = error.code if isinstance(error.code, int) and 400 <= error.code < 600 else 502
        return fault_from(status, error.model_dump_json(), response.headers, self._key_variable)

    def _post(self, request: Request, options: dict[str, object]) -> httpx2.Response:
        # OpenAI's reasoning models refuse `max_tokens`, and count their thinking against its successor.
        limit = "max_completion_tokens" if self._is_hosted else "max_tokens"
        thinking = THINKING_TOKENS if options.get("reasoning_effort") == "low" else 0
        return self._client.chat.completions.with_raw_response.create(
            model=self.model,
            messages=[{"role": "system", "content": request.system}, {"role": "user", "content": request.data}],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": request.name, "schema": request.schema, "strict": True},
            },
            extra_body={limit: request.max_tokens + thinking, **options},
        ).http_response


def _hosted_client(settings: Settings) -> openai.OpenAI:
    key = connection.key(settings, KEY_VARIABLE)
    if key is None:
        raise ProviderPausedError(f"openai needs a key: set {KEY_VARIABLE} or QUOTH_API_KEY")
    return openai.OpenAI(
        api_key=key,
        **connection.sdk_address(connection.address(settings)),
        timeout=settings.timeout,
        max_retries=0,
        http_client=openai.DefaultHttpxClient(follow_redirects=False),
    )


def _own_client(settings: Settings) -> openai.OpenAI:
    url = connection.address(settings) or OWN_SERVER
    strip = partial(_strip_headers, connection.key(settings))
    return openai.OpenAI(
        api_key="unused",
        **connection.sdk_address(url.copy_with(path="/v1") if url.path == "/" else url),
        timeout=settings.timeout,
        max_retries=0,
        http_client=openai.DefaultHttpxClient(follow_redirects=False, event_hooks={"request": [strip]}),
    )


def _strip_headers(key: str | None, request: httpx2.Request) -> None:
    """The SDK adds whatever `OPENAI_*` variables hold, none of which is meant for someone's own server."""
    for name in set(request.headers) - _PLAIN_HEADERS:
        del request.headers[name]
    if key:
        request.headers["authorization"] = f"Bearer {key}"


def _reply(completion: _Completion) -> Reply:
    choice, usage = completion.choices[0], completion.usage or _Usage()
    return Reply(
        text=choice.message.content or "",
        ending="refused" if choice.message.refusal else _ENDINGS.get(choice.finish_reason, "invalid"),
        input_tokens=usage.prompt_tokens,
        output_tokens=usage.completion_tokens,
    )
