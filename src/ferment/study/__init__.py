"""Questions asked of whole runs."""
