"""Snapshots (.ferment): a whole world, exactly. Checkpoints and pickles hold one too."""
