"""What passes between Quoth and any provider. Failures are values that hold no text of the exchange."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from typing import Literal, Protocol

import httpx2

from quoth.extract.llm.contract import Schema

Ending = Literal["complete", "cut_off", "refused", "invalid"]
# `retry` and `outwait` both try again. When the tries are spent, the first ends the job and the second pauses it.
# `resend` goes again at once: the provider has changed its request.
Remedy = Literal["retry", "outwait", "resend", "split", "pause", "give_up"]

_TOO_LONG = re.compile(
    r"context[_ ](?:length|size|window|limit)|prompt (?:is )?too long|maximum model length|too many tokens"
    r"|request[_ ]too[_ ]large"
)
_NO_QUOTA = re.compile(r"insufficient_quota|billing_(?:error|hard_limit)|credit balance is too low|api usage limits")
_NO_MODEL = re.compile(r"model_not_found|invalid model")
_BAD_KEY = re.compile(r"api_key_invalid|pass a valid api key|incorrect api key")  # Gemini and xAI say so with a 400
_INPUT_REFUSED = re.compile(r'flagged_input|content_policy_violation|"refusal"|request blocked')  # OpenRouter's 403s
_BUSY = (429, 503, 529)  # these say nothing against the input


@dataclass(frozen=True, kw_only=True)
class Request:
    system: str = field(repr=False)
    data: str = field(repr=False)
    name: str
    schema: Schema = field(repr=False)
    max_tokens: int


@dataclass(frozen=True, kw_only=True)
class Reply:
    text: str = field(repr=False)
    ending: Ending
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True)
class Fault:
    """`outcome` goes in the trace, and `cause` follows the provider's name in a message."""

    remedy: Remedy
    outcome: str
    cause: str
    retry_after: float | None = None


class Provider(Protocol):
    @property
    def model(self) -> str: ...

    def send(self, request: Request) -> Reply | Fault:
        """One attempt, with no retry. Raises `ProviderPausedError` if the provider is not set up."""


TIMED_OUT = Fault("retry", "timeout", "did not answer in time: see QUOTH_TIMEOUT")
DISCONNECTED = Fault("retry", "connection", "could not be reached, or dropped the connection: check QUOTH_BASE_URL")
GARBLED = Fault("retry", "bad_response", "answered in another protocol: check QUOTH_PROVIDER and QUOTH_BASE_URL")


def fault_of(response: httpx2.Response, key_variable: str) -> Fault:
    return fault_from(response.status_code, response.text, response.headers, key_variable)


def fault_from(status: int, body: str, headers: Mapping[str, str], key_variable: str) -> Fault:
    """Error bodies can echo the request, so they are only searched, never passed on."""
    body = body[:4000].lower()
    outcome = f"http_{status}"
    if status == 403 and _INPUT_REFUSED.search(body):
        return Fault("give_up", "refused", "refused this input (HTTP 403)")
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(body)):
        return Fault("pause", outcome, f"refused the key (HTTP {status}): check {key_variable}")
    if status == 402 or (status in (400, 429) and _NO_QUOTA.search(body)):
        return Fault("pause", outcome, f"says that the quota is spent (HTTP {status}): add credit or raise the limit")
    if status in (404, 405) or status < 400 or (status == 400 and _NO_MODEL.search(body)):
        return Fault("pause", outcome, f"has no such model (HTTP {status}): check QUOTH_MODEL and QUOTH_BASE_URL")
    if status == 413 or (status in (400, 422, 429, 500) and _TOO_LONG.search(body)):
        return Fault("split", "too_long", "found the input too long: set QUOTH_CONTEXT_TOKENS to the model's length")
    if status in _BUSY:
        return Fault("outwait", outcome, f"is busy (HTTP {status})", _retry_after(headers))
    if status in (408, 409) or status >= 500:
        return Fault("retry", outcome, f"answered HTTP {status}", _retry_after(headers))
    return Fault("give_up", outcome, f"rejected the request (HTTP {status}): does the model take a JSON schema?")


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if re.fullmatch(r"[0-9]{1,12}(?:\.[0-9]+)?", value := headers.get(name, "")):
            return float(value) / per_second
    moment = parsedate_tz(headers.get("retry-after", ""))
    return max(0.0, mktime_tz(moment) - time.time()) if moment and moment[0] <= 9999 else None
