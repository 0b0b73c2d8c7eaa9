"""Modal dialogs, which take all input while they are open. A new one is registered in registry.py."""
