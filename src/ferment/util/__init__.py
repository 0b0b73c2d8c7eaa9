"""Plumbing that knows nothing of cellular automata: errors, files, text, signals, futures and long work."""
