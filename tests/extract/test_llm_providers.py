"""The real SDKs, over HTTP, against a server that plays each fault."""

import importlib.util
import logging
import time
import traceback
from email.utils import formatdate

import pytest
from model_server import PROVIDERS, Fail, Json, ModelServer, Raw, Say, found, memory

from quoth.errors import ExtractionError, ProviderPausedError, QuothError
from quoth.extract.llm import LlmExtractor, caller
from quoth.extract.llm.providers import connect
from quoth.extractors import Turn, Window
from quoth.settings import Settings

MARKER = "quillwort"
SAID = f"I grow {MARKER} in a pond"
GOOD = Say(found(memory(SAID, f"Mira grows {MARKER}.")))
GOOD_TEXT = f'{{"turns":[{{"turn_index":0,"memories":[{{"quote":"{SAID}","content":"Mira grows {MARKER}."}}]}}]}}'

each_provider = pytest.mark.parametrize("provider", PROVIDERS)


@pytest.fixture
def server():
    with ModelServer(default=GOOD) as running:
        yield running


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The waits that were asked for, none of which is sat out."""
    asked, backoff = [], caller.backoff
    monkeypatch.setattr(caller, "backoff", lambda *arguments: asked.append(backoff(*arguments)) or 0)
    return asked


@pytest.fixture
def ask(server, provider, caplog):
    """Extracts one turn, with every logger at DEBUG, and checks that its text got into no log, trace or error."""
    caplog.set_level(logging.DEBUG)
    for name in ("anthropic", "openai", "httpx2", "httpcore2", "httpx", "httpcore"):
        caplog.set_level(logging.DEBUG, name)

    def run(*steps, **settings):
        server.play(*steps)
        window = Window(turns=[Turn(role="user", speaker="Mira", content=SAID)])
        try:
            result = LlmExtractor(Settings(**server.settings(provider, **settings))).extract(window)
        except QuothError as error:
            result = error
            assert (error.__cause__, error.__context__) == (None, None)
            assert MARKER not in "".join(traceback.format_exception(error))
        assert "HTTP" in caplog.text or "connect_tcp" in caplog.text
        assert MARKER not in caplog.text + repr(window.traces)
        assert len(window.traces) == len(server.calls)
        run.traces = window.traces
        return result, [trace.outcome for trace in window.traces]

    return run


@each_provider
def test_a_good_reply_is_kept_and_traced(ask, server):
    result, outcomes = ask(Say(found(memory(SAID, f"Mira grows {MARKER}."), memory("I ski", "Mira skis."))))
    assert [candidate.content for candidate in result.memories] == [f"Mira grows {MARKER}."]
    [trace] = ask.traces
    assert (trace.model, trace.input_tokens, trace.output_tokens) == ("scripted", 100, 20)
    assert (outcomes, trace.kept, trace.dropped, result.dropped) == (["ok"], 1, 1, 1)
    assert server.calls[0].schema["required"] == ["turns"]
    assert server.calls[0].texts == [SAID]


@each_provider
def test_passing_faults_are_retried_with_growing_waits(ask, waits):
    statuses = (408, 429, 500, 503, 529)
    cut_short = Raw(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n" + SAID.encode())
    not_json = Raw(f"HTTP/1.1 200 OK\r\nContent-Length: {len(SAID)}\r\nConnection: close\r\n\r\n{SAID}".encode())
    not_http = Raw(SAID.encode() + b"\r\n\r\n")
    result, outcomes = ask(
        *(Fail(status, SAID) for status in statuses), Raw(), cut_short, not_http, not_json, retries=9
    )
    assert len(result.memories) == 1
    assert outcomes == [*(f"http_{status}" for status in statuses), *["connection"] * 3, "bad_response", "ok"]
    assert all(0.25 * 2**n <= wait <= 0.5 * 2**n for n, wait in enumerate(waits[:5]))
    assert len(set(waits[6:])) == 3
    assert max(waits) <= caller.MAX_BACKOFF


@each_provider
def test_a_time_out_is_retried(ask, server):
    server.default = Raw(delay=30)
    error, outcomes = ask(timeout=0.25, retries=1)
    assert outcomes == ["timeout", "timeout"]
    assert "QUOTH_TIMEOUT" in str(error)


@each_provider
def test_retries_happen_in_one_layer(ask, server):
    server.default = Fail(500, SAID)
    error, outcomes = ask(retries=2)
    assert isinstance(error, ExtractionError)
    assert outcomes == ["http_500"] * 3


@each_provider
@pytest.mark.parametrize("status", [429, 503, 529])
def test_a_service_that_stays_busy_pauses_the_job(ask, server, status):
    server.default = Fail(status, SAID)
    error, outcomes = ask(retries=1)
    assert isinstance(error, ProviderPausedError)
    assert outcomes == [f"http_{status}"] * 2


@each_provider
def test_retry_after_is_honoured(ask, waits):
    ask(
        Fail(429, headers={"Retry-After": "8"}),
        Fail(429, headers={"retry-after-ms": "4000"}),
        Fail(503, headers={"Retry-After": formatdate(time.time() + 100, usegmt=True)}),
        Fail(429, headers={"Retry-After": "soon"}),
    )
    assert [
        low <= wait <= high for wait, (low, high) in zip(waits, [(8, 10), (4, 5), (50, 125), (2, 4)], strict=True)
    ] == [True] * 4


@each_provider
@pytest.mark.parametrize(
    ("step", "advice"),
    [
        (Fail(401, SAID), "API_KEY"),
        (Fail(403, SAID), "API_KEY"),
        (
            Json([{"error": {"code": 400, "message": "API key not valid. Please pass a valid API key."}}], 400),
            "API_KEY",
        ),
        (Fail(402, SAID), "quota"),
        (Fail(429, f"insufficient_quota {SAID}", "insufficient_quota"), "quota"),
        (Fail(400, "Your credit balance is too low to access the API"), "quota"),
        (Fail(404, SAID, "model_not_found"), "QUOTH_MODEL"),
        (Fail(307, headers={"Location": "/elsewhere"}), "QUOTH_BASE_URL"),
        (Fail(429, headers={"Retry-After": "3600"}), "3600 seconds"),
    ],
)
def test_what_needs_a_person_pauses_at_once(ask, step, advice):
    error, outcomes = ask(step)
    assert isinstance(error, ProviderPausedError)
    assert advice in str(error)
    assert len(outcomes) == 1


@each_provider
@pytest.mark.parametrize(
    ("step", "outcomes"),
    [
        (Fail(400, SAID), ["http_400"]),
        (Fail(400, f"maximum context length exceeded by {SAID}"), ["too_long"]),
        (Say(GOOD_TEXT, "cut_off"), ["cut_off"]),
        (Say(GOOD_TEXT, "schema_enforcement_failed"), ["invalid"] * 3),
        (Say(found(memory(SAID, SAID, durability=MARKER))), ["invalid"] * 3),
    ],
)
def test_an_unusable_reply_is_a_failure_and_never_an_empty_result(ask, server, step, outcomes):
    server.default = step
    error, seen = ask()
    assert isinstance(error, ExtractionError)
    assert seen == outcomes


@each_provider
def test_a_refusal_is_a_failure(ask, server, provider):
    server.default = Say(f"I will not discuss {MARKER}.", "refused")
    error, outcomes = ask()
    assert isinstance(error, ExtractionError)
    assert outcomes == (["invalid"] * 3 if provider == "ollama" else ["refused"])


@each_provider
def test_a_broken_reply_is_asked_for_again(ask, server):
    result, outcomes = ask(Say(GOOD_TEXT[:-3]))
    assert (len(result.memories), outcomes) == (1, ["invalid", "ok"])
    assert "not valid" in server.calls[1].system


@each_provider
def test_wrapped_json_is_unwrapped_with_a_warning(ask, caplog):
    result, outcomes = ask(Say(f'<think>{{"turns": []}}?</think>Here:\n```json\n{GOOD_TEXT}\n```\nEnjoy!'))
    assert (len(result.memories), outcomes) == (1, ["unwrapped"])
    assert [record.name for record in caplog.records if record.levelno == logging.WARNING] == ["quoth.llm"]


@pytest.mark.parametrize("provider", ["ollama"])
@pytest.mark.parametrize(
    ("settings", "outcome"),
    [
        ({"strict_json": True}, "wrapped"),
        ({"mode": "batch"}, "wrapped"),
        ({"mode": "batch", "strict_json": False}, "unwrapped"),
    ],
)
def test_strict_json_refuses_wrapping_and_is_the_default_in_batch_mode(ask, settings, outcome):
    assert ask(Say(f"```json\n{GOOD_TEXT}\n```"), **settings)[1][0] == outcome


@each_provider
def test_each_service_gets_its_own_dialect(ask, server, provider):
    ask(context_tokens=16000)
    body, headers = server.calls[0].body, server.calls[0].headers
    assert headers.get("x-api-key", headers.get("authorization")).endswith("test-key")
    if provider == "ollama":
        assert (body["truncate"], body["shift"], body["think"], body["options"]["num_ctx"]) == (
            False,
            False,
            False,
            16000,
        )
    else:
        assert ("temperature" in body) == (provider == "vllm")
        assert ("max_completion_tokens" in body) == (provider == "openai") != ("max_tokens" in body)


@each_provider
def test_a_base_url_keeps_its_query(ask, server, provider):
    url = server.settings(provider)["base_url"]
    assert ask(base_url=f"{url}?api-version=preview&team=a%26b")[1] == ["ok"]
    assert server.calls[0].query == "api-version=preview&team=a%26b"


@pytest.mark.parametrize("provider", ["openai"])
def test_openai_is_asked_not_to_store_and_not_to_think(ask, server):
    ask(model=None)
    body = server.calls[0].body
    assert (body["model"], body["store"], body["reasoning_effort"]) == ("gpt-6-luna", False, "none")


@pytest.mark.parametrize("provider", ["openai"])
def test_a_model_that_must_think_gets_room_for_it(ask, server):
    _, outcomes = ask(Fail(400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model."))
    first, second = (call.body for call in server.calls)
    assert (outcomes, second["reasoning_effort"], second["store"]) == (["option_refused", "ok"], "low", False)
    assert second["max_completion_tokens"] > first["max_completion_tokens"] + 20_000


@pytest.mark.parametrize(
    ("provider", "field", "status", "complaint", "calls"),
    [
        ("vllm", "chat_template_kwargs", 400, "Unrecognized request argument supplied: chat_template_kwargs", 3),
        ("vllm", "chat_template_kwargs", 422, "extra_forbidden at ['body', 'chat_template_kwargs']", 3),
        ("vllm", "chat_template_kwargs", 400, "chat_template is not supported for Mistral tokenizers.", 3),
        ("openai", "store", 400, 'Invalid JSON payload received. Unknown name "store": Cannot find field.', 3),
        ("openai", "reasoning_effort", 400, "Unrecognized request argument supplied: reasoning_effort", 4),
    ],
)
def test_an_option_that_a_server_refuses_is_left_out_from_then_on(server, provider, field, status, complaint, calls):
    server.default = lambda call: Fail(status, complaint) if field in call.body else GOOD
    extractor = LlmExtractor(Settings(**server.settings(provider, retries=0)))
    for _ in range(2):
        assert extractor.extract(Window(turns=[Turn(role="user", speaker="Mira", content=SAID)])).memories
    assert len(server.calls) == calls
    assert server.calls[-1].body == {name: value for name, value in server.calls[0].body.items() if name != field}


@pytest.mark.parametrize("provider", ["vllm"])
def test_a_complaint_that_never_ends_is_given_up_on(ask, server):
    server.default = Fail(400, "unknown field: chat_template_kwargs")
    error, outcomes = ask()
    assert isinstance(error, ExtractionError)
    assert outcomes == ["option_refused", "http_400"]


FLAGGED = {"code": 403, "message": "Flagged", "metadata": {"reasons": ["violence"], "flagged_input": SAID}}


def failed_choice(**fields):
    return Json({"choices": [{"message": {"content": GOOD_TEXT[:9]}, "finish_reason": "error", **fields}]})


@pytest.mark.parametrize("provider", ["vllm"])
@pytest.mark.parametrize(
    ("step", "ending", "outcomes"),
    [
        (Json({"error": FLAGGED}, 403), ExtractionError, ["refused"]),
        (Json({"error": FLAGGED}), ExtractionError, ["refused"]),
        (Json({"error": {"code": 402, "message": SAID}}), ProviderPausedError, ["http_402"]),
        (Json({"error": {"code": 400, "message": "maximum context length"}}), ExtractionError, ["too_long"]),
        (Json({"error": {"code": "server_error", "message": SAID}}), ExtractionError, ["http_502"] * 2),
        (failed_choice(error={"code": 429, "message": SAID}), ProviderPausedError, ["http_429"] * 2),
        (failed_choice(), ExtractionError, ["http_502"] * 2),
    ],
)
def test_openrouters_errors_count_as_what_their_bodies_say(ask, server, step, ending, outcomes):
    server.default = step
    error, seen = ask(retries=1)
    assert isinstance(error, ending)
    assert seen == outcomes


@pytest.mark.parametrize("provider", ["vllm", "ollama"])
def test_ones_own_server_is_given_nothing_of_openais(ask, server, provider, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: ambient\nAuthorization: ambient")
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    ask(api_key=None, base_url=server.url)
    assert "ambient" not in str(server.calls[0].headers)
    assert "authorization" not in server.calls[0].headers
    unaddressed = connect(Settings(provider=provider, model="any"))  # looked at, never called
    url = unaddressed._url if provider == "ollama" else unaddressed._client.base_url
    assert url.host == "localhost"


@pytest.mark.parametrize(
    ("provider", "settings", "advice"),
    [
        ("anthropic", {"api_key": None}, "ANTHROPIC_API_KEY"),
        ("openai", {"api_key": None}, "OPENAI_API_KEY"),
        ("openai", {"api_key": "clé"}, "characters"),
        ("ollama", {"model": None}, "QUOTH_MODEL"),
        ("vllm", {"base_url": "not an address"}, "QUOTH_BASE_URL"),
    ],
)
def test_check_says_what_is_missing(server, monkeypatch, tmp_path, provider, settings, advice):
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ANTHROPIC_CONFIG_DIR", str(tmp_path))
    extractor = LlmExtractor(Settings(**server.settings(provider, **settings)))
    with pytest.raises(ProviderPausedError, match=advice):
        extractor.check()
    assert not server.calls


def test_a_missing_extra_is_named(server, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(ProviderPausedError, match=r'pip install "\.\[openai\]"'):
        LlmExtractor(Settings(**server.settings("vllm"))).check()


def test_check_makes_one_call(server):
    extractor = LlmExtractor(Settings(**server.settings("anthropic", model=None)))
    extractor.check()
    server.play(Fail(500))
    with pytest.raises(ExtractionError, match="500"):
        extractor.check()
    assert [call.body["model"] for call in server.calls] == ["claude-haiku-4-5"] * 2
