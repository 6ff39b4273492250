"""What a message's own words say about who may hear it."""

import re
from dataclasses import dataclass

from quoth.language.scanning import Span, fold, merged
from quoth.privacy.contacts import contact_spans
from quoth.privacy.health import health_spans
from quoth.privacy.secrecy.echoes import is_echo
from quoth.privacy.secrecy.metadata import text_in
from quoth.privacy.secrecy.permissions import read_permissions
from quoth.privacy.secrecy.requests import read_requests
from quoth.records import Visibility

__all__ = ["Privacy", "is_echo", "is_private_metadata", "read_privacy"]

_TAGGED = re.compile(r"<private>.*?(?:</private>|\Z)", re.IGNORECASE | re.DOTALL)  # if never closed, to the end


@dataclass(frozen=True)
class Privacy:
    spans: list[Span]  # all the private words: secrets, contact details and health
    requested: list[Span]  # those that the speaker asked to keep secret
    refers_back: bool  # the request covers the message before
    covers_next: bool  # or the speaker's next one
    public: bool  # the speaker says that anyone may hear this
    standing: Visibility | None  # the speaker's default from here on


def read_privacy(text: str) -> Privacy:
    folded = fold(text)
    requests = read_requests(text, folded)
    public, standing = read_permissions(text, folded)
    requested = merged([*requests.spans, *(tagged.span() for tagged in _TAGGED.finditer(text))])
    if requested:
        public, standing = False, standing if standing == "private" else None
    return Privacy(
        spans=merged([*requested, *contact_spans(text), *health_spans(text)]),
        requested=requested,
        refers_back=requests.refers_back and not standing,
        covers_next=requests.covers_next,
        public=public,
        standing=standing,
    )


def is_private_metadata(metadata: object) -> bool:
    """Whether its prose asks for secrecy or tells of health. A bare label such as "private" is the app's own affair."""
    prose = "\n\n".join(part for part in text_in(metadata).split("\n\n") if len(part.split()) > 2)
    return bool(read_requests(prose, fold(prose)).spans or health_spans(prose))
