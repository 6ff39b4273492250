"""The tables. A space's rows are keyed by its id and a number or id of their own, so a space moves as a unit.

Times are microseconds since 1970 in UTC. Visibility is a rank from `quoth.records.gate`.
"""

from quoth.storage.schema import appdata, ledger, log, memory, service
from quoth.storage.schema.base import metadata

__all__ = ["appdata", "ledger", "log", "memory", "metadata", "service"]
