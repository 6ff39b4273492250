"""All of Quoth's SQL, for SQLite and PostgreSQL alike."""
