"""Draws a world, with or without a window."""
