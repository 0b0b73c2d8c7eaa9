"""What `ferment run` writes: planned before the first step, and carried out so that no failure spreads."""
