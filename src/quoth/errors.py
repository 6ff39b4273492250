"""Quoth's exceptions. Their messages name the cause and never hold a user's text."""


class QuothError(Exception):
    """The base of every error that Quoth raises on purpose."""


class InputError(QuothError, ValueError):
    """An argument, message, file or setting is not valid. Nothing was changed."""


class LimitError(InputError):
    """The input is past one of Quoth's stated limits."""


class NotFoundError(QuothError, LookupError):
    """There is no such memory, session, entity or job, as far as this caller can see."""


class ForgottenError(NotFoundError):
    """This was delivered before and has since been forgotten, so it is not taken in again."""


class AccessError(QuothError):
    """The token is missing, or does not allow this call."""


class StoreError(QuothError):
    """The store cannot be opened or written."""


class UnavailableError(QuothError):
    """Something that Quoth needs is out of reach for now. Accepted work waits for it."""


class StoreUnavailableError(StoreError, UnavailableError):
    """The database or the service is down or busy. The call is safe to repeat."""


class EncoderError(UnavailableError):
    """The sentence encoder cannot be loaded or reached."""


class ProviderPausedError(UnavailableError):
    """The model provider wants a person's attention: a bad key, a spent quota, a missing package."""


class ExtractionError(QuothError):
    """An extractor failed for good on some input. The job is kept, dead, for a replay."""


def how_to_install(extra: str) -> str:
    """By path: Quoth is in no registry, so its bare name could fetch someone else's package."""
    return f'in your checkout of Quoth, run pip install ".[{extra}]"'
