"""The window and its overlay."""
