"""Making stored words private, with all that repeats them, and taking that back."""
