"""Cellular automata on the GPU, checked bit for bit against numpy. Only the names here are public.

life, revolution, load  Make a `World`.
batch                   Make a `Batch` of many worlds that step together.
identify, census        Say what a world of Life is, and which objects it holds.
sweep                   Run an experiment over many settings and seeds.
verify                  Check the GPU against the reference engine, and return any `Difference`.

Every failure that a user can cause is a `FermentError`, and every warning is a `FermentWarning`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ferment.util.errors import FermentError, FermentWarning
from ferment.util.version import VERSION as __version__

if TYPE_CHECKING:
    from ferment.new_worlds import life, load, revolution
    from ferment.study.batch.new_batch import batch
    from ferment.study.batch.public import Batch
    from ferment.study.public import census, identify
    from ferment.study.sweep.public import sweep
    from ferment.study.verify import Difference, verify
    from ferment.world import World

__all__ = [
    "Batch",
    "Difference",
    "FermentError",
    "FermentWarning",
    "World",
    "__version__",
    "batch",
    "census",
    "identify",
    "life",
    "load",
    "revolution",
    "sweep",
    "verify",
]
_HOMES = {
    "Batch": "study.batch.public",
    "batch": "study.batch.new_batch",
    "census": "study.public",
    "identify": "study.public",
    "Difference": "study.verify",
    "verify": "study.verify",
    "sweep": "study.sweep.public",
    "World": "world",
}


def __getattr__(name: str) -> Any:
    """Import a public name on first use, so that the command can take charge of Ctrl-C before the slow imports."""
    if name not in __all__:
        raise AttributeError(f"module 'ferment' has no attribute {name!r}")
    return getattr(import_module("ferment." + _HOMES.get(name, "new_worlds")), name)


def __dir__() -> list[str]:
    return __all__
