"""OpenGL plumbing, which imports no model."""
