"""From keys and the mouse to edits."""
