"""Settings: keywords to `quoth.open`, or `QUOTH_*` environment variables."""

from datetime import UTC, tzinfo
from typing import Any, Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from quoth.errors import InputError

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="QUOTH_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    provider: Literal["local", "anthropic", "openai", "vllm", "ollama"] = Field(
        "local", description="Who extracts memories. A key in the environment never changes this."
    )
    model: str | None = Field(None, description="The provider's model. For `anthropic`, `claude-haiku-4-5` if unset.")
    base_url: str | None = Field(None, description="The provider's address.")
    api_key: SecretStr | None = Field(None, description="The provider's key, if not in its SDK's own variable.")
    mode: Literal["live", "batch"] = Field(
        "live", description="`live` extracts each `add`; `batch` extracts a session when it ends or goes idle."
    )
    idle_seconds: float = Field(1800, ge=0, description="The silence after which a session counts as abandoned.")
    strict_json: bool | None = Field(
        None, description="Refuse a reply with anything around its JSON. On in batch mode unless set."
    )
    timeout: float = Field(90, gt=0, description="Seconds to wait for one call to a model.")
    retries: int = Field(
        4, ge=0, le=20, description="Further tries after a time-out, 408, 429, 5xx or lost connection."
    )
    context_tokens: int = Field(8192, ge=2048, description="The model's context length. Windows are sized to fit it.")
    concurrency: int = Field(4, ge=1, le=256, description="Sessions that one worker extracts at once with an LLM.")
    encoder: str = Field(
        DEFAULT_ENCODER, description="A Hugging Face ONNX model, a folder that holds one, or a model at `encoder_url`."
    )
    encoder_url: str | None = Field(None, description="The base address of an OpenAI-style embeddings endpoint.")
    encoder_key: SecretStr | None = Field(None, description="The key for `encoder_url`.")
    timezone: str = Field("UTC", description="The zone of times with no offset, where the space names none.")
    redact_contacts: bool = Field(False, description="Also remove e-mail addresses and phone numbers from messages.")
    retention_days: float | None = Field(
        None, gt=0, description="Upkeep drops message text older than this, except the quotes that memories cite."
    )
    upkeep_hours: float = Field(24, gt=0, description="How often a watching worker runs upkeep.")
    working_memory_enabled: bool = Field(True, description="Whether app syncs are kept and used.")
    memory_url: str | None = Field(None, description="Another Quoth service, to which workers deliver each memory.")
    memory_token: SecretStr | None = Field(None, description="The token for `memory_url`.")

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        zone(name)
        return name

    @classmethod
    def load(cls, **keywords: Any) -> Self:
        """Keywords win over the environment; a keyword of None counts as not given."""
        try:
            return cls(**{name: value for name, value in keywords.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0])
            cause = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
            raise InputError(f"setting {name} (QUOTH_{name.upper()}): {cause}") from None


def zone(name: str) -> tzinfo:
    try:
        return UTC if name == "UTC" else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError("unknown time zone; give an IANA name such as Europe/Oslo") from None
