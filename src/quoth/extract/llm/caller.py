"""Getting one valid answer out of a model. This is the only layer that retries."""

import logging
import random
import threading
import time
from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel

from quoth.errors import ExtractionError, ProviderPausedError
from quoth.extract.llm import replies
from quoth.extract.llm.prompt import ASK_AGAIN
from quoth.extract.llm.providers import connect
from quoth.extract.llm.providers.exchange import Fault, Provider, Reply, Request
from quoth.records.extraction import CallTrace
from quoth.settings import Settings

ASKS = 3  # for a reply that breaks the contract
FIRST_BACKOFF = 0.5
MAX_BACKOFF = 20.0
MAX_RETRY_AFTER = 120.0  # asked to wait longer, a worker pauses and does not sit on the job

Contract = TypeVar("Contract", bound=BaseModel)
log = logging.getLogger("quoth.llm")


class TooLongError(ExtractionError):
    """The input or the reply did not fit. Less at a time may."""


class Caller:
    """Safe to share between threads. Errors are raised outside any `except`, so that they chain to no text."""

    def __init__(self, settings: Settings, provider: Provider | None = None) -> None:
        self._settings = settings
        self._provider = provider
        self._lock = threading.Lock()

    def ask(self, request: Request, contract: type[Contract], traces: list[CallTrace]) -> Contract:
        """On return, the last of `traces` is the call that gave the answer."""
        asked = request
        for _ in range(ASKS):
            reply = self._send(asked, traces)
            result, outcome = self._read(reply, contract)
            traces[-1] = replace(traces[-1], outcome=outcome)
            if result is not None:
                return result
            if outcome == "refused":
                raise ExtractionError("the model refused to answer")
            if outcome == "cut_off":
                raise TooLongError("the model's reply was cut off at its token limit: see QUOTH_CONTEXT_TOKENS")
            asked = replace(request, system=f"{request.system}\n\n{ASK_AGAIN}")
        flaw = "had text around its JSON, which strict_json refuses" if outcome == "wrapped" else "broke the schema"
        raise ExtractionError(f"the model's reply {flaw} (asked {ASKS} times)")

    def _connected(self) -> Provider:
        with self._lock:
            if self._provider is None:
                self._provider = connect(self._settings)
            return self._provider

    def _send(self, request: Request, traces: list[CallTrace]) -> Reply:
        name, failures = self._settings.provider, 0
        while isinstance(answer := self._attempt(request, traces), Fault):
            message = f"{name} {answer.cause}"
            if answer.remedy == "resend":
                continue
            if answer.remedy == "pause":
                raise ProviderPausedError(message)
            if answer.remedy == "split":
                raise TooLongError(message)
            if answer.remedy == "give_up":
                raise ExtractionError(message)
            if (wait := answer.retry_after or 0) > MAX_RETRY_AFTER:
                raise ProviderPausedError(f"{message}, and asks for a wait of {wait:.0f} seconds")
            if failures == self._settings.retries:
                error = ProviderPausedError if answer.remedy == "outwait" else ExtractionError
                raise error(f"{message} (tried {failures + 1} times)" if failures else message)
            time.sleep(backoff(failures, answer.retry_after))
            failures += 1
        return answer

    def _attempt(self, request: Request, traces: list[CallTrace]) -> Reply | Fault:
        provider = self._connected()
        started = time.monotonic()
        answer = provider.send(request)
        trace = CallTrace(
            model=provider.model or self._settings.provider,
            outcome=answer.ending if isinstance(answer, Reply) else answer.outcome,
            input_tokens=answer.input_tokens if isinstance(answer, Reply) else 0,
            output_tokens=answer.output_tokens if isinstance(answer, Reply) else 0,
            latency_ms=round((time.monotonic() - started) * 1000),
        )
        traces.append(trace)
        return answer

    def _read(self, reply: Reply, contract: type[Contract]) -> tuple[Contract | None, str]:
        if reply.ending != "complete":
            return None, reply.ending
        if (result := replies.parse(reply.text, contract)) is not None:
            return result, "ok"
        if (result := replies.parse(replies.unwrap(reply.text), contract)) is None:
            return None, "invalid"
        if is_strict(self._settings):
            return None, "wrapped"
        log.warning("the model put text around its JSON, which was unwrapped; is the schema being enforced?")
        return result, "unwrapped"


def is_strict(settings: Settings) -> bool:
    return settings.mode == "batch" if settings.strict_json is None else settings.strict_json


def backoff(failures: int, retry_after: float | None) -> float:
    """Seconds to wait. The jitter keeps sessions that failed together from coming back together."""
    if retry_after is not None:
        return retry_after * random.uniform(1, 1.25)
    return min(MAX_BACKOFF, FIRST_BACKOFF * 2.0**failures) * random.uniform(0.5, 1)
