"""Cassettes: a real model's replies, recorded once and played back through the same parser and verifier."""

import json
from dataclasses import replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ValidationError

from quoth.errors import InputError
from quoth.evaluation.gold import digest, read_text, write_text
from quoth.extract.llm.caller import is_strict
from quoth.extract.llm.contract import BatchExtractionResult, schema_of
from quoth.extract.llm.prompt import fixed_prompt
from quoth.extract.llm.providers.exchange import Fault, Provider, Reply, Request
from quoth.settings import Settings


def contract_hashes() -> dict[str, str]:
    return {"prompt": digest(fixed_prompt("extract")), "schema": digest(json.dumps(schema_of(BatchExtractionResult)))}


class Cassette(BaseModel):
    """`answers` are keyed by a hash of the request. `seal` is a hash of the rest, and shows an edit."""

    provider: str
    model: str
    recorded: date
    context_tokens: int
    conversations: int
    hashes: dict[str, str]
    strict_json: bool
    answers: dict[str, Reply | Fault]
    seal: str = ""

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            cassette = cls.model_validate_json(read_text(path))
        except ValidationError:
            raise InputError(f"{path} is not a cassette") from None
        if cassette.seal != cassette.fingerprint():
            raise InputError(f"{path} was edited after it was recorded: record it again")
        return cassette

    def save(self, path: Path) -> None:
        write_text(path, self.model_copy(update={"seal": self.fingerprint()}).model_dump_json(indent=1))

    def fingerprint(self) -> str:
        return digest(self.model_dump_json(exclude={"seal"}))

    def require_fresh(self, hashes: dict[str, str]) -> None:
        if changed := [name for name, value in hashes.items() if self.hashes.get(name) != value]:
            raise InputError(f"the cassette is stale, as the {' and '.join(changed)} changed: record it again")

    def send(self, request: Request) -> Reply | Fault:
        if (answer := self.answers.get(_key(request))) is None:
            raise InputError("the cassette is stale, as it has no reply to one of the requests: record it again")
        return answer


class Recorder:
    """Stands between the extractor and a live provider."""

    def __init__(self, provider: Provider) -> None:
        self.model = provider.model
        self._provider = provider
        self._answers: dict[str, Reply | Fault] = {}

    def send(self, request: Request) -> Reply | Fault:
        answer = self._provider.send(request)
        self._answers[_key(request)] = answer
        if isinstance(answer, Fault) and answer.remedy == "retry":  # final, unless a retry overwrites it
            self._answers[_key(request)] = replace(answer, remedy="give_up")
        return answer

    def cassette(self, settings: Settings, conversations: int, hashes: dict[str, str]) -> Cassette:
        return Cassette(
            provider=settings.provider,
            model=self.model,
            recorded=datetime.now(UTC).date(),
            context_tokens=settings.context_tokens,
            conversations=conversations,
            hashes=hashes,
            strict_json=is_strict(settings),
            answers=dict(sorted(self._answers.items())),
        )


def _key(request: Request) -> str:
    return digest(json.dumps([request.system, request.data, request.schema, request.max_tokens]))
