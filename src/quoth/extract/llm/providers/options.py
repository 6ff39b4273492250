"""Fields of a request that help where they are known, and that a strict server refuses."""

import re
from collections.abc import Mapping, Sequence

_REFUSAL = re.compile(r"unknown|unrecognized|unsupported|not support|not permitted|not allowed|extra_forbidden")


class Options:
    """Each field has values to try in turn. After the last, it is left out. Safe to share between threads."""

    def __init__(self, **values: Sequence[object]) -> None:
        self._values = values
        self._refusals = dict.fromkeys(values, 0)

    def current(self) -> dict[str, object]:
        left = {name: values[self._refusals[name] :] for name, values in self._values.items()}
        return {name: values[0] for name, values in left.items() if values}

    def step_back(self, sent: Mapping[str, object], complaint: str) -> bool:
        """Whether a server's complaint is about any of the options that were sent. Those are not sent again."""
        complaint = complaint.lower()
        if not _REFUSAL.search(complaint):
            return False
        # vLLM names only the `chat_template`, for a model that has none.
        named = [name for name in sent if re.search(rf"\b({name}|{name.removesuffix('_kwargs')})\b", complaint)]
        for name in named:
            self._refusals[name] = max(self._refusals[name], self._values[name].index(sent[name]) + 1)
        return bool(named)
