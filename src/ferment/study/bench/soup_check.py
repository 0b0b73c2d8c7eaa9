"""Checks of soups of Life against the reference, for both modes."""

import numpy as np

from ferment.new_worlds import life
from ferment.study.bench.case import BenchCase
from ferment.study.sampling import HALO, step_and_check
from ferment.world import World

SMALL_SIDE = 64


def driver_draws() -> bool:
    """Whether a small soup starts as the reference's does. If not, all that is read back from the GPU is rubbish."""
    with life(size=SMALL_SIDE, seed=1) as found, life(size=SMALL_SIDE, seed=1, engine="reference") as expected:
        return np.array_equal(found.cells(), expected.cells())


def soup_steps_rightly(world: World, case: BenchCase, steps: int, halo: int = HALO) -> bool:
    """Step a new soup that is too large for the reference, and return whether sampled regions equal it."""
    if not world.stats()["population"]:  # its textures have been lost, and an empty grid would pass
        return False
    return step_and_check(world, steps, reach=case.reach, wraps=case.topology == "torus", halo=halo) is None
