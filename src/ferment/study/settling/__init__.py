"""When a world repeats, and when its population does."""
