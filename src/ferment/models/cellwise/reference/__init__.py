"""A model file in numpy: the engine that runs its twin, and the helpers that the twin is given."""
