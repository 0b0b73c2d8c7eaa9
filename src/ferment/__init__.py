"""Cellular automata on the GPU, checked bit for bit against numpy. Only the names here are public."""

from ferment.core.errors import FermentError, FermentWarning
from ferment.core.version import VERSION as __version__
from ferment.study.verify import Difference, verify
from ferment.world import World, life, load, revolution

__all__ = [
    "Difference",
    "FermentError",
    "FermentWarning",
    "World",
    "__version__",
    "life",
    "load",
    "revolution",
    "verify",
]
