"""Plain `ferment bench`: one row after another, each sized by time."""
