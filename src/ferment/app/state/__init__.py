"""What the window shows and what its controls do, apart from any widget."""
