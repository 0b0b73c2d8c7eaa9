"""Models that state one cell's rule, and get storage, counting and colours from their fields."""
