"""The note taker: one encoder finds a turn's statements, and a pointer words them from what was said."""
