"""How a program reaches a store: opening one, calling one over HTTP, and the spool that hooks write to."""
