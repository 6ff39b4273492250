"""Memory for agents built on a framework. Each module imports its own framework, and no other."""
