"""Accepting messages: clean, redact, and append to the log together with a job."""
