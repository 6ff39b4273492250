"""The services that run models. Each SDK takes a second or two to import, so none is imported until it is used."""

from quoth.errors import InputError
from quoth.extract.llm.providers.connection import require_sdk
from quoth.extract.llm.providers.exchange import Provider
from quoth.settings import Settings


def connect(settings: Settings) -> Provider:
    """Raises `ProviderPausedError`, saying what to fix, if a package, key, model or address is missing."""
    if settings.provider == "anthropic":
        require_sdk("anthropic")
        from quoth.extract.llm.providers.anthropic import AnthropicProvider

        return AnthropicProvider(settings)
    if settings.provider in ("openai", "vllm"):
        require_sdk("openai")
        from quoth.extract.llm.providers.openai import OpenAiProvider

        return OpenAiProvider(settings)
    if settings.provider == "ollama":
        from quoth.extract.llm.providers.ollama import OllamaProvider

        return OllamaProvider(settings)
    raise InputError("the local provider calls no model: set QUOTH_PROVIDER to anthropic, openai, vllm or ollama")
