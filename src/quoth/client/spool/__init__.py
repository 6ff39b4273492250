"""Where hooks leave their input, so that they need not open the store."""

from typing import TYPE_CHECKING

from quoth.client.spool.folder import Spool

if TYPE_CHECKING:
    from quoth.api.store import Store

__all__ = ["Spool", "take_in"]


def take_in(store: "Store", location: str) -> int:
    """Move the waiting entries of the store at `location` into it, and count them. Their jobs are only queued."""
    spool = Spool(location)
    if not spool.waiting():
        return 0
    from quoth.client.spool.delivery import deliver

    return deliver(store, spool)
