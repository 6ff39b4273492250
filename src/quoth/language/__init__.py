"""Pure functions on text. Nothing here does I/O or keeps state."""
