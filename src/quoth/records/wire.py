"""What the HTTP service and its clients agree on: the error codes, the page, and the limits of a request."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from quoth import errors

PREFIX = "/v1"
MAX_BODY = 16 * 1024 * 1024
MAX_DEPTH = 128
MAX_PAGE = 1000
IDEMPOTENCY_KEY = "Idempotency-Key"

T = TypeVar("T")


class UnauthenticatedError(errors.AccessError):
    """There is no token, or it is not a live one."""


@dataclass(frozen=True)
class Kind:
    code: str
    status: int
    error: type[errors.QuothError]


# An error is of the first kind that it is an instance of.
KINDS = (
    Kind("too_large", 413, errors.LimitError),
    Kind("invalid_input", 422, errors.InputError),
    Kind("forgotten", 410, errors.ForgottenError),
    Kind("not_found", 404, errors.NotFoundError),
    Kind("unauthenticated", 401, UnauthenticatedError),
    Kind("forbidden", 403, errors.AccessError),
    Kind("store_unavailable", 503, errors.StoreUnavailableError),
    Kind("encoder_unavailable", 503, errors.EncoderError),
    Kind("provider_paused", 503, errors.ProviderPausedError),
    Kind("unavailable", 503, errors.UnavailableError),
    Kind("store_failed", 500, errors.StoreError),
    Kind("extraction_failed", 502, errors.ExtractionError),
    Kind("internal", 500, errors.QuothError),
)


@dataclass(frozen=True, kw_only=True)
class Problem:
    """`field` names the part of the request that is at fault, where there is one. Nothing here holds content."""

    code: str
    message: str
    field: str | None = None


@dataclass(frozen=True)
class Failure:
    """The body of every response that is not a success."""

    error: Problem


@dataclass(frozen=True)
class Page(Generic[T]):
    """Pass `next_cursor` as `cursor` for the page that follows. It is null on the last."""

    items: list[T]
    next_cursor: str | None


@dataclass(frozen=True)
class PromptBlock:
    text: str


@dataclass(frozen=True)
class SpaceName:
    org: str
    name: str
