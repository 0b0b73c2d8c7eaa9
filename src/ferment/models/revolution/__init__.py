"""The Algorithm of Revolution. docs/revolution.md is the full description."""
