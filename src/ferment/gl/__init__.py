"""OpenGL plumbing that knows no model."""
