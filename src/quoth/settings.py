"""Settings: keywords to `quoth.open`, or `QUOTH_*` environment variables.

A plain dataclass, and pydantic only checks the values that are given: importing it is a fifth of a cold recall.
"""

import os
from dataclasses import Field, dataclass, field, fields
from datetime import UTC, tzinfo
from typing import Annotated, Any, Literal, Self

from quoth.errors import InputError

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"


def _setting(default: Any, meaning: str, **bounds: float) -> Any:
    return field(default=default, metadata={"meaning": meaning, "bounds": bounds})


def _secret(meaning: str) -> Any:
    return field(default=None, repr=False, metadata={"meaning": meaning, "bounds": {}})


@dataclass(frozen=True, kw_only=True)
class Settings:
    provider: Literal["local", "anthropic", "openai", "vllm", "ollama"] = _setting(
        "local", "Who extracts memories. A key in the environment never changes this."
    )
    model: str | None = _setting(None, "The provider's model. For `anthropic`, `claude-haiku-4-5` if unset.")
    base_url: str | None = _setting(None, "The provider's address.")
    api_key: str | None = _secret("The provider's key, if not in its SDK's own variable.")
    mode: Literal["live", "batch"] = _setting(
        "live", "`live` extracts each `add`; `batch` extracts a session when it ends or goes idle."
    )
    idle_seconds: float = _setting(1800, "The silence after which a session counts as abandoned.", ge=0)
    strict_json: bool | None = _setting(
        None, "Refuse a reply with anything around its JSON. On in batch mode unless set."
    )
    timeout: float = _setting(90, "Seconds to wait for one call to a model.", gt=0)
    retries: int = _setting(4, "Further tries after a time-out, 408, 429, 5xx or lost connection.", ge=0, le=20)
    context_tokens: int = _setting(8192, "The model's context length. Windows are sized to fit it.", ge=2048)
    concurrency: int = _setting(4, "Sessions that one worker extracts at once with an LLM.", ge=1, le=256)
    encoder: str = _setting(
        DEFAULT_ENCODER, "A Hugging Face ONNX model, a folder that holds one, or a model at `encoder_url`."
    )
    encoder_url: str | None = _setting(None, "The base address of an OpenAI-style embeddings endpoint.")
    encoder_key: str | None = _secret("The key for `encoder_url`.")
    encoder_prefix: str | None = _setting(
        None, "What the encoder wants before each text. For an E5 model, `query: ` if unset."
    )
    encoder_pooling: Literal["mean", "cls"] | None = _setting(
        None, "How an ONNX encoder's tokens make one vector. If unset, as its `1_Pooling` folder says, or `mean`."
    )
    timezone: str = _setting("UTC", "The zone of times with no offset, where the space names none.")
    redact_contacts: bool = _setting(False, "Also remove e-mail addresses and phone numbers from messages.")
    retention_days: float | None = _setting(
        None, "Upkeep drops message text older than this, except the quotes that memories cite.", gt=0
    )
    upkeep_hours: float = _setting(24, "How often a watching worker runs upkeep.", gt=0)
    working_memory_enabled: bool = _setting(True, "Whether app syncs are kept and used.")
    memory_url: str | None = _setting(None, "Another Quoth service, to which workers deliver each memory.")
    memory_token: str | None = _secret("The token for `memory_url`.")

    @classmethod
    def load(cls, **keywords: Any) -> Self:
        """Keywords win over the environment; a keyword of None counts as not given."""
        known = {setting.name: setting for setting in fields(cls)}
        if unknown := keywords.keys() - known.keys():
            raise InputError(f"setting {min(unknown)}: there is no such setting")
        given = {name: value for name in known if (value := os.environ.get(f"QUOTH_{name.upper()}"))}
        given |= {name: value for name, value in keywords.items() if value is not None}
        return cls(**{name: _checked(known[name], value) for name, value in given.items()})


def _checked(setting: Field[Any], value: object) -> Any:
    import pydantic

    shape: Any = Annotated[setting.type, pydantic.Field(**setting.metadata["bounds"])]
    value = os.fspath(value) if isinstance(value, os.PathLike) else value
    try:
        value = pydantic.TypeAdapter(shape, config={"allow_inf_nan": False}).validate_python(value)
        if setting.name == "timezone":
            zone(str(value))
    except (pydantic.ValidationError, InputError) as error:
        cause = error.errors()[0]["msg"] if isinstance(error, pydantic.ValidationError) else error
        raise InputError(f"setting {setting.name} (QUOTH_{setting.name.upper()}): {cause}") from None
    return value


def zone(name: str) -> tzinfo:
    if name == "UTC":
        return UTC
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError("unknown time zone; give an IANA name such as Europe/Oslo") from None
