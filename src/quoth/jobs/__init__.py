"""The job ledger and the runners that drain it."""
