"""Undo, rewind, and the statistics over time."""
