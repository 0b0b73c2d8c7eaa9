"""What a model declares: its fields, parameters, grids, appearance, outcomes and pattern files. It has no state."""
