"""Turning turns into candidate memories, with the built-in model or an LLM."""
