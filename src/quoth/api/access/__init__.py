"""A store as one token may use it. Every front end that takes tokens goes through these classes."""
