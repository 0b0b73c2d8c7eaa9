"""The window, and what happens in each of its frames."""
