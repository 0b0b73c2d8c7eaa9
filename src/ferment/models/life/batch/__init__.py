"""Many worlds of range 1 in one texture, stepped by one draw, each under its own rule."""
