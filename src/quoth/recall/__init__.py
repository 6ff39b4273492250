"""Recall: the gate, then keywords, vectors and the shape of the conversation, then hits or a prompt block."""

from quoth.recall.recaller import Recaller
from quoth.recall.request import Query, Scope

__all__ = ["Query", "Recaller", "Scope"]
