"""Many worlds behind one interface."""
