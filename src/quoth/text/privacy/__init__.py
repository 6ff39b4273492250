"""What a message's own words say about who may hear it."""

from dataclasses import dataclass

from quoth.records import Visibility
from quoth.text.contacts import contact_spans
from quoth.text.health import health_spans
from quoth.text.privacy.echoes import is_echo
from quoth.text.privacy.metadata import text_in
from quoth.text.privacy.permissions import read_permissions
from quoth.text.privacy.requests import read_requests
from quoth.text.scanning import Span, fold, merged

__all__ = ["Privacy", "is_echo", "is_private_metadata", "read_privacy"]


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
    requested = merged(requests.spans)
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
