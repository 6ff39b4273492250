"""Long-term memory for AI agents, where every memory cites who said it and in which words."""
