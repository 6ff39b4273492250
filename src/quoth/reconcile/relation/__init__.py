"""How two claims about one subject relate: they are the same, the later retires the earlier, or both stand.

`wording` and `clauses` parse a claim, once. `sameness` and `change` compare two. Nothing here does any I/O but reading
its own word lists, and nothing depends on the time.
"""

from quoth.reconcile.relation.change import retires
from quoth.reconcile.relation.lookup import handles
from quoth.reconcile.relation.sameness import is_repetition, same

__all__ = ["handles", "is_repetition", "retires", "same"]
